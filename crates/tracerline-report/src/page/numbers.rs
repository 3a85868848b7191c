//! The whole numbers in which the page gets lengths and ages. They deflate far better than decimals.

use glam::DVec3;

/// A length, or a part of a quaternion, in two-thousandths.
pub(super) fn steps(metres: f64) -> i64 {
    (2000.0 * metres).clamp(-1e12, 1e12).round() as i64
}

pub(super) fn point(at: impl Into<DVec3>) -> [i64; 3] {
    at.into().to_array().map(steps)
}

pub(super) fn microseconds(seconds: f64) -> i64 {
    (1e6 * seconds).clamp(-1e16, 1e16).round() as i64
}

/// Each row as its change from the row before, in one list. The first is a change from zeros.
pub(super) fn deltas<const N: usize>(rows: impl Iterator<Item = [i64; N]>) -> Vec<i64> {
    let mut changes = Vec::new();
    let mut previous = [0; N];
    for row in rows {
        changes.extend((0..N).map(|column| row[column] - previous[column]));
        previous = row;
    }
    changes
}
