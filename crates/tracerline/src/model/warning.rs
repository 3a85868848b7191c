//! Likely mistakes of the game's, which no call can refuse. Each part counts those that it sees.

use std::fmt;
use std::sync::Arc;

use crate::base::id::ActorId;
use crate::base::text::excerpt;
use crate::geometry::ray_batch::RayBatch;
use crate::model::shot::Shot;
use crate::model::weapon::entry::WeaponEntry;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A shot was refused because no pose was recorded for its shooter.
    NoPose,
    /// A shot was refused because it started far from its shooter's recorded eye, or beyond cover.
    Origin,
    /// A shot's spread was under the least that the server allows, so it was flown another way than it was predicted.
    Spread,
    /// A weapon names a zone that no hitbox had when it was first fired.
    Zone,
    /// A step replaced hits that had not been read.
    EventsUnread,
    /// The level answered a ray with a NaN or a negative distance.
    RayAnswer,
    /// Frames are drawn, but `trace` is not called.
    NotTraced,
    /// `trigger` seems to be called only while the button is down.
    TriggerGap,
}

const KINDS: usize = WarningKind::TriggerGap as usize + 1;

/// A likely mistake in how the game uses the library. It prints as a sentence with the cause and the cure.
///
/// Each part's `warnings` gives one for each kind that has happened, with the figures of the last time.
#[derive(Clone, Debug)]
pub struct Warning {
    count: u64,
    cause: Cause,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.cause.kind()
    }

    /// How often it has happened.
    pub fn count(&self) -> u64 {
        self.count
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    NoPose {
        shooter: ActorId,
    },
    FarFromEye {
        shooter: ActorId,
        distance: f64,
        /// Its `eye` is its `position`, as it is by default.
        eye_is_default: bool,
    },
    HiddenFromEye {
        shooter: ActorId,
    },
    /// In degrees.
    Spread {
        shooter: ActorId,
        asked: f64,
        least: f64,
    },
    /// The zone's place among the weapon's `zones`.
    Zone {
        entry: Arc<WeaponEntry>,
        index: usize,
    },
    EventsUnread {
        hits: usize,
    },
    RayAnswer {
        distance: f64,
    },
    NotTraced,
    TriggerGap {
        seconds: f64,
    },
}

impl Cause {
    fn kind(&self) -> WarningKind {
        match self {
            Self::NoPose { .. } => WarningKind::NoPose,
            Self::FarFromEye { .. } | Self::HiddenFromEye { .. } => WarningKind::Origin,
            Self::Spread { .. } => WarningKind::Spread,
            Self::Zone { .. } => WarningKind::Zone,
            Self::EventsUnread { .. } => WarningKind::EventsUnread,
            Self::RayAnswer { .. } => WarningKind::RayAnswer,
            Self::NotTraced => WarningKind::NotTraced,
            Self::TriggerGap { .. } => WarningKind::TriggerGap,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            Cause::NoPose { shooter: ActorId(id) } => {
                write!(out, "a shot of actor {id} was refused: it has no pose; record every shooter among the targets")
            }
            Cause::FarFromEye { shooter: ActorId(id), distance, eye_is_default } => {
                write!(out, "a shot of actor {id} was refused: it started {distance:.2} m from the recorded `eye`")?;
                out.write_str(if eye_is_default {
                    ", which is still at the target's `position`; set it to where shots start"
                } else {
                    "; fire from the eye, or raise `origin_tolerance`"
                })
            }
            Cause::HiddenFromEye { shooter: ActorId(id) } => write!(
                out,
                "a shot of actor {id} was refused: cover lies between its origin and the recorded `eye`; \
                 fire from the eye, and keep players' own colliders out of the level"
            ),
            Cause::Spread { shooter: ActorId(id), asked, least } => write!(
                out,
                "a shot of actor {id} was widened from {asked:.3} to {least:.3} degrees, so its predicted hits may be \
                 retracted; lower the server's `least_spread_scale` to the `spread_scale` that is fired with"
            ),
            Cause::Zone { ref entry, index } => write!(
                out,
                "weapon `{}` names the zone `{}`, which no recorded hitbox has; check its spelling and its case",
                entry.weapon.name,
                excerpt(entry.weapon.zones.keys().nth(index).map_or("", String::as_str)),
            ),
            Cause::EventsUnread { hits } => {
                write!(out, "a step replaced unread events, {hits} of them hits; read the events after every step")
            }
            Cause::RayAnswer { distance } => write!(
                out,
                "the level answered a ray with the distance {distance}, which was taken as no cover; \
                 give a distance from 0 to the ray's length, or no hit"
            ),
            Cause::NotTraced => out.write_str(
                "frames are drawn but `trace` is not called, so no tracer flies or makes an impact; \
                 call it before each frame, or in each physics step",
            ),
            Cause::TriggerGap { seconds } => write!(
                out,
                "`trigger` was not called for {seconds:.2} s of frames, and was taken as held all that time; \
                 call it while the button is up too"
            ),
        }
    }
}

/// At most one warning of each kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings([Option<Warning>; KINDS]);

impl Warnings {
    #[cold]
    pub fn note(&mut self, cause: Cause) {
        self.add(Warning { count: 1, cause });
    }

    /// Notes it if the server has widened a shot's spread. One that it has moved in time may rightly be hotter.
    pub fn note_widening(&mut self, fired: &Shot, flown: &Shot, weapon_spread: f64) {
        let [asked, least] = [fired, flown].map(|shot| shot.spread().unwrap_or(weapon_spread));
        if asked < least && fired.timestamp == flown.timestamp {
            self.note(Cause::Spread { shooter: fired.id.shooter, asked, least });
        }
    }

    /// With a count that is kept elsewhere. A count of 0 adds nothing.
    pub fn with(mut self, count: u64, cause: Cause) -> Self {
        if count > 0 {
            self.add(Warning { count, cause });
        }
        self
    }

    /// With the level's bad answers to a batch's rays.
    pub fn with_answers_to(self, batch: &RayBatch) -> Self {
        self.with(batch.bad_answers, Cause::RayAnswer { distance: batch.last_bad_distance })
    }

    /// With those of another part.
    pub fn and(mut self, others: impl Iterator<Item = Warning>) -> Self {
        others.for_each(|warning| self.add(warning));
        self
    }

    pub fn into_each(self) -> impl Iterator<Item = Warning> {
        self.0.into_iter().flatten()
    }

    fn add(&mut self, warning: Warning) {
        let place = &mut self.0[warning.kind() as usize];
        let earlier = place.as_ref().map_or(0, Warning::count);
        *place = Some(Warning { count: earlier + warning.count, ..warning });
    }
}
