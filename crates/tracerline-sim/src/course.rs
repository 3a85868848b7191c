//! A pellet's whole way through the level, worked out as it is fired, for those who forge claims.

use glam::DVec3;
use tracerline::playback::OpenFlight;
use tracerline::{ArcPoint, Ballistics, Environment, Error, Ray, Shot, Speed, Weapons};
use tracerline_level::TriangleLevel;

/// In so short a time, gravity bends a flight by under a millimetre.
const LONGEST_STRETCH: f64 = 1.0 / 60.0;

/// A straight part of a course, between two ages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub start: f64,
    pub end: f64,
    pub from: DVec3,
    pub span: DVec3,
}

impl Stretch {
    pub fn ray(&self) -> Ray {
        Ray::new(self.from.into(), self.span.normalize().into(), self.span.length())
    }

    /// The pellet's age and place, a fraction of the way along.
    pub fn point(&self, fraction: f64) -> (f64, DVec3) {
        (self.start + (self.end - self.start) * fraction, self.from + self.span * fraction)
    }
}

/// The course of one pellet of a shot, up to the age `until`. It takes no notice of targets or movers.
pub(crate) fn course(
    shot: &Shot,
    pellet: u16,
    until: f64,
    weapons: &Weapons,
    environment: Environment,
    mut level: &TriangleLevel,
) -> Result<Vec<Stretch>, Error> {
    let weapon = weapons.get(shot.weapon()).ok_or(Error::UnknownWeapon(shot.weapon()))?;
    let launch = OpenFlight::new(weapons, shot, &environment)?.launch(shot, pellet);
    let scattered = DVec3::from(launch.velocity) - DVec3::from(shot.shooter_velocity()) * weapon.inherit_velocity;
    let mut ballistics =
        Ballistics::new(weapons, shot.weapon(), environment)?.with_velocity(shot.shooter_velocity())?;
    if let (Some(speed), Some(least), Speed::Finite(most)) = (shot.speed(), weapon.min_speed, weapon.speed) {
        ballistics = ballistics.with_speed(speed.clamp(least, most))?;
    }
    let mut points = Vec::new();
    ballistics.arc(shot.origin(), scattered.into(), &mut level, &mut points)?;
    let stretches = points.windows(2).flat_map(|pair| stretches(pair[0], pair[1], until));
    Ok(stretches.filter(|stretch| stretch.span.length() > 1e-6).collect())
}

/// Cuts up the parabola that leaves one point and arrives at the next with its velocity.
fn stretches(from: ArcPoint, to: ArcPoint, until: f64) -> impl Iterator<Item = Stretch> {
    let seconds = to.time - from.time;
    let chord = DVec3::from(to.position) - DVec3::from(from.position);
    let bend = DVec3::from(to.velocity) * seconds - chord;
    let position = move |age: f64| {
        let fraction = (age - from.time) / seconds;
        DVec3::from(from.position) + (chord - bend * (1.0 - fraction)) * fraction
    };
    let wanted = to.time.min(until) - from.time;
    let count = (wanted / LONGEST_STRETCH).ceil() as u32;
    (0..count).map(move |index| {
        let [start, end] = [index, index + 1].map(|cut| from.time + wanted * f64::from(cut) / f64::from(count));
        Stretch { start, end, from: position(start), span: position(end) - position(start) }
    })
}
