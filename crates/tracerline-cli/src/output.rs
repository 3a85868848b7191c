//! What the command prints and writes, and how it fails.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tracerline_report::RecordingError;
use tracerline_sim::SimError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("an expectation failed")]
    Expectation,
    #[error(transparent)]
    Input(#[from] SimError),
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error("cannot write to standard output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub fn setting(cause: impl Display) -> Self {
        Self::Input(SimError::Setting(cause.to_string()))
    }
}

/// Standard output.
pub struct Output {
    pub json: bool,
    writer: BufWriter<Stdout>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, writer: BufWriter::new(io::stdout()) }
    }

    pub fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.writer, "{}", printable(line))
    }

    /// Prints `value` under `--json`, and otherwise a table of what `rows` gives.
    pub fn report(&mut self, value: &impl Serialize, rows: impl FnOnce() -> Vec<Vec<String>>) -> io::Result<()> {
        if self.json {
            serde_json::to_writer(&mut self.writer, value)?;
            return writeln!(self.writer);
        }
        let rows = rows();
        let width =
            |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        rows.iter().try_for_each(|row| {
            // `format!` panics at a width of over 65,535.
            let padded =
                |(cell, width): (&String, &usize)| format!("{cell}{}", " ".repeat(width - cell.chars().count()));
            let cells: Vec<String> = row.iter().zip(&widths).map(padded).collect();
            self.line(cells.join("  ").trim_end())
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Keeps a slip, such as `run --record *.toml`, from costing the user a file that they wrote.
pub fn refuse_to_overwrite<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let Ok(real) = fs::canonicalize(path) else { return Ok(()) };
    let refuse = |why: &str| Err(SimError::file(path, format!("{why}; name another")).into());
    if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == real)) {
        return refuse("this command reads that file");
    }
    match real.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml" | "obj" | "gltf" | "glb") => refuse("a weapons file, a scenario or a level is never replaced"),
        _ => Ok(()),
    }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    SimError::file(path, format!("cannot be written: {error}")).into()
}

/// One line on standard error. If that is closed, there is nobody to tell.
pub fn tell(kind: &str, message: impl Display) {
    _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

/// Does `work`, which tells the share that it has done. The bar is drawn only on a terminal.
pub fn with_progress<T>(doing: &'static str, work: impl FnOnce(&dyn Fn(f64)) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent} %");
    let bar = ProgressBar::new(1000).with_message(doing).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let done = work(&|share| bar.set_position((1000.0 * share) as u64));
    bar.finish_and_clear();
    done
}

pub fn row(label: &str, value: impl Display) -> Vec<String> {
    vec![label.into(), value.to_string()]
}

/// A share or a mean, which a match with no shots does not have.
pub fn ratio(value: Option<f64>, decimals: usize) -> String {
    value.map_or("n/a".into(), |value| format!("{value:.decimals$}"))
}

/// Names from files stay text: their control characters never reach the terminal.
pub fn printable(text: impl Display) -> String {
    let escape = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.into() }
    };
    text.to_string().chars().map(escape).collect()
}
