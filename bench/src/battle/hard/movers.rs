//! Steel doors that slide to and fro, in a ring about the arena's middle.

use std::f64::consts::TAU;

use tracerline::{ActorId, Hitbox, Material, Target, Zone};

use crate::workload::time_of;

const MOVERS: u32 = 20;
static DOOR: [Hitbox; 1] =
    [Hitbox::cuboid(Zone::named("door"), [0.0, 1.25, 0.0], [1.5, 1.25, 0.1], [0.0, 0.0, 0.0, 1.0])];

pub fn at<'a>(tick: usize, first_id: u32) -> impl Iterator<Item = Target<'a>> {
    (0..MOVERS).map(move |number| {
        let (sine, cosine) = (TAU * f64::from(number) / f64::from(MOVERS)).sin_cos();
        let distance = 25.0 + 10.0 * f64::from(number % 4);
        let slide = 2.0 * (time_of(tick) + f64::from(number)).sin();
        let mut door =
            Target::new(ActorId(first_id + number), [distance * cosine + slide, 0.0, distance * sine], &DOOR);
        door.material = Some(Material::named("steel"));
        door
    })
}
