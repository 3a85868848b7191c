//! Where a player aims: at the nearest other in sight, with a lead and an unsteady hand.

use fastrand::Rng;
use tracerline::{Ballistics, Environment, Level, Ray, Trajectory, WeaponId};
use tracerline_sim::Figure;

use crate::workload::{Crowd, Stage, eye};

/// How far the aim strays from the chest along each axis, in metres.
const UNSTEADINESS: f64 = 0.7;

/// With nobody in sight, it fires at the nearest through cover.
pub fn aim(
    stage: &Stage,
    (crowd, poses): (&Crowd, &[Figure]),
    player: usize,
    weapon: WeaponId,
    rng: &mut Rng,
) -> anyhow::Result<[f64; 3]> {
    let origin = eye(&poses[player]);
    let others = poses.iter().enumerate().filter(|&(other, _)| other != player);
    let mut others: Vec<_> = others.map(|(other, pose)| (other, ray(origin, pose.chest()))).collect();
    others.sort_by(|(_, a), (_, b)| a.length.total_cmp(&b.length));
    let in_sight = |(_, ray): &&(usize, Ray)| {
        let mut cover = [None];
        (&stage.level).cast(&[*ray], &mut cover);
        cover[0].is_none()
    };
    let victim = others.iter().find(in_sight).unwrap_or(&others[0]).0;

    let point = poses[victim].chest().map(|chest| chest + (2.0 * rng.f64() - 1.0) * UNSTEADINESS);
    let [x, _, z] = crowd.velocity(victim);
    let ballistics = Ballistics::new(&stage.weapons, weapon, Environment::default())?;
    let lead = ballistics.aim(origin, point, [x, 0.0, z], Trajectory::Flat)?;
    Ok(lead.map_or(ray(origin, point).direction, |lead| lead.direction))
}

fn ray(origin: [f64; 3], end: [f64; 3]) -> Ray {
    let span = [0, 1, 2].map(|axis| end[axis] - origin[axis]);
    let length = span.iter().map(|part| part * part).sum::<f64>().sqrt();
    Ray::new(origin, span.map(|part| part / length), length)
}
