//! CIELAB colour, in which distances follow what the eye tells apart.

use std::ops::Range;
use std::sync::LazyLock;

use crate::vision::Picture;

/// From linear sRGB to XYZ as shares of the D65 white.
const TO_XYZ: [[f32; 3]; 3] = [
    [0.433_953, 0.376_219, 0.189_828],
    [0.212_671, 0.715_160, 0.072_169],
    [0.017_758, 0.109_477, 0.872_765],
];
/// The steps from black to white in the table of Lab's cube root.
const STEPS: usize = (1 << 14) - 1;

struct Tables {
    /// What each value of red, green and blue adds to X, Y and Z, in steps with 16 bits to spare.
    shares: [[[u32; 3]; 256]; 3],
    root: Vec<f32>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let linear = |value: usize| match value as f64 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let share = |channel: usize, value| {
        TO_XYZ.map(|row| (f64::from(row[channel]) * linear(value) * (STEPS << 16) as f64) as u32)
    };
    let root = |step: usize| match step as f64 / STEPS as f64 {
        dark @ ..=0.008_856 => 7.787 * dark + 16.0 / 116.0,
        light => light.cbrt(),
    };
    Tables {
        shares: [0, 1, 2].map(|channel| std::array::from_fn(|value| share(channel, value))),
        root: (0..=STEPS).map(|step| root(step) as f32).collect(),
    }
});

/// A picture as three planes.
pub struct Lab {
    pub width: usize,
    pub height: usize,
    planes: [Vec<f32>; 3],
}

impl Lab {
    pub fn new(picture: &Picture) -> Self {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let Tables { shares, root } = &*TABLES;
        let [mut l, mut a, mut b] = [(); 3].map(|()| vec![0.0; width * height]);
        let pixels = picture.rgb().as_chunks::<3>().0;
        for (((pixel, l), a), b) in pixels.iter().zip(&mut l).zip(&mut a).zip(&mut b) {
            let share = |channel: usize| &shares[channel][usize::from(pixel[channel])];
            let (red, green, blue) = (share(0), share(1), share(2));
            let axis = |i: usize| root[((red[i] + green[i] + blue[i] + (1 << 15)) >> 16) as usize];
            let (x, y, z) = (axis(0), axis(1), axis(2));
            (*l, *a, *b) = (116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z));
        }
        Self { width, height, planes: [l, a, b] }
    }

    pub fn row(&self, y: usize) -> [&[f32]; 3] {
        self.planes.each_ref().map(|plane| &plane[y * self.width..][..self.width])
    }

    pub fn sum(&self, y: usize, span: Range<usize>) -> Sum {
        let pixels = span.len();
        let [l, a, b] = self.row(y).map(|channel| &channel[span.clone()]);
        let add = |sum: [f32; 3], ((l, a), b)| [sum[0] + l, sum[1] + a, sum[2] + b];
        Sum { pixels, colour: l.iter().zip(a).zip(b).fold([0.0; 3], add) }
    }
}

/// The colours of some pixels, added up.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub pixels: usize,
    colour: [f32; 3],
}

impl Sum {
    pub fn add(&mut self, other: Self) {
        self.pixels += other.pixels;
        self.colour = [0, 1, 2].map(|channel| self.colour[channel] + other.colour[channel]);
    }

    pub fn mean(&self) -> [f32; 3] {
        self.colour.map(|sum| sum / self.pixels as f32)
    }
}
