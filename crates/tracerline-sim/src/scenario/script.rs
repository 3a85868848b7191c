//! Who is where and does what in a scenario. Its times count from the scenario's start.

use glam::DVec3;
use tracerline::{ActorId, FileError, Hitbox, Material, Style, Target, Team, WeaponId};
use tracerline::{Change, ShotId};
use tracerline_level::Part;

use super::Scenario;
use super::forgery::Forgery;
use crate::LinkQuality;
use crate::network::SAME_MOMENT;

#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub time: f64,
    pub at: DVec3,
    pub teleport: bool,
}

/// The times between which something is there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Presence {
    pub from: f64,
    pub until: f64,
}

impl Presence {
    pub fn holds(&self, time: f64) -> bool {
        (self.from..self.until).contains(&(time + SAME_MOMENT))
    }
}

#[derive(Debug)]
pub(super) struct Player {
    pub id: ActorId,
    pub name: String,
    /// Never empty, and by time.
    pub path: Vec<Waypoint>,
    pub hitboxes: Vec<Hitbox>,
    pub host: bool,
    pub link: LinkQuality,
    pub frame_rate: f64,
    /// Its screen draws the others this long before its view time, and this far from where they were recorded.
    pub sees_late: f64,
    pub sees_off: DVec3,
    pub muzzle: DVec3,
    pub team: Option<Team>,
    pub style: Option<Style>,
    pub ammo: u64,
    pub connected: Presence,
    pub dies: f64,
}

impl Player {
    pub fn eye(&self, time: f64) -> DVec3 {
        let next = self.path.partition_point(|point| point.time <= time + SAME_MOMENT);
        match (self.path[..next].last(), self.path.get(next)) {
            (Some(from), Some(to)) if !to.teleport => from.at.lerp(to.at, (time - from.time) / (to.time - from.time)),
            (Some(still), _) => still.at,
            (None, _) => self.path[0].at,
        }
    }

    fn jumps(&self, after: f64, until: f64) -> bool {
        self.path
            .iter()
            .any(|point| point.teleport && point.time > after + SAME_MOMENT && point.time <= until + SAME_MOMENT)
    }
}

#[derive(Debug)]
pub(super) struct Mover {
    pub id: ActorId,
    pub material: String,
    pub center: DVec3,
    pub velocity: DVec3,
    pub hitbox: [Hitbox; 1],
    pub present: Presence,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LevelChange {
    pub time: f64,
    pub part: Part,
    pub solid: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Heading {
    Toward(DVec3),
    Along(DVec3),
}

/// What a shot homes on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Player(ActorId),
    /// Its shooter steers it there.
    Point(DVec3),
}

/// One `[[change]]`.
#[derive(Debug)]
pub(super) struct FlightChange {
    pub shot: ShotId,
    pub time: f64,
    pub change: Change,
    /// By its shooter, and not by the server's game.
    pub asked: bool,
    /// Where it stands in the file, for a mistake that shows only when it is made.
    pub place: FileError,
}

/// One `[[fire]]`.
#[derive(Debug)]
pub(super) struct Pull {
    pub by: ActorId,
    pub weapon: WeaponId,
    pub time: f64,
    pub hold: Option<f64>,
    pub heading: Heading,
    pub from: Option<DVec3>,
    pub forged: bool,
    pub claim: Option<Forgery>,
    pub speed: Option<f64>,
    pub fuse: Option<f64>,
    pub lock: Option<Aim>,
    pub spread_scale: f64,
    /// Where it stands in the file, for a mistake that shows only when it is fired.
    pub place: FileError,
}

impl Scenario {
    /// The poses at `time` as the server records and replicates them: at ticks, and linear between.
    /// `previous` is the time of the last call, so that a jump since then is marked.
    pub(super) fn poses(&self, previous: f64, time: f64) -> Vec<Target<'_>> {
        let rate = self.settings.tick_rate;
        let tick_before = |time: f64| ((time + SAME_MOMENT) * rate).floor() / rate;
        let (before, after) = (tick_before(time), tick_before(time) + 1.0 / rate);
        let players = self.players.iter().filter(|player| player.connected.holds(before)).map(|player| {
            let share = if player.jumps(before, after) { 0.0 } else { ((time - before) * rate).max(0.0) };
            let hitboxes = if before + SAME_MOMENT < player.dies { player.hitboxes.as_slice() } else { &[] };
            let mut target = Target::new(player.id, player.eye(before).lerp(player.eye(after), share).into(), hitboxes);
            (target.team, target.teleported) = (player.team, player.jumps(tick_before(previous), before));
            target
        });
        let movers = self.movers.iter().filter(|mover| mover.present.holds(before)).map(|mover| {
            let mut target = Target::new(mover.id, (mover.center + mover.velocity * time).into(), &mover.hitbox);
            target.material = Some(Material::named(&mover.material));
            target
        });
        players.chain(movers).collect()
    }

    /// The poses as `viewer` draws them at the view time `time`. Only its own is sure to be the server's.
    pub(super) fn drawn_by(&self, viewer: &Player, previous: f64, time: f64) -> Vec<Target<'_>> {
        let mut targets = self.poses(previous - viewer.sees_late, time - viewer.sees_late);
        targets.retain(|target| target.id != viewer.id);
        for target in &mut targets {
            target.position = (DVec3::from(target.position) + viewer.sees_off).into();
            target.eye = (DVec3::from(target.eye) + viewer.sees_off).into();
        }
        if let Some(own) = self.poses(previous, time).into_iter().find(|target| target.id == viewer.id) {
            targets.insert(targets.partition_point(|target| target.id < own.id), own);
        }
        targets
    }
}
