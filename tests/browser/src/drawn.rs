//! Seeded test pictures, in classes that differ in both colour and pattern.

use std::f32::consts::TAU;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::{Rgb, RgbImage};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tempfile::TempDir;

/// A folder of pictures such as `drawn/rings/rings-0007.jpg`, removed when this is dropped.
pub struct Drawn {
    folder: PathBuf,
    _parent: TempDir,
}

struct Class {
    name: &'static str,
    ink: [f32; 3],
    /// Positive where there is ink, for a place given in radians of the pattern's period.
    pattern: fn(f32, f32) -> f32,
}

const CLASSES: [Class; 6] = [
    Class { name: "bars", ink: [200.0, 40.0, 40.0], pattern: |x, _| x.sin() },
    Class { name: "rings", ink: [30.0, 70.0, 200.0], pattern: |x, y| x.hypot(y).sin() },
    Class { name: "dots", ink: [20.0, 130.0, 50.0], pattern: |x, y| x.sin() + y.sin() - 1.0 },
    Class { name: "waves", ink: [230.0, 140.0, 0.0], pattern: |x, y| (y + x.sin()).sin() },
    Class { name: "checks", ink: [25.0, 25.0, 25.0], pattern: |x, y| x.sin() * y.sin() },
    Class { name: "rays", ink: [150.0, 40.0, 170.0], pattern: |x, y| (9.0 * y.atan2(x)).sin() },
];

impl Drawn {
    /// Draws `each` pictures in each of the first `classes` classes, of which there are six.
    pub fn new(classes: usize, each: u32) -> Result<Self> {
        let parent = TempDir::new()?;
        let drawn = Self { folder: parent.path().join("drawn"), _parent: parent };
        fs::create_dir(&drawn.folder)?;
        (0..classes).try_for_each(|class| drawn.add(class, 0..each))?;
        Ok(drawn)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds pictures to a class. Every fourth is a PNG, and the rest are JPEGs.
    pub fn add(&self, class: usize, numbers: Range<u32>) -> Result<()> {
        let name = CLASSES[class].name;
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder)?;
        for number in numbers {
            let ending = if number % 4 == 3 { "png" } else { "jpg" };
            let path = folder.join(format!("{name}-{number:04}.{ending}"));
            Self::picture(class, number, 160, 120).save(path)?;
        }
        Ok(())
    }

    /// The class of a drawn picture, from its path or its bare name.
    pub fn class_of(path: &str) -> Option<&'static str> {
        let file = path.rsplit('/').next()?;
        CLASSES.iter().map(|class| class.name).find(|name| file.starts_with(name))
    }

    /// One picture of a class. The same arguments always give the same pixels.
    pub fn picture(class: usize, number: u32, width: u32, height: u32) -> RgbImage {
        let mut random = Pcg32::seed_from_u64((class as u64) << 32 | u64::from(number));
        let Class { ink, pattern, .. } = CLASSES[class];
        let ink = ink.map(|level| level + random.random_range(-20.0..20.0));
        let paper = [(); 3].map(|()| random.random_range(220.0..250.0));
        let radians_per_pixel = TAU * random.random_range(6.0..8.0) / width as f32;
        let middle = [width, height].map(|side| side as f32 * random.random_range(0.35..0.65));
        let (sin, cos) = random.random_range(-0.12..0.12_f32).sin_cos();
        RgbImage::from_fn(width, height, |x, y| {
            let x = (x as f32 - middle[0]) * radians_per_pixel;
            let y = (y as f32 - middle[1]) * radians_per_pixel;
            let inked = pattern(x * cos - y * sin, x * sin + y * cos) > 0.0;
            let grain = random.random_range(-5.0..5.0_f32);
            Rgb(if inked { ink } else { paper }.map(|level| (level + grain) as u8))
        })
    }
}
