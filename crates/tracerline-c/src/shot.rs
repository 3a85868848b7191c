//! Shots, and the pellet that an event is about.

use crate::actor::actor_id;
use tracerline::{ActorId, Ending, Lock, Shot, ShotId, Source, Style};

use crate::abi::{self, Out, plain};
use crate::context::{TlContext, on_context};
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};

/// The pellet that an event, an effect or a tracer is about.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlSource {
    /// Who fired it, or `TL_CHILDREN`. Who has the credit is the `owner` beside the source.
    pub shooter: u32,
    /// Counts that shooter's shots. With `shooter`, it names the shot on every machine.
    pub number: u32,
    /// Which of the shot's pellets.
    pub pellet: u16,
    /// What fired it, or what it has been relaunched as.
    pub weapon: u16,
    /// The shooter's style when it was fired, or 0.
    pub style: u32,
    /// The value that the game gave the shot on this machine, or 0.
    pub tag: u64,
}

impl TlSource {
    pub(crate) fn of_id(shot: ShotId, tag: u64) -> Self {
        Self { shooter: shot.shooter.0, number: shot.number, tag, ..Self::default() }
    }

    pub(crate) fn of_shot(shot: &Shot, tag: u64) -> Self {
        Self { weapon: shot.weapon().0, style: style_out(shot.style()), ..Self::of_id(shot.id(), tag) }
    }
}

impl From<Source> for TlSource {
    fn from(Source { shot, pellet, weapon, style, tag, .. }: Source) -> Self {
        Self { pellet, weapon: weapon.0, style: style_out(style), ..Self::of_id(shot, tag) }
    }
}

/// Any shooter will do, since `TL_CHILDREN` is one.
pub(crate) fn shot_id(shooter: u32, number: u32) -> ShotId {
    ShotId { shooter: ActorId(shooter), number }
}

/// What a shot of a weapon with `homing` turns towards.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlLock {
    /// Nothing: it flies straight.
    None = 0,
    /// `lock_target`, for as long as that keeps its life and its hitboxes.
    Target = 1,
    /// A point that its shooter keeps giving, with `tl_steer`.
    Steered = 2,
}

pub(crate) fn lock_in(lock: u32, target: u32) -> Fallible<Option<Lock>> {
    match lock {
        lock if lock == TlLock::None as u32 => Ok(None),
        lock if lock == TlLock::Target as u32 => Ok(Some(Lock::Target(actor_id(target)?))),
        lock if lock == TlLock::Steered as u32 => Ok(Some(Lock::Steered)),
        lock => Err(TlStatus::Invalid.because(format!("the lock is {lock}, which is not a TlLock"))),
    }
}

pub(crate) fn style_in(style: u32) -> Option<Style> {
    (style != 0).then_some(Style(style))
}

pub(crate) fn style_out(style: Option<Style>) -> u32 {
    style.map_or(0, |style| style.0)
}

/// One pull of a trigger. Its bytes are the shot; the other fields say what is in them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlShot {
    /// `sizeof(TlShot)`.
    pub size: u32,
    /// Who fired it.
    pub shooter: u32,
    /// Counts that shooter's shots.
    pub number: u32,
    /// What fired it.
    pub weapon: u32,
    /// The shooter's style, or 0.
    pub style: u32,
    /// How many pellets it has.
    pub pellets: u32,
    /// When it was fired, on the server's timeline.
    pub time: f64,
    /// Where its rays start.
    pub origin: TlVec3,
    /// The unit vector at the centre of its spread.
    pub direction: TlVec3,
    /// The cone's half angle in degrees, after heat and the game's own change.
    pub spread: f64,
    /// Its speed, where a charged weapon fired it at less than full speed; otherwise 0.
    pub speed: f64,
    /// Self-contained: about 28 bytes. Null in the callbacks of `TlRules`.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub length: usize,
    /// Its shooter's velocity, of which the weapon's `inherit_velocity` is added to its own; 0 if that is none.
    pub shooter_velocity: TlVec3,
    /// Its lifetime in seconds, where its shooter set a shorter one than its weapon's; otherwise 0.
    pub fuse: f64,
    /// A `TlLock`.
    pub lock: u32,
    /// With `TL_LOCK_TARGET`, what it homes on.
    pub lock_target: u32,
}
plain!(TlShot, length: usize);

impl TlShot {
    pub(crate) fn of(shot: &Shot, bytes: Option<&[u8]>, space: &Space, weapons: &tracerline::Weapons) -> Self {
        let weapon = weapons.get(shot.weapon());
        let (lock, lock_target) = match shot.lock() {
            Some(Lock::Target(target)) => (TlLock::Target, target.0),
            Some(Lock::Steered) => (TlLock::Steered, 0),
            _ => (TlLock::None, 0),
        };
        Self {
            size: size_of::<Self>() as u32,
            shooter: shot.id().shooter.0,
            number: shot.id().number,
            weapon: shot.weapon().0.into(),
            style: style_out(shot.style()),
            pellets: weapon.map_or(0, |weapon| weapon.pellets),
            time: shot.time(),
            origin: space.vector_out(shot.origin()),
            direction: space.direction_out(shot.direction()),
            spread: shot.spread().or(weapon.map(|weapon| weapon.spread)).unwrap_or(0.0),
            speed: space.length_out(shot.speed().unwrap_or(0.0)),
            bytes: bytes.map_or(std::ptr::null(), <[u8]>::as_ptr),
            length: bytes.map_or(0, <[u8]>::len),
            shooter_velocity: space.vector_out(shot.shooter_velocity()),
            fuse: shot.fuse().unwrap_or(0.0),
            lock: lock as u32,
            lock_target,
        }
    }
}

pub(crate) unsafe fn decode(bytes: *const u8, length: usize, weapons: &tracerline::Weapons) -> Fallible<Shot> {
    // SAFETY: the header's terms.
    Ok(Shot::from_bytes(weapons, unsafe { abi::numbers(bytes, length, "the shot") }?)?)
}

/// Says what is in a shot's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_shot_read(
    context: *mut TlContext,
    bytes: *const u8,
    length: usize,
    shot: *mut TlShot,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            let shared = context.shared();
            let read = TlShot::of(&decode(bytes, length, &shared.weapons)?, None, &shared.space, &shared.weapons);
            abi::write(shot, TlShot { bytes, length, ..read })
        })
    }
}

/// Says which pellet an ending's bytes are about. Of `source`, only `shooter`, `number` and `pellet` are set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_ending_read(
    context: *mut TlContext,
    bytes: *const u8,
    length: usize,
    source: *mut TlSource,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |_| {
            let source = Out::required(source, "the source's place")?;
            let ending = Ending::from_bytes(abi::numbers(bytes, length, "the ending")?)?;
            source.set(TlSource { pellet: ending.pellet(), ..TlSource::of_id(ending.shot(), 0) });
            Ok(())
        })
    }
}
