//! What the views show, worked out as plain data.

pub mod camera;
pub mod draft;
pub mod keys;
pub mod map;
pub mod review;
pub mod sheet;
pub mod suggest;
pub mod tally;
pub mod text;
