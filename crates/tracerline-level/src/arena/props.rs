//! Cover. Each piece stands on its site's origin.

use super::shapes::Site;

pub fn barrel(site: &mut Site) {
    let hoop = |y: f64| [[0.29, y - 0.03], [0.31, y], [0.29, y + 0.03]];
    let outline = [&[[0.0, 0.0], [0.29, 0.0]][..], &hoop(0.3), &hoop(0.6), &[[0.29, 0.9], [0.0, 0.9]]].concat();
    site.lathe("steel", &outline, 12);
}

/// A hollow box of boards on two skids.
pub fn wooden_crate(site: &mut Site) {
    const HALF: f64 = 0.6;
    const BOARD: f64 = 0.04;
    for x in [-0.5, 0.4] {
        site.block("wood", [x, 0.0, -HALF], [x + 0.1, 0.1, HALF]);
    }
    for y in [0.1, CRATE_HEIGHT - BOARD] {
        site.block("wood", [-HALF, y, -HALF], [HALF, y + BOARD, HALF]);
    }
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let (min, max) = ([-HALF, 0.1 + BOARD, HALF - BOARD], [HALF - BOARD, CRATE_HEIGHT - BOARD, HALF]);
        site.at([0.0; 3], degrees).block("wood", min, max);
    }
}

pub const CRATE_HEIGHT: f64 = 1.2;

/// A road barrier, 3 m long along z.
pub fn barrier(site: &mut Site) {
    let right = [[0.35, 0.0], [0.35, 0.15], [0.16, 0.4], [0.1, 1.1]];
    let left = right.iter().rev().map(|&[x, y]| [-x, y]);
    let outline: Vec<_> = [[0.0, 0.0]].into_iter().chain(right).chain(left).collect();
    site.prism("concrete", &outline, [-1.5, 1.5]);
}

/// A freight container with corrugated sides, 6 m long along x and open at both ends.
pub fn container(site: &mut Site) {
    site.block("steel", [-3.0, 0.0, -1.2], [3.0, 0.1, 1.2]);
    site.block("steel", [-3.0, 2.55, -1.2], [3.0, 2.6, 1.2]);
    for degrees in [0.0, 180.0] {
        let mut side = site.at([0.0; 3], degrees);
        for rib in 0..12 {
            let (left, z) = (-3.0 + 0.5 * f64::from(rib), if rib % 2 == 0 { 1.17 } else { 1.15 });
            side.block("steel", [left, 0.1, z], [left + 0.5, 2.55, z + 0.03]);
        }
    }
}

/// Boards with gaps between them, 6 m long along x.
pub fn fence(site: &mut Site) {
    for board in 0..20 {
        let left = -3.0 + 0.3 * f64::from(board);
        let outline = [[left, 0.0], [left + 0.26, 0.0], [left + 0.26, 1.7], [left + 0.13, 1.85], [left, 1.7]];
        site.prism("wood", &outline, [0.0, 0.025]);
    }
    for y in [0.4, 1.3] {
        site.block("wood", [-3.0, y, -0.05], [2.96, y + 0.1, 0.0]);
    }
}

/// Three panes between posts, 6 m long along x.
pub fn glass_screen(site: &mut Site) {
    for x in [-3.0, -1.0, 1.0, 3.0] {
        site.block("steel", [x - 0.05, 0.0, -0.05], [x + 0.05, 2.4, 0.05]);
    }
    for x in [-3.0, -1.0, 1.0] {
        site.pane([x + 0.05, 0.0], [x + 1.95, 2.4]);
    }
}

pub fn water_tower(site: &mut Site) {
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let mut side = site.at([0.0; 3], degrees);
        side.block("steel", [1.4, 0.0, 1.4], [1.6, 7.0, 1.6]);
        side.prism("steel", &[[-1.4, 2.5], [1.4, 6.3], [1.4, 6.5], [-1.4, 2.7]], [1.46, 1.54]);
    }
    site.lathe("steel", &[[0.0, 7.0], [2.4, 7.0], [2.6, 7.4], [2.6, 10.0], [2.8, 10.0], [0.0, 11.3]], 24);
}

/// A deck 2 m up with a parapet on either side and a ramp at either end, 20 m long along x.
pub fn platform(site: &mut Site) {
    site.block("concrete", [-3.0, 0.0, -2.5], [3.0, 2.0, 2.5]);
    for degrees in [0.0, 180.0] {
        let mut half = site.at([0.0; 3], degrees);
        half.prism("concrete", &[[3.0, 0.0], [10.0, 0.0], [3.0, 2.0]], [-1.5, 1.5]);
        half.block("wood", [-3.0, 2.0, 2.42], [3.0, 3.0, 2.5]);
    }
}
