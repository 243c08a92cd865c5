//! Every kind of image file looks in its tile as it does in a photo viewer.

use coppice_browser::{Engine, Result};
use image::ImageFormat;
use serde_json::json;

use crate::files::kinds::{self, COLOURS, GREYS, HEIGHT, WIDTH, coloured, resembles};
use crate::files::{Disk, encode};
use crate::pages::Page;

pub struct Case {
    pub name: String,
    pub file: Vec<u8>,
    pub size: (u32, u32),
    pub quarters: [[u8; 3]; 4],
}

fn case(name: &str, file: Vec<u8>, quarters: [[u8; 3]; 4]) -> Case {
    Case { name: name.to_owned(), file, size: (WIDTH, HEIGHT), quarters }
}

/// Reads the files, and compares each one's size and the pixels of its tile.
fn check(engine: Engine, cases: &[Case]) -> Result<()> {
    let (disk, page) = (Disk::new()?, Page::prepared(engine, "")?);
    for case in cases {
        disk.write(&format!("kinds/{}", case.name), &case.file)?;
    }
    page.read(disk.path("kinds"))?;
    let (labels, review) = (page.labels()?, page.review()?);
    assert_eq!(labels.skipped(), [].into());
    let mut wrong = Vec::new();
    for Case { name, size, quarters, .. } in cases {
        let path = if engine == Engine::Firefox { name.clone() } else { format!("kinds/{name}") };
        let (image, found) = (labels.image(&path), review.corners(&path)?);
        let found_size = json!([image["width"], image["height"]]);
        if found_size != json!(size) || !resembles(found, *quarters) {
            wrong.push(format!("{name} is {found_size} with {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    page.finish()
}

pub fn formats() -> Result<Vec<Case>> {
    let (picture, greys) = (|| coloured(WIDTH, HEIGHT), GREYS.map(|grey| [grey; 3]));
    let short_of = |bytes: usize, file: Vec<u8>| file[..file.len() - bytes].to_vec();
    Ok(vec![
        case("no-end.jpg", short_of(2, encode(picture(), ImageFormat::Jpeg)), COLOURS),
        case("no-end-progressive.jpg", short_of(2, kinds::progressive_jpeg()?), COLOURS),
        case("no-end.png", short_of(12, encode(picture(), ImageFormat::Png)), COLOURS),
        case("xmp.jpg", kinds::xmp_turned_jpeg()?, COLOURS),
        case("turned.webp", kinds::turned_webp()?, COLOURS),
        case("profiled.jpg", kinds::profiled_jpeg()?, COLOURS),
        case("profiled.png", kinds::profiled_deep_png()?, COLOURS),
        case("profiled.tif", kinds::profiled_tiff()?, COLOURS),
        case("plain.ppm", kinds::ppm(), COLOURS),
        case("misdescribed.avif", kinds::misdescribed_avif()?, COLOURS),
        case("grey.jpg", kinds::grey_jpeg()?, greys),
        case("cmyk.jpg", kinds::cmyk_jpeg()?, COLOURS),
        case("progressive.jpg", kinds::progressive_jpeg()?, COLOURS),
        case("palette.png", kinds::palette_png()?, COLOURS),
        case("animated.gif", kinds::animated_gif()?, COLOURS),
        case("plain.webp", encode(picture(), ImageFormat::WebP), COLOURS),
        case("plain.bmp", encode(picture(), ImageFormat::Bmp), COLOURS),
        case("plain.avif", kinds::avif()?, COLOURS),
        case("plain.tif", kinds::colour_tiff()?, COLOURS),
        case("plain.heic", kinds::heic()?, COLOURS),
        case("clear.png", kinds::clear_png(), [[0; 3], [192; 3], [192; 3], [192; 3]]),
        case("dim.png", kinds::dim_png(), greys),
        case("dim.tif", kinds::dim_tiff()?, greys),
        case("float.tif", kinds::float_tiff()?, greys),
    ])
}

fn formats_and_sizes() -> Result<Vec<Case>> {
    let sized = |size, case| Case { size, ..case };
    let (mut cases, panorama) = (formats()?, encode(coloured(20_000, 200), ImageFormat::Bmp));
    cases.extend([
        sized((1, 1), case("dot.png", kinds::plain_png(1, 1, COLOURS[0]), [COLOURS[0]; 4])),
        sized((20_000, 200), case("panorama.bmp", panorama, COLOURS)),
        sized((20_000, 200), case("panorama.jpg", kinds::blank_jpeg(20_000, 200), [[128; 3]; 4])),
        sized((12_000, 8_400), case("huge.jpg", kinds::blank_jpeg(12_000, 8_400), [[128; 3]; 4])),
    ]);
    Ok(cases)
}

#[test]
fn every_format_and_size_is_shown_in_chromium() -> Result<()> {
    check(Engine::Chromium, &formats_and_sizes()?)
}

#[test]
fn every_format_and_size_is_shown_in_firefox() -> Result<()> {
    check(Engine::Firefox, &formats_and_sizes()?)
}

/// A small JPEG is its own preview, and a large one is decoded at a reduced size.
pub fn orientations() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for size @ (width, height) in [(WIDTH, HEIGHT), (1_210, 250)] {
        for orientation in 1..=8 {
            let file = kinds::turned_jpeg(width, height, orientation)?;
            cases.push(Case { size, ..case(&format!("{width}-{orientation}.jpg"), file, COLOURS) });
        }
    }
    Ok(cases)
}

#[test]
fn every_orientation_is_upright_in_chromium() -> Result<()> {
    check(Engine::Chromium, &orientations()?)
}

#[test]
fn every_orientation_is_upright_in_firefox() -> Result<()> {
    check(Engine::Firefox, &orientations()?)
}
