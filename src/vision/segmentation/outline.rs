//! A region's border as an SVG path.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Bounds, Segmentation};

/// A corner of a pixel, as `[x, y]`.
type Corner = [i32; 2];

impl Segmentation {
    /// An SVG path along the edges of the region's pixels. Holes run the other way round, so either
    /// fill rule leaves them open.
    pub fn outline(&self, region: u32) -> String {
        let mut edges = self.edges(region);
        let mut path = String::new();
        let mut write = |text: std::fmt::Arguments| path.write_fmt(text).expect("text can grow");
        while let Some((start, mut to)) = edges.pop_first() {
            write(format_args!("M{} {}", start[0], start[1]));
            let mut turn = start;
            while to != start {
                let leaving = edges.range((to, [i32::MIN; 2])..).next();
                let (from, next) = *leaving.expect("as many edges leave a corner as reach it");
                edges.remove(&(from, next));
                if next[0] != turn[0] && next[1] != turn[1] {
                    match [from[0] - turn[0], from[1] - turn[1]] {
                        [across, 0] => write(format_args!("h{across}")),
                        [_, down] => write(format_args!("v{down}")),
                    }
                    turn = from;
                }
                to = next;
            }
            write(format_args!("z"));
        }
        path
    }

    /// The pixel edges between the region and the rest, clockwise around the region.
    fn edges(&self, region: u32) -> BTreeSet<(Corner, Corner)> {
        let Bounds { x: left, y: top, width, height } = self.bounds(region);
        // With a margin of one pixel all round.
        let stride = width as usize + 2;
        let index = |x: u32, y: u32| (y + 1 - top) as usize * stride + (x + 1 - left) as usize;
        let mut inside = vec![false; stride * (height as usize + 2)];
        for (y, columns) in self.runs_of(region) {
            inside[index(columns.start, y)..index(columns.end, y)].fill(true);
        }
        let mut edges = Vec::new();
        for (y, columns) in self.runs_of(region) {
            let corner = |x: u32, y: u32| [x as i32, y as i32];
            edges.push((corner(columns.start, y + 1), corner(columns.start, y)));
            edges.push((corner(columns.end, y), corner(columns.end, y + 1)));
            for x in columns {
                if !inside[index(x, y) - stride] {
                    edges.push((corner(x, y), corner(x + 1, y)));
                }
                if !inside[index(x, y) + stride] {
                    edges.push((corner(x + 1, y + 1), corner(x, y + 1)));
                }
            }
        }
        edges.into_iter().collect()
    }
}
