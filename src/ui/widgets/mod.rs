//! Small parts that several views share.

mod afresh;
mod drop_target;
mod empty;
mod focus;
mod icon;
mod measure;
mod modal;
mod no_weights;
mod picker;
mod radio;
mod select;
mod slider;

mod work_bar;

pub use afresh::afresh;
pub use drop_target::{has_files, on_drop};
pub use empty::Empty;
pub use focus::{focus_first, focus_view};
pub use icon::{Icon, IconButton};
pub use measure::measure;
pub use modal::Modal;
pub use no_weights::NoWeights;
pub use picker::{Pick, Picker};
pub use radio::Radio;
pub use select::Select;
pub use slider::Slider;

pub use work_bar::{ProgressBar, WorkBar};
