//! The link's checks alone, for a game that skips the link.

use tracerline::{ActorId, Checks, Environment, Error, Request, Resolver, Rules};

use crate::abi::{self, plain};
use crate::actor::actor_id;
use crate::context::{TlContext, TlHandle, create, on_handle, on_second_handle};
use crate::event::TlReason;
use crate::level::{GameLevel, TlLevel};
use crate::part::Part;
use crate::rules::{GameRules, TlRules};
use crate::settings::TlServerSettings;
use crate::shot;
use crate::status::TlStatus;
use crate::weapons::weapon_ids;

/// What came of a client's shot in `tl_checks_fire`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlChecked {
    /// `sizeof(TlChecked)`.
    pub size: u32,
    /// Why it was refused; `TL_REASON_NONE` if it was fired.
    pub reason: TlReason,
    /// 1 if it was fired with its time moved up, because that lay too far in the past.
    pub clamped: u32,
    /// Always 0.
    pub reserved: u32,
    /// The shot as it is flown, which may not be as it came. Carry these to `tl_pool_show`. Null if it was refused.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub length: usize,
}
plain!(TlChecked, length: usize);

/// A server's checks on clients' shots, for a game that carries them its own way. Give it the resolver's `settings`,
/// which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_create(
    context: *mut TlContext,
    settings: *const TlServerSettings,
    checks: *mut TlHandle,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        create(context, checks, |shared| {
            let settings = TlServerSettings::read(settings, Environment::default(), &shared.space)?;
            Ok(Part::Checks(Box::new(Checks::new(shared.weapons.clone(), settings)?)))
        })
    }
}

/// Starts to check the shots of the actor with this id, at the server's time `now`. It holds no weapon yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_join(context: *mut TlContext, checks: TlHandle, client: u32, now: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.join(actor_id(client)?, now)?)) }
}

/// Forgets a client. Call `tl_resolver_shooter_left` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_leave(context: *mut TlContext, checks: TlHandle, client: u32) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.leave(ActorId(client))?)) }
}

/// Sets the weapons that a client may fire.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_give(
    context: *mut TlContext,
    checks: TlHandle,
    client: u32,
    weapons: *const u32,
    count: usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, checks, |call| {
            Ok(call.part.checks()?.give(ActorId(client), &weapon_ids(weapons, count)?)?)
        })
    }
}

/// Says that a client's player died at `time`. Its later shots are refused until it respawns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_died(context: *mut TlContext, checks: TlHandle, client: u32, time: f64) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.died(ActorId(client), time)?)) }
}

/// Says that a dead client's player is alive again from `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_respawned(
    context: *mut TlContext,
    checks: TlHandle,
    client: u32,
    time: f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.respawned(ActorId(client), time)?)) }
}

/// Caps a client's rewind, in seconds, below its weapons' `max_rewind`. Infinity lifts the cap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_limit_rewind(
    context: *mut TlContext,
    checks: TlHandle,
    client: u32,
    seconds: f64,
) -> TlStatus {
    let cap = (seconds != f64::INFINITY).then_some(seconds);
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.limit_rewind(ActorId(client), cap)?)) }
}

/// Gives a client's round trip in seconds, as the game measures it. Until then only `max_interpolation` explains a
/// rewind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_set_round_trip(
    context: *mut TlContext,
    checks: TlHandle,
    client: u32,
    seconds: f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { on_handle(context, checks, |call| Ok(call.part.checks()?.set_round_trip(ActorId(client), seconds)?)) }
}

/// Judges a shot that has come from `client` at the server's time `now`, and fires it on the resolver if it passes.
///
/// Send each client's shots reliably and in order. A refusal is no failure: `checked` has its reason.
/// `rules` may be null, and only its `judge` is called. The callbacks may use neither handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_checks_fire(
    context: *mut TlContext,
    checks: TlHandle,
    resolver: TlHandle,
    client: u32,
    shot: *const u8,
    length: usize,
    now: f64,
    level: *const TlLevel,
    rules: *const TlRules,
    checked: *mut TlChecked,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, checks, |call| {
            let checks = call.part.checks()?;
            // A bad place for the result must not use up the shot, and a failure must not read as an acceptance.
            abi::write(checked, TlChecked { reason: TlReason::Game, ..TlChecked::default() })?;
            let shot = shot::decode(shot, length, call.weapons)?;
            let mut level = GameLevel::read(level, call.space, &mut call.buffers.rays)?;
            let given = abi::read_or(rules, TlRules::default())?;
            let bad_decisions = &mut call.buffers.bad_decisions;
            let mut rules = GameRules { given, space: call.space, weapons: call.weapons, bad_decisions };
            let (request, reason) = on_second_handle(context, resolver, |second| {
                let resolver = second.resolver()?;
                let mut request = checks.check(ActorId(client), &shot, now, resolver.history(), &mut level)?;
                let reason = judge_and_fire(&mut request, &mut rules, resolver);
                Ok((request, reason))
            })?;

            let mut result = TlChecked { reason, ..TlChecked::default() };
            if reason == TlReason::None {
                let bytes = &mut call.buffers.bytes;
                bytes.clear();
                request.shot().to_bytes(call.weapons, bytes)?;
                (result.clamped, result.bytes, result.length) =
                    (request.is_clamped().into(), bytes.as_ptr(), bytes.len());
            }
            abi::write(checked, result)
        })
    }
}

/// A request's terms also hold its rewind limit, which `TlTerms` does not carry. So they go straight to the resolver.
fn judge_and_fire(request: &mut Request, rules: &mut GameRules<'_>, resolver: &mut Resolver) -> TlReason {
    if request.refusal().is_none() {
        rules.judge(request);
    }
    if let Some(reason) = request.refusal() {
        return reason.into();
    }
    match resolver.fire(&request.shot(), &request.terms) {
        Ok(()) => TlReason::None,
        Err(Error::Full { .. }) => TlReason::Overload,
        Err(_) => TlReason::Game,
    }
}
