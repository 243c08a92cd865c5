//! What the views show, worked out as plain data.

pub mod box_import;
pub mod camera;
pub mod closer_look;
pub mod colour;
pub mod cut;
pub mod duplicates;
pub mod export;
pub mod finish_line;
pub mod forecast;
pub mod import;
pub mod keys;
pub mod listing;
pub mod map;
pub mod model;
pub mod review;
pub mod sheet;
pub mod sorting;
pub mod spot_report;
pub mod steps;
pub mod suggest;
pub mod tally;
pub mod text;
pub mod tuning;
pub mod work;
