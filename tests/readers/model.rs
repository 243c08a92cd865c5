//! Trains a model on drawn pictures and exports it, with the page's own answers to new ones.

use std::fs;
use std::path::Path;

use coppice::formats::model;
use coppice::learn::Predictions;
use coppice::project::{ItemId, Ledger};
use coppice::tune::{Flip, ModelPlan, Recipe, SortedFile, Sorter, Trainer};
use coppice::vision::{MobileNetWeights, Picture, pack_mobilenet};

use super::{NAMES, Result};

const NEW_PICTURES: usize = 200;

/// Stripes, whose direction tells the class only roughly, in sizes from tiny to large.
fn picture(class: usize, number: usize) -> Picture {
    let (width, height) = (20 + number * 37 % 400, 15 + number * 53 % 300);
    let (sin, cos) = (0.17 * class as f32 + 0.04 * (number % 7) as f32).sin_cos();
    let value = |place: usize| {
        let (x, y) = ((place / 3 % width) as f32, (place / 3 / width) as f32);
        let phase =
            30.0 * (x * cos / width as f32 + y * sin / height as f32) + (place % 3 * number) as f32;
        (128.0 + 200.0 * phase.sin()) as u8
    };
    Picture::new(width as u32, height as u32, (0..3 * width * height).map(value).collect())
}

/// Writes the model's files, the new pictures in `new`, and the page's answers as `sorted.csv`.
pub fn write(folder: &Path, ledger: &Ledger, image_count: usize) -> Result<()> {
    let published = std::env::var("COPPICE_MOBILENET").map_err(|_| "set COPPICE_MOBILENET")?;
    let packed = pack_mobilenet(&fs::read(published)?)?;
    let items = Vec::from_iter((0..image_count).map(ItemId::from_index));
    let plan =
        ModelPlan::new(ledger, &items, |_| Predictions::default()).ok_or("too few labels")?;
    let of_item = |item: ItemId| picture(item.index() / NAMES.len(), item.index());
    // Not true of these stripes, but it puts each kind of flip into the graph.
    let flips = vec![
        Flip::default(),
        Flip { reversed: [true; 2], transposed: false },
        Flip { reversed: [false, true], transposed: true },
    ];
    let (mut networks, mut scores) = (Vec::new(), Vec::new());
    for course in &plan.courses {
        let (weights, recipe) =
            (MobileNetWeights::read(&mut &packed[..])?, Recipe { side: 96, flips: flips.clone() });
        let mut trainer = Trainer::new(
            weights,
            recipe,
            [plan.class_count(), course.examples.len()],
            ModelPlan::EFFORT,
        );
        course.examples.iter().for_each(|example| trainer.add(&of_item(example.item), example));
        networks.push(trainer.train(|_| {}));
        let mut sorter = Sorter::new(networks[networks.len() - 1].clone());
        scores.extend(course.tested.iter().map(|&item| sorter.scores(&of_item(item))));
    }
    let (trained, card) = plan.finish(networks.swap_remove(0), &scores);
    fs::create_dir_all(folder.join("new"))?;
    for file in model::files(&trained, &card) {
        fs::write(folder.join(file.path), file.bytes)?;
    }

    let (mut sorter, mut sorted) = (Sorter::new(trained.network), Vec::new());
    for number in image_count..image_count + NEW_PICTURES {
        let (picture, path) =
            (picture(number % trained.names.len(), number), format!("new/{number:03}.png"));
        let mut file = png::Encoder::new(
            fs::File::create(folder.join(&path))?,
            picture.width(),
            picture.height(),
        );
        file.set_color(png::ColorType::Rgb);
        file.write_header()?.write_image_data(picture.rgb())?;
        sorted.push(SortedFile { path, opinion: Ok(sorter.opinion(&picture)) });
    }
    let table = [model::sorted_heading(), model::sorted_rows(&sorted, &trained.names)];
    Ok(fs::write(folder.join("sorted.csv"), table.concat())?)
}
