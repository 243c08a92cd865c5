//! A folder of `images/`, `masks/` and `classes.txt`, cut into regions as the page would cut it.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use coppice::vision::{Extractor, FeatureMap, Picture, Segmentation, slic};
use half::f16;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use sha2::{Digest, Sha256};

use super::Region;
use crate::LEAST_IMAGES;
use crate::features::{Features, decode};
use crate::folder::is_hidden;

/// The longest side of the preview that the page stores and segments.
const PREVIEW_SIDE: u32 = 640;
const UNLABELLED: u8 = 255;

pub struct MaskedFolder {
    root: PathBuf,
    pub class_count: usize,
    pub images: Vec<PathBuf>,
}

impl MaskedFolder {
    /// Takes a seeded sample of at most `limit` images.
    pub fn read(root: &Path, limit: Option<usize>) -> Result<Self> {
        let layout = || format!("{} needs images/, masks/ and classes.txt.", root.display());
        let classes = fs::read_to_string(root.join("classes.txt")).with_context(layout)?;
        let mut images = Vec::new();
        for entry in fs::read_dir(root.join("images")).with_context(layout)? {
            images.push(entry?.path());
        }
        images.retain(|path| !is_hidden(path) && image::ImageFormat::from_path(path).is_ok());
        images.sort();
        images.shuffle(&mut Pcg32::seed_from_u64(0));
        images.truncate(limit.unwrap_or(usize::MAX));
        ensure!(images.len() >= LEAST_IMAGES, "It takes at least {LEAST_IMAGES} images.");
        Ok(Self { root: root.to_owned(), class_count: classes.trim_end().lines().count(), images })
    }

    /// The mask and the regions of each image.
    pub fn cut(&self, features: Features, count: u32) -> Result<Vec<(Segmentation, Vec<Region>)>> {
        let (cache, mut extractor) = (features.cache()?, features.extractor()?);
        let mut cut = |path: &Path| {
            let picture = decode(path)?;
            let preview = picture.clone().fit_within(PREVIEW_SIDE);
            let segmentation = slic(&preview, count);
            let tallies = self.tallies(path, &picture, &segmentation)?;
            let entry = cache.join(hex::encode(Sha256::digest(fs::read(path)?)) + ".map");
            let pooled = cached_map(&entry, &mut extractor, &preview)?.pool(&segmentation);
            anyhow::Ok((segmentation, pooled.into_iter().zip(tallies).map(Region::new).collect()))
        };
        let failure = |path: &Path| format!("Cannot measure {}.", path.display());
        self.images.iter().map(|path| cut(path).with_context(|| failure(path))).collect()
    }

    /// For each region, how many of the mask's pixels in it have each class, and then none.
    fn tallies(
        &self,
        image: &Path,
        picture: &Picture,
        cut: &Segmentation,
    ) -> Result<Vec<Vec<usize>>> {
        let name = image.with_extension("png");
        let path = self.root.join("masks").join(name.file_name().unwrap_or_default());
        let (width, height) = (picture.width(), picture.height());
        let mask = read_mask(&path, (width, height))
            .with_context(|| format!("Cannot use its mask, {}.", path.display()))?;

        let mut tallies = vec![vec![0; self.class_count + 1]; cut.region_count() as usize];
        for (y, row) in (0..).zip(mask.chunks(width as usize)) {
            for (columns, region) in cut.row((2 * y + 1) * cut.height() / (2 * height)) {
                let scaled = |x: u32| ((x * width + cut.width() / 2) / cut.width()) as usize;
                for &value in &row[scaled(columns.start)..scaled(columns.end)] {
                    let is_known = value == UNLABELLED || usize::from(value) < self.class_count;
                    ensure!(is_known, "Its mask has the value {value}, which classes.txt lacks.");
                    tallies[region as usize][self.class_count.min(value.into())] += 1;
                }
            }
        }
        Ok(tallies)
    }
}

/// The pixels' own values, whatever colours a palette gives them.
fn read_mask(path: &Path, size: (u32, u32)) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(BufReader::new(fs::File::open(path)?)).read_info()?;
    let (colour, depth) = reader.output_color_type();
    ensure!(
        colour.samples() == 1 && depth == png::BitDepth::Eight,
        "It must be 8-bit grey or palette."
    );
    ensure!(reader.info().size() == size, "It must be as large as the upright image.");
    let mut mask = vec![0; size.0 as usize * size.1 as usize];
    reader.next_frame(&mut mask)?;
    Ok(mask)
}

/// The map is cached rather than the regions' features, so any number of regions can use it.
fn cached_map(entry: &Path, extractor: &mut Extractor, picture: &Picture) -> Result<FeatureMap> {
    let cached = fs::read(entry).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let (side, halves): (usize, Vec<f16>) = if let Some(stored) = cached {
        stored
    } else {
        let map = extractor.feature_map(picture).context("GIST cannot describe regions.")?;
        let stored = (map.side(), map.cells().iter().copied().map(f16::from_f32).collect());
        fs::write(entry, postcard::to_stdvec(&stored)?)?;
        stored
    };
    Ok(FeatureMap::new(side, halves.into_iter().map(f16::to_f32).collect()))
}
