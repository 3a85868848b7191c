//! The checks of a request against where its shooter's body was: its origin, its body time and its launch speed.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::base::limits;
use crate::base::quantise;
use crate::geometry::segment::nearest_on_segment;
use crate::model::verdict::Reason;
use crate::model::warning::{Cause, Warnings};
use crate::model::weapon::entry::WeaponEntry;
use crate::rewind::history::History;
use crate::rewind::sweep::FriendFilter;
use crate::server::checks::rate::JITTER;
use crate::server::checks::request::Request;
use crate::server::link::settings::ServerLinkSettings;

/// How far past its arrival a predicted body may be, in seconds.
const PREDICTION: f64 = 0.05;
/// The furthest that the eye is carried on past its newest record, in seconds.
const LONGEST_GUESS: f64 = 0.25;
/// An origin is rounded to this, in metres.
const ROUNDING: f64 = 0.005;

/// Refuses a request that starts too far from the eye or beyond a mover. Otherwise gives the point on the eye's path
/// from which the level must let the origin be seen.
pub(crate) fn check_origin(
    request: &mut Request,
    entry: &WeaponEntry,
    now: f64,
    history: &History,
    settings: &ServerLinkSettings,
    warnings: &mut Warnings,
) -> Option<DVec3> {
    let path = EyePath::walk(request, now, history, settings.origin_tolerance + ROUNDING);
    let Some(near) = path.near.filter(|near| !is_beyond_a_mover(request, near.eye, history)) else {
        let shooter = request.held.id.shooter;
        let cause = match history.body_near(shooter, now).filter(|_| path.distance.is_finite()) {
            None => Cause::NoPose { shooter },
            Some(_) if path.near.is_some() => Cause::HiddenFromEye { shooter },
            Some(body) => Cause::FarFromEye {
                shooter,
                distance: path.distance,
                eye_is_default: body.eye == body.transform().position,
            },
        };
        warnings.note(cause);
        request.refuse_for(Reason::Origin);
        return None;
    };
    // The body that its own splash meets is the one that fired.
    let time = request.held.time();
    let lead = request.terms.body_lead.min(near.until - time).max(near.from - time);
    request.terms.body_lead = lead.clamp(0.0, settings.stale_after);
    hold_launch(request, entry, path.fastest + settings.velocity_tolerance);
    Some(near.eye)
}

/// Refuses a request whose origin the level hides from the eye.
pub(crate) fn refuse_hidden(request: &mut Request, warnings: &mut Warnings) {
    warnings.note(Cause::HiddenFromEye { shooter: request.held.id.shooter });
    request.refuse_for(Reason::Origin);
}

fn is_beyond_a_mover(request: &Request, eye: DVec3, history: &History) -> bool {
    let (shot, shooter) = (&request.held, request.held.id.shooter);
    let friends = FriendFilter::of(shooter, shot.time(), history);
    let touch = history
        .mover_between(eye, shot.origin.position(), shot.time(), |body, _| body.id != shooter && !friends.spares(body));
    // A mover that holds the eye itself is not between the two.
    touch.is_some_and(|fraction| fraction > 0.0)
}

fn hold_launch(request: &mut Request, entry: &WeaponEntry, fastest: f64) {
    let options = &mut request.held.options;
    let speeds = entry.weapon.min_speed.map(|least| (quantise::speed_steps(least), quantise::speed_steps(entry.speed)));
    options.speed = options.speed.zip(speeds).map(|(speed, (least, most))| speed.clamp(least, most));
    let velocity = quantise::velocity_of(options.velocity);
    if entry.weapon.inherit_velocity == 0.0 {
        options.velocity = [0; 3];
    } else if velocity.length() > fastest {
        options.velocity = quantise::velocity_steps(velocity.clamp_length_max(fastest.min(limits::MAX_BODY_SPEED)));
    }
}

/// The eye's path from the time at which a shot is flown to its arrival, as seen from the shot's origin.
struct EyePath {
    origin: DVec3,
    tolerance: f64,
    near: Option<NearOrigin>,
    /// From the origin to the nearest point. Infinite if there is no path.
    distance: f64,
    fastest: f64,
}

/// The part of the path that lies within the tolerance.
#[derive(Clone, Copy)]
struct NearOrigin {
    /// Always a recorded place: a guess beyond the newest record could lie beyond a wall.
    eye: DVec3,
    distance: f64,
    from: f64,
    until: f64,
}

#[derive(Clone, Copy)]
struct EyeRecord {
    time: f64,
    eye: DVec3,
    life: u32,
}

impl EyePath {
    fn walk(request: &Request, now: f64, history: &History, tolerance: f64) -> Self {
        let shot = &request.held;
        // Even with no rewind, a request may have waited for its packet.
        let start = shot.time().min(now - JITTER).max(request.claimed.time());
        let mut path =
            Self { origin: shot.origin.position(), tolerance, near: None, distance: f64::INFINITY, fastest: 0.0 };
        let mut previous: Option<EyeRecord> = None;
        let mut velocity = DVec3::ZERO;
        for (time, body) in history.trail(shot.id.shooter, start) {
            velocity = DVec3::ZERO;
            match (previous, body) {
                (Some(before), Some(body)) if !body.teleported && body.life == before.life => {
                    velocity = (body.eye - before.eye) / (time - before.time);
                    path.fastest = path.fastest.max(velocity.length());
                    let from = before.eye + velocity * (start.clamp(before.time, time) - before.time);
                    let nearest = nearest_on_segment(path.origin, from, body.eye);
                    path.consider(nearest, nearest, before.time..=time);
                }
                (Some(before), _) if time > start => path.consider(before.eye, before.eye, before.time..=time),
                _ => {}
            }
            previous = body.map(|body| EyeRecord { time, eye: body.eye, life: body.life });
        }
        if let Some(last) = previous {
            let guess = last.eye + velocity * (now - last.time + PREDICTION).clamp(0.0, LONGEST_GUESS);
            path.consider(nearest_on_segment(path.origin, last.eye, guess), last.eye, last.time..=f64::INFINITY);
        }
        path
    }

    /// Takes the point that is nearest to the origin in a span of time. Spans come in order.
    fn consider(&mut self, nearest: DVec3, eye: DVec3, times: RangeInclusive<f64>) {
        let distance = nearest.distance(self.origin);
        self.distance = self.distance.min(distance);
        if distance > self.tolerance {
            return;
        }
        let near = self.near.get_or_insert(NearOrigin { eye, distance, from: *times.start(), until: *times.end() });
        near.until = *times.end();
        if distance < near.distance {
            near.eye = eye;
            near.distance = distance;
        }
    }
}
