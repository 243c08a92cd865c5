//! The pictures to measure on: the user's, or else drawn ones.

use std::fs;
use std::io::BufWriter;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use coppice_browser::Drawn;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use walkdir::WalkDir;

use crate::Bench;

const DRAWN_CLASSES: usize = 6;
const DRAWN_IMAGES: usize = 1_200;
/// The flips and quarter turns of a picture, itself included.
const TURNS: usize = 8;

/// A folder with one subfolder a class.
pub fn images(bench: &Bench) -> Result<PathBuf> {
    if let Some(folder) = &bench.options.images {
        return Ok(folder.clone());
    }
    let folder = bench.scratch("images")?;
    draw(&folder, DRAWN_IMAGES)?;
    Ok(folder)
}

pub fn photos(bench: &Bench) -> Result<Vec<PathBuf>> {
    if let Some(folder) = &bench.options.photos {
        return list(folder);
    }
    let folder = bench.scratch("photos")?;
    for class in 0..3 {
        save(&Drawn::picture(class, 0, 4000, 3000).into(), &folder.join(format!("{class}.jpg")))?;
    }
    list(&folder)
}

/// Fills `folder` with `count` different images. Where the user's run out, they come again
/// flipped and turned.
pub fn multiply(bench: &Bench, folder: &Path, count: usize) -> Result<()> {
    let Some(source) = &bench.options.images else { return draw(folder, count) };
    let files = list(source)?;
    ensure!(count <= TURNS * files.len(), "{} images cannot make {count}", files.len());
    for (turn, made) in (0..count).step_by(files.len()).enumerate() {
        let orientation = Orientation::from_exif(turn as u8 + 1).expect("there are eight");
        for (number, file) in (made..).zip(spread(&files, count - made)) {
            let class = folder.join(class_of(&file.to_string_lossy()));
            fs::create_dir_all(&class)?;
            let copy = class.join(number.to_string());
            if turn == 0 {
                fs::copy(file, copy.with_extension(file.extension().unwrap_or_default()))?;
            } else {
                let mut image = image::open(file).with_context(|| file.display().to_string())?;
                image.apply_orientation(orientation);
                save(&image, &copy.with_extension("jpg"))?;
            }
        }
    }
    Ok(())
}

/// The JPEG and PNG files in a folder and below, in order of name.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut files = walk.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        matches!(ImageFormat::from_path(file), Ok(ImageFormat::Jpeg | ImageFormat::Png))
    });
    ensure!(!files.is_empty(), "{} holds no JPEG or PNG file", folder.display());
    Ok(files)
}

/// At most `most` of the files, evenly spread.
pub fn spread(files: &[PathBuf], most: usize) -> Vec<&PathBuf> {
    let count = most.min(files.len());
    (0..count).map(|index| &files[index * files.len() / count]).collect()
}

/// The name of the folder that an image lies in.
pub fn class_of(path: &str) -> &str {
    path.rsplit(path::is_separator).nth(1).unwrap_or_default()
}

fn draw(folder: &Path, count: usize) -> Result<()> {
    for number in 0..count {
        let class = number % DRAWN_CLASSES;
        let path = folder.join(format!("pattern-{class}/{number}.jpg"));
        fs::create_dir_all(path.parent().expect("it is in a class"))?;
        save(&Drawn::picture(class, number as u32, 160, 120).into(), &path)?;
    }
    Ok(())
}

fn save(image: &DynamicImage, path: &Path) -> Result<()> {
    let file = BufWriter::new(fs::File::create(path)?);
    Ok(image.write_with_encoder(JpegEncoder::new_with_quality(file, 90))?)
}
