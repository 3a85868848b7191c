//! The ids of actors.

use tracerline::ActorId;

use crate::status::{Fallible, TlStatus};

/// Stands where an event or an effect names no actor. No actor may have it as its id.
pub const TL_NO_ACTOR: u32 = 0xFFFF_FFFF;

pub(crate) fn actor_id(id: u32) -> Fallible<ActorId> {
    match id {
        TL_NO_ACTOR => Err(TlStatus::Invalid.because("an actor's id is TL_NO_ACTOR, which stands for none")),
        _ => Ok(ActorId(id)),
    }
}
