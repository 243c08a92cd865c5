//! Measures labeling effort on a folder with one subfolder a class. See `docs/results.md`.

mod boxes;
mod classes;
mod confidence;
mod copies;
mod coverage;
mod estimates;
mod features;
mod figure;
mod finish;
mod folder;
mod labeling;
mod names;
mod ontology;
mod paper;
mod rare;
mod regions;
mod tree;
mod trial;
mod tuning;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Parser, value_parser};
use serde::Serialize;

use features::Features;
use folder::Folder;
use names::Names;
use trial::Images;

/// Fewer leave nothing to test on.
const LEAST_IMAGES: usize = 10;

/// Measures labeling effort on a folder with one subfolder a class.
#[derive(Parser)]
#[command(name = "cargo xtask eval", bin_name = "cargo xtask eval")]
enum Command {
    /// Compares the guided strategy with every baseline.
    Labeling(LabelingOptions),
    /// The part of `labeling` that gives the careful annotator's cost to finish, which is far quicker.
    Finish(LabelingOptions),
    /// The guide's predictions and doubts with and without tuning, given four fifths of the labels.
    Tuning {
        #[command(flatten)]
        options: Options,
        /// The share of those labels that is drawn at random.
        #[arg(long, default_value_t = 0.0)]
        wrong: f64,
    },
    /// The exported model's accuracy on new images, beside that on its card.
    Model {
        #[command(flatten)]
        options: Options,
        /// Trains after so many careful interactions, and not on every label.
        #[arg(long)]
        interactions: Option<usize>,
    },
    /// The share of the whole folder that a few quick answers label rightly.
    Coverage {
        #[command(flatten)]
        options: Options,
        #[arg(long, default_value_t = 30)]
        answers: usize,
    },
    /// The predictions' confidence beside their accuracy, after a few pages.
    Confidence(Options),
    /// How many planted copies are found, and how many different pictures pass for copies.
    Copies(Options),
    /// Every estimate that the page shows, beside the truth: proposals, the finish line, the spot
    /// check and the Model view's accuracy.
    Estimates(Options),
    /// The finish line and the confidences on regions, before and after a new cut.
    #[command(mut_arg("features", |features| features.default_value("dinov2")))]
    Recut(Options),
    /// The tiles that it takes to find one class mixed into another at 0.5%.
    Rare(Options),
    /// Every strategy on regions. The folder holds `images/`, `masks/` and `classes.txt`, and the
    /// features are DINOv2's unless named.
    #[command(mut_arg("features", |features| features.default_value("dinov2")))]
    Regions {
        #[command(flatten)]
        options: Options,
        /// How many regions each image is cut into.
        #[arg(long, default_value_t = coppice::vision::DEFAULT_REGIONS)]
        regions: u32,
    },
    /// The cost of naming boxes, and how many planted mistakes are found. The folder holds images and
    /// their boxes, in any format that the page imports.
    Boxes(Options),
    /// Compares ontological bagging with flat classifiers.
    Ontology {
        #[command(flatten)]
        options: Options,
        /// An indented list of names that holds every class.
        #[arg(long)]
        tree: PathBuf,
    },
    /// Whether coarse answers such as "car" save interactions against "mixed".
    Tree {
        #[command(flatten)]
        options: Options,
        /// An indented list of names that holds every class.
        #[arg(long)]
        tree: PathBuf,
    },
    /// The HCGL paper's experiment, which used `--features gist`.
    Paper {
        #[command(flatten)]
        options: Options,
        /// Writes the curves to this folder as SVG.
        #[arg(long)]
        plots: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Options {
    /// JPEG and PNG images, in one subfolder for each class.
    folder: PathBuf,
    #[arg(long, value_enum, default_value_t = Features::Mobilenet)]
    features: Features,
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..))]
    trials: u64,
    /// Uses a seeded sample of this many images.
    #[arg(long)]
    limit: Option<usize>,
    /// Gives the guided strategy the subfolders' names. It needs `--features siglip`.
    #[arg(long)]
    names: bool,
    /// Prints one JSON object, with shares from 0 to 1.
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct LabelingOptions {
    #[command(flatten)]
    options: Options,
    /// In each trial, sizes fall 30 to 1, two names have no image, and one class has no name.
    #[arg(long)]
    uneven: bool,
    /// Leaves out tuning, which takes minutes for each trial.
    #[arg(long)]
    no_tuning: bool,
}

impl Options {
    fn folder(&self) -> Result<Folder> {
        let folder = Folder::read(&self.folder)?.limited(self.limit);
        ensure!(folder.examples.len() >= LEAST_IMAGES, "It takes at least {LEAST_IMAGES} images.");
        Ok(folder)
    }

    fn images(&self) -> Result<Images> {
        self.images_to_tune(false)
    }

    fn images_to_tune(&self, is_tuned: bool) -> Result<Images> {
        let knows_names = matches!(self.features, Features::Siglip);
        ensure!(knows_names || !self.names, "--names needs --features siglip.");
        let folder = self.folder()?;
        let names = if self.names { Names::of(&folder.classes)? } else { Names::default() };
        let paths = folder.examples.iter().filter(|_| is_tuned).map(|it| it.path.clone()).collect();
        Ok(Images { names, paths, ..self.features.of(&folder.examples)? })
    }

    fn print(&self, report: &(impl Display + Serialize)) -> Result<()> {
        println!(
            "{}",
            if self.json { serde_json::to_string_pretty(report)? } else { report.to_string() }
        );
        Ok(())
    }
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Labeling(LabelingOptions { options, uneven, no_tuning }) => {
            let images = options.images_to_tune(!no_tuning)?;
            options.print(&labeling::evaluate(&images, options.trials, uneven))
        }
        Command::Finish(LabelingOptions { options, uneven, no_tuning }) => {
            let images = options.images_to_tune(!no_tuning)?;
            options.print(&finish::evaluate(&images, options.trials, uneven))
        }
        Command::Tuning { options, wrong } => {
            ensure!((0.0..=1.0).contains(&wrong), "--wrong is a share from 0 to 1.");
            options.print(&tuning::evaluate(&options.images_to_tune(true)?, options.trials, wrong))
        }
        Command::Model { options, interactions } => {
            let images = options.images_to_tune(true)?;
            options.print(&tuning::model::evaluate(&images, options.trials, interactions))
        }
        Command::Coverage { options, answers } => {
            options.print(&coverage::evaluate(&options.images()?, options.trials, answers))
        }
        Command::Confidence(options) => {
            options.print(&confidence::evaluate(&options.images()?, options.trials))
        }
        Command::Copies(options) => {
            options.print(&copies::evaluate(&options.folder()?, options.features)?)
        }
        Command::Estimates(options) => {
            options.print(&estimates::evaluate(&options.images()?, options.trials))
        }
        Command::Recut(options) => {
            let folder = regions::MaskedFolder::read(&options.folder, options.limit)?;
            options.print(&estimates::recut::evaluate(&folder, options.features, options.trials)?)
        }
        Command::Rare(options) => {
            options.print(&rare::evaluate(&options.folder()?, options.features, options.trials)?)
        }
        Command::Regions { options, regions } => {
            let folder = regions::MaskedFolder::read(&options.folder, options.limit)?;
            let (_, images): (Vec<_>, Vec<_>) =
                folder.cut(options.features, regions)?.into_iter().unzip();
            options.print(&regions::evaluate(&images, folder.class_count, options.trials))
        }
        Command::Boxes(options) => {
            ensure!(options.limit.is_none() && !options.names, "Boxes take no --limit or --names.");
            options.print(&boxes::evaluate(&options.folder, options.features, options.trials)?)
        }
        Command::Ontology { options, tree } => {
            let folder = options.folder()?;
            options.print(&ontology::evaluate(&folder, &tree, options.features, options.trials)?)
        }
        Command::Tree { options, tree } => {
            let folder = options.folder()?;
            let classes = classes::Classes::read(&folder.classes, &tree)?;
            let images = options.features.of(&folder.examples)?;
            options.print(&tree::evaluate(&images, &classes, options.trials)?)
        }
        Command::Paper { options, plots } => {
            let report = paper::evaluate(&options.images()?, options.trials);
            options.print(&report)?;
            plots.map_or(Ok(()), |folder| report.write_plots(&folder))
        }
    }
}
