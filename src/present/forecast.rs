//! What an export will hold, in words.

use super::export::{ContentRow, Target};
use super::review::Standing;
use super::text::{count, list, number, percent};
use crate::formats::boxes::BoxFormat;
use crate::formats::{Convention, Forecast, Split, SplitRule};
use crate::project::{LabelId, LabelTree, Source};

const VALIDATION_PERCENTS: [u8; 3] = [10, 20, 30];
const NAMES_SHOWN: usize = 6;

/// The menu of splits, for folders that came with one or not.
pub fn split_rules(is_given: bool) -> Vec<(SplitRule, String)> {
    let mut rules = match is_given {
        true => vec![
            (SplitRule::AsGiven, "As in your folders".to_owned()),
            (SplitRule::None, "None".to_owned()),
        ],
        false => vec![(SplitRule::AsGiven, "None".to_owned())],
    };
    rules.extend(
        VALIDATION_PERCENTS.map(|it| (SplitRule::ByImage(it), format!("{it}% of each class"))),
    );
    rules.extend(
        VALIDATION_PERCENTS
            .map(|it| (SplitRule::ByFolder(it), format!("About {it}%, by whole folders"))),
    );
    rules
}

/// What a split promises.
pub fn split_promise(rule: SplitRule, is_given: bool) -> &'static str {
    match rule {
        SplitRule::AsGiven if is_given => "Each file stays in the split that it came in.",
        SplitRule::None => "Everything goes to train, your validation and test sets too.",
        SplitRule::AsGiven => "",
        SplitRule::ByImage(_) => "Duplicates and bursts stay on one side.",
        SplitRule::ByFolder(_) => "Each site or session stays on one side.",
    }
}

/// The forecast for items that are not written one by one, such as the regions of masks.
pub fn of_contents(rows: &[ContentRow]) -> Forecast {
    let mut forecast = Forecast::default();
    for row in rows.iter().filter(|row| row.is_included) {
        match row.standing {
            Standing::Labelled(source) => {
                forecast.labelled += row.size;
                forecast.seen += if source == Source::Seen { row.size } else { 0 };
            }
            _ => forecast.predicted += row.size,
        }
    }
    forecast
}

/// How many of the `total` items get a label.
pub fn summary(forecast: &Forecast, target: Target, total: usize, noun: &str) -> String {
    // A table keeps predictions apart, where a folder or a mask has no place for that.
    let (labelled, apart) = match target {
        Target::Json | Target::Csv | Target::LabelStudio => (forecast.labelled, forecast.predicted),
        _ => (forecast.labelled + forecast.predicted, 0),
    };
    let labels = match labelled {
        0 => format!("No {noun} has a label of these kinds yet."),
        _ => format!(
            "{} of {} will be labelled, and you have seen {} of those.",
            number(labelled),
            count(total, noun),
            percent(forecast.seen as f64 / labelled as f64)
        ),
    };
    match apart {
        0 => labels,
        _ => format!(
            "{labels} {} will have only a prediction, which is kept apart.",
            count(apart, noun)
        ),
    }
}

/// One thing that the person should know before they download.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub text: String,
    /// Whether the file will lack something, or hold less than it seems to.
    pub is_warning: bool,
}

/// All that will be split, left out, converted or replaced.
pub fn remarks(forecast: &Forecast, target: Target, labels: &LabelTree) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let mut say = |size: usize, is_warning: bool, text: &dyn Fn(String) -> String| {
        remarks.extend((size > 0).then(|| Remark { text: text(count(size, "file")), is_warning }));
    };
    let sizes =
        forecast.files.iter().map(|(split, &it)| format!("{} in {}", number(it), split.folder()));
    let sizes = Vec::from_iter(sizes);
    say(forecast.files.values().sum(), false, &|files| match &sizes[..] {
        [_] if forecast.files.contains_key(&Split::Train) => format!("{files}, all in train."),
        _ => format!("{files}: {}.", list(&sizes)),
    });
    say(forecast.unchecked, true, &|files| {
        format!("Left out: {files} on the held-out side whose label no person gave.")
    });
    let (small, is_split) =
        (names(&forecast.too_small, labels), forecast.files.contains_key(&Split::Validation));
    say(forecast.too_small.len(), true, &|_| match target {
        _ if !is_split => {
            "No class can be split this way, so there is no validation set.".to_owned()
        }
        Target::Images(Convention::ClassFolders) | Target::Crops => format!(
            "Left out: {} of {small}, which cannot be split. Loaders need every class in every split.",
            count(forecast.too_small_files, "file")
        ),
        _ => format!("Only train has {small}, which cannot be split."),
    });
    for folders in forecast.empty_folders.chunk_by(|a, b| a.0 == b.0) {
        let absent = names(&Vec::from_iter(folders.iter().map(|it| it.1)), labels);
        say(1, true, &|_| {
            format!(
                "In {} there is no image of {absent}, so give torchvision allow_empty=True.",
                folders[0].0.folder()
            )
        });
    }
    say(forecast.converted, false, &|files| {
        format!("{files} will be converted to JPEG or PNG, to load upright and as shown here.")
    });
    say(forecast.unexamined, false, &|files| {
        format!(
            "{files} will be converted only if loaders would misread them. The manifest says which."
        )
    });
    say(forecast.previews, true, &|files| match target {
        Target::LabelStudio => {
            format!("Label Studio cannot show {files}, so their tasks hold a preview.")
        }
        _ => format!("{files} will be a preview of at most 640 pixels, and not the original."),
    });
    say(forecast.missing, true, &|files| format!("The originals of {files} are out of reach."));
    let only_train = target == Target::Boxes(BoxFormat::Yolo) && forecast.files.len() == 1;
    say(only_train.into(), true, &|_| {
        "There is no split, so data.yaml validates on the training images.".to_owned()
    });
    say(forecast.unlisted * usize::from(target != Target::Counts), false, &|_| {
        format!("Left out: {} that no file of boxes has listed.", count(forecast.unlisted, "image"))
    });
    for (boxes, fate) in [
        (forecast.broad, "only the broad class that they came with"),
        (forecast.unlabelled, "the class “unlabelled”"),
    ] {
        say(boxes, true, &|_| {
            format!("{} with no label of these kinds will have {fate}.", count(boxes, "box"))
        });
    }
    remarks
}

fn names(some: &[LabelId], labels: &LabelTree) -> String {
    let quoted = some.iter().take(NAMES_SHOWN).map(|&it| format!("“{}”", labels.name(it)));
    let others =
        some.len().checked_sub(NAMES_SHOWN).filter(|&it| it > 0).map(|it| count(it, "other"));
    list(&Vec::from_iter(quoted.chain(others)))
}
