//! The built-in arena.

mod buildings;
mod props;
mod shapes;

use self::shapes::Site;
use crate::Mesh;

/// From the centre to the inside of the wall.
const HALF_WIDTH: f64 = 75.0;

/// A walled square 150 m across, the same bit for bit on every platform.
///
/// +Y is up, the centre is the origin and the ground is at y = 0. A rotunda stands in the middle, and each quarter has
/// a house of two to four storeys, ramps and cover. The materials are `"ground"`, `"concrete"`, `"wood"`, `"steel"`
/// and `"glass"`. Each pane of glass is a sheet and a part of its own. Every other part is closed and wound outwards.
pub fn arena() -> Mesh {
    let mut mesh = Mesh::new();
    let mut site = Site::new(&mut mesh);
    let edge = HALF_WIDTH + 1.0;
    site.block("ground", [-edge, -1.0, -edge], [edge, 0.0, edge]);
    buildings::rotunda(&mut site);
    for (degrees, storeys) in [(0.0, 4), (90.0, 2), (180.0, 3), (270.0, 2)] {
        quarter(&mut site.at([0.0; 3], degrees), storeys);
    }
    mesh
}

fn quarter(site: &mut Site, storeys: u32) {
    buildings::perimeter(site, HALF_WIDTH);
    buildings::house(&mut site.at([44.0, 0.0, 44.0], 0.0), storeys);

    // Each place is x, z and a turn in degrees.
    let mut scatter = |prop: fn(&mut Site), places: &[[f64; 3]]| {
        for &[x, z, degrees] in places {
            prop(&mut site.at([x, 0.0, z], degrees));
        }
    };
    scatter(props::platform, &[[46.0, 6.0, 90.0]]);
    scatter(props::water_tower, &[[16.0, 62.0, 0.0]]);
    scatter(props::container, &[[63.0, 22.0, 75.0], [20.0, 40.0, 20.0]]);
    scatter(props::fence, &[[33.0, 62.0, 90.0], [33.0, 18.0, -30.0]]);
    scatter(props::glass_screen, &[[17.0, 17.0, 45.0]]);
    scatter(
        props::barrier,
        &[[22.0, 2.0, 0.0], [22.0, 5.2, 0.0], [6.0, 32.0, 80.0], [28.0, 28.0, -45.0], [64.0, 4.0, 10.0]],
    );
    scatter(barrels, &[[14.0, 27.0, 0.0], [60.0, 33.0, 50.0], [65.0, 64.0, 20.0]]);
    scatter(crates, &[[32.0, 9.0, 15.0], [9.0, 50.0, 70.0], [48.0, 64.0, -20.0]]);
}

fn barrels(site: &mut Site) {
    for origin in [[0.0, 0.0, 0.0], [0.7, 0.0, 0.1], [0.3, 0.0, 0.7]] {
        props::barrel(&mut site.at(origin, 0.0));
    }
}

fn crates(site: &mut Site) {
    for (origin, degrees) in [([0.0, 0.0, 0.0], 0.0), ([1.4, 0.0, 0.1], 8.0), ([0.1, props::CRATE_HEIGHT, 0.0], -10.0)]
    {
        props::wooden_crate(&mut site.at(origin, degrees));
    }
}
