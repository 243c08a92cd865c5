//! What the views show, worked out as plain data.

pub mod camera;
pub mod colour;
pub mod duplicates;
pub mod finish_line;
pub mod keys;
pub mod map;
pub mod review;
pub mod sheet;
pub mod steps;
pub mod suggest;
pub mod tally;
pub mod text;
