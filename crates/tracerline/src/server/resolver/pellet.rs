//! A pellet in flight, as it is kept between the steps that need it.

use std::num::NonZeroU32;

use glam::{DVec3, Vec3};

use crate::base::chains::Chain;
use crate::base::id::{ActorId, ShotId, Team, WeaponId};
use crate::base::name::Style;
use crate::base::quantise::{self, Point};
use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::{Curve, Dynamics};
use crate::flight::interior::Interior;
use crate::model::leg::{Leg, Wear};
use crate::model::shot::{Shot, Source};
use crate::rewind::body::Body;
use crate::rewind::sweep::FriendFilter;
use crate::server::resolver::support::Support;
use crate::server::terms::Terms;

/// Room for extras and contacts is reserved for up to so many pellets. Beyond that it grows with use.
pub(crate) const RESERVED: usize = 4096;
/// The same, for what only abilities need.
pub(crate) const RESERVED_FOR_ABILITIES: usize = 256;

/// A pellet that is stepped in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    pub slot: u32,
    pub wake: Wake,
}

/// Why a pellet is stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wake {
    /// It is new, and flies from its launch.
    Fired,
    /// The broadphase found it near a target, or could not tell.
    Unchecked,
    /// Its timer expired, and the broadphase has ruled out every target as far as it was traced.
    InTheClear,
    /// It has waited for its shooter's word, and flies on from where it stopped.
    Resumed,
}

/// What lies at the age up to which the level has been traced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TraceEnd {
    /// Nothing so far.
    Open,
    /// The flight runs out there, and nothing comes of that.
    Fizzles,
    /// Cover, with the slot of its contact.
    Contact(u32),
}

/// All that most pellets need on their first arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pellet {
    pub shot: ShotId,
    pub weapon: WeaponId,
    pub index: u16,
    /// Its shot's.
    pub timestamp: i64,
    /// The age up to which the level has been traced. That is within its arc, and is its contact's if it has one.
    /// Inside cover it is the end of its way there.
    pub traced: f64,
    pub trace_end: TraceEnd,
    /// Its owner's.
    pub team: Option<Team>,
    pub origin: Point,
    velocity: DVec3,
    /// One more than the slot of its extras, so that the option takes no room.
    pub extras: Option<NonZeroU32>,
}

// A step's speed depends on how many fit in the cache.
const _: () = assert!(size_of::<Pellet>() <= 80);

/// What few pellets have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PelletExtras {
    pub terms: Terms,
    pub style: Option<Style>,
    pub rides: Option<ActorId>,
    /// After this time its owner's id belongs to someone else.
    pub shooter_left: f64,
    /// The targets that it has hit.
    pub struck: Chain,
    /// Those that it has flown past on this leg, on its shooter's word.
    pub passed: Chain,
    /// Its index in the book of claims, while it takes any.
    pub open: Option<u32>,
    /// The age at which it last stopped to wait.
    pub paused_at: f64,
    /// Viewers are told of each of its strikes.
    pub server_traced: bool,
    /// Viewers know its path only if they have all of its earlier endings.
    pub turned: bool,
    /// The start of its arc, if that is not the first.
    pub arc: Option<Leg>,
    /// Metres flown at the start of its leg.
    pub leg_path: f64,
    /// Given while it is inside the cover of its contact. `arc` is then how it entered.
    pub inside: Option<Interior>,
    /// Given while it rests on the level, and would fall without that.
    pub support: Option<Support>,
    /// That of the surface which it rests on, along which its children leave.
    pub normal: Vec3,
    /// The age at which its leg began; 0 until it has turned.
    pub leg_age: f64,
    /// No change reaches back before this age, at which it hit someone or the game relaunched it.
    pub settled: f64,
    /// The targets that the game has let it through.
    pub ignored: Chain,
    /// How many shots lie between it and the one that a shooter fired.
    pub generation: u8,
    /// The slot of its [`Controls`].
    pub controls: Option<u32>,
}

impl PelletExtras {
    pub const NONE: Self = Self {
        terms: Terms::DEFAULT,
        style: None,
        rides: None,
        shooter_left: f64::INFINITY,
        struck: Chain::EMPTY,
        passed: Chain::EMPTY,
        open: None,
        paused_at: 0.0,
        server_traced: false,
        turned: false,
        arc: None,
        leg_path: 0.0,
        inside: None,
        support: None,
        normal: Vec3::ZERO,
        leg_age: 0.0,
        settled: 0.0,
        ignored: Chain::EMPTY,
        generation: 0,
        controls: None,
    };

    #[inline]
    pub fn wear(&self) -> Wear {
        self.arc.map_or(Wear::NONE, |arc| arc.wear)
    }

    /// Inside cover only its centre meets targets, since no engine's rays can be trusted to see out.
    #[inline]
    pub fn radius(&self, dynamics: Dynamics<'_>, age: f64) -> f64 {
        if self.inside.is_some() { 0.0 } else { dynamics.entry.weapon.radius_at(age) }
    }
}

/// Whom a pellet and its splash can reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetFilter {
    pub friends: FriendFilter,
    pub ignore: [Option<ActorId>; 4],
    pub shooter_left: f64,
    /// It has bounced, and its weapon `hits_shooter`.
    pub hits_shooter: bool,
}

impl TargetFilter {
    #[inline]
    pub fn meets(&self, body: &Body, time: f64) -> bool {
        let is_shooter = body.id == self.friends.shooter && time <= self.shooter_left;
        let is_spared = if is_shooter { !self.hits_shooter } else { self.friends.spares(body) };
        !is_spared && !self.ignore.contains(&Some(body.id))
    }
}

impl Pellet {
    #[inline]
    pub fn new(shot: &Shot, index: u16, team: Option<Team>, dynamics: Dynamics<'_>) -> Self {
        Self {
            shot: shot.id,
            weapon: shot.weapon,
            index,
            timestamp: shot.timestamp,
            traced: 0.0,
            trace_end: TraceEnd::Open,
            team,
            origin: shot.origin,
            velocity: Leg::launch(shot, index, dynamics).velocity,
            extras: None,
        }
    }

    #[inline]
    pub fn launch(&self) -> f64 {
        quantise::time_of(self.timestamp)
    }

    #[inline(always)]
    pub fn first_leg(&self) -> Leg {
        Leg::new(self.origin.position(), self.velocity)
    }

    #[inline(always)]
    pub fn curve(&self, extras: &PelletExtras, dynamics: Dynamics<'_>) -> Curve {
        match &extras.arc {
            Some(arc) => extras.inside.map_or_else(|| Curve::new(arc, dynamics), |interior| interior.curve(arc)),
            None => Curve::new(&self.first_leg(), dynamics),
        }
    }

    /// As [`Self::curve`], where only what has been traced of it matters. Most are then spared finding its end.
    #[inline(always)]
    pub fn traced_curve(&self, extras: &PelletExtras, dynamics: Dynamics<'_>) -> Curve {
        if extras.arc.is_none() && dynamics.entry.flies_a_parabola() {
            Curve::parabola(&self.first_leg(), self.traced, dynamics)
        } else {
            self.curve(extras, dynamics)
        }
    }

    #[inline]
    pub fn target_filter(&self, extras: &PelletExtras, dynamics: Dynamics<'_>) -> TargetFilter {
        let friends = FriendFilter { shooter: self.owner(extras), team: self.team, rides: extras.rides, affects: None };
        TargetFilter {
            friends: friends.for_weapon(dynamics),
            ignore: extras.terms.ignore,
            shooter_left: extras.shooter_left,
            hits_shooter: dynamics.entry.weapon.hits_shooter && extras.wear().bounces > 0,
        }
    }

    #[inline]
    pub fn owner(&self, extras: &PelletExtras) -> ActorId {
        extras.terms.owner.unwrap_or(self.shot.shooter)
    }

    #[inline]
    pub fn source(&self, extras: &PelletExtras) -> Source {
        let (style, tag, owner) = (extras.style, extras.terms.tag, self.owner(extras));
        Source { shot: self.shot, pellet: self.index, weapon: self.weapon, style, tag, owner }
    }

    /// Its age when a step ends at the record of `time`.
    #[inline]
    pub fn age_at(&self, time: f64) -> f64 {
        time - self.launch() + SIMULTANEOUS
    }
}
