//! One picture of four coloured quarters, in every kind of file.

use std::borrow::Cow;
use std::io::Cursor;

use coppice_browser::Result;
use image::codecs::webp::WebPEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage};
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

/// The coloured picture as it is stored with orientation 6.
fn on_its_side() -> RgbImage {
    image::imageops::rotate270(&coloured(WIDTH, HEIGHT))
}

pub fn xmp_turned_jpeg() -> Result<Vec<u8>> {
    let packet = b"http://ns.adobe.com/xap/1.0/\0<rdf:Description tiff:Orientation=\"6\"/>";
    jpeg(&on_its_side(), (HEIGHT, WIDTH), ColorType::Rgb, |it| Ok(it.add_app_segment(1, packet)?))
}

pub fn turned_webp() -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = WebPEncoder::new_lossless(&mut file);
    encoder.set_exif_metadata(
        b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into(),
    )?;
    encoder.write_image(&on_its_side(), HEIGHT, WIDTH, image::ExtendedColorType::Rgb8)?;
    Ok(file)
}

/// An ICC profile by which the first channel is green and the second is red.
fn swapping_profile() -> Vec<u8> {
    let xyz = |xyz: [f32; 3]| {
        let fixed = xyz.map(|it| ((it * 65_536.0) as u32).to_be_bytes());
        [b"XYZ \0\0\0\0", fixed.as_flattened()].concat()
    };
    let white = xyz([0.9642, 1.0, 0.8249]);
    let gamma = b"curv\0\0\0\0\0\0\0\x01\x02\x33\0\0".to_vec();
    let tags = [
        (b"rXYZ", xyz([0.3851, 0.7169, 0.0971])),
        (b"gXYZ", xyz([0.4361, 0.2225, 0.0139])),
        (b"bXYZ", xyz([0.1431, 0.0606, 0.7141])),
        (b"wtpt", white.clone()),
        (b"rTRC", gamma.clone()),
        (b"gTRC", gamma.clone()),
        (b"bTRC", gamma),
    ];
    let (mut table, mut values) = ((tags.len() as u32).to_be_bytes().to_vec(), Vec::new());
    let start = 132 + 12 * tags.len();
    for (name, value) in tags {
        let place = [start + values.len(), value.len()].map(|it| (it as u32).to_be_bytes());
        table.extend([name, place.as_flattened()].concat());
        values.extend(value);
    }
    let size = ((start + values.len()) as u32).to_be_bytes();
    let header = [
        &size[..],
        b"\0\0\0\0\x02\x10\0\0mntrRGB XYZ ",
        &[0; 12],
        b"acsp",
        &[0; 28],
        &white[8..],
        &[0; 48],
    ];
    [header.concat(), table, values].concat()
}

/// The samples that [`swapping_profile`] shows as the coloured picture.
fn swapped() -> Vec<u8> {
    quartered(WIDTH, HEIGHT, COLOURS.map(|[red, green, blue]| [green, red, blue])).into_flattened()
}

pub fn profiled_jpeg() -> Result<Vec<u8>> {
    jpeg(&swapped(), (WIDTH, HEIGHT), ColorType::Rgb, |it| {
        Ok(it.add_icc_profile(&swapping_profile())?)
    })
}

pub fn profiled_deep_png() -> Result<Vec<u8>> {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(WIDTH, HEIGHT));
    (info.color_type, info.bit_depth) = (png::ColorType::Rgb, png::BitDepth::Sixteen);
    info.icc_profile = Some(swapping_profile().into());
    let samples = Vec::from_iter(swapped().into_iter().flat_map(|sample| [sample; 2]));
    png::Encoder::with_info(&mut file, info)?.write_header()?.write_image_data(&samples)?;
    Ok(file)
}

pub fn profiled_tiff() -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    let mut page = encoder.new_image::<colortype::RGB8>(WIDTH, HEIGHT)?;
    page.encoder().write_tag(tiff::tags::Tag::Unknown(34_675), &swapping_profile()[..])?;
    page.write_data(&swapped())?;
    Ok(file.into_inner())
}

pub fn ppm() -> Vec<u8> {
    [format!("P6 {WIDTH} {HEIGHT} 255\n").into_bytes(), coloured(WIDTH, HEIGHT).into_raw()].concat()
}

/// Its container says that the colours are not subsampled, though they are.
pub fn misdescribed_avif() -> Result<Vec<u8>> {
    let mut file = avif()?;
    let name = file.windows(4).position(|name| name == b"av1C").expect("every AVIF has it");
    file[name + 6] = 0;
    Ok(file)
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
    quartered(WIDTH, HEIGHT, GREYS.map(|grey| 16 * u16::from(grey)))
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
