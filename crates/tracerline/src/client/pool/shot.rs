//! What a pool keeps of a shot, for all of its pellets.

use glam::Vec3;

use crate::base::id::ActorId;
use crate::client::pool::age::Ease;
use crate::client::pool::maybe_index::MaybeIndex;
use crate::client::pool::pellet::PoolPellet;
use crate::model::shot::{Lock, Shot, Source};
use crate::model::weapon::entry::WeaponEntry;
use crate::rewind::sweep::FriendFilter;

/// How much later than its shot the news of a steered flight may come, in seconds.
const STEERING_JITTER: f64 = 0.06;

/// Who fired a shot, and whether the server has accepted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ownership {
    /// Another player. The server tells only of shots that it has accepted.
    Other,
    OwnUnanswered,
    OwnAccepted,
}

/// When a shot came, against its time on this screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lateness {
    OnTime,
    /// Its time had passed. Its tracers start at the gun, and catch up.
    Late,
    /// It was flying before this viewer came, and starts quietly.
    InAir,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShotStage {
    /// No frame has reached its time yet.
    Waiting(Lateness),
    Started,
    /// The server refused it. This is final.
    Cancelled,
}

/// What every frame reads comes first, so that it takes fewer cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct StoredShot {
    /// `shot.time()`, but later for another player's steered shot: see [`Self::delay_if_steered`].
    pub time: f64,
    /// Its weapon's, or 0 if it is this player's own.
    pub lead: f64,
    pub gravity_scale: f64,
    pub ease: Ease,
    pub tag: u64,
    /// The age by which its tracers have left the muzzle's line for the ray, if they meet nothing sooner.
    /// Before any age, if they start on the ray.
    pub converged: f32,
    pub instant: bool,
    pub ownership: Ownership,
    pub shot: Shot,
    pub owner: ActorId,
    pub takes_claims: bool,
    /// How far the server may hold it back to wait for this player's steering, in seconds.
    pub server_lag: f32,
    pub stage: ShotStage,
    /// A repair has begun, and has not brought it yet.
    pub doubted: bool,
    /// The head of the list of its pellets, which runs from the highest index down.
    pub first_pellet: MaybeIndex,
    /// The slot of the drag profile that they share.
    pub profile: MaybeIndex,
    /// How many of them are `active`. With none, the shot is finished.
    pub active_pellets: u16,
    /// Names the last time that it finished, since an ending can revive it.
    pub finish: u32,
    /// From the ray to the drawn muzzle.
    pub muzzle_offset: Vec3,
    /// Whom its pellets pass by. Given only while its hits are predicted, and so only for this player's own.
    pub prediction: Option<FriendFilter>,
    /// Given if it started quietly, with no flash and no easing. Nothing from before this age is shown.
    pub quiet_until: Option<f64>,
}

impl StoredShot {
    /// One that waits, and whose pellets are yet to be linked in.
    #[inline]
    pub fn new(shot: &Shot, ownership: Ownership, entry: &WeaponEntry) -> Self {
        Self {
            time: shot.time(),
            lead: if ownership == Ownership::Other { entry.weapon.lead } else { 0.0 },
            gravity_scale: entry.weapon.gravity_scale,
            ease: Ease::NONE,
            tag: 0,
            converged: f32::NEG_INFINITY,
            instant: entry.is_instant(),
            ownership,
            shot: *shot,
            owner: shot.id.shooter,
            takes_claims: entry.takes_claims(),
            server_lag: if ownership != Ownership::Other && is_steered(shot, entry) {
                entry.weapon.max_rewind as f32
            } else {
                0.0
            },
            stage: ShotStage::Waiting(Lateness::OnTime),
            doubted: false,
            first_pellet: MaybeIndex::NONE,
            profile: MaybeIndex::NONE,
            active_pellets: entry.weapon.pellets as u16,
            finish: 0,
            muzzle_offset: Vec3::ZERO,
            prediction: None,
            quiet_until: None,
        }
    }

    #[inline]
    pub fn is_own(&self) -> bool {
        self.ownership != Ownership::Other
    }

    /// Its true age on this screen.
    #[inline]
    pub fn age(&self, view_time: f64, body_lead: f64) -> f64 {
        view_time + self.lead * body_lead - self.time
    }

    /// The age at which it is to be drawn, which lags its true age while it catches up.
    #[inline]
    pub fn eased_age(&self, view_time: f64, body_lead: f64) -> f64 {
        self.age(view_time, body_lead) - self.ease.lag(view_time)
    }

    #[inline]
    pub fn source(&self, pellet: &PoolPellet) -> Source {
        Source { owner: self.owner, ..Source::of(&self.shot, pellet.index, self.tag) }
    }

    /// The server flies a steered shot only as far as its shooter has steered it, so news of it always comes as late
    /// as the shot did. It is drawn that much later, and then never has to be corrected.
    pub fn delay_if_steered(&mut self, lateness: f64, entry: &WeaponEntry) {
        if is_steered(&self.shot, entry) {
            self.time += (lateness + STEERING_JITTER).clamp(0.0, entry.weapon.max_rewind);
            self.lead = 0.0;
        }
    }

    /// Keeps its tracers where they are when the view time jumps, to ease on from there.
    pub fn jump(&mut self, from: f64, to: f64, catch_up: f64) {
        match self.stage {
            ShotStage::Started => self.ease = Ease::new(self.ease.lag(from) + to - from, to, catch_up),
            ShotStage::Waiting(Lateness::OnTime) if self.time < to => self.stage = ShotStage::Waiting(Lateness::Late),
            ShotStage::Waiting(_) | ShotStage::Cancelled => {}
        }
    }

    /// Takes on the server's form of this player's shot. Returns whether its pellets now fly another way.
    pub fn amend(&mut self, amended: &Shot, view_time: Option<f64>, catch_up: f64) -> bool {
        let before = self.shot;
        if !self.is_own() || self.stage == ShotStage::Cancelled || before.weapon != amended.weapon {
            return false;
        }
        self.shot = *amended;
        self.time = amended.time();
        if before.timestamp != amended.timestamp {
            // The poses on screen are no longer the ones that the server tests it against.
            self.prediction = None;
            if let Some(now) = view_time
                && self.stage == ShotStage::Started
            {
                self.ease = Ease::new(self.ease.lag(now) + before.time() - amended.time(), now, catch_up);
            }
        }
        !same_launch(&before, amended)
    }
}

fn is_steered(shot: &Shot, entry: &WeaponEntry) -> bool {
    shot.lock() == Some(Lock::Steered) && entry.weapon.homing.is_some()
}

fn same_launch(a: &Shot, b: &Shot) -> bool {
    a.origin == b.origin
        && a.aim == b.aim
        && a.options.spread == b.options.spread
        && a.options.speed == b.options.speed
        && a.options.velocity == b.options.velocity
}
