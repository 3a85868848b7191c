//! Numbers as a verdict gives them.

pub(super) fn length(metres: f64) -> String {
    match metres {
        ..0.0005 => "under 1 mm".into(),
        ..0.0095 => format!("{:.0} mm", 1000.0 * metres),
        ..0.995 => format!("{:.0} cm", 100.0 * metres),
        _ => format!("{} m", amount(metres)),
    }
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds {
        ..0.0005 => "under 1 ms".into(),
        ..0.9995 => format!("{:.0} ms", 1000.0 * seconds),
        _ => format!("{} s", amount(seconds)),
    }
}

/// To one decimal, if it has any.
pub(super) fn amount(number: f64) -> String {
    ((10.0 * number).round() / 10.0).to_string()
}
