//! The houses, the rotunda and the wall.

use super::shapes::{Site, sin_cos};

const STOREY: f64 = 3.5;
const SLAB: f64 = 0.25;
const WALL: f64 = 0.3;
const BAY: f64 = 4.0;

/// Half the side of a house.
const HALF: f64 = 8.0;

/// A square house with a door in each side, glazed windows, and ramps inside that lead up to the roof.
pub fn house(site: &mut Site, storeys: u32) {
    for storey in 0..storeys {
        // Each storey is turned half round, so that a ramp never lies over the one below.
        let mut floor = site.at([0.0, STOREY * f64::from(storey), 0.0], 180.0 * f64::from(storey));
        for degrees in [0.0, 90.0, 180.0, 270.0] {
            let mut side = floor.at([0.0; 3], degrees);
            side.block("concrete", [HALF, 0.0, HALF], [HALF + WALL, STOREY, HALF + WALL]);
            for bay in 0..4 {
                let mut wall = side.at([-HALF + BAY * (f64::from(bay) + 0.5), 0.0, HALF + WALL / 2.0], 0.0);
                wall_bay(&mut wall, storey == 0 && bay == 1);
            }
        }
        ramp_and_ceiling(&mut floor);
        floor.block("wood", [-3.0, 0.0, -0.05], [3.0, STOREY - SLAB, 0.05]);
    }
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let mut roof = site.at([0.0, STOREY * f64::from(storeys), 0.0], degrees);
        roof.block("concrete", [-HALF, 0.0, HALF], [HALF + WALL, 1.0, HALF + WALL]);
    }
}

fn wall_bay(site: &mut Site, has_door: bool) {
    let (sill, lintel, half_opening) = (1.0, 2.5, 1.1);
    let mut masonry = |[left, bottom]: [f64; 2], [right, top]: [f64; 2]| {
        site.block("concrete", [left, bottom, -WALL / 2.0], [right, top, WALL / 2.0]);
    };
    masonry([-BAY / 2.0, 0.0], [-half_opening, STOREY]);
    masonry([half_opening, 0.0], [BAY / 2.0, STOREY]);
    masonry([-half_opening, lintel], [half_opening, STOREY]);
    if !has_door {
        masonry([-half_opening, 0.0], [half_opening, sill]);
        site.pane([-half_opening, sill], [half_opening, lintel]);
    }
}

fn ramp_and_ceiling(site: &mut Site) {
    let (foot, head, [back, front]) = (-5.0, 5.0, [3.5, 5.5]);
    let underside = STOREY - SLAB;
    site.prism("steel", &[[foot, 0.0], [foot + 0.7, 0.0], [head, underside], [head, STOREY]], [back, front]);
    site.block("concrete", [-HALF, underside, -HALF], [HALF, STOREY, back]);
    site.block("concrete", [-HALF, underside, front], [HALF, STOREY, HALF]);
    site.block("concrete", [-HALF, underside, back], [-2.5, STOREY, front]);
    site.block("concrete", [head, underside, back], [HALF, STOREY, front]);
}

/// A ring of columns on a sloping base, under a dome that is open at the top.
pub fn rotunda(site: &mut Site) {
    site.lathe("concrete", &[[0.0, 0.0], [11.0, 0.0], [8.5, 0.6], [0.0, 0.6]], 48);
    let column =
        [[0.0, 0.6], [0.55, 0.6], [0.55, 0.9], [0.4, 1.05], [0.34, 5.2], [0.55, 5.45], [0.55, 5.6], [0.0, 5.6]];
    for index in 0..12 {
        site.at([0.0; 3], 15.0 + 30.0 * f64::from(index)).at([7.3, 0.0, 0.0], 0.0).lathe("concrete", &column, 16);
    }
    let arc = |radius: f64| {
        (0..8)
            .map(move |step| sin_cos(f64::from(step) / 36.0))
            .map(move |(sin, cos)| [radius * cos, 5.6 + 0.6 * radius * sin])
    };
    let dome: Vec<_> = arc(7.9).chain(arc(6.7).rev()).chain(arc(7.9).take(1)).collect();
    site.lathe("concrete", &dome, 48);
}

/// One side of the perimeter, with its inner face at z = `half`, and the turret at its end.
pub fn perimeter(site: &mut Site, half: f64) {
    site.block("concrete", [-half, 0.0, half], [half + 1.0, 6.0, half + 1.0]);
    for index in -7..=7 {
        let mut buttress = site.at([10.0 * f64::from(index), 0.0, half], 90.0);
        buttress.prism("concrete", &[[0.0, 0.0], [1.4, 0.0], [1.4, 1.5], [0.4, 5.5], [0.0, 5.5]], [-0.4, 0.4]);
    }
    let turret = [[0.0, 6.0], [0.5, 6.0], [1.8, 7.0], [1.8, 9.0], [2.1, 9.0], [0.0, 11.0]];
    site.at([half + 0.5, 0.0, half + 0.5], 0.0).lathe("concrete", &turret, 16);
}
