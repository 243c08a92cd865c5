//! What the log says about asking for each item again.

use crate::project::{ItemId, Ledger, Source, Verdict};

/// An item that was skipped or left out this often is not asked about again.
const MOST_PASSES: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// Nobody has looked at its label, if it has one.
    Open,
    /// Skipped or left out, so it comes back last.
    Passed,
    /// Seen, imported, removed, or passed too often.
    Settled,
}

pub(super) struct History {
    pub standing: Vec<Standing>,
    /// The size of the smallest mixed or corrected group that each item was in. It is asked about
    /// again only in a smaller one, which is why the questions come to an end.
    pub failed_size: Vec<usize>,
}

impl History {
    pub fn new(item_count: usize, ledger: &Ledger) -> Self {
        let labeling = ledger.labeling();
        let mut passes = vec![0_u8; item_count];
        let mut failed_size = vec![usize::MAX; item_count];
        let covered = |item: &ItemId| item.index() < item_count;
        for answer in ledger.answers() {
            let passed = match &answer.verdict {
                Verdict::Named { left_out, .. } => left_out.clone(),
                Verdict::Mixed if answer.size() > 1 => Default::default(),
                Verdict::Mixed | Verdict::Skipped => answer.members(),
            };
            for item in passed.iter().filter(covered) {
                passes[item.index()] = passes[item.index()].saturating_add(1);
            }
            if answer.verdict != Verdict::Skipped && answer.bequest(ledger.labels()).is_none() {
                for item in answer.members().iter().filter(covered) {
                    failed_size[item.index()] = failed_size[item.index()].min(answer.size());
                }
            }
        }
        let standing = |(index, &passes): (usize, &u8)| {
            let item = ItemId::from_index(index);
            let is_known = labeling.source(item) >= Some(Source::Imported);
            match passes {
                _ if is_known || labeling.removed().contains(item) => Standing::Settled,
                0 => Standing::Open,
                1..MOST_PASSES => Standing::Passed,
                MOST_PASSES.. => Standing::Settled,
            }
        };
        Self { standing: passes.iter().enumerate().map(standing).collect(), failed_size }
    }
}
