//! Numbers as people read them.

/// `12,345`.
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 image`, `2 images`.
pub fn count(value: usize, noun: &str) -> String {
    if value == 1 { format!("1 {noun}") } else { format!("{} {}", number(value), plural(noun)) }
}

/// `images`, `boxes`.
pub fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with(['x', 's']) { "es" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(parts: &[String]) -> String {
    match parts {
        [first @ .., _, last] if !first.is_empty() => {
            format!("{} and {last}", parts[..parts.len() - 1].join(", "))
        }
        _ => parts.join(" and "),
    }
}

/// `91–97%`, rounded outwards so that it holds whatever the exact range does.
pub fn percent_range([low, high]: [f32; 2]) -> String {
    // The margin keeps 0.95 from becoming 94 by the rounding of floats.
    let (low, high) = ((low * 100.0 + 1e-3).floor() as u32, (high * 100.0 - 1e-3).ceil() as u32);
    if low >= high { format!("{low}%") } else { format!("{low}–{high}%") }
}

/// A whole percentage that says 0% or 100% only when that is exact.
pub fn percent(share: f64) -> String {
    let rounded = (share * 100.0).round();
    let inexact = share > 0.0 && share < 1.0;
    format!("{}%", if inexact { rounded.clamp(1.0, 99.0) } else { rounded } as u32)
}

/// A rough length of time, no more exact than an estimate deserves.
pub fn duration(seconds: f64) -> String {
    let units = |size: f64| (seconds / size).round().max(1.0) as usize;
    match seconds {
        ..55.0 => count(units(5.0) * 5, "second"),
        ..5_400.0 => count(units(60.0), "minute"),
        ..129_600.0 => count(units(3_600.0), "hour"),
        _ => count(units(86_400.0), "day"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!([0, 999, 1_000, 1_234_567].map(number), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([0.0, 0.001, 0.5, 0.999, 1.0].map(percent), ["0%", "1%", "50%", "99%", "100%"]);
        assert_eq!([1.0, 61.0, 7_300.0].map(duration), ["5 seconds", "1 minute", "2 hours"]);
    }
}
