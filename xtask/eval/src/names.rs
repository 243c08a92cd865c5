//! The class names that a person types before the first answer.

use std::fs;

use anyhow::Result;
use coppice::learn::{Meaning, prompts};
use coppice::math::dot;
use coppice::project::{Action, Ledger};
use coppice::vision::{SiglipText, pack_siglip_text};
use sha2::{Digest, Sha256};

use crate::features::{Features, weights};

/// With none, the guide is told nothing about the classes.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// One for each class. A simulated annotator calls classes by number, so each has the prompt of
    /// its number and the features of its name.
    pub meanings: Vec<Meaning>,
    /// The classes that are on the person's list.
    pub listed: Vec<usize>,
}

impl Names {
    pub fn of(classes: &[String]) -> Result<Self> {
        let (cache, mut tower, mut meanings) = (Features::Siglip.cache()?, None, Vec::new());
        for (class, name) in classes.iter().enumerate() {
            let prompt = prompt_of(name)?;
            let entry = cache.join(format!("prompt-{}", hex::encode(Sha256::digest(&prompt))));
            let cached = fs::read(&entry).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
            let features = match (cached, &mut tower) {
                (Some(features), _) => features,
                (None, None) => tower.insert(text_tower()?).describe(&prompt),
                (None, Some(tower)) => tower.describe(&prompt),
            };
            fs::write(&entry, postcard::to_stdvec(&features)?)?;
            meanings.push(Meaning { prompt: prompt_of(&class.to_string())?, features });
        }
        Ok(Self { meanings, listed: (0..classes.len()).collect() })
    }

    /// The log in which the list has been typed.
    pub fn typed(&self) -> Ledger {
        let mut ledger = Ledger::default();
        let mut edit = ledger.edit();
        for class in &self.listed {
            edit.label(&class.to_string(), None).expect("a valid name");
        }
        if !self.listed.is_empty() {
            ledger.record(0, Action::Do(edit.finish()));
        }
        ledger
    }

    /// The listed class whose name lies closest to an image's features.
    pub fn closest(&self, features: &[f32]) -> Option<usize> {
        let cosine = |class: usize| dot(&self.meanings[class].features, features);
        self.listed.iter().copied().max_by(|&a, &b| cosine(a).total_cmp(&cosine(b)))
    }
}

fn prompt_of(name: &str) -> Result<String> {
    let mut edit = Ledger::default().edit();
    edit.label(name, None)?;
    Ok(prompts(edit.labels()).map(|(_, prompt)| prompt).collect())
}

fn text_tower() -> Result<SiglipText> {
    let packed = pack_siglip_text(&weights("COPPICE_SIGLIP")?, &weights("COPPICE_SIGLIP_TOKENS")?)?;
    Ok(SiglipText::new(&mut &packed[..])?)
}
