//! Draws the results as bars, in SVG.

use crate::report::number;
use crate::timing::Spread;

const COLUMNS: usize = 2;
const PANEL_WIDTH: f64 = 420.0;
const LABEL_WIDTH: f64 = 90.0;
const LONGEST_BAR: f64 = 260.0;
const LINE: f64 = 22.0;
const MARGIN: f64 = 16.0;

/// Costs on one linear scale, with ours first.
pub struct Panel {
    pub title: &'static str,
    pub bars: Vec<(&'static str, Spread)>,
}

pub fn svg(panels: &[&Panel]) -> String {
    let (mut body, mut top) = (String::new(), MARGIN);
    for row in panels.chunks(COLUMNS) {
        for (column, panel) in row.iter().enumerate() {
            let left = MARGIN + column as f64 * PANEL_WIDTH;
            body += &format!("<g transform=\"translate({left} {top})\">\n{}</g>\n", draw(panel));
        }
        top += LINE * row.iter().map(|panel| panel.bars.len() + 2).max().unwrap_or(0) as f64;
    }
    let (width, height) = (MARGIN + COLUMNS as f64 * PANEL_WIDTH, top + LINE);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
 font-family="sans-serif" font-size="13" fill="#1f2328" role="img">
<title>The cost of Tracerline and of its rivals</title>
<rect width="100%" height="100%" fill="#fff"/>
{body}<text x="{MARGIN}" y="{top}" dy="6" fill="#59636e">Shorter is better. Bars are medians, and lines span the quartiles.</text>
</svg>
"##
    )
}

fn draw(panel: &Panel) -> String {
    let scale = LONGEST_BAR / panel.bars.iter().map(|(_, cost)| cost.high).fold(f64::MIN_POSITIVE, f64::max);
    let mut svg = format!("<text y=\"13\" font-weight=\"bold\">{}</text>\n", panel.title);
    for (index, (name, cost)) in panel.bars.iter().enumerate() {
        let (name, colour) =
            if index == 0 { ("Tracerline".into(), "#e8590c") } else { (name.replace('_', " "), "#adb5bd") };
        let [median, low, high] = [cost.median, cost.low, cost.high].map(|value| (value * scale).max(0.0));
        svg += &format!(
            r##"<g transform="translate({LABEL_WIDTH} {})"><text x="-8" y="13" text-anchor="end">{name}</text>
<rect width="{median:.1}" height="16" fill="{colour}"/><path d="M{low:.1} 8H{high:.1}" stroke="#1f2328"/>
<text x="{high:.1}" dx="6" y="13">{}</text></g>
"##,
            LINE * (index + 1) as f64,
            number(cost.median),
        );
    }
    svg
}
