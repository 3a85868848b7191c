//! Keys, numbers and words as people type them, and their spelling in TOML.

use toml::de::{DeTable, DeValue};

/// Keys whose values are names, even those that start with a digit, as `9mm` does.
const NAME_KEYS: &[&str] =
    &["name", "weapon", "children", "rate_group", "material", "zone", "team", "style", "by", "level", "weapons"];

/// What one of each is in metres, seconds and degrees.
#[rustfmt::skip]
const UNITS: &[(f64, &[&str])] = &[
    (1.0, &[
        "m", "metre", "metres", "meter", "meters", "s", "sec", "secs", "second", "seconds", "m/s", "mps", "m/s2", "m/s²",
        "m/s^2", "°", "deg", "degree", "degrees", "°/s", "deg/s", "rpm", "/min", "hz", "hp", "dmg", "x", "×",
    ]),
    (0.001, &["ms", "mm"]),
    (0.01, &["cm", "%"]),
    (1000.0, &["km"]),
    (1.0 / 3.6, &["km/h", "kph", "kmh"]),
    (0.3048, &["ft", "feet", "ft/s"]),
    (0.9144, &["yd", "yards"]),
    (0.44704, &["mph"]),
    (1.0 / 60.0, &["moa"]),
];

/// What is wrong with a piece of a line.
pub(crate) struct Slip {
    pub cause: String,
    /// `None` if what was meant cannot be told.
    pub spelling: Option<String>,
}

impl Slip {
    fn new(cause: impl Into<String>, spelling: impl Into<String>) -> Self {
        Self { cause: cause.into(), spelling: Some(spelling.into()) }
    }

    fn unclear(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), spelling: None }
    }
}

/// A name as a key: in quotes if it needs them.
pub(crate) fn as_key(name: &str) -> String {
    if is_bare(name) { name.into() } else { quoted(name) }
}

fn is_bare(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn quoted(text: &str) -> String {
    if text.contains(['\\', '"']) { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// The slip in a dotted key, if it has one.
pub(crate) fn key(typed: &str) -> Option<Slip> {
    if DeTable::parse(&format!("{typed} = 0")).is_ok() {
        return None;
    }
    // A dot inside a name, as in `5.56 NATO` or `St. Elmo`, has a digit or a space after it.
    let mut names: Vec<String> = Vec::new();
    for piece in typed.split('.') {
        let continues_a_name = names.len() > 1 && piece.starts_with(|next: char| next.is_ascii_digit() || next == ' ');
        match names.last_mut() {
            Some(name) if continues_a_name => *name = format!("{name}.{piece}"),
            _ => names.push(piece.into()),
        }
    }
    if names.iter().any(|name| name.trim().is_empty()) {
        return Some(Slip::unclear("a name is missing"));
    }
    let names: Vec<String> = names.iter().map(|name| as_key(name.trim().trim_matches('"'))).collect();
    Some(Slip::new("a name needs quotes if it has a space, a dot, or anything but A-Z, 0-9, _ and -", names.join(".")))
}

/// The slip in the value of `key`, which is not an array or a table, if it has one.
pub(crate) fn value(typed: &str, key: &str) -> Option<Slip> {
    if DeValue::parse(typed).is_ok() {
        return None;
    }
    if let Some(inside) = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        let cause = "between double quotes a backslash starts an escape, so a path needs single quotes";
        return inside.contains('\\').then(|| Slip::new(cause, quoted(inside)));
    }
    let is_name = NAME_KEYS.contains(&key);
    Some(match (flag(typed), number(typed)) {
        (Some(flag), _) if !is_name => Slip::new("a switch is true or false, in lower case", flag.to_string()),
        (_, Some(slip)) if !is_name => slip,
        _ if ["null", "nil", "none"].contains(&typed.to_ascii_lowercase().as_str()) => {
            Slip::unclear("there is no empty value; leave the key out")
        }
        _ => Slip::new("a word needs quotes", quoted(typed)),
    })
}

pub(crate) fn flag(typed: &str) -> Option<bool> {
    match typed.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// `None` if it does not begin as a number does.
pub(crate) fn number(typed: &str) -> Option<Slip> {
    let unmarked = typed.strip_prefix(['x', '×', '~', '±']).unwrap_or(typed);
    let (numeral, suffix) = unmarked.split_at(numeral_length(unmarked)?);
    let suffix = suffix.trim().trim_matches(['(', ')']);
    let plain = without_separators(numeral);
    let (Ok(value), false) = (plain.parse::<f64>(), is_formula(suffix)) else {
        return Some(Slip::unclear("a value is one number, such as 2.5, and not a sum or a range"));
    };
    let unit = UNITS.iter().find(|(_, names)| names.contains(&suffix.to_lowercase().as_str()));
    let mut slip = match (suffix, unit) {
        ("", _) if unmarked != typed => Slip::new("a number stands alone", plain_number(value)),
        ("", _) => Slip::new(numeral_fault(numeral), plain_number(value)),
        ("f" | "F" | "d" | "D", _) => Slip::new(format!("a number has no `{suffix}` after it"), plain_number(value)),
        ("%", _) => Slip::new("a share is a fraction, and not a percentage", plain_number(value / 100.0)),
        (_, Some((size, _))) => {
            Slip::new("a number has no unit, since all are in metres, seconds and degrees", plain_number(value * size))
        }
        (_, None) => Slip::unclear(format!(
            "a number has nothing after it; leave out `{suffix}`, and give it in metres, seconds and degrees"
        )),
    };
    if has_doubtful_comma(numeral) {
        slip.cause = format!("{} (if this comma marks decimals, it is {})", slip.cause, numeral.replace(',', "."));
    }
    Some(slip)
}

/// The length of the sign, the digits with their separators, and the exponent.
fn numeral_length(typed: &str) -> Option<usize> {
    let starts_with_digit = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let mut rest = typed.strip_prefix(['+', '-']).unwrap_or(typed).trim_start();
    if !starts_with_digit(rest.strip_prefix(['.', ',']).unwrap_or(rest)) {
        return None;
    }
    loop {
        rest = rest.trim_start_matches(|next: char| next.is_ascii_digit() || ".,_'’".contains(next));
        let thousands = rest.strip_prefix(' ').filter(|group| digit_count(group) == 3);
        let exponent = rest.strip_prefix(['e', 'E']).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
        match thousands.or(exponent.filter(|power| starts_with_digit(power))) {
            Some(more) => rest = more,
            None => return Some(typed.len() - rest.len()),
        }
    }
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn is_formula(suffix: &str) -> bool {
    let operand = suffix.trim_start_matches(['*', '/', '+', '-', '^', ':', 'x', '×', ' ']);
    digit_count(operand.strip_prefix("to ").unwrap_or(operand)) > 0
}

/// `1,200` is over a thousand in English, and little over one in German.
fn has_doubtful_comma(numeral: &str) -> bool {
    numeral.trim_start_matches(['+', '-']).split_once(',').is_some_and(|(before, after)| {
        let could_be_thousands = (1..=3).contains(&before.len()) && !before.starts_with('0');
        could_be_thousands && digit_count(before) == before.len() && after.len() == 3 && digit_count(after) == 3
    })
}

fn without_separators(numeral: &str) -> String {
    // The last point or comma marks the decimals, unless there are several of its kind.
    let last = numeral.char_indices().rfind(|&(_, mark)| mark == '.' || mark == ',');
    let in_threes = |mark: char| numeral.split(mark).skip(1).all(|group| digit_count(group) == 3);
    let is_decimal = |mark: char| numeral.matches(mark).count() == 1 && !has_doubtful_comma(numeral);
    match last {
        Some((at, mark)) if is_decimal(mark) => format!("{}.{}", digits(&numeral[..at]), digits(&numeral[at + 1..])),
        Some((_, mark)) if !in_threes(mark) => numeral.into(),
        _ => digits(numeral),
    }
}

fn digits(numeral: &str) -> String {
    numeral.replace(['.', ',', '_', '\'', '’', ' '], "")
}

fn numeral_fault(numeral: &str) -> &'static str {
    let unsigned = numeral.trim_start_matches(['+', '-']);
    if numeral.contains(',') && without_separators(numeral).contains('.') && numeral.rfind(',') > numeral.rfind('.') {
        "decimals follow a point, and not a comma"
    } else if unsigned.contains([',', '\'', '’', ' ', '_']) || unsigned.matches('.').count() > 1 {
        "a number has no comma or gap between its digits"
    } else if unsigned.starts_with('.') || unsigned.ends_with('.') || unsigned.contains(".e") {
        "a decimal point needs a digit on each side"
    } else if unsigned.starts_with('0') && digit_count(unsigned) > 1 {
        "a number has no leading zero"
    } else {
        "a number stands alone"
    }
}

/// Without the last bits that a change of unit leaves.
fn plain_number(value: f64) -> String {
    crate::base::text::number(format!("{value:.9e}").parse().unwrap_or(value))
}
