//! Firing: for a client, and for a shooter of the game's own.

use tracerline::{Fire, Shooter, Shot, ShotId};

use crate::abi::{self, Out, plain};
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, create, list, on_handle};
use crate::part::{Part, either};
use crate::shot::{TlShot, lock_in, style_in};
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};
use crate::weapons::weapon_id;

/// A shooter's aim at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlFire {
    /// `sizeof(TlFire)`.
    pub size: u32,
    /// What to fire.
    pub weapon: u32,
    /// The shooter's view time; for the server's own shooters, the time of the newest record.
    pub time: f64,
    /// Where the rays start: the eye, not the drawn muzzle.
    pub origin: TlVec3,
    /// Of any length but zero.
    pub direction: TlVec3,
    /// The shooter's velocity, for a weapon that inherits it.
    pub velocity: TlVec3,
    /// For a charged weapon; 0 is full speed.
    pub speed: f64,
    /// The share by which the spread grows: -0.5 halves it when aiming, and 1 doubles it when running.
    pub extra_spread: f64,
    /// The game's own value, such as a prediction key. It comes back on a client's effects for the shot.
    pub tag: u64,
    /// `tl_name` of the style that chooses among the weapon's impact cues, or 0.
    pub style: u32,
    /// Not 0 fires even if the weapon is not ready, to test that the server checks the rate.
    pub ignore_rate: u32,
    /// This shot's lifetime in seconds, as of a cooked grenade. 0 is the weapon's, which is also the most.
    pub fuse: f64,
    /// A `TlLock`, for a weapon with `homing`.
    pub lock: u32,
    /// Read only with `TL_LOCK_TARGET`.
    pub lock_target: u32,
}
plain!(TlFire, ignore_rate: u32);

impl TlFire {
    pub(crate) unsafe fn read(given: *const Self, space: &Space) -> Fallible<Fire> {
        // SAFETY: the header's terms.
        let given = unsafe { abi::read(given) }?;
        let (origin, direction) = (space.vector_in(given.origin), space.direction_in(given.direction));
        let mut fire = Fire::new(weapon_id(given.weapon)?, given.time, origin, direction);
        fire.velocity = space.vector_in(given.velocity);
        fire.speed = (given.speed != 0.0).then(|| space.length_in(given.speed));
        fire.spread_scale = 1.0 + given.extra_spread;
        fire.tag = given.tag;
        fire.style = style_in(given.style);
        fire.ignore_rate = given.ignore_rate != 0;
        fire.fuse = (given.fuse != 0.0).then_some(given.fuse);
        fire.lock = lock_in(given.lock, given.lock_target)?;
        Ok(fire)
    }
}

/// One actor's trigger finger, for the server's bots or a game with no link. It numbers shots from `first_number`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_shooter_create(
    context: *mut TlContext,
    actor: u32,
    first_number: u32,
    shooter: *mut TlHandle,
) -> TlStatus {
    let first = || actor_id(actor).map(|shooter| ShotId { shooter, number: first_number });
    // SAFETY: the header's terms.
    unsafe { create(context, shooter, |_| Ok(Part::Shooter(Shooter::starting_at(first()?)))) }
}

/// `held` is the state of an automatic weapon's trigger, or `None` for a single pull.
unsafe fn pull(
    context: *mut TlContext,
    handle: TlHandle,
    held: Option<bool>,
    fire: *const TlFire,
    fired: *mut u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        let fired = Out::optional(fired);
        fired.set(0);
        on_handle(context, handle, |call| {
            let shots = &mut call.buffers.shots.0;
            shots.clear();
            let fire = TlFire::read(fire, call.space)?;
            // The shooter has checked the weapon, which is all that can fail here.
            let keep = |shot: Shot| _ = shots.push(shot, |bytes| shot.to_bytes(call.weapons, bytes));
            match (call.part, held) {
                (Part::Client(client), Some(down)) => client.trigger(down, &fire)?.iter().copied().for_each(keep),
                (Part::Client(client), None) => client.fire(&fire)?.into_iter().for_each(keep),
                (Part::Shooter(shooter), Some(down)) => _ = shooter.trigger(call.weapons, down, &fire, keep)?,
                (Part::Shooter(shooter), None) => shooter.fire(call.weapons, &fire)?.into_iter().for_each(keep),
                (other, _) => return Err(other.is_not("client or a shooter")),
            }
            fired.set(shots.iter().count() as u32);
            Ok(())
        })
    }
}

/// Pulls the trigger of a client or a shooter once. `fired` may be null; it gets 0 if the pull came too early.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_fire(
    context: *mut TlContext,
    handle: TlHandle,
    fire: *const TlFire,
    fired: *mut u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { pull(context, handle, None, fire, fired) }
}

/// Automatic fire for a client or a shooter, exact at any frame rate. Call it every frame with the trigger's state.
///
/// `fired` may be null; it gets the number of shots that fell due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_trigger(
    context: *mut TlContext,
    handle: TlHandle,
    down: bool,
    fire: *const TlFire,
    fired: *mut u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { pull(context, handle, Some(down), fire, fired) }
}

/// The earliest time at which a client or a shooter can fire the weapon again; minus infinity if it never has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_ready_at(
    context: *mut TlContext,
    handle: TlHandle,
    weapon: u32,
    time: *mut f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (time, weapon) = (Out::required(time, "the time's place")?, weapon_id(weapon)?);
            call.weapons.get(weapon).ok_or(tracerline::Error::UnknownWeapon(weapon))?;
            time.set(either!(call.part, Client | Shooter, |part| part.ready_at(weapon)));
            Ok(())
        })
    }
}

/// The shots of a client's or a shooter's last `tl_fire` or `tl_trigger`. Their bytes are valid until its next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_shots(
    context: *mut TlContext,
    handle: TlHandle,
    stride: usize,
    shots: *mut *const TlShot,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, shots, count), |call, out| {
            either!(call.part, Client | Shooter, |_part| ());
            let (fired, array) = &mut call.buffers.shots;
            let fired = fired.iter().map(|(shot, bytes)| TlShot::of(shot, Some(bytes), call.space, call.weapons));
            out.give(array, fired.map(|shot| TlShot { size: stride as u32, ..shot }));
            Ok(())
        })
    }
}

/// The number that a shooter's next shot will have. Whoever takes over its actor's id should start from there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_shooter_next_number(
    context: *mut TlContext,
    shooter: TlHandle,
    number: *mut u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, shooter, |call| {
            Out::required(number, "the number's place")?.set(call.part.shooter()?.next_shot().number);
            Ok(())
        })
    }
}
