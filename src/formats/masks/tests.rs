use std::io::Cursor;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::learn::Prediction;
use crate::math::seeded_cases;
use crate::project::testing::{image, with_label};
use crate::project::{
    Change, DropId, Image, ImagePath, LabelId, LabelTree, Ledger, Source, Stroke,
};
use crate::vision::Segmentation;

/// Labels numbered in the order given. Those called "gone" are deleted again.
fn labels(paths: &[&str]) -> LabelTree {
    let mut ledger = Ledger::default();
    for &path in paths {
        with_label(&mut ledger, path, |id| match path {
            "gone" => Change::DeleteLabel { id },
            _ => Change::Unlabel { items: Default::default() },
        });
    }
    ledger.labeling().labels().clone()
}

fn place(path: &str) -> ImagePath {
    ImagePath { path: path.to_owned(), drop: DropId(0) }
}

fn pixels(painting: &Painting, width: u32, height: u32) -> Vec<u8> {
    let bytes = painting.to_png(width, height).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(reader.output_color_type(), (png::ColorType::Indexed, png::BitDepth::Eight));
    let mut pixels = vec![0; (width * height) as usize];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

fn own_number(region: u32) -> Option<LabelId> {
    Some(LabelId(region))
}

fn distance_to_piece([x, y]: [f32; 2], a: [f32; 2], b: [f32; 2]) -> f32 {
    let (across, down) = (b[0] - a[0], b[1] - a[1]);
    let along = ((x - a[0]) * across + (y - a[1]) * down) / (across.powi(2) + down.powi(2) + 1e-12);
    let along = along.clamp(0.0, 1.0);
    (a[0] + along * across - x).hypot(a[1] + along * down - y)
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn png_and_coco_hold_the_same_pixels(
        values in prop::collection::vec(0..4u8, 12), width in 1..150u32, height in 1..30u32,
    ) {
        let cut = Segmentation::from_pixels(4, 3, &values);
        let painting = Painting::new(&cut, |region| own_number(region).filter(|_| region != 1), []);
        let mut archive = MaskArchive::new(MaskFormat::Coco, &labels(&["a", "b", "c", "d"])).unwrap();
        archive.add(&Image { width, height, ..image(0) }, &[place("a.jpg")], &painting).unwrap();
        let coco: Value = serde_json::from_slice(&archive.finish()[0].bytes).unwrap();

        let mut decoded = vec![255; (width * height) as usize];
        for annotation in coco["annotations"].as_array().unwrap() {
            prop_assert_eq!(&annotation["segmentation"]["size"], &json!([height, width]));
            let mut down_columns = (0..width).flat_map(|x| (0..height).map(move |y| y * width + x));
            let counts = annotation["segmentation"]["counts"].as_array().unwrap();
            for (turn, count) in counts.iter().enumerate() {
                for _ in 0..count.as_u64().unwrap() {
                    let pixel = down_columns.next().unwrap() as usize;
                    if turn % 2 == 1 {
                        decoded[pixel] = annotation["category_id"].as_u64().unwrap() as u8 - 1;
                    }
                }
            }
            prop_assert_eq!(down_columns.next(), None);
        }
        prop_assert_eq!(decoded, pixels(&painting, width, height));
    }

    #[test]
    fn a_stroke_covers_what_lies_within_its_radius(
        steps in prop::collection::vec([-2..12i8, -2..8i8], 1..5), radius in 0.0..0.3f32,
    ) {
        let points: Vec<_> = steps.iter().map(|step| step.map(|n| f32::from(n) / 10.0)).collect();
        let (cut, stroke) = (Segmentation::from_pixels(1, 1, &[0]), Stroke::new(&points, radius));
        let painting = Painting::new(&cut, |_| None, [(&stroke, LabelId(7))]);
        for (index, value) in pixels(&painting, 50, 30).into_iter().enumerate() {
            let centre = [index % 50, index / 50].map(|n| (n as f32 + 0.5) / 50.0);
            let pieces = points.iter().zip(points.iter().skip(1).chain(points.last()));
            let distance = pieces.map(|(&a, &b)| distance_to_piece(centre, a, b)).fold(9.0, f32::min);
            prop_assert!((distance - radius).abs() < 1e-3 || (value == 7) == (distance < radius));
        }
    }
}

#[test]
fn a_staircase_is_kept_at_its_own_size_and_becomes_a_slope_when_enlarged() {
    let steps: Vec<u8> = (0..64).map(|pixel| u8::from(pixel % 8 + pixel / 8 > 7)).collect();
    let cut = Segmentation::from_pixels(8, 8, &steps);
    let painting = Painting::new(&cut, own_number, []);
    assert_eq!(pixels(&painting, 8, 8), steps);
    for (y, row) in pixels(&painting, 80, 80).chunks(80).enumerate().take(70).skip(15) {
        let border = row.iter().position(|&value| value == 1).unwrap();
        assert!((border + y).abs_diff(84) <= 1, "row {y} turns at {border}");
    }
}

#[test]
fn strokes_cover_labels_predictions_and_earlier_strokes() {
    let cut = Segmentation::from_pixels(5, 1, b"aabbb");
    let (wide, dot) =
        (Stroke::new(&[[0.3, 0.1], [0.5, 0.1]], 0.05), Stroke::new(&[[0.5, 0.1]], 0.05));
    let label = |region| own_number(region).filter(|_| region == 0);
    let painting = Painting::new(&cut, label, [(&wide, LabelId(9)), (&dot, LabelId(2))])
        .with_predictions(|_| own_number(4));
    assert_eq!(pixels(&painting, 5, 1), [0, 9, 2, 4, 4]);
    assert_eq!(painting.shares(), Shares { labelled: 0.6, predicted: 0.4 });
}

#[test]
fn a_png_refuses_numbers_past_254() {
    let cut = Segmentation::from_pixels(1, 1, &[0]);
    assert_eq!(pixels(&Painting::new(&cut, |_| own_number(254), []), 1, 1), [254]);
    let refusal = Painting::new(&cut, |_| own_number(255), []).to_png(1, 1);
    assert_eq!(refusal, Err(LabelNumberError(LabelId(255))));
    assert!(
        MaskArchive::new(MaskFormat::Png, &labels(&[&["gone"; 255][..], &["a"]].concat())).is_err()
    );
}

#[test]
fn the_labelmap_keeps_every_label_on_the_line_of_its_number() {
    let text = labelmap(&labels(&["a:b", "gone", "#1", "a_b"])).unwrap();
    let lines = [
        "a_b_:128,0,0::",
        "unused_1:0,128,0::",
        "_#1:128,128,0::",
        "a_b:0,0,128::",
        "background:0,0,0::",
    ];
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), lines);
}

#[test]
fn masks_mirror_their_images_paths_without_colliding_or_escaping() {
    let cut = Segmentation::from_pixels(1, 1, &[0]);
    let painting = Painting::new(&cut, own_number, []);
    let mut archive = MaskArchive::new(MaskFormat::Png, &labels(&["a"])).unwrap();
    let mut add = |content, paths: &[&str]| {
        let places: Vec<_> = paths.iter().copied().map(place).collect();
        let files = archive.add(&image(content), &places, &painting).unwrap();
        files.into_iter().map(|file| file.path).collect::<Vec<_>>()
    };
    assert_eq!(
        add(0, &["day/a.jpg", "day/A.png"]),
        ["SegmentationClass/day/a.png", "SegmentationClass/day/A-2.png"]
    );
    assert_eq!(
        add(1, &["day/a.jpg", "../nul.jpg"]),
        ["SegmentationClass/day/a-3.png", "SegmentationClass/_/_nul.png"]
    );
    let manifest = String::from_utf8(archive.finish().remove(2).bytes).unwrap();
    let row = manifest.lines().nth(3).unwrap();
    assert!(row.starts_with("SegmentationClass/day/a-3.png,day/a.jpg,00000001"), "{row}");
    assert!(row.ends_with(",4,3,1.0000,0.0000"), "{row}");
}

#[test]
fn regions_are_listed_with_their_shapes_and_labels() {
    let (cut, labels) = (Segmentation::from_pixels(3, 2, b"aababb"), labels(&["sky"]));
    let records = RegionRecord::list(
        &cut,
        &labels,
        |region| (region == 0).then_some((LabelId(0), Source::Seen)),
        |_| Some(Prediction { label: LabelId(0), confidence: 0.5 }),
    );
    let expected = json!([
        { "bbox": [0, 0, 2, 2], "area": 3, "segmentation": { "size": [2, 3], "counts": [0, 3, 3] },
          "label": "sky", "source": "seen", "prediction": null },
        { "bbox": [1, 0, 2, 2], "area": 3, "segmentation": { "size": [2, 3], "counts": [3, 3] },
          "label": null, "source": null, "prediction": { "label": "sky", "confidence": 0.5 } },
    ]);
    assert_eq!(json!(records), expected);
}
