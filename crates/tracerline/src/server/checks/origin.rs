//! The checks of a request against where its shooter's body was: its origin and its launch speed.

use glam::DVec3;

use crate::base::limits;
use crate::base::quantise;
use crate::geometry::segment::nearest_on_segment;
use crate::model::verdict::Reason;
use crate::model::weapon::entry::WeaponEntry;
use crate::rewind::history::History;
use crate::rewind::sweep::FriendFilter;
use crate::server::checks::request::Request;
use crate::server::link::settings::ServerLinkSettings;

/// How far past its arrival a predicted body may be, in seconds.
const PREDICTION: f64 = 0.05;
/// The furthest that the eye is carried on past its newest record, in seconds.
const LONGEST_GUESS: f64 = 0.25;

/// Refuses a request that starts too far from the eye or beyond a mover. Otherwise gives the point on the eye's path
/// from which the level must let the origin be seen.
pub(crate) fn check_origin(
    request: &mut Request,
    entry: &WeaponEntry,
    now: f64,
    history: &History,
    settings: &ServerLinkSettings,
) -> Option<DVec3> {
    let (shooter, time, origin) =
        (request.claimed.id.shooter, request.claimed.time(), request.claimed.origin.position());
    let path = EyePath::walk(request, now, history);
    let eye = path.nearest.filter(|_| path.distance <= settings.origin_tolerance + 0.005);
    let through_a_mover = |eye: DVec3| {
        let friends = FriendFilter::of(shooter, time, history, true);
        let touch = history.mover_between(eye, origin, time, |body, _| body.id != shooter && !friends.spares(body));
        // A mover that holds the eye itself is not between the two.
        touch.is_some_and(|fraction| fraction > 0.0)
    };
    if eye.is_none_or(through_a_mover) {
        request.refuse_for(Reason::Origin);
        return None;
    }
    hold_launch(request, entry, path.fastest + settings.velocity_tolerance);
    eye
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

/// The eye's path from a shot's time to its arrival, as seen from the shot's origin.
struct EyePath {
    origin: DVec3,
    distance: f64,
    /// Always a recorded place: a guess beyond the newest record could lie beyond a wall.
    nearest: Option<DVec3>,
    fastest: f64,
}

impl EyePath {
    fn walk(request: &Request, now: f64, history: &History) -> Self {
        let (shot, time) = (&request.claimed, request.claimed.time());
        let mut path = Self { origin: shot.origin.position(), distance: f64::INFINITY, nearest: None, fastest: 0.0 };
        let mut previous: Option<(f64, DVec3, u32)> = None;
        let mut velocity = DVec3::ZERO;
        for (recorded, body) in history.trail(shot.id.shooter, time) {
            let moved = previous.zip(body).filter(|((_, _, life), body)| !body.teleported && body.life == *life);
            velocity = DVec3::ZERO;
            if let Some(((before, from, _), body)) = moved {
                velocity = (body.eye - from) / (recorded - before);
                path.fastest = path.fastest.max(velocity.length());
                path.consider(from + velocity * (time.clamp(before, recorded) - before), body.eye, None);
            } else if let Some((_, held, _)) = previous.filter(|_| recorded > time) {
                path.consider(held, held, None);
            }
            previous = body.map(|body| (recorded, body.eye, body.life));
        }
        if let Some((recorded, eye, _)) = previous {
            path.consider(eye, eye + velocity * (now - recorded + PREDICTION).clamp(0.0, LONGEST_GUESS), Some(eye));
        }
        path
    }

    fn consider(&mut self, from: DVec3, to: DVec3, seen_from: Option<DVec3>) {
        let point = nearest_on_segment(self.origin, from, to);
        if point.distance(self.origin) < self.distance {
            (self.distance, self.nearest) = (point.distance(self.origin), seen_from.or(Some(point)));
        }
    }
}
