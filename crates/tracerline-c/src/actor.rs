//! The ids of actors.

use tracerline::ActorId;

use crate::status::{Fallible, TlStatus};

/// Stands where an event or an effect names no actor. No actor may have it as its id.
pub const TL_NO_ACTOR: u32 = 0xFFFF_FFFF;

/// The `shooter` of every shot that a weapon's `children` key fires. It is no actor: read the `owner` beside it.
pub const TL_CHILDREN: u32 = 0xFFFF_FFFF;
const _: () = assert!(TL_CHILDREN == ActorId::CHILDREN.0);

pub(crate) fn actor_id(id: u32) -> Fallible<ActorId> {
    match id {
        TL_NO_ACTOR => Err(TlStatus::Invalid.because("an actor's id is TL_NO_ACTOR, which stands for none")),
        _ => Ok(ActorId(id)),
    }
}
