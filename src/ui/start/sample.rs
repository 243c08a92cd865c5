//! A folder of woodland pictures to try Coppice on, drawn here so that none has to be shipped.

use std::f64::consts::TAU;

use futures::{StreamExt, TryStreamExt, stream};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use web_sys::{OffscreenCanvasRenderingContext2d as Canvas, Path2d};

use crate::browser::incoming::{Found, Incoming};
use crate::browser::pixels;
use crate::fault::Result;

const SIDE_PX: u32 = 256;

/// One thing to draw, as SVG paths in a square from -50 to 50.
struct Motif {
    pictures: usize,
    /// The body's hue is drawn from this range, in degrees.
    hues: (f64, f64),
    /// The most that it leans either way, in turns.
    lean: f64,
    pale: &'static str,
    body: &'static str,
    spots: &'static str,
    lines: &'static str,
}

const MOTIFS: [Motif; 6] = [
    // An oak leaf.
    Motif {
        pictures: 96,
        hues: (30.0, 125.0),
        lean: 0.5,
        pale: "",
        body: "M0 32C-10 30-20 24-14 17-30 16-32 4-16 2-32-4-30-18-13-13-22-26-16-32-8-27-8-48 8-48 8-27 \
               16-32 22-26 13-13 30-18 32-4 16 2 32 4 30 16 14 17 20 24 10 30 0 32z",
        spots: "",
        lines: "M0 45V-34M0 20l-19-11M0 20l19-11M0 3l-19-12M0 3l19-12M0-12l-11-12M0-12l11-12",
    },
    // A toadstool.
    Motif {
        pictures: 72,
        hues: (-10.0, 30.0),
        lean: 0.05,
        pale: "M-8-2C-7 14-14 26-12 36Q0 43 12 36C14 26 7 14 8-2z",
        body: "M-38 0C-36-44 36-44 38 0Q0 10-38 0z",
        spots: "M-25-10a5 4 0 1 0 .1 0zM-9-25a5 4 0 1 0 .1 0zM-3-10a6 5 0 1 0 .1 0zM13-23a4 4 0 1 0 .1 0z\
                M22-9a5 4 0 1 0 .1 0z",
        lines: "M-9 13Q0 18 9 13",
    },
    // A butterfly.
    Motif {
        pictures: 60,
        hues: (190.0, 300.0),
        lean: 0.12,
        pale: "",
        body: "M0-4C-12-34-46-38-42-14-40-2-26 2-14 2-40 8-32 42-12 30Q-3 24 0 8 3 24 12 30C32 42 40 8 14 2 \
               26 2 40-2 42-14 46-38 12-34 0-4z",
        spots: "M-28-21a6 6 0 1 0 .1 0zM28-21a6 6 0 1 0 .1 0zM-18 14a4 4 0 1 0 .1 0zM18 14a4 4 0 1 0 .1 0z",
        lines: "M-1-12V20M1-12V20M0-12Q-3-28-11-33M0-12Q3-28 11-33",
    },
    // A fern.
    Motif {
        pictures: 48,
        hues: (95.0, 150.0),
        lean: 0.15,
        pale: "",
        body: "M0 34l-32-4 30-5-28-9 28-1-24-11 24 1-20-12 20 3-15-13 15 4-10-13 10 4-5-12 6 3 1-12 1 12 6-3-5 12 \
               10-4-10 13 15-4-15 13 20-3-20 12 24-1-24 11 28 1-28 9 30 5z",
        spots: "",
        lines: "M0 47V-38",
    },
    // A snail.
    Motif {
        pictures: 36,
        hues: (22.0, 45.0),
        lean: 0.04,
        pale: "M-44 27Q-30 16-10 14L20 12C24-2 26-10 34-9 43-7 40 27 22 27z",
        body: "M-6-30a25 25 0 1 0 .1 0z",
        spots: "",
        lines: "M-6-5a3 3 0 1 1 6 0 7 7 0 1 1-14 0 12 12 0 1 1 24 0 17 17 0 1 1-34 0M31-9l-3-14M36-8l7-13",
    },
    // An acorn: the rare class.
    Motif {
        pictures: 12,
        hues: (20.0, 34.0),
        lean: 0.2,
        pale: "M-20-6C-24 20-10 32 0 39 10 32 24 20 20-6z",
        body: "M-25-3C-28-36 28-36 25-3Q0 2-25-3z",
        spots: "",
        lines: "M0-28Q1-37 7-41M-20-16l12 14M-12-24l22 22M0-27l21 21M20-16l-12 14M12-24l-22 22M0-27l-21 21",
    },
];

pub async fn draw() -> Result<Incoming> {
    let motifs = MOTIFS.iter().flat_map(|motif| std::iter::repeat_n(motif, motif.pictures));
    let pictures = stream::iter(motifs.zip(1..)).map(async |(motif, number)| -> Result<Found> {
        let canvas = pixels::canvas(SIDE_PX, SIDE_PX)?;
        paint(&canvas, motif, &mut Pcg32::seed_from_u64(number))?;
        let picture = pixels::encode_canvas(&canvas, "image/jpeg").await?;
        Ok(Found::blob(format!("Woodland sample/{number:03}.jpg"), picture))
    });
    Ok(Incoming::files(pictures.buffered(32).try_collect::<Vec<Found>>().await?))
}

fn paint(canvas: &Canvas, motif: &Motif, random: &mut Pcg32) -> Result<()> {
    let mut between = |low: f64, high: f64| random.random_range(low..high);
    let fill = |hue: f64, saturation: f64, lightness: f64| {
        canvas.set_fill_style_str(&format!(
            "hsl({} {}% {}%)",
            hue as i32, saturation as i32, lightness as i32
        ));
    };
    let side = f64::from(SIDE_PX);
    fill(between(30.0, 130.0), between(15.0, 40.0), between(80.0, 93.0));
    canvas.fill_rect(0.0, 0.0, side, side);

    let scale = side / 100.0 * between(0.72, 1.0);
    canvas.translate(side * between(0.45, 0.55), side * between(0.45, 0.55))?;
    canvas.rotate(TAU * between(-motif.lean, motif.lean))?;
    canvas.scale(scale * between(0.85, 1.1) * between(-1.0, 1.0).signum(), scale)?;
    let hue = between(motif.hues.0, motif.hues.1);
    canvas.set_stroke_style_str(&format!("hsl({} 40% 18%)", hue as i32));
    canvas.set_line_width(1.3);
    canvas.set_line_cap("round");
    canvas.set_line_join("round");
    let layers = [
        (motif.pale, Some((42.0, 50.0, between(68.0, 82.0)))),
        (motif.body, Some((hue, between(45.0, 75.0), between(38.0, 58.0)))),
        (motif.spots, Some((48.0, 70.0, 94.0))),
        (motif.lines, None),
    ];
    for (path, colour) in layers {
        let path = Path2d::new_with_path_string(path)?;
        if let Some((hue, saturation, lightness)) = colour {
            fill(hue, saturation, lightness);
            canvas.fill_with_path_2d(&path);
        }
        canvas.stroke_with_path(&path);
    }
    Ok(())
}
