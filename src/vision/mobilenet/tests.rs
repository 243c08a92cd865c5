use super::*;
use crate::vision::testing::{published, relative_error, waves};

fn packed_weights() -> Vec<u8> {
    pack_mobilenet(&published("COPPICE_MOBILENET")).unwrap()
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn matches_pytorch_every_time() {
    let expected: Vec<f32> = serde_json::from_str(include_str!("pytorch-output.json")).unwrap();
    let waves = waves(MobileNet::SIDE);
    let mut network = MobileNet::new(&mut &packed_weights()[..]).unwrap();
    let found = network.forward(&waves);
    let error = relative_error(&found, &expected);
    assert!(error < 0.03, "relative error {error}");
    assert_eq!(network.forward(&waves), found);
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn pictures_are_squashed_and_normalised() {
    let colour = [200, 30, 90];
    let flat = [1.3070, -1.5105, -0.2358].repeat(MobileNet::SIDE.pow(2));
    let mut network = MobileNet::new(&mut &packed_weights()[..]).unwrap();
    let found = network.describe(&Picture::new(300, 7, colour.repeat(2100)));
    assert!(relative_error(&found, &network.forward(&flat)) < 1e-3);
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn the_last_maps_come_from_the_same_pass() {
    let mut network = MobileNet::new(&mut &packed_weights()[..]).unwrap();
    let picture = Picture::new(9, 5, (0..135).collect());
    let (features, maps) = network.describe_with_maps(&picture);
    assert_eq!(features, network.describe(&picture));
    let shapes: Vec<_> = maps.iter().map(|map| (map.side(), map.channels())).collect();
    assert_eq!(shapes, [(14, 96), (7, 960)]);
}

#[test]
fn other_files_are_refused() {
    assert_eq!(MobileNet::new(&mut &b"<!doctype html>"[..]).err(), Some(WeightsError::Length));
    assert_eq!(MobileNet::new(&mut &vec![0; 6_000_000][..]).err(), Some(WeightsError::Length));
    assert_eq!(pack_mobilenet(b"<!doctype html>"), Err(WeightsError::Format));
    let empty = [&2u64.to_le_bytes()[..], b"{}"].concat();
    assert_eq!(pack_mobilenet(&empty), Err(WeightsError::Tensor("conv_stem.weight".into())));
}
