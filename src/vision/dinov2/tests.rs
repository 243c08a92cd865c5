use super::*;
use crate::vision::testing::{published, relative_error, waves};

#[test]
#[ignore = "needs the published weights at the path in COPPICE_DINOV2"]
fn matches_pytorch_whatever_ran_before() {
    let mut packed = pack_dinov2(&published("COPPICE_DINOV2")).unwrap();
    let mut network = Dinov2::new(&mut &packed[..]).unwrap();

    let picture = Picture::new(9, 5, (0..135).collect());
    let (class_token, map) = network.describe_with_map(&picture);
    assert_eq!(map.cells().dim(), (PATCHING.grid.pow(2), FEATURES));
    assert_eq!(network.describe(&picture), class_token);

    // The class token and the first patch.
    let expected: Vec<f32> = serde_json::from_str(include_str!("pytorch-output.json")).unwrap();
    let found = network.forward(&waves(Dinov2::SIDE));
    let error = relative_error(&found[..2 * FEATURES], &expected);
    assert!(error < 0.01, "relative error {error}");

    packed.push(0);
    assert_eq!(Dinov2::new(&mut &packed[..]).err(), Some(WeightsError::Length));
}

#[test]
fn other_files_are_refused() {
    assert_eq!(Dinov2::new(&mut &b"<!doctype html>"[..]).err(), Some(WeightsError::Length));
    assert_eq!(pack_dinov2(b"<!doctype html>"), Err(WeightsError::Format));
    let empty = [&2u64.to_le_bytes()[..], b"{}"].concat();
    assert_eq!(pack_dinov2(&empty), Err(WeightsError::Tensor("embeddings.cls_token".into())));
}
