//! Air resistance: the standard G1 and G7 tables, and plain linear drag.

use crate::model::environment::Environment;
use crate::model::weapon::definition::Drag;

/// A ballistic coefficient of 1 lb/in², in kg/m².
const POUNDS_PER_SQUARE_INCH: f64 = 703.0696;

/// The fraction of its speed through the air that a bullet loses each second.
#[inline]
pub(crate) fn rate(drag: Drag, environment: &Environment, airspeed: f64) -> f64 {
    let (table, bc) = match drag {
        Drag::G1 { bc } => (&G1_TABLE, bc),
        Drag::G7 { bc } => (&G7_TABLE, bc),
        Drag::Linear { per_second } => return per_second,
    };
    let coefficient = table.coefficient(airspeed / environment.speed_of_sound);
    std::f64::consts::FRAC_PI_8 * environment.air_density * coefficient * airspeed / (POUNDS_PER_SQUARE_INCH * bc)
}

/// The fraction of its speed that a bullet may lose in one step of the integration.
pub(crate) fn step_loss(drag: Drag, environment: &Environment, airspeed: f64) -> f64 {
    // The tables turn sharply round the speed of sound.
    let transonic = (0.88..1.08).contains(&(airspeed / environment.speed_of_sound));
    if transonic && !matches!(drag, Drag::Linear { .. }) { 0.008 } else { 0.03 }
}

/// The tables' rows lie at whole numbers of these steps, to Mach 5.
const STEPS_A_MACH: f64 = 40.0;
const STEPS: usize = 200;

static G1_TABLE: Table = Table::new(G1);
static G7_TABLE: Table = Table::new(G7);

struct Table {
    rows: &'static [(f64, f64)],
    /// For each step of the Mach number, a row that is not beyond the one that holds there. It spares a search.
    earliest_row: [u8; STEPS + 1],
}

impl Table {
    const fn new(rows: &'static [(f64, f64)]) -> Self {
        let (mut earliest_row, mut step, mut row) = ([0; STEPS + 1], 0, 0);
        while step <= STEPS {
            // Half a step early, so that no rounding can skip a row.
            if row + 2 < rows.len() && rows[row + 1].0 * STEPS_A_MACH < step as f64 - 0.5 {
                row += 1;
            }
            earliest_row[step] = row as u8;
            step += 1;
        }
        Self { rows, earliest_row }
    }

    /// Linear between two rows, and flat beyond the last.
    #[inline]
    fn coefficient(&self, mach: f64) -> f64 {
        let mut row = usize::from(self.earliest_row[((mach * STEPS_A_MACH) as usize).min(STEPS)]);
        while row + 2 < self.rows.len() && self.rows[row + 1].0 <= mach {
            row += 1;
        }
        let ((low_mach, low), (high_mach, high)) = (self.rows[row], self.rows[row + 1]);
        low + (high - low) * (mach.min(high_mach) - low_mach) / (high_mach - low_mach)
    }
}

// Mach number and drag coefficient. The tables are in the public domain.
#[rustfmt::skip]
const G1: &[(f64, f64)] = &[
    (0.0, 0.2629), (0.05, 0.2558), (0.1, 0.2487), (0.15, 0.2413), (0.2, 0.2344), (0.25, 0.2278), (0.3, 0.2214),
    (0.35, 0.2155), (0.4, 0.2104), (0.45, 0.2061), (0.5, 0.2032), (0.55, 0.202), (0.6, 0.2034), (0.7, 0.2165),
    (0.725, 0.223), (0.75, 0.2313), (0.775, 0.2417), (0.8, 0.2546), (0.825, 0.2706), (0.85, 0.2901), (0.875, 0.3136),
    (0.9, 0.3415), (0.925, 0.3734), (0.95, 0.4084), (0.975, 0.4448), (1.0, 0.4805), (1.025, 0.5136), (1.05, 0.5427),
    (1.075, 0.5677), (1.1, 0.5883), (1.125, 0.6053), (1.15, 0.6191), (1.2, 0.6393), (1.25, 0.6518), (1.3, 0.6589),
    (1.35, 0.6621), (1.4, 0.6625), (1.45, 0.6607), (1.5, 0.6573), (1.55, 0.6528), (1.6, 0.6474), (1.65, 0.6413),
    (1.7, 0.6347), (1.75, 0.628), (1.8, 0.621), (1.85, 0.6141), (1.9, 0.6072), (1.95, 0.6003), (2.0, 0.5934),
    (2.05, 0.5867), (2.1, 0.5804), (2.15, 0.5743), (2.2, 0.5685), (2.25, 0.563), (2.3, 0.5577), (2.35, 0.5527),
    (2.4, 0.5481), (2.45, 0.5438), (2.5, 0.5397), (2.6, 0.5325), (2.7, 0.5264), (2.8, 0.5211), (2.9, 0.5168),
    (3.0, 0.5133), (3.1, 0.5105), (3.2, 0.5084), (3.3, 0.5067), (3.4, 0.5054), (3.5, 0.504), (3.6, 0.503),
    (3.7, 0.5022), (3.8, 0.5016), (3.9, 0.501), (4.0, 0.5006), (4.2, 0.4998), (4.4, 0.4995), (4.6, 0.4992),
    (4.8, 0.499), (5.0, 0.4988),
];

#[rustfmt::skip]
const G7: &[(f64, f64)] = &[
    (0.0, 0.1198), (0.05, 0.1197), (0.1, 0.1196), (0.15, 0.1194), (0.2, 0.1193), (0.25, 0.1194), (0.3, 0.1194),
    (0.35, 0.1194), (0.4, 0.1193), (0.45, 0.1193), (0.5, 0.1194), (0.55, 0.1193), (0.6, 0.1194), (0.65, 0.1197),
    (0.7, 0.1202), (0.725, 0.1207), (0.75, 0.1215), (0.775, 0.1226), (0.8, 0.1242), (0.825, 0.1266), (0.85, 0.1306),
    (0.875, 0.1368), (0.9, 0.1464), (0.925, 0.166), (0.95, 0.2054), (0.975, 0.2993), (1.0, 0.3803), (1.025, 0.4015),
    (1.05, 0.4043), (1.075, 0.4034), (1.1, 0.4014), (1.125, 0.3987), (1.15, 0.3955), (1.2, 0.3884), (1.25, 0.381),
    (1.3, 0.3732), (1.35, 0.3657), (1.4, 0.358), (1.5, 0.344), (1.55, 0.3376), (1.6, 0.3315), (1.65, 0.326),
    (1.7, 0.3209), (1.75, 0.316), (1.8, 0.3117), (1.85, 0.3078), (1.9, 0.3042), (1.95, 0.301), (2.0, 0.298),
    (2.05, 0.2951), (2.1, 0.2922), (2.15, 0.2892), (2.2, 0.2864), (2.25, 0.2835), (2.3, 0.2807), (2.35, 0.2779),
    (2.4, 0.2752), (2.45, 0.2725), (2.5, 0.2697), (2.55, 0.267), (2.6, 0.2643), (2.65, 0.2615), (2.7, 0.2588),
    (2.75, 0.2561), (2.8, 0.2533), (2.85, 0.2506), (2.9, 0.2479), (2.95, 0.2451), (3.0, 0.2424), (3.1, 0.2368),
    (3.2, 0.2313), (3.3, 0.2258), (3.4, 0.2205), (3.5, 0.2154), (3.6, 0.2106), (3.7, 0.206), (3.8, 0.2017),
    (3.9, 0.1975), (4.0, 0.1935), (4.2, 0.1861), (4.4, 0.1793), (4.6, 0.173), (4.8, 0.1672), (5.0, 0.1618),
];
