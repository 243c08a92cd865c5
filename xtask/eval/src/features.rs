//! Features of image files, cached in the user's cache folder under each file's hash.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;
use coppice::vision::{Extractor, Network, Picture, pack_dinov2, pack_mobilenet, pack_siglip};
use image::{DynamicImage, ImageDecoder, ImageReader};
use ndarray::{Array2, aview1};

use crate::folder::Example;
use crate::trial::Images;

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Features {
    Gist,
    Mobilenet,
    Dinov2,
    /// Beside MobileNetV4, as after "Label by name".
    Siglip,
}

impl Features {
    /// One row for each example.
    pub fn of(self, examples: &[Example]) -> Result<Images> {
        let truth = examples.iter().map(|example| example.class).collect();
        Ok(match self {
            Self::Siglip => Images {
                closer_rows: Some(self.rows(examples)?),
                ..Images::new(Self::Mobilenet.rows(examples)?, truth)
            },
            _ => Images::new(self.rows(examples)?, truth),
        })
    }

    fn rows(self, examples: &[Example]) -> Result<Array2<f32>> {
        let (cache, mut extractor) = (self.cache()?, None);
        let mut rows = Array2::zeros((0, self.network().traits().dimensions));
        for example in examples {
            let entry = cache.join(&example.hash);
            let cached = fs::read(&entry).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
            let row: Vec<f32> = if let Some(row) = cached {
                row
            } else {
                let picture = decode(&example.path)
                    .with_context(|| format!("Cannot decode {}.", example.path.display()))?;
                let row = match &mut extractor {
                    Some(extractor) => extractor,
                    None => extractor.insert(self.extractor()?),
                }
                .describe(&picture);
                fs::write(&entry, postcard::to_stdvec(&row)?)?;
                row
            };
            rows.push_row(aview1(&row))?;
        }
        Ok(rows)
    }

    pub fn cache(self) -> Result<PathBuf> {
        let root = dirs::cache_dir().context("This system has no cache folder.")?;
        let cache = root.join("coppice/features").join(format!("{self:?}").to_lowercase());
        fs::create_dir_all(&cache).with_context(|| format!("Cannot make {}.", cache.display()))?;
        Ok(cache)
    }

    pub fn extractor(self) -> Result<Extractor> {
        let packed = match self {
            Self::Gist => Vec::new(),
            Self::Mobilenet => pack_mobilenet(&weights("COPPICE_MOBILENET")?)?,
            Self::Siglip => pack_siglip(&weights("COPPICE_SIGLIP")?)?,
            Self::Dinov2 => pack_dinov2(&weights("COPPICE_DINOV2")?)?,
        };
        Ok(Extractor::new(self.network(), &mut &packed[..])?)
    }

    pub fn network(self) -> Network {
        match self {
            Self::Gist => Network::Gist,
            Self::Mobilenet => Network::MobileNet,
            Self::Siglip => Network::Siglip,
            Self::Dinov2 => Network::Dinov2,
        }
    }
}

pub fn weights(variable: &str) -> Result<Vec<u8>> {
    let path = env::var_os(variable).with_context(|| {
        format!("{variable} must name the weights; `cargo xtask eval` sets it.")
    })?;
    fs::read(path).context("Cannot read the network's weights.")
}

pub fn decode(path: &Path) -> Result<Picture> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(Picture::from_rgba(image.width(), image.height(), &image.into_rgba8()))
}
