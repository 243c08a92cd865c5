mod exports;
mod features;
mod folders;
mod merging;
mod sources;
mod training_sets;

use super::{Import, ImportChoices, ImportError, LabelOrigin, Snapshot, Understood};
use crate::learn::Predictions;
use crate::project::testing::{arrival, items, with_label};
use crate::project::{Action, Catalog, Change, ItemSet, LabelId, Ledger, Source};

fn file(name: &str, text: impl AsRef<[u8]>) -> LabelOrigin {
    LabelOrigin::File { name: name.to_owned(), bytes: text.as_ref().to_vec() }
}

#[derive(Default)]
struct Project {
    catalog: Catalog,
    ledger: Ledger,
    predictions: Predictions,
}

impl Project {
    /// One image for each path.
    fn new(paths: &[impl AsRef<str>]) -> Self {
        let catalog = Catalog::from_iter([arrival(0, paths.iter().map(AsRef::as_ref).zip(0..))]);
        Self { catalog, ..Self::default() }
    }

    fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            images: self.catalog.whole_images(),
            labeling: self.ledger.labeling(),
            predictions: &self.predictions,
        }
    }

    fn assign(&mut self, path: &str, source: Source, numbers: impl IntoIterator<Item = u32>) {
        with_label(&mut self.ledger, path, |label| Change::Assign {
            items: items(numbers),
            label,
            source,
        });
    }

    fn read(&self, name: &str, text: impl AsRef<[u8]>) -> Import {
        self.try_read(name, text).unwrap()
    }

    fn try_read(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Import, ImportError> {
        self.steer(&file(name, text), &ImportChoices::default()).1
    }

    fn steer(
        &self,
        origin: &LabelOrigin,
        choices: &ImportChoices,
    ) -> (Understood, Result<Import, ImportError>) {
        origin.read(choices, self.catalog.whole_images(), &self.ledger)
    }

    fn apply(&mut self, import: &Import, take_theirs: &ItemSet) {
        let step = import.step(&self.ledger, take_theirs).unwrap();
        self.ledger.record(0, Action::Do(step));
    }

    /// The same images with nothing but this import.
    fn fresh_with(&self, import: &Import) -> Self {
        let mut project = Self { catalog: self.catalog.clone(), ..Self::default() };
        project.apply(import, &ItemSet::new());
        project
    }

    /// Each image's label with its ancestors, such as `car/sedan`, or nothing.
    fn labels(&self) -> Vec<String> {
        let label = |item| self.ledger.labeling().label(item).map(|label| self.path(label));
        self.catalog.whole_images().ids().map(|item| label(item).unwrap_or_default()).collect()
    }

    fn sources(&self) -> Vec<Option<Source>> {
        self.catalog.whole_images().ids().map(|item| self.ledger.labeling().source(item)).collect()
    }

    fn tree(&self) -> Vec<String> {
        self.ledger.labels().iter().map(|(label, _)| self.path(label)).collect()
    }

    fn path(&self, label: LabelId) -> String {
        let labels = self.ledger.labels();
        let mut names: Vec<&str> = labels.lineage(label).map(|step| labels.name(step)).collect();
        names.reverse();
        names.join("/")
    }
}
