//! What people do with Coppice, from the drop to the export, in real browsers.
//!
//! [`pages`] works the views and dialogs, and [`files`] makes and reads what goes in and out.
//! Each other module is a topic. No test depends on which group the strategy asks about next.

mod files;
mod pages;

mod boxes;
mod browsing;
mod by_name;
mod exports;
mod faults;
mod figures;
mod folders;
mod gestures;
mod gpu;
mod image_kinds;
mod imports;
mod labeling;
mod main_job;
mod model;
mod regions;
mod safekeeping;
mod tuning;
mod upgrades;
