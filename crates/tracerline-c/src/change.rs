//! What the server's game can do to a pellet in flight.

use tracerline::{Change, ChangeOutcome, Relaunch};

use crate::abi::{self, plain};
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, on_handle};
use crate::part::either;
use crate::shot::shot_id;
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};
use crate::weapons::weapon_id;

/// Stands for every pellet of a shot.
pub const TL_ALL_PELLETS: u32 = 0xFFFF_FFFF;

/// What a change does, and which of its fields are read.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlChangeKind {
    /// No change. Only `meet` may leave it so.
    None = 0,
    /// The pellet ends, with no splash and no children.
    End = 1,
    /// It ends with both.
    Burst = 2,
    /// It flies on from where it is, and comes loose if it was stuck: `velocity`, and an owner or a weapon if given.
    Relaunch = 3,
    /// If its weapon has `homing`, it turns towards `target` from now on.
    Lock = 4,
    /// If its weapon has `homing`, it turns towards `point` from now on.
    Steer = 5,
}

/// A change to a pellet in flight. Viewers are told of it as they are of a hit, and the tracer keeps its slot.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlChange {
    /// `sizeof(TlChange)`.
    pub size: u32,
    /// A `TlChangeKind`.
    pub kind: u32,
    /// How it flies on. Of an instant weapon's, only the direction counts.
    pub velocity: TlVec3,
    /// What it is steered to.
    pub point: TlVec3,
    /// What it locks on.
    pub target: u32,
    /// Not 0 if `owner_id` is set.
    pub has_owner: u32,
    /// Who has the credit from now on. It spares that actor and its team, loses its lock, and can hit all others anew.
    pub owner_id: u32,
    /// Not 0 if `weapon_id` is set.
    pub has_weapon: u32,
    /// What it flies by from now on, even the same weapon: range, lifetime, bounces and hits start afresh.
    pub weapon_id: u32,
    /// Leave it 0.
    pub reserved: u32,
}
plain!(TlChange, reserved: u32);

impl TlChange {
    pub(crate) fn to_core(self, space: &Space) -> Fallible<Option<Change>> {
        Ok(Some(match self.kind {
            kind if kind == TlChangeKind::None as u32 => return Ok(None),
            kind if kind == TlChangeKind::End as u32 => Change::End,
            kind if kind == TlChangeKind::Burst as u32 => Change::Burst,
            kind if kind == TlChangeKind::Lock as u32 => Change::Lock(actor_id(self.target)?),
            kind if kind == TlChangeKind::Steer as u32 => Change::Steer(space.vector_in(self.point)),
            kind if kind == TlChangeKind::Relaunch as u32 => {
                let mut relaunch = Relaunch::new(space.vector_in(self.velocity));
                relaunch.owner = (self.has_owner != 0).then(|| actor_id(self.owner_id)).transpose()?;
                relaunch.weapon = (self.has_weapon != 0).then(|| weapon_id(self.weapon_id)).transpose()?;
                Change::Relaunch(relaunch)
            }
            kind => {
                return Err(
                    TlStatus::Invalid.because(format!("a change's kind is {kind}, which is not a TlChangeKind"))
                );
            }
        }))
    }
}

/// What a change has made of a flight.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TlChangeOutcome {
    /// The event is not a change.
    #[default]
    None = 0,
    /// It ended, with no splash and no children.
    Ended = 1,
    /// It ended, with its splash and its children.
    Burst = 2,
    /// The game relaunched it.
    Relaunched = 3,
    /// Its homing gave it a new heading.
    Steered = 4,
    /// It stuck to a target or a mover, or came to rest on one.
    Attached = 5,
    /// It lost its carrier.
    Dropped = 6,
}

impl TlChangeOutcome {
    pub(crate) fn of(kind: ChangeOutcome) -> Option<Self> {
        Some(match kind {
            ChangeOutcome::Ended => Self::Ended,
            ChangeOutcome::Burst => Self::Burst,
            ChangeOutcome::Relaunched => Self::Relaunched,
            ChangeOutcome::Steered => Self::Steered,
            ChangeOutcome::Attached => Self::Attached,
            ChangeOutcome::Dropped => Self::Dropped,
            _ => return None,
        })
    }
}

/// Changes one pellet of a shot on a server or a resolver, or `TL_ALL_PELLETS`. The step that reaches `time` does it.
///
/// A time that has passed is rewound to, but never past a hit. A pellet that ends before `time` is not changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_change(
    context: *mut TlContext,
    handle: TlHandle,
    shooter: u32,
    number: u32,
    pellet: u32,
    time: f64,
    change: *const TlChange,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let no_kind = || TlStatus::Invalid.because("the change's kind is not set");
            let change = abi::read(change)?.to_core(call.space)?.ok_or_else(no_kind)?;
            let too_great = |_| TlStatus::Invalid.because(format!("no shot has a pellet {pellet}"));
            let pellet = (pellet != TL_ALL_PELLETS).then(|| u16::try_from(pellet).map_err(too_great)).transpose()?;
            let shot = shot_id(shooter, number);
            Ok(either!(call.part, Server | Resolver, |part| part.change(shot, pellet, time, change))?)
        })
    }
}
