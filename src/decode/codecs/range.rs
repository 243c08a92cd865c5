//! Which sample values of a deep image are shown as black and as white.

/// One sample in this many, at each end, may be a hot or dead pixel and does not set the range.
const OUTLIER_RARITY: usize = 5_000;
/// A deep image that spans less than this share of its type's range is stretched.
const LEAST_VISIBLE_SPAN: f32 = 0.25;
/// The most that a 12-bit camera counts. Images that stay below it are shown darker.
const BRIGHT_COUNT: f32 = 4_095.0;
const LEAST_BRIGHTNESS: f32 = 0.25;

/// An even sample of an image's values, and the least and greatest of them all.
pub struct Survey {
    pub values: Vec<f32>,
    pub extremes: (f32, f32),
}

impl Survey {
    /// `nominal` is the range of the samples' type.
    pub fn shown_range(mut self, nominal: (f32, f32)) -> (f32, f32) {
        let Some(last) = self.values.len().checked_sub(1) else { return nominal };
        let mut ranked = |rank| *self.values.select_nth_unstable_by(rank, f32::total_cmp).1;
        let bulk = (ranked(last / OUTLIER_RARITY), ranked(last - last / OUTLIER_RARITY));
        // A few specks on an even ground are the whole picture, not outliers.
        let (low, high) = if bulk.0 < bulk.1 { bulk } else { self.extremes };
        let fits = nominal.0 <= low && high <= nominal.1;
        let visible = high - low >= LEAST_VISIBLE_SPAN * (nominal.1 - nominal.0);
        if low == high || (fits && visible) {
            return nominal;
        }
        // The root keeps a dim image visible, and still darker than a bright one.
        let is_count = nominal.0 == 0.0 && nominal.1 >= BRIGHT_COUNT;
        let brightness = if is_count { (high / BRIGHT_COUNT).cbrt() } else { 1.0 };
        (low, low + (high - low) / brightness.clamp(LEAST_BRIGHTNESS, 1.0))
    }
}
