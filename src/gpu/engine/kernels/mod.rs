//! The kernels' parameters, and how many workgroups each needs. Their sources are the templates here.
//!
//! Every kernel works on quads, which are four neighbouring values. None is told how many pictures
//! there are: the last workgroup may run on into the rest of its buffers, which nothing reads.

use std::fmt;

use askama::Template;

use crate::vision::transformer::{Ending, GELU_SLOPE, HEAD_WIDTH, LAYER_NORM_EPSILON, Patching};

/// The threads in a workgroup of the kernels that give each thread one quad.
const THREADS: usize = 256;

/// It displays as its source.
pub trait Kernel: fmt::Display {
    fn grid(&self) -> Grid;
}

/// Workgroups go down the rows of all pictures, and there are so many across each row.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    across: usize,
    rows_per_picture: usize,
    rows_per_workgroup: usize,
}

impl Grid {
    fn of_quads(rows_per_picture: usize) -> Self {
        Self { across: 1, rows_per_picture, rows_per_workgroup: THREADS }
    }

    pub fn workgroups(self, pictures: usize) -> [u32; 2] {
        let down = (pictures * self.rows_per_picture).div_ceil(self.rows_per_workgroup);
        [self.across as u32, down as u32]
    }
}

/// A type of float. It displays as its name in WGSL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Half,
    Single,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        if self == Self::Half { 2 } else { 4 }
    }

    /// What a source that uses it begins with.
    fn directive(self) -> &'static str {
        if self == Self::Half { "enable f16;" } else { "" }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "f{}", 8 * self.bytes())
    }
}

/// Normalises pixels, and lays them out as a row of `depth` values for each token.
#[derive(Template)]
#[template(path = "cut.wgsl", escape = "none")]
pub struct Cut {
    pub patching: Patching,
    pub depth: usize,
    pub output: Scalar,
}

impl Kernel for Cut {
    fn grid(&self) -> Grid {
        Grid::of_quads(self.patching.tokens() * self.depth / 4)
    }
}

/// Copies so many bytes for each picture, from places that are a stride apart.
#[derive(Template)]
#[template(path = "spread.wgsl", escape = "none")]
pub struct Spread {
    pub bytes: usize,
    pub stride_bytes: usize,
}

impl Kernel for Spread {
    fn grid(&self) -> Grid {
        Grid::of_quads(self.bytes / 16)
    }
}

/// Layer normalisation.
#[derive(Template)]
#[template(path = "normalise.wgsl", escape = "none")]
pub struct Normalise {
    pub tokens: usize,
    pub width: usize,
    pub output: Scalar,
    pub threads: usize,
    /// Whether all of those threads are in one subgroup.
    pub subgroups: bool,
}

impl Kernel for Normalise {
    fn grid(&self) -> Grid {
        Grid { across: 1, rows_per_picture: self.tokens, rows_per_workgroup: 1 }
    }
}

/// The part of a matrix product that one workgroup makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// The threads down and across.
    pub down: usize,
    pub across: usize,
    /// Each thread's rows, and its quads in each of them.
    pub rows: usize,
    pub quads: usize,
}

impl Tile {
    /// The inputs that are in shared memory at once always divide this.
    pub const DEPTH: usize = 32;
    /// Every tile's number of columns divides this.
    pub const COLUMNS: usize = 128;

    /// From the one that needs the most registers, and the least traffic, down.
    pub const ALL: [Self; 3] = [
        Self { down: 16, across: 16, rows: 8, quads: 2 },
        Self { down: 16, across: 16, rows: 4, quads: 2 },
        Self { down: 16, across: 16, rows: 4, quads: 1 },
    ];
}

/// A matrix product, with its bias and its activation or its sum.
#[derive(Template)]
#[template(path = "linear.wgsl", escape = "none")]
pub struct Linear {
    pub tokens: usize,
    /// The values in a row of the input, and of the output.
    pub depth: usize,
    pub width: usize,
    pub input: Scalar,
    pub output: Scalar,
    pub is_bytes: bool,
    pub ending: Ending,
    pub tile: Tile,
}

impl Linear {
    /// As many inputs as keep the largest tile within the shared memory that every device has.
    fn slab(&self) -> usize {
        2 * Tile::DEPTH / self.input.bytes()
    }
}

impl Kernel for Linear {
    fn grid(&self) -> Grid {
        let Tile { down, across, rows, quads } = self.tile;
        let across = self.width.div_ceil(4 * across * quads);
        Grid { across, rows_per_picture: self.tokens, rows_per_workgroup: down * rows }
    }
}

/// Attention, with its scores kept in registers.
#[derive(Template)]
#[template(path = "attention.wgsl", escape = "none")]
pub struct Attention {
    /// How many each picture has.
    pub queries: usize,
    pub keys: usize,
    pub width: usize,
    pub scalar: Scalar,
}

impl Attention {
    /// How many keys' scores a thread holds at once.
    const RUN: usize = 8;

    /// Each thread has one query, and as few as can be have none.
    fn threads(&self) -> usize {
        self.queries.div_ceil(self.queries.div_ceil(128)).next_multiple_of(32)
    }
}

impl Kernel for Attention {
    fn grid(&self) -> Grid {
        let across = self.queries.div_ceil(self.threads());
        Grid { across, rows_per_picture: self.width / HEAD_WIDTH, rows_per_workgroup: 1 }
    }
}

/// A convolution with its bias and activation. Its shape is in a buffer, so that all layers share
/// two kernels, which are quick to compile.
#[derive(Template)]
#[template(path = "convolution.wgsl", escape = "none")]
pub struct Convolution {
    pub is_depthwise: bool,
    /// In each picture's output.
    pub pixels: usize,
    pub outputs: usize,
}

impl Convolution {
    /// A workgroup's threads go across so many quads of channels, and down so many runs of pixels.
    const ACROSS: usize = 8;
    const DOWN: usize = 16;
    /// The pixels in a run, which share each load of a filter.
    const RUN: usize = 4;
}

impl Kernel for Convolution {
    fn grid(&self) -> Grid {
        let across = self.outputs.div_ceil(4 * Self::ACROSS);
        Grid { across, rows_per_picture: self.pixels, rows_per_workgroup: Self::DOWN * Self::RUN }
    }
}

/// The mean of each picture's pixels.
#[derive(Template)]
#[template(path = "mean.wgsl", escape = "none")]
pub struct Mean {
    pub pixels: usize,
    pub channels: usize,
}

impl Kernel for Mean {
    fn grid(&self) -> Grid {
        Grid::of_quads(self.channels / 4)
    }
}
