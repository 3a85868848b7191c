//! Searches along one number.

const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// Where a function with one dip is least, by golden-section search: to within 1/4000 of the range.
pub(super) fn minimise(value: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let mut left = high - GOLDEN_RATIO * (high - low);
    let mut right = low + GOLDEN_RATIO * (high - low);
    let mut at_left = value(left);
    let mut at_right = value(right);
    for _ in 0..16 {
        if at_left <= at_right {
            high = right;
            right = left;
            at_right = at_left;
            left = high - GOLDEN_RATIO * (high - low);
            at_left = value(left);
        } else {
            low = left;
            left = right;
            at_left = at_right;
            right = low + GOLDEN_RATIO * (high - low);
            at_right = value(right);
        }
    }
    0.5 * (low + high)
}

/// The least number from 0 to `high` from which a condition holds, by bisection; `high` if it never does.
pub(super) fn first_where(holds: impl Fn(f64) -> bool, mut high: f64) -> f64 {
    let mut low = 0.0;
    for _ in 0..24 {
        let middle = 0.5 * (low + high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}
