//! Which image a file means, and in which frame its boxes are.

use std::collections::HashMap;

use super::Unusable;
use crate::decode::Orientation;
use crate::formats::Split;
use crate::formats::boxes::BoxFormat;
use crate::formats::boxes::frame::Frame;
use crate::formats::boxes::listing::{ListedImage, Listing, folder_and_name};
use crate::formats::matcher::{Match, Matcher};
use crate::project::{Catalog, Image, ImageId};

/// How far two shapes may differ and still be one picture at two sizes, with its sides rounded.
const SHAPE_TOLERANCE: f64 = 0.02;

/// How well a listed image fits: whether its split does, and in how many folders its path does.
type Fit = (bool, usize);

pub fn images(listing: &Listing, catalog: &Catalog) -> Vec<Result<ImageId, Unusable>> {
    let (images, matcher) = (catalog.whole_images(), Matcher::new(catalog.whole_images()));
    let split_of = |path: &str| Split::in_path(folder_and_name(path).0);
    let has_own_files = matches!(listing.format, BoxFormat::Voc | BoxFormat::Yolo);
    let locate = |listed: &ListedImage| {
        let mut why = Unusable::NoImage;
        for (rank, guess) in listed.guesses.iter().enumerate() {
            let found = match matcher.find(guess) {
                // `a.jpg` of the validation set's file is the one in a validation folder.
                Match::Several(ambiguity) => {
                    why = Unusable::SeveralImages;
                    let fitting = ambiguity
                        .candidates
                        .iter()
                        .filter(|it| listed.split.is_some() && split_of(it) == listed.split);
                    match Vec::from_iter(fitting)[..] {
                        [only] if ambiguity.is_complete() => matcher.find(only),
                        _ => return Err(why),
                    }
                }
                found => found,
            };
            let Match::One(item) = found else { continue };
            // A shortened path must not lead from one split's labels to another's image.
            let lies_outside = |split: Option<Split>| {
                let differs = |path: &str| split_of(path).zip(split).is_some_and(|(a, b)| a != b);
                images.paths(item).iter().all(|it| differs(&it.path))
            };
            if rank == 0 || !lies_outside(split_of(&listed.name)) {
                let folders = if has_own_files { guess.matches('/').count() } else { 0 };
                return Ok((images.get(item).image, (!lies_outside(listed.split), folders)));
            }
        }
        Err(why)
    };
    let claims = Vec::from_iter(listing.images.iter().map(locate));
    let mut best: HashMap<ImageId, Fit> = HashMap::new();
    for &(image, fit) in claims.iter().flatten() {
        let best = best.entry(image).or_default();
        *best = fit.max(*best);
    }
    // A file whose own image is missing must not take another folder's of the same name.
    let holds =
        |&(image, fit): &(ImageId, Fit)| fit == best[&image] || catalog.paths(image).len() > 1;
    let settle = |claim| Some(claim).filter(holds).map(|it| it.0).ok_or(Unusable::NoImage);
    claims.into_iter().map(|claim| claim.and_then(settle)).collect()
}

/// How an image's frame was settled.
#[derive(Debug, Clone, Copy, Default)]
pub struct Framing {
    pub is_scaled: bool,
    pub is_turned: bool,
    pub is_in_doubt: bool,
}

/// Nothing if the file's size for the image is of another shape.
pub fn frame(
    listing: &Listing,
    listed: &ListedImage,
    image: &Image,
    prefers_stored: bool,
) -> Option<(Frame, Framing)> {
    let shown @ [width, height] = image.size().map(f64::from);
    let orientation = image.file.and_then(|file| file.orientation).unwrap_or(Orientation::UPRIGHT);
    let stored = if orientation.swaps_sides() { [height, width] } else { shown };
    // Some tools write zeros for a size that they could not read.
    let given = listed.size.filter(|size| size.iter().all(|&side| side > 0.0));
    let fits = |[width, height]: [f64; 2]| {
        given.is_none_or(|it| (it[0] * height / (it[1] * width) - 1.0).abs() < SHAPE_TOLERANCE)
    };

    let is_in_doubt = orientation != Orientation::UPRIGHT && fits(shown) && fits(stored);
    let is_stored = if is_in_doubt { prefers_stored } else { !fits(shown) };
    let own = if is_stored { stored } else { shown };
    let is_in_shares = matches!(listing.format, BoxFormat::Yolo | BoxFormat::MegaDetector);
    let frame = Frame {
        size: if is_in_shares { [1.0; 2] } else { given.unwrap_or(own) },
        orientation: if is_stored { orientation } else { Orientation::UPRIGHT },
        is_one_based: listing.is_one_based,
    };
    let is_scaled = given.is_some_and(|size| size != own);
    fits(own).then_some((
        frame,
        Framing { is_scaled, is_turned: is_stored && !is_in_doubt, is_in_doubt },
    ))
}
