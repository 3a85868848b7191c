//! The resolver alone, for a game that skips the link.

use crate::rules::{GameRules, TlRules};
use crate::shot::TlShot;
use tracerline::{ActorId, Event, Resolver};

use crate::abi::{self, plain};
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, create, list, on_handle};
use crate::environment::TlEnvironment;
use crate::level::{GameLevel, TlLevel};
use crate::part::Part;
use crate::settings::TlServerSettings;
use crate::status::TlStatus;

/// Something that ended or turned a flight, which viewers cannot work out themselves. Carry it to `tl_pool_end`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlEnding {
    /// Who fired the shot.
    pub shooter: u32,
    /// The shot's number.
    pub number: u32,
    /// Self-contained: about 8 bytes for a hit.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub length: usize,
}
plain!(TlEnding, length: usize);

/// The part of a server that finds damage, for single player or a game that carries shots its own way.
/// `environment` and `settings` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_create(
    context: *mut TlContext,
    environment: *const TlEnvironment,
    settings: *const TlServerSettings,
    resolver: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        create(context, resolver, |shared| {
            let environment = TlEnvironment::read(environment, &shared.space)?;
            let settings = TlServerSettings::read(settings, environment, &shared.space)?;
            Ok(Part::Resolver(Box::new(Resolver::new(shared.weapons.clone(), settings.resolver)?), environment))
        })
    }
}

/// Takes the bytes of `tl_pool_take_claims` from a shooter's machine. A repeat changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_receive_claims(
    context: *mut TlContext,
    resolver: TlHandle,
    shooter: u32,
    claims: *const u8,
    length: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, resolver, |call| {
            Ok(call.part.resolver()?.receive_claims(actor_id(shooter)?, abi::numbers(claims, length, "the claims")?)?)
        })
    }
}

/// Flies every pellet up to the newest record, and replaces the events and the endings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_step(
    context: *mut TlContext,
    resolver: TlHandle,
    level: *const TlLevel,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, resolver, |call| {
            call.part.resolver()?.step(&mut GameLevel::read(level, call.space, &mut call.buffers.rays)?);
            Ok(())
        })
    }
}

/// As `tl_resolver_step`. `rules` may be null, and only its `meet` is called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_step_with(
    context: *mut TlContext,
    resolver: TlHandle,
    level: *const TlLevel,
    rules: *const TlRules,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, resolver, |call| {
            let mut level = GameLevel::read(level, call.space, &mut call.buffers.rays)?;
            let given = abi::read_or(rules, TlRules::default())?;
            let bad_decisions = &mut call.buffers.bad_decisions;
            let mut rules = GameRules { given, space: call.space, weapons: call.weapons, bad_decisions };
            call.part.resolver()?.step_with(&mut level, &mut rules);
            Ok(())
        })
    }
}

/// The shots that weapons' `children` fired in the last step. Carry their bytes to every pool's `tl_pool_show`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_children(
    context: *mut TlContext,
    resolver: TlHandle,
    stride: usize,
    shots: *mut *const TlShot,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, resolver, (stride, shots, count), |call, out| {
            let events = call.part.resolver()?.events();
            let (parcels, array) = &mut call.buffers.children;
            parcels.clear();
            for event in events {
                if let Event::Shot { shot, .. } = event {
                    parcels.push(*shot, |bytes| shot.to_bytes(call.weapons, bytes))?;
                }
            }
            let fired = parcels.iter().map(|(shot, bytes)| TlShot::of(shot, Some(bytes), call.space, call.weapons));
            out.give(array, fired.map(|shot| TlShot { size: stride as u32, ..shot }));
            Ok(())
        })
    }
}

/// Says that an actor died at `time`: what is stuck to it drops, and what homes on it loses its lock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_died(
    context: *mut TlContext,
    resolver: TlHandle,
    actor: u32,
    time: f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, resolver, |call| Ok(call.part.resolver()?.died(actor_id(actor)?, time)?)) }
}

/// What viewers must be told about the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_endings(
    context: *mut TlContext,
    resolver: TlHandle,
    stride: usize,
    endings: *mut *const TlEnding,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, resolver, (stride, endings, count), |call, out| {
            let found = call.part.resolver()?.endings();
            let (parcels, array) = &mut call.buffers.endings;
            parcels.clear();
            found.iter().for_each(|ending| parcels.push(ending.shot(), |bytes| ending.to_bytes(bytes)));
            let found = parcels.iter().map(|(shot, bytes)| TlEnding {
                shooter: shot.shooter.0,
                number: shot.number,
                bytes: bytes.as_ptr(),
                length: bytes.len(),
            });
            out.give(array, found);
            Ok(())
        })
    }
}

/// Says that a shooter has left. Its shots keep their credit and team, but do not spare whoever takes its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_resolver_shooter_left(
    context: *mut TlContext,
    resolver: TlHandle,
    shooter: u32,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, resolver, |call| {
            call.part.resolver().map(|resolver| resolver.shooter_left(ActorId(shooter)))
        })
    }
}
