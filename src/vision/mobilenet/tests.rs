use super::*;
use crate::math::squared_distance;

fn packed_weights() -> Vec<u8> {
    let path = std::env::var("COPPICE_MOBILENET").expect("COPPICE_MOBILENET names the weights");
    pack_mobilenet(&std::fs::read(path).unwrap()).unwrap()
}

/// An input whose values are `value(channel, x, y)`.
fn input(value: impl Fn(usize, usize, usize) -> f32) -> Vec<f32> {
    let side = MobileNet::SIDE;
    (0..side * side * 3).map(|i| value(i % 3, i / 3 % side, i / 3 / side)).collect()
}

fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    (squared_distance(found, expected) / crate::math::dot(expected, expected)).sqrt()
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn matches_pytorch_every_time() {
    let expected: Vec<f32> = serde_json::from_str(include_str!("pytorch-output.json")).unwrap();
    let waves = input(|channel, x, y| {
        let channel = channel as f32;
        (0.05 * (channel + 1.0) * x as f32).sin() + (0.03 * y as f32 + channel).cos()
    });
    let mut network = MobileNet::new(&packed_weights()).unwrap();
    let found = network.forward(&waves);
    let error = relative_error(&found, &expected);
    assert!(error < 0.03, "relative error {error}");
    assert_eq!(network.forward(&waves), found);
}

#[test]
#[ignore = "needs the published weights at the path in COPPICE_MOBILENET"]
fn pictures_are_squashed_and_normalised() {
    let colour = [200, 30, 90];
    let flat = input(|channel, _, _| {
        let (mean, spread) = CHANNEL_STATISTICS[channel];
        (f32::from(colour[channel]) / 255.0 - mean) / spread
    });
    let mut network = MobileNet::new(&packed_weights()).unwrap();
    let found = network.describe(&Picture::new(300, 7, colour.repeat(2100)));
    assert!(relative_error(&found, &network.forward(&flat)) < 1e-3);
}

#[test]
fn other_files_are_refused() {
    assert_eq!(MobileNet::new(b"<!doctype html>").err(), Some(WeightsError::Length));
    assert_eq!(MobileNet::new(&vec![0; 6_000_000]).err(), Some(WeightsError::Length));
    assert_eq!(pack_mobilenet(b"<!doctype html>"), Err(WeightsError::Format));
    let empty = [&2u64.to_le_bytes()[..], b"{}"].concat();
    assert_eq!(pack_mobilenet(&empty), Err(WeightsError::Tensor("conv_stem.weight".into())));
}
