//! One picture of four coloured quarters, in every kind of file.

use std::borrow::Cow;
use std::io::Cursor;

use coppice_browser::Result;
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage};
use jpeg_encoder::{ColorType, Encoder};
use tiff::encoder::{TiffEncoder, colortype};

use super::encode;

/// Red, green, blue and white, in reading order.
pub const COLOURS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];
/// For the kinds that have no colour.
pub const GREYS: [u8; 4] = [0, 85, 170, 255];
pub const WIDTH: u32 = 64;
pub const HEIGHT: u32 = 48;

/// The coloured picture as ImageMagick encodes it, since an AV1 encoder takes minutes to build.
const AVIF: &str = "\
    AAAAHGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZgAAAOptZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA\
    AAAAAAAAAA5waXRtAAAAAAABAAAAImlsb2MAAAAAREAAAQABAAAAAAEOAAEAAAAAAAAALgAAACNpaW5mAAAAAAABAAAA\
    FWluZmUCAAAAAAEAAGF2MDEAAAAAamlwcnAAAABLaXBjbwAAABNjb2xybmNseAACAAIABoAAAAAMYXYxQ4EADAAAAAAU\
    aXNwZQAAAAAAAABAAAAAMAAAABBwaXhpAAAAAAMICAgAAAAXaXBtYQAAAAAAAAABAAEEgYIDhAAAADZtZGF0EgAKBhgV\
    f72BCDIiRgACiiihALhm8bO0++CRi2J7P2Ps7SxjHjmjz1Tm0mV5mw==";

/// Row after row, the value of each pixel's quarter.
fn quartered<T: Copy>(width: u32, height: u32, values: [T; 4]) -> Vec<T> {
    let (width, height) = (width as usize, height as usize);
    let row = |left, right| [vec![left; width / 2], vec![right; width - width / 2]].concat();
    let top = row(values[0], values[1]).repeat(height / 2);
    [top, row(values[2], values[3]).repeat(height - height / 2)].concat()
}

pub fn coloured(width: u32, height: u32) -> RgbImage {
    let samples = quartered(width, height, COLOURS).into_flattened();
    RgbImage::from_raw(width, height, samples).expect("every pixel has a colour")
}

fn jpeg(
    samples: &[u8],
    (width, height): (u32, u32),
    colour: ColorType,
    configure: impl FnOnce(&mut Encoder<&mut Vec<u8>>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 90);
    configure(&mut encoder)?;
    encoder.encode(samples, width.try_into()?, height.try_into()?, colour)?;
    Ok(file)
}

/// A JPEG that shows the coloured picture upright only if its EXIF orientation is obeyed.
pub fn turned_jpeg(width: u32, height: u32, orientation: u8) -> Result<Vec<u8>> {
    // Each orientation undoes itself, but for the two quarter turns.
    let inverse = match orientation {
        6 | 8 => 14 - orientation,
        other => other,
    };
    let mut stored = DynamicImage::from(coloured(width, height));
    stored.apply_orientation(Orientation::from_exif(inverse).expect("it is from 1 to 8"));
    let before = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    let exif = [before.as_slice(), &[orientation], &[0; 6]].concat();
    jpeg(stored.as_bytes(), (stored.width(), stored.height()), ColorType::Rgb, |encoder| {
        Ok(encoder.add_app_segment(1, &exif)?)
    })
}

pub fn progressive_jpeg() -> Result<Vec<u8>> {
    jpeg(&coloured(WIDTH, HEIGHT), (WIDTH, HEIGHT), ColorType::Rgb, |encoder| {
        encoder.set_progressive(true);
        Ok(())
    })
}

pub fn cmyk_jpeg() -> Result<Vec<u8>> {
    let inks = COLOURS.map(|[red, green, blue]| [!red, !green, !blue, 0]);
    let samples = quartered(WIDTH, HEIGHT, inks).into_flattened();
    jpeg(&samples, (WIDTH, HEIGHT), ColorType::Cmyk, |_| Ok(()))
}

pub fn grey_jpeg() -> Result<Vec<u8>> {
    jpeg(&quartered(WIDTH, HEIGHT, GREYS), (WIDTH, HEIGHT), ColorType::Luma, |_| Ok(()))
}

/// An evenly grey JPEG of any size, made at once: with one code in each Huffman table, a block
/// that differs in nothing from the last is two zero bits.
pub fn blank_jpeg(width: u16, height: u16) -> Vec<u8> {
    let blocks = usize::from(width.div_ceil(8)) * usize::from(height.div_ceil(8));
    let table = |class: u8| [[0xff, 0xc4, 0, 20, class, 1].as_slice(), &[0; 16]].concat();
    let parts: [&[u8]; 11] = [
        b"\xff\xd8\xff\xdb\0\x43\0",
        &[1; 64],
        b"\xff\xc0\0\x0b\x08",
        &height.to_be_bytes(),
        &width.to_be_bytes(),
        b"\x01\x01\x11\0",
        &table(0x00),
        &table(0x10),
        b"\xff\xda\0\x08\x01\x01\0\0\x3f\0",
        &vec![0; blocks.div_ceil(4)],
        b"\xff\xd9",
    ];
    parts.concat()
}

pub fn palette_png() -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(COLOURS.as_flattened());
    encoder.write_header()?.write_image_data(&quartered(WIDTH, HEIGHT, [0, 1, 2, 3]))?;
    Ok(file)
}

/// Black throughout, and clear in all but the first quarter.
pub fn clear_png() -> Vec<u8> {
    let pixels = quartered(WIDTH, HEIGHT, [255, 0, 0, 0].map(|alpha| [0, 0, 0, alpha]));
    let picture = image::RgbaImage::from_raw(WIDTH, HEIGHT, pixels.into_flattened());
    encode(picture.expect("every pixel has a colour"), ImageFormat::Png)
}

/// The greys in a small part of the 16-bit range, as a microscope's camera gives them.
fn dim_samples() -> Vec<u16> {
    quartered(WIDTH, HEIGHT, GREYS.map(|grey| 4 * u16::from(grey)))
}

pub fn dim_png() -> Vec<u8> {
    let picture = ImageBuffer::<Luma<u16>, _>::from_raw(WIDTH, HEIGHT, dim_samples());
    encode(picture.expect("every pixel has a grey"), ImageFormat::Png)
}

fn tiff<Colour: colortype::ColorType>(samples: &[Colour::Inner]) -> Result<Vec<u8>>
where
    [Colour::Inner]: tiff::encoder::TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    TiffEncoder::new(&mut file)?.write_image::<Colour>(WIDTH, HEIGHT, samples)?;
    Ok(file.into_inner())
}

pub fn colour_tiff() -> Result<Vec<u8>> {
    tiff::<colortype::RGB8>(&coloured(WIDTH, HEIGHT))
}

pub fn dim_tiff() -> Result<Vec<u8>> {
    tiff::<colortype::Gray16>(&dim_samples())
}

pub fn float_tiff() -> Result<Vec<u8>> {
    let greys = GREYS.map(|grey| f32::from(grey) * 1e-5);
    tiff::<colortype::Gray32Float>(&quartered(WIDTH, HEIGHT, greys))
}

/// The coloured picture, then a white frame.
pub fn animated_gif() -> Result<Vec<u8>> {
    let (width, height) = (WIDTH.try_into()?, HEIGHT.try_into()?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, COLOURS.as_flattened())?;
    for indices in [[0, 1, 2, 3], [3; 4]] {
        let buffer = Cow::Owned(quartered(WIDTH, HEIGHT, indices));
        encoder.write_frame(&gif::Frame { width, height, buffer, ..gif::Frame::default() })?;
    }
    Ok(encoder.into_inner()?)
}

pub fn heic() -> Result<Vec<u8>> {
    let options = heifer::EncodeOptions::default();
    Ok(heifer::encode_rgb8(WIDTH, HEIGHT, &coloured(WIDTH, HEIGHT), &options)?)
}

pub fn avif() -> Result<Vec<u8>> {
    Ok(data_encoding::BASE64.decode(AVIF.as_bytes())?)
}

pub fn plain_png(width: u32, height: u32, colour: [u8; 3]) -> Vec<u8> {
    encode(RgbImage::from_pixel(width, height, Rgb(colour)), ImageFormat::Png)
}

/// Whether each quarter has about the expected colour. Lossy codecs and colour profiles shift it.
pub fn resembles(found: [[u8; 3]; 4], expected: [[u8; 3]; 4]) -> bool {
    let mut levels = found.as_flattened().iter().zip(expected.as_flattened());
    levels.all(|(found, &expected)| found.abs_diff(expected) <= 40)
}
