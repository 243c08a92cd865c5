use std::collections::BTreeMap;

use ndarray::Axis;

use super::*;
use crate::math::{dot, normalise};
use crate::vision::WeightsError;
use crate::vision::testing::{published, waves};

/// The cosine to what PyTorch gives with the published weights.
fn cosine_to_pytorch(tower: &str, mut found: Vec<f32>) -> f32 {
    let mut outputs: BTreeMap<String, Vec<f32>> =
        serde_json::from_str(include_str!("pytorch-output.json")).unwrap();
    let mut expected = outputs.remove(tower).unwrap();
    normalise(&mut expected);
    normalise(&mut found);
    dot(&found, &expected)
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_SIGLIP"]
fn the_image_tower_matches_pytorch() {
    let packed = pack_siglip(&published("COPPICE_SIGLIP")).unwrap();
    let found = Siglip::new(&mut &packed[..]).unwrap().forward(&waves(Siglip::SIDE));
    let cosine = cosine_to_pytorch("image", found);
    assert!(cosine > 0.998, "cosine {cosine}");
    assert_eq!(Siglip::new(&mut &packed[..packed.len() - 1]).err(), Some(WeightsError::Length));
}

#[test]
#[ignore = "needs the published files at the paths in COPPICE_SIGLIP and COPPICE_SIGLIP_TOKENS"]
fn the_text_tower_matches_pytorch() {
    let files = ["COPPICE_SIGLIP", "COPPICE_SIGLIP_TOKENS"].map(published);
    let packed = pack_siglip_text(&files[0], &files[1]).unwrap();
    let mut tower = SiglipText::new(&mut &packed[..]).unwrap();
    assert_eq!(tower.tokenize("T-shirt, (red)!  Ｘ ﬁne"), [262, 278, 8658, 1226, 262, 497, 1338]);
    assert_eq!(tower.tokenize("Füchse"), [262, 411, 5879, 1189, 264, 288]);
    for odd in ["", "?!", "狐 🦊", &"a very long text ".repeat(200)] {
        assert!(tower.describe(odd).iter().all(|value| value.is_finite()));
    }
    let cosine = cosine_to_pytorch("text", tower.describe("A photo of a fox at night."));
    assert!(cosine > 0.995, "cosine {cosine}");

    let vocabulary = Vocabulary::new(&mut &include_bytes!("vocabulary.bin")[..]).unwrap();
    for (place, name) in vocabulary::names().enumerate().step_by(83) {
        let features = tower.describe(&prompt(name));
        let cosine =
            vocabulary.cosines(ndarray::aview1(&features).insert_axis(Axis(0)))[[0, place]];
        assert!(cosine > 0.997, "vocabulary.bin is stale at {name}");
    }
}

#[test]
fn other_files_are_refused() {
    assert_eq!(Siglip::new(&mut &b"<!doctype html>"[..]).err(), Some(WeightsError::Length));
    assert_eq!(SiglipText::new(&mut &b"<!doctype html>"[..]).err(), Some(WeightsError::Length));
    assert_eq!(pack_siglip(b"<!doctype html>"), Err(WeightsError::Format));
}
