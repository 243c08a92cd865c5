//! An image in memory.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::Bounds;

/// What shows through transparency. Both black and white drawings stand out on it.
const BACKDROP: u32 = 192;
/// ImageNet's mean and standard deviation for each channel, which some networks were trained with.
pub const IMAGENET_STATISTICS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];

/// Opaque 8-bit RGB pixels, row by row. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    rgb: Vec<u8>,
}

impl Picture {
    /// From three bytes a pixel, row by row. Panics if a side is zero.
    pub fn new(width: u32, height: u32, rgb: Vec<u8>) -> Self {
        assert!(width > 0 && height > 0, "a picture has at least one pixel");
        assert_eq!(rgb.len() as u64, 3 * u64::from(width) * u64::from(height));
        Self { width, height, rgb }
    }

    /// Lays pixels with straight (not premultiplied) alpha on a neutral grey.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Self {
        let mut rgb = vec![[0; 3]; rgba.len() / 4];
        for (pixel, &[red, green, blue, alpha]) in rgb.iter_mut().zip(rgba.as_chunks().0) {
            *pixel = [red, green, blue];
            if alpha < u8::MAX {
                let alpha = u32::from(alpha);
                let behind = BACKDROP * (255 - alpha) + 127;
                *pixel = pixel.map(|value| ((u32::from(value) * alpha + behind) / 255) as u8);
            }
        }
        Self::new(width, height, rgb.into_flattened())
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Three bytes a pixel, row by row.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// Four bytes a pixel, all opaque.
    pub fn to_rgba(&self) -> Vec<u8> {
        let pixels = self.rgb.as_chunks().0.iter();
        let rgba: Vec<_> = pixels.map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        rgba.into_flattened()
    }

    /// The whole picture at another size, anti-aliased.
    pub fn resized(&self, width: u32, height: u32) -> Self {
        let mut resized = Self::new(width, height, vec![0; 3 * width as usize * height as usize]);
        // The typed interface keeps the code for every other pixel format out of the wasm module.
        let source = TypedImageRef::<U8x3>::from_buffer(self.width, self.height, &self.rgb);
        let target = TypedImage::<U8x3>::from_buffer(width, height, &mut resized.rgb);
        let options =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
        Resizer::new()
            .resize_typed(
                &source.expect("sized in new"),
                &mut target.expect("sized in new"),
                &options,
            )
            .expect("nothing is cropped");
        resized
    }

    /// The part inside the bounds.
    pub fn cropped(&self, Bounds { x, y, width, height }: Bounds) -> Self {
        let rows = self.rgb.chunks(3 * self.width as usize).skip(y as usize).take(height as usize);
        let parts = Vec::from_iter(rows.map(|row| &row[3 * x as usize..][..3 * width as usize]));
        Self::new(width, height, parts.concat())
    }

    /// Shrinks the picture, keeping its shape, until no side exceeds `longest_side`.
    pub fn fit_within(self, longest_side: u32) -> Self {
        let scale = f64::from(longest_side) / f64::from(self.width.max(self.height));
        let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
        if scale < 1.0 { self.resized(scaled(self.width), scaled(self.height)) } else { self }
    }

    /// Writes the picture as a network takes it: squashed to a square, and normalised by a mean
    /// and a standard deviation for each channel.
    pub(crate) fn write_network_input(
        &self,
        side: usize,
        statistics: [(f32, f32); 3],
        input: &mut [f32],
    ) {
        let square = self.resized(side as u32, side as u32);
        let scaling = statistics.map(|(mean, spread)| (1.0 / 255.0 / spread, mean / spread));
        let input = input.as_chunks_mut::<3>().0;
        for (input, pixel) in input.iter_mut().zip(square.rgb().as_chunks::<3>().0) {
            for (channel, (scale, offset)) in scaling.into_iter().enumerate() {
                input[channel] = f32::from(pixel[channel]) * scale - offset;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transparency_shows_grey() {
        let picture = Picture::from_rgba(3, 1, &[1, 2, 3, 255, 9, 9, 9, 0, 0, 0, 255, 128]);
        assert_eq!(picture.to_rgba(), [1, 2, 3, 255, 192, 192, 192, 255, 96, 96, 224, 255]);
    }

    #[test]
    fn fine_stripes_shrink_to_an_even_grey() {
        let stripes = (0..300 * 20).flat_map(|pixel| [if pixel % 2 == 0 { 0 } else { 255 }; 3]);
        let small = Picture::new(300, 20, stripes.collect()).resized(37, 5);
        assert!(small.rgb().iter().all(|value| value.abs_diff(128) < 12));
    }

    #[test]
    fn fitting_keeps_the_shape_and_never_enlarges() {
        let picture = Picture::new(400, 3, (0..3600).map(|value| value as u8).collect());
        let size = |picture: Picture| (picture.width(), picture.height());
        assert_eq!(size(picture.clone().fit_within(267)), (267, 2));
        assert_eq!(size(picture.clone().fit_within(10)), (10, 1));
        assert_eq!(picture.clone().fit_within(1000), picture);
    }
}
