//! Writes the page: its markup, its scripts, an index of the shots, and then the blocks of data.

use std::io::{self, Write};

use serde_json::json;

use super::{SHOTS_IN_A_BLOCK, pack};
use crate::Report;

/// Modules, each after those that it imports.
const SCRIPTS: [&str; 12] = [
    include_str!("../../page/vector.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/data.js"),
    include_str!("../../page/poses.js"),
    include_str!("../../page/level.js"),
    include_str!("../../page/views.js"),
    include_str!("../../page/shot.js"),
    include_str!("../../page/address.js"),
    include_str!("../../page/filters.js"),
    include_str!("../../page/list.js"),
    include_str!("../../page/totals.js"),
    include_str!("../../page/main.js"),
];

pub(crate) fn write(report: &Report, mut out: impl Write) -> io::Result<()> {
    write!(out, "{}<style>\n{}</style>\n", include_str!("../../page/head.html"), include_str!("../../page/style.css"))?;
    out.write_all(include_bytes!("../../page/body.html"))?;
    // It runs while the blocks after it are still loading. Inline modules cannot import each other, so they become one.
    writeln!(out, r#"<script type="module" async>"#)?;
    for line in SCRIPTS.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
    }
    writeln!(out, "</script>")?;
    for (id, block) in [&("index".into(), index(report))].into_iter().chain(&report.page.blocks) {
        writeln!(out, r#"<script type="text/plain" id="data-{id}">{block}</script>"#)?;
    }
    out.flush()
}

/// What the page needs before it shows anything.
fn index(Report { figures, warnings, page, .. }: &Report) -> String {
    let rest = json!({
        "title": page.title, "figures": figures, "warnings": warnings, "actors": page.names.actors,
        "up": page.up.to_array(), "poseTimes": page.pose_times, "shotsInBlock": SHOTS_IN_A_BLOCK,
    });
    // The list is long, so it is not made into a tree of values first.
    pack(&(rest, &page.list))
}
