//! Finds the pages of a microscope's TIFF that are the channels of its first picture.

/// The page of each channel, from the description that ImageJ or OME gives the file.
pub fn pages(description: &str) -> impl Iterator<Item = usize> + use<> {
    let number = |key: &str| {
        let rest = description.split_once(key)?.1.trim_start_matches(['"', '\'']);
        rest[..rest.bytes().take_while(u8::is_ascii_digit).count()].parse::<usize>().ok()
    };
    let (count, stride) = match description.split_once("DimensionOrder=") {
        // The dimensions that come before the channels change from one page to the next.
        Some((_, order)) => {
            let before = order.chars().take(6).take_while(|&axis| axis != 'C');
            let sizes = before.filter(|axis| "ZT".contains(*axis));
            let sizes = sizes.filter_map(|axis| number(&format!(" Size{axis}=")));
            (number(" SizeC="), sizes.fold(1, usize::saturating_mul))
        }
        None => (number("\nchannels=").filter(|_| description.starts_with("ImageJ=")), 1),
    };
    (0..count.unwrap_or(1)).map(move |channel| stride.saturating_mul(channel))
}
