//! Expectations: which events to count, and how many there should be.

use std::fmt;

use serde_json::Value;
use tracerline::text::excerpt_ends;
use tracerline::toml_reader::{Node, hint};
use tracerline::{FileError, Reason};

use super::log::{CAUSES, CHANGES, EVENTS, OUTCOMES};
use super::read::{number, player_named, weapon_named};
use super::{LogEvent, Scenario};

/// Keeps rounding from deciding a bound that a value lies exactly on.
const ROUNDING: f64 = 1e-7;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "event", "count", "within", "time", "shooter", "shot", "viewer", "weapon", "from", "direction", "clamped", "reason",
    "pellet", "target", "zone", "damage", "at", "splash", "material", "outcome", "slot", "generation", "cause", "cue",
    "predicted", "claimed", "owner", "to", "velocity",
];

/// Whether one expectation held.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Its line in the file.
    pub line: usize,
    /// Its keys and values.
    pub expected: String,
    /// How many events matched.
    pub found: u64,
    /// Whether that is as many as it asked for.
    pub held: bool,
    /// If too few matched, the event of its kind that matched the most keys.
    pub nearest: Option<LogEvent>,
}

#[derive(Clone, Copy, Debug)]
enum Number {
    Exactly(f64),
    Between(Option<f64>, Option<f64>),
}

impl Number {
    fn read(node: &Node<'_>) -> Result<Self, FileError> {
        if !node.is_table() {
            return node.number().map(Self::Exactly);
        }
        node.allow(&["min", "max"])?;
        match (node.optional("min", Node::number)?, node.optional("max", Node::number)?) {
            (Some(min), Some(max)) if min > max => Err(node.error("has its `min` above its `max`")),
            (min, max) => Ok(Self::Between(min, max)),
        }
    }

    fn allows(self, value: f64, tolerance: f64) -> bool {
        match self {
            Self::Exactly(wanted) => (value - wanted).abs() <= tolerance + ROUNDING,
            Self::Between(min, max) => {
                min.is_none_or(|min| value >= min - ROUNDING) && max.is_none_or(|max| value <= max + ROUNDING)
            }
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: Option<f64>| bound.map_or(String::new(), |bound| bound.to_string());
        match *self {
            Self::Exactly(wanted) => write!(formatter, "{wanted}"),
            Self::Between(min, max) => write!(formatter, "{}..{}", bound(min), bound(max)),
        }
    }
}

#[derive(Clone, Debug)]
enum Pattern {
    Equal(Value),
    /// With the tolerance of an exact number.
    Number(Number, f64),
    /// The exact coordinates together lie within the distance.
    Point([Number; 3], f64),
}

impl Pattern {
    fn read(key: &str, node: &Node<'_>, within: f64, scenario: &Scenario) -> Result<Self, FileError> {
        let one_of = |known: &[&str]| match node.text()? {
            text if known.contains(&text) => Ok(Self::Equal(text.into())),
            text => Err(node.error(format!("can never match; {}", hint(text, known.iter().copied())))),
        };
        match key {
            "event" => one_of(EVENTS),
            "outcome" => one_of(OUTCOMES),
            "cause" => one_of(CAUSES),
            "to" => one_of(CHANGES),
            "reason" => one_of(&Reason::ALL.iter().map(|reason| reason.name()).collect::<Vec<_>>()),
            "shooter" | "owner" | "viewer" | "target" => {
                player_named(node, scenario).and_then(|_| Ok(Self::Equal(node.text()?.into())))
            }
            "weapon" => weapon_named(node, scenario).and_then(|_| Ok(Self::Equal(node.text()?.into()))),
            "zone" | "material" | "cue" => Ok(Self::Equal(node.text()?.into())),
            "clamped" | "splash" | "predicted" | "claimed" => Ok(Self::Equal(node.flag()?.into())),
            "at" | "from" | "direction" | "velocity" => {
                let coordinates: Vec<Number> = node.items()?.iter().map(Number::read).collect::<Result<_, _>>()?;
                Ok(Self::Point(coordinates.try_into().map_err(|_| node.expected("an array of 3 coordinates"))?, within))
            }
            _ => Number::read(node).map(|number| match (key, number) {
                ("time", _) => Self::Number(number, 0.001),
                ("damage", Number::Exactly(damage)) => Self::Number(number, 0.005 * damage.abs()),
                _ => Self::Number(number, 0.0),
            }),
        }
    }

    fn matches(&self, value: &Value) -> bool {
        match self {
            Self::Equal(wanted) => value == wanted,
            Self::Number(wanted, tolerance) => value.as_f64().is_some_and(|value| wanted.allows(value, *tolerance)),
            Self::Point(wanted, within) => {
                let squares = wanted.iter().enumerate().map(|(axis, wanted)| match (*wanted, value[axis].as_f64()?) {
                    (Number::Exactly(wanted), found) => Some((found - wanted).powi(2)),
                    (range, found) => range.allows(found, 0.0).then_some(0.0),
                });
                squares.sum::<Option<f64>>().is_some_and(|sum| sum.sqrt() <= within + ROUNDING)
            }
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equal(value) => formatter.write_str(&excerpt_ends(&value.to_string())),
            Self::Number(number, _) => write!(formatter, "{number}"),
            Self::Point([x, y, z], _) => write!(formatter, "[{x}, {y}, {z}]"),
        }
    }
}

#[derive(Debug)]
pub(super) struct Expectation {
    line: usize,
    patterns: Vec<(String, Pattern)>,
    count: Number,
}

impl Expectation {
    pub fn read(node: &Node<'_>, scenario: &Scenario) -> Result<Self, FileError> {
        node.allow(KEYS)?;
        let within = number(node, "within", 0.0, 1e7)?.unwrap_or(0.02);
        let mut patterns = Vec::new();
        for (key, value) in node.entries()?.into_iter().filter(|(key, _)| !["count", "within"].contains(key)) {
            patterns.push((key.into(), Pattern::read(key, &value, within, scenario)?));
        }
        let count = node.optional("count", |count| {
            if count.is_table() {
                Number::read(count)
            } else {
                count.whole().map(|count| Number::Exactly(count as f64))
            }
        })?;
        Ok(Self { line: node.error("").line, patterns, count: count.unwrap_or(Number::Exactly(1.0)) })
    }

    pub fn search(&self) -> Search<'_> {
        Search { expectation: self, found: 0, nearest: None }
    }
}

/// An expectation while its scenario is played.
pub(super) struct Search<'a> {
    expectation: &'a Expectation,
    found: u64,
    /// With the number of keys that it fails on.
    nearest: Option<(usize, LogEvent)>,
}

impl Search<'_> {
    pub fn consider(&mut self, event: &LogEvent) {
        let mut misses = 0;
        for (key, pattern) in &self.expectation.patterns {
            match event.get(key).is_some_and(|value| pattern.matches(value)) {
                false if key == "event" => return,
                matches => misses += usize::from(!matches),
            }
        }
        if misses == 0 {
            self.found += 1;
        } else if self.nearest.as_ref().is_none_or(|(fewest, _)| misses < *fewest) {
            self.nearest = Some((misses, event.clone()));
        }
    }

    pub fn verdict(self) -> Verdict {
        let Expectation { line, patterns, count } = self.expectation;
        let keys: String = patterns.iter().map(|(key, pattern)| format!("{key} = {pattern}, ")).collect();
        let too_few =
            matches!(*count, Number::Exactly(least) | Number::Between(Some(least), _) if least > self.found as f64);
        Verdict {
            line: *line,
            expected: format!("{keys}count = {count}"),
            found: self.found,
            held: count.allows(self.found as f64, 0.0),
            nearest: self.nearest.filter(|_| too_few).map(|(_, event)| event),
        }
    }
}
