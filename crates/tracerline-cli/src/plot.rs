//! A range table as an SVG picture.

use crate::output::printable;
use crate::range::Row;

const WIDTH: f64 = 720.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 30.0;
const TITLE_HEIGHT: f64 = 70.0;
const PANEL_HEIGHT: f64 = 140.0;
const PANEL_GAP: f64 = 60.0;

struct Panel {
    label: &'static str,
    colour: &'static str,
    value: fn(&Row) -> Option<f64>,
    /// Drop is drawn downwards, so that its curve is the bullet's path.
    grows_down: bool,
}

const PANELS: [Panel; 3] = [
    Panel { label: "drop (m)", colour: "#1f6feb", value: |row| Some(row.drop), grows_down: true },
    Panel { label: "speed (m/s)", colour: "#1a7f37", value: |row| row.speed, grows_down: false },
    Panel { label: "damage", colour: "#cf222e", value: |row| Some(row.damage), grows_down: false },
];

/// An axis that holds zero and every value, and ends on round numbers.
struct Axis {
    first: i32,
    last: i32,
    step: f64,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = values.fold((0.0_f64, 0.0_f64), |(least, most), value| (least.min(value), most.max(value)));
        let rough = if most - least > 1e-9 { (most - least) / 6.0 } else { 0.2 };
        let power = 10.0_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let first = (least / step + 1e-9).floor() as i32;
        Self { first, last: ((most / step - 1e-9).ceil() as i32).max(first + 1), step }
    }

    fn share(&self, value: f64) -> f64 {
        (value / self.step - f64::from(self.first)) / f64::from(self.last - self.first)
    }

    /// Each mark's value and label.
    fn marks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        (self.first..=self.last)
            .map(|index| f64::from(index) * self.step)
            .map(move |value| (value, format!("{value:.decimals$}")))
    }
}

pub fn draw(name: &str, rows: &[Row]) -> String {
    let height = TITLE_HEIGHT + 3.0 * (PANEL_HEIGHT + PANEL_GAP);
    let name = printable(name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let ranges = Axis::over(rows.iter().map(|row| row.range));
    let tops = (0..).map(|index| TITLE_HEIGHT + f64::from(index) * (PANEL_HEIGHT + PANEL_GAP));
    let panels: String = PANELS.iter().zip(tops).map(|(panel, top)| draw_panel(panel, top, &ranges, rows)).collect();
    let (middle, foot) = (0.5 * (LEFT + RIGHT), height - 18.0);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#24292f">
<title>{name}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="30" font-size="18" font-weight="bold">{name}</text>
{panels}<text x="{middle}" y="{foot}" text-anchor="middle">range (m)</text>
</svg>
"##
    )
}

fn draw_panel(panel: &Panel, top: f64, ranges: &Axis, rows: &[Row]) -> String {
    let Panel { label, colour, value, grows_down } = panel;
    let (values, bottom) = (Axis::over(rows.iter().filter_map(value)), top + PANEL_HEIGHT);
    let x = |range: f64| LEFT + (RIGHT - LEFT) * ranges.share(range);
    let y = |value: f64| top + PANEL_HEIGHT * if *grows_down { values.share(value) } else { 1.0 - values.share(value) };
    let mut lines =
        vec![format!(r#"<text x="{LEFT}" y="{}" font-weight="bold" fill="{colour}">{label}</text>"#, top - 10.0)];
    let points: Vec<String> =
        rows.iter().filter_map(|row| Some(format!("{:.1},{:.1}", x(row.range), y(value(row)?)))).collect();
    if points.is_empty() {
        lines.push(format!(r#"<text x="{LEFT}" y="{}">instant</text>"#, top + 20.0));
        return lines.join("\n") + "\n";
    }
    for (range, text) in ranges.marks() {
        lines.push(format!(r##"<path d="M{:.1} {top}V{bottom}" stroke="#d8dee4"/>"##, x(range)));
        lines.push(format!(r#"<text x="{:.1}" y="{}" text-anchor="middle">{text}</text>"#, x(range), bottom + 16.0));
    }
    for (value, text) in values.marks() {
        lines.push(format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#d8dee4"/>"##, y(value)));
        lines.push(format!(r#"<text x="{}" y="{:.1}" text-anchor="end">{text}</text>"#, LEFT - 8.0, y(value) + 4.0));
    }
    lines.push(format!(r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#, points.join(" ")));
    lines.join("\n") + "\n"
}
