//! Small line charts in SVG, in colours that read on both a light and a dark page.

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 280.0;
const LEFT: f64 = 44.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 54.0;
const BOTTOM: f64 = HEIGHT - 42.0;
const INK: &str = "#777f88";
/// A colour and a dash pattern for each line, so that colour is not the only signal.
const STYLES: [(&str, &str); 4] =
    [("#2f81f7", "none"), ("#d1690f", "7 3"), ("#2a9d63", "2 3"), (INK, "10 4 2 4")];

pub struct Chart<'a> {
    pub title: &'a str,
    pub x_title: &'a str,
    /// Each axis starts at zero and ends at its last tick.
    pub x_ticks: &'a [f64],
    pub y_ticks: &'a [f64],
    pub lines: Vec<(&'a str, Vec<(f64, f64)>)>,
}

impl Chart<'_> {
    pub fn to_svg(&self) -> String {
        let along = |ticks: &[f64], value: f64| value / ticks[ticks.len() - 1];
        let x = |value| LEFT + (RIGHT - LEFT) * along(self.x_ticks, value);
        let y = |value| BOTTOM + (TOP - BOTTOM) * along(self.y_ticks, value);
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{words}</text>"#)
        };
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12" fill="{INK}">"#
            ),
            format!(
                r#"<text x="{LEFT}" y="16" font-size="14" font-weight="bold">{}</text>"#,
                self.title
            ),
            text((LEFT + RIGHT) / 2.0, HEIGHT - 6.0, "middle", self.x_title),
        ];
        for &tick in self.x_ticks {
            parts.push(text(x(tick), BOTTOM + 17.0, "middle", &tick.to_string()));
        }
        for &tick in self.y_ticks {
            parts.push(text(LEFT - 8.0, y(tick) + 4.0, "end", &tick.to_string()));
            parts.push(format!(
                r#"<path d="M{LEFT} {:.0}H{RIGHT}" stroke="{INK}" opacity="0.3"/>"#,
                y(tick)
            ));
        }
        let mut key = LEFT;
        for ((name, points), (colour, dashes)) in self.lines.iter().zip(STYLES) {
            let points = Vec::from_iter(
                points.iter().map(|point| format!("{:.1} {:.1}", x(point.0), y(point.1))),
            );
            parts.push(format!(
                r#"<path d="M{key} 34h22M{}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>"#,
                points.join("L")
            ));
            parts.push(text(key + 26.0, 38.0, "start", name));
            key += 40.0 + 6.0 * name.chars().count() as f64;
        }
        parts.join("\n") + "\n</svg>\n"
    }
}
