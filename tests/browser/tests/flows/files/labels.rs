//! The JSON export, read as a user's script would.

use std::collections::{BTreeMap, BTreeSet};

use coppice_browser::Result;
use serde_json::Value;

#[derive(Debug)]
pub struct Labels(pub Value);

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}

impl Labels {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self(serde_json::from_slice(bytes)?))
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.0[name].as_array().expect("the export has its three lists").iter()
    }

    pub fn images(&self) -> impl Iterator<Item = &Value> {
        self.list("images")
    }

    pub fn paths(&self) -> Vec<String> {
        self.images().map(|image| text(&image["path"])).collect()
    }

    pub fn image(&self, path: &str) -> &Value {
        let found = self.images().find(|image| image["path"] == path);
        found.unwrap_or_else(|| panic!("{path} is not among the images: {:?}", self.skipped()))
    }

    /// The label of each path that has one.
    pub fn labelled(&self) -> BTreeMap<String, String> {
        let labelled = self.images().filter(|image| !image["label"].is_null());
        labelled.map(|image| (text(&image["path"]), text(&image["label"]))).collect()
    }

    /// The paths whose `field` has that value.
    pub fn having(&self, field: &str, value: &str) -> BTreeSet<String> {
        let images = self.images().filter(|image| image[field] == value);
        images.map(|image| text(&image["path"])).collect()
    }

    /// The paths that were seen to have the label.
    pub fn seen_as(&self, label: &str) -> BTreeSet<String> {
        &self.having("label", label) & &self.having("source", "seen")
    }

    /// Each label as `name`, or as `parent > name`, in the order of their numbers.
    pub fn tree(&self) -> Vec<String> {
        let describe = |label: &Value| match label["parent"].as_str() {
            Some(parent) => format!("{parent} > {}", text(&label["name"])),
            None => text(&label["name"]),
        };
        self.list("labels").map(describe).collect()
    }

    /// The reason for each skipped path.
    pub fn skipped(&self) -> BTreeMap<String, String> {
        self.list("skipped").map(|file| (text(&file["path"]), text(&file["reason"]))).collect()
    }
}
