//! Puts a run's tables into a Markdown page, each between `<!-- name -->` and `<!-- /name -->`.

use std::fs;
use std::path::Path;

use anyhow::Context;

use crate::chart;
use crate::report::{self, Run};

const SUMMARY: &str = "summary";
const PLACES: [&str; 10] =
    [SUMMARY, "battle", "hard", "cliffs", "memory", "claims", "missiles", "storm", "rays", "match"];

pub struct Page<'a>(&'a Path);

impl<'a> Page<'a> {
    /// Fails now, and not after minutes of measuring, if a table has no place.
    pub fn find(path: &'a Path) -> anyhow::Result<Self> {
        let page = Self(path);
        page.filled(PLACES.map(|name| (name, "")))?;
        Ok(page)
    }

    pub fn publish(&self, runs: &[Run]) -> anyhow::Result<()> {
        let (summary, sections) = (report::summary(runs), &runs[0]);
        let tables = sections.iter().map(|section| (section.name, section.table.as_str()));
        let text = self.filled(tables.chain([(SUMMARY, summary.as_str())]))?;
        let panels: Vec<_> = sections.iter().flat_map(|section| &section.panels).collect();
        let write =
            |path: &Path, text| fs::write(path, text).with_context(|| format!("cannot write {}", path.display()));
        write(self.0, text)?;
        write(&self.0.with_extension("svg"), chart::svg(&panels))
    }

    fn filled<'t>(&self, tables: impl IntoIterator<Item = (&'t str, &'t str)>) -> anyhow::Result<String> {
        let page = fs::read_to_string(self.0).with_context(|| format!("cannot read {}", self.0.display()))?;
        let filled = tables.into_iter().try_fold(page, |page, (name, table)| fill(&page, name, table));
        filled.with_context(|| self.0.display().to_string())
    }
}

fn fill(page: &str, name: &str, table: &str) -> anyhow::Result<String> {
    let (start, end) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, rest) = page.split_once(&start).with_context(|| format!("{start} is missing"))?;
    let (_, after) = rest.split_once(&end).with_context(|| format!("{end} does not follow {start}"))?;
    Ok(format!("{before}{start}\n{table}\n{end}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_place_changes() {
        let page = fill("a\n<!-- x -->\nold\n<!-- /x -->\nb", "x", "new\n").unwrap();
        assert_eq!(page, "a\n<!-- x -->\nnew\n\n<!-- /x -->\nb");
        assert_eq!(fill(&page, "x", "new\n").unwrap(), page);
        assert_eq!(fill(&page, "y", "").unwrap_err().to_string(), "<!-- y --> is missing");
        assert!(fill("<!-- /x --><!-- x -->", "x", "").is_err());
    }

    #[test]
    fn the_published_page_has_a_place_for_every_table() {
        Page::find(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/performance.md"))).unwrap();
    }
}
