//! SigLIP's text tower, and the closer look's other jobs. Readers run its image tower.

use js_sys::Date;
use serde::{Deserialize, Serialize};

use crate::browser::blob::BlobReader;
use crate::browser::database::{Database, OpenMode};
use crate::browser::link::{Job, Parcel, Setup, SharedBlob};
use crate::fault::Result;
use crate::learn::Meaning;
use crate::project::{CollectionId, ItemId, ItemSet};
use crate::storage::library::ProjectId;
use crate::storage::{closer_features, series};
use crate::vision::{Siglip, SiglipText};

/// Gives the seconds that this worker would take over an image, with no weights at hand.
#[derive(Serialize, Deserialize)]
pub struct TimeSiglip;

impl Job for TimeSiglip {
    const NAME: &str = "time siglip";
    type Role = ();
    type Output = f64;

    async fn run(self, (): &mut ()) -> Result<f64> {
        Ok(Siglip::estimate_time(Date::now) / 1e3)
    }
}

/// Gives the images that SigLIP has described.
#[derive(Serialize, Deserialize)]
pub struct ListDescribed(pub ProjectId, pub CollectionId);

impl Job for ListDescribed {
    const NAME: &str = "list described";
    type Role = ();
    type Output = Parcel<ItemSet>;

    async fn run(self, (): &mut ()) -> Result<Self::Output> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        Ok(Parcel::new(&series::closer_features(self.1).described(&store).await?))
    }
}

/// Gives a worker the text tower.
#[derive(Serialize, Deserialize)]
pub struct LoadTextTower(pub SharedBlob);

impl Setup for LoadTextTower {
    const NAME: &str = "load text tower";
    type From = ();
    type To = SiglipText;
    type Output = ();

    async fn run(self, (): ()) -> Result<(SiglipText, ())> {
        Ok((SiglipText::new(&mut BlobReader::buffered(&self.0.0)?)?, ()))
    }
}

/// Gives the meaning of one prompt.
#[derive(Serialize, Deserialize)]
pub struct DescribePrompt(pub String);

impl Job for DescribePrompt {
    const NAME: &str = "describe prompt";
    type Role = SiglipText;
    type Output = Parcel<Meaning>;

    async fn run(self, tower: &mut SiglipText) -> Result<Self::Output> {
        Ok(Parcel::new(&Meaning { features: tower.describe(&self.0), prompt: self.0 }))
    }
}

/// [`closer_features::search`], for what some words describe.
#[derive(Serialize, Deserialize)]
pub struct SearchByWords(pub ProjectId, pub CollectionId, pub String);

impl Job for SearchByWords {
    const NAME: &str = "search by words";
    type Role = SiglipText;
    type Output = Parcel<Vec<ItemId>>;

    async fn run(self, tower: &mut SiglipText) -> Result<Self::Output> {
        let store = Database::of_project(self.0, OpenMode::AsItIs).await?;
        Ok(Parcel::new(&closer_features::search(&store, self.1, &tower.describe(&self.2)).await?))
    }
}
