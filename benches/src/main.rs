//! Times Coppice beside its peers in one Chromium, on the code that the page runs.

mod ensemble;
mod gpu;
mod lab;
mod memory;
mod networks;
mod page;
mod peers;
mod photos;
mod pictures;
mod pipeline;
mod play;
mod project;
mod report;
mod scale;
mod slic;
mod ward;
mod zip;

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use tempfile::TempDir;

use crate::report::Report;

/// Times Coppice beside its peers, and prints each figure beside its target.
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Options {
    /// The benchmarks to run. With none, all of them.
    names: Vec<Name>,
    /// JPEG and PNG images, in one subfolder a class. Without it they are drawn.
    #[arg(long, value_name = "FOLDER")]
    images: Option<PathBuf>,
    /// Camera JPEGs. Without it they are drawn.
    #[arg(long, value_name = "FOLDER")]
    photos: Option<PathBuf>,
    /// How often each side of a comparison takes its turn.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The numbers of items for `scale` and `regions`.
    #[arg(long, value_delimiter = ',', default_value = "1000,10000")]
    sizes: Vec<usize>,
    /// Has `scale` and `ward` read with GIST, which is quicker than the network.
    #[arg(long)]
    gist: bool,
    /// Turns tuning off in `scale`, where the answers would start it.
    #[arg(long)]
    no_tuning: bool,
    /// The number of points for `ward`.
    #[arg(long, default_value_t = 20_000)]
    points: usize,
    /// The number of answers for `play`.
    #[arg(long, default_value_t = 30)]
    answers: usize,
    /// Keeps the projects of `scale` and `ward` here, so that the next run need not read them.
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Runs `gpu` with no browser and no peer.
    #[arg(long)]
    native: bool,
    /// Prints one JSON object instead of a table.
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Name {
    /// MobileNetV4 against onnxruntime-web
    Mobilenet,
    /// DINOv2 against onnxruntime-web, in f32 and int8
    Dinov2,
    /// SigLIP's image tower against onnxruntime-web, in f32 and int8
    Siglip,
    /// The networks on WebGPU, against onnxruntime-web and the processor
    Gpu,
    /// SLIC against scikit-image
    Slic,
    /// Camera JPEGs against `createImageBitmap`
    Photos,
    /// From a drop to the hierarchy, against a bare loop
    Pipeline,
    /// Ward's hierarchy against kodama
    Ward,
    /// Everything that a person does, in a large project
    Scale,
    /// The same with regions
    Regions,
    /// Training the ensemble, against reading its images
    Ensemble,
    /// Memory during a 2 GB export
    Zip,
    /// The share of right labels after a few answers
    Play,
}

/// What every benchmark is given.
struct Bench {
    options: Options,
    scratch: TempDir,
    report: Report,
}

impl Bench {
    /// An empty folder that lasts for this run.
    fn scratch(&self, name: &str) -> Result<PathBuf> {
        Ok(tempfile::Builder::new().prefix(name).tempdir_in(&self.scratch)?.keep())
    }

    /// A folder that lasts from run to run, if the user asked for that.
    fn kept(&self, name: &str) -> Result<PathBuf> {
        let folder = self.options.keep.as_deref().unwrap_or(self.scratch.path()).join(name);
        fs::create_dir_all(&folder)?;
        Ok(path::absolute(folder)?)
    }

    fn run(&self, name: Name) -> Result<()> {
        match name {
            Name::Mobilenet => networks::mobilenet(self),
            Name::Dinov2 => networks::dinov2(self),
            Name::Siglip => networks::siglip(self),
            Name::Gpu => gpu::run(self),
            Name::Slic => slic::run(self),
            Name::Photos => photos::run(self),
            Name::Pipeline => pipeline::run(self),
            Name::Ward => ward::run(self),
            Name::Scale => self.options.sizes.iter().try_for_each(|&size| scale::run(self, size)),
            Name::Regions => {
                self.options.sizes.iter().try_for_each(|&size| scale::run_on_regions(self, size))
            }
            Name::Ensemble => ensemble::run(self),
            Name::Zip => zip::run(self),
            Name::Play => play::run(self),
        }
    }
}

fn main() -> Result<()> {
    let bench =
        Bench { options: Options::parse(), scratch: TempDir::new()?, report: Report::default() };
    let names = match bench.options.names.as_slice() {
        [] => Name::value_variants(),
        names => names,
    };
    for &name in names {
        let title = format!("{name:?}").to_lowercase();
        bench.report.begin(&title);
        bench.report.attempt(&title, || bench.run(name));
    }
    println!("{}", if bench.options.json { bench.report.json() } else { bench.report.table() });
    ensure!(bench.report.is_complete(), "some figures could not be measured");
    Ok(())
}
