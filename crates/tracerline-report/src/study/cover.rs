//! How a pellet went on from cover. A strike says only that it bounced or pierced, so the rest is worked out again.

use glam::DVec3;
use tracerline::playback::{Knot, OpenFlight};
use tracerline::{ActorId, Material, Resistance, Speed, Strike, Weapon};

use super::flight::Manner;
use super::scene::Subject;
use super::search::first_where;

/// The server probes no deeper into cover than this, in metres.
const MAX_DEPTH: f64 = 100.0;
/// A ray's hit that lies this near to the pellet's line is on it, in metres.
const ON_LINE: f64 = 1e-3;
/// The server has asked for a strike's rays by this many seconds after it.
const PROBED_WITHIN: f64 = 0.25;

pub(super) fn bounce(
    subject: &Subject<'_>,
    open_air: &OpenFlight<'_>,
    arrival: Knot,
    strike: &Strike,
) -> (Knot, Manner) {
    let (velocity, normal) = (DVec3::from(arrival.velocity), DVec3::from(strike.normal));
    let surface = strike.mover.and_then(|mover| surface_velocity(subject, mover, strike)).unwrap_or_default();
    // At the very limit of its angle or its speed, rounding may deny a bounce that the server found.
    let mirrored = (velocity - normal * (2.0 * velocity.dot(normal)), false);
    let (velocity, slides) = open_air.rebound(velocity, normal, strike.material, surface).unwrap_or(mirrored);
    (Knot { velocity: velocity.into(), ..arrival }, if slides { Manner::Slid } else { Manner::Bounced })
}

/// Takes what the cover costs from `energy`, which is 1 at the launch.
pub(super) fn pierce(subject: &Subject<'_>, weapon: &Weapon, arrival: Knot, strike: &Strike, energy: &mut f64) -> Knot {
    let velocity = DVec3::from(arrival.velocity);
    let heading = velocity.normalize_or(DVec3::X);
    let material = weapon.materials.iter().find(|(name, _)| Material::named(name) == strike.material);
    let Some((_, &Resistance { resistance, thickness, .. })) = material else { return arrival };
    let deepest = *energy * weapon.penetration / resistance;
    let depth = match (strike.mover, thickness) {
        (Some(mover), _) => mover_depth(subject, mover, strike, heading, deepest).unwrap_or(0.0),
        (None, Some(thickness)) => thickness / heading.dot(strike.normal.into()).abs().max(1e-6),
        (None, None) => level_depth(subject, strike, heading, deepest).unwrap_or(0.0),
    };
    // A sheet costs energy, but takes up no room.
    let is_sheet = strike.mover.is_none() && thickness.is_some();
    let inside = if is_sheet { 0.0 } else { depth };
    let mut slowing = 1.0;
    if weapon.speed != Speed::Instant {
        let energy_left = (*energy - depth * resistance / weapon.penetration).max(1e-6);
        slowing = (energy_left / *energy).sqrt();
        *energy = energy_left;
    }
    Knot {
        age: arrival.age + inside / (velocity.length() * 0.5 * (1.0 + slowing)),
        position: (DVec3::from(strike.at) + heading * inside).into(),
        velocity: (velocity * slowing).into(),
        path: arrival.path + inside,
    }
}

/// The velocity of the point of a mover that was struck.
fn surface_velocity(subject: &Subject<'_>, mover: ActorId, strike: &Strike) -> Option<DVec3> {
    const MOMENT: f64 = 1e-4;
    let at = DVec3::from(strike.at);
    let (path, fraction) = subject.scene.server.path_at(mover, strike.time)?;
    let (later_path, later_fraction) = subject.scene.server.path_at(mover, strike.time + MOMENT)?;
    Some((later_path.to_world(path.to_local(at, fraction), later_fraction) - at) / MOMENT)
}

/// The path through the hitbox that was struck.
fn mover_depth(subject: &Subject<'_>, mover: ActorId, strike: &Strike, heading: DVec3, deepest: f64) -> Option<f64> {
    let entry = DVec3::from(strike.at);
    let (path, fraction) = subject.scene.server.path_at(mover, strike.time)?;
    let hitbox = path.nearest_hitbox(fraction, entry)?;
    let is_outside = |depth: f64| path.distance(hitbox, fraction, entry + heading * depth) > 0.0;
    Some(first_where(is_outside, deepest.min(MAX_DEPTH)))
}

/// The path through the level, by the server's own ray to the far side. That went on from just inside, or came back
/// from beyond.
fn level_depth(subject: &Subject<'_>, strike: &Strike, heading: DVec3, deepest: f64) -> Option<f64> {
    let entry = DVec3::from(strike.at);
    let (patches, arrived) = (subject.scene.patches, subject.case.arrived);
    let since_arrival = patches.range(patches.partition_point(|patch| patch.clock < arrived)..);
    let in_time = since_arrival.take_while(|patch| patch.clock <= strike.time.max(arrived) + PROBED_WITHIN);
    let depths = in_time.filter_map(|patch| {
        let cosine = patch.heading.dot(heading);
        let inwards = patch.heading * cosine.signum();
        let depth = (patch.at - entry).dot(inwards);
        let on_line = cosine.abs() > 0.99 && (entry + inwards * depth).distance(patch.at) < ON_LINE;
        let ray_origin = patch.at - patch.heading * patch.hit.distance;
        let is_probe = cosine < 0.0 || ray_origin.distance(entry) < ON_LINE;
        (on_line && is_probe && depth > 0.1 * ON_LINE && depth <= deepest + ON_LINE).then_some(depth)
    });
    depths.min_by(f64::total_cmp)
}
