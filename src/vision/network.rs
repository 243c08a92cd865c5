//! The table of networks. A new one needs a row and a place in the lists here, and an arm
//! in [`super::Extractor`].

use serde::{Deserialize, Serialize};

use super::{Description, dinov2, gist, mobilenet, siglip};

/// A way from a picture to its features. Stored, so it only gains variants at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Network {
    /// What MobileNetV4 hands to its classifier.
    MobileNet,
    /// Oriented energy on a coarse grid. It counts as a network that has no weights.
    Gist,
    /// The class token of DINOv2-small: far slower, and better at fine distinctions.
    Dinov2,
    /// SigLIP's image tower. Nobody chooses it: it takes a closer look, beside the chosen network.
    Siglip,
}

/// All that the rest of Coppice needs to know about a network.
#[derive(Debug)]
pub struct NetworkTraits {
    pub title: &'static str,
    /// When to choose it, for the person.
    pub about: &'static str,
    /// What its weights are called in the site's manifest, if it has any.
    pub weights: Option<&'static str>,
    /// What its features are stored under. It changes whenever they would.
    pub stored_name: &'static str,
    /// How many values describe a picture.
    pub dimensions: usize,
    /// On one core of an ordinary machine, with decoding: see `docs/speed.md`.
    pub seconds_per_image: f64,
}

impl Network {
    /// For whole images, which every network can describe, the default first.
    const FOR_IMAGES: [Self; 3] = [Self::MobileNet, Self::Dinov2, Self::Gist];
    /// For parts of images, the default first.
    const FOR_PARTS: [Self; 2] = [Self::Dinov2, Self::MobileNet];
    /// The one whose maps ontological bagging looks at.
    pub const FOR_ENSEMBLE: Self = Self::MobileNet;

    /// Every network, in the order in which Settings lists them.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::FOR_IMAGES.into_iter()
    }

    /// Those that can describe whole images, or parts of them, with the default first.
    pub fn by_preference(for_parts: bool) -> &'static [Self] {
        if for_parts { &Self::FOR_PARTS } else { &Self::FOR_IMAGES }
    }

    /// The network's row in the table.
    pub fn traits(self) -> &'static NetworkTraits {
        match self {
            Self::MobileNet => &NetworkTraits {
                title: "MobileNetV4",
                about: "Quick, and right for most whole images.",
                weights: Some("mobilenet"),
                stored_name: "mobilenetv4-small-224",
                dimensions: mobilenet::FEATURES,
                seconds_per_image: 0.015,
            },
            Self::Dinov2 => &NetworkTraits {
                title: "DINOv2",
                about: "Best for fine distinctions and regions. Downloads 40 MB once.",
                weights: Some("dinov2"),
                stored_name: "dinov2-small-224",
                dimensions: dinov2::FEATURES,
                seconds_per_image: 0.25,
            },
            Self::Siglip => &NetworkTraits {
                title: "SigLIP",
                about: "Knows thousands of things by name.",
                weights: Some("siglip"),
                stored_name: "siglip-base-224",
                dimensions: siglip::FEATURES,
                seconds_per_image: 0.55,
            },
            Self::Gist => &NetworkTraits {
                title: "GIST",
                about: "Texture and layout, with no trained weights. Much weaker.",
                weights: None,
                stored_name: "gist-512",
                dimensions: gist::FEATURES,
                seconds_per_image: 0.008,
            },
        }
    }

    /// Its steps, if it is a transformer.
    pub fn description(self) -> Option<Description> {
        match self {
            Self::Dinov2 => Some(dinov2::describe),
            Self::Siglip => Some(siglip::describe),
            Self::MobileNet | Self::Gist => None,
        }
    }

    /// The [`batch_limit`] on the processor.
    pub fn batch_limit(self) -> usize {
        batch_limit(self.traits().seconds_per_image)
    }
}

/// The most images that a worker is given at once: about a quarter of a second's work.
pub fn batch_limit(seconds_per_image: f64) -> usize {
    ((0.25 / seconds_per_image) as usize).clamp(1, 16)
}
