//! Once its buffers have grown, the C API allocates nothing in a frame.
#![allow(unsafe_code, reason = "it calls the C API, and counts allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::{ptr, slice};

use tracerline_c::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as the caller's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as the caller's.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

extern "C" fn miss(_: *mut c_void, _: *const TlRay, _: *mut TlRayHit, _: usize) {}

const WEAPONS: &str = "
    weapon.rifle = { speed = 100, damage = 25 }
    weapon.shard = { speed = 100, damage = 1, lifetime = 0.1 }
    weapon.missile = { speed = 60, damage = 1, lifetime = 2, homing = { turn = 360 } }
    weapon.bomb = { speed = 60, damage = 1, on_target = 'stick', remote = true, children = 'shard' }";

fn ok(status: TlStatus) {
    assert_eq!(status, TlStatus::Ok);
}

fn size<T>() -> u32 {
    size_of::<T>() as u32
}

fn along(x: f64) -> TlVec3 {
    TlVec3 { x, y: 0.0, z: 0.0 }
}

/// What actor 1, which holds its trigger, and actor 2, its target, give each frame.
struct Frame<'a> {
    time: f64,
    poses: &'a TlPoses,
    level: &'a TlLevel,
    fire: &'a TlFire,
}

impl Frame<'_> {
    unsafe fn draw(&self, context: *mut TlContext, viewer: TlHandle) {
        let frame = TlFrame { size: size::<TlFrame>(), view_time: self.time, ..TlFrame::default() };
        // SAFETY: every pointer is to a local.
        unsafe {
            ok(tl_trace(context, viewer, self.time, self.level));
            ok(tl_update(context, viewer, &frame, self.poses));
            list(tl_effects, context, viewer);
            list(tl_tracers, context, viewer);
        }
    }
}

type Lister<T> = unsafe extern "C" fn(*mut TlContext, TlHandle, usize, *mut *const T, *mut usize) -> TlStatus;

unsafe fn list<'a, T>(lister: Lister<T>, context: *mut TlContext, handle: TlHandle) -> &'a [T] {
    let (mut first, mut count) = (ptr::null(), 0);
    // SAFETY: the array came from the library.
    unsafe {
        ok(lister(context, handle, size_of::<T>(), &mut first, &mut count));
        slice::from_raw_parts(first, count)
    }
}

/// Plays 20 s. Gives the allocations, the hits and the claimed hits of the last 10 s.
fn steady_state(context: *mut TlContext, authority: TlHandle, mut play: impl FnMut(&Frame)) -> (usize, u32, u32) {
    let hitbox = TlHitbox { radius: 0.5, ..TlHitbox::default() };
    let targets = [(1, 0.0), (2, 30.0)].map(|(id, x)| TlTarget {
        id,
        hitbox_count: 1,
        position: along(x),
        muzzle_offset: along(0.5),
        ..TlTarget::default()
    });
    let poses = TlPoses {
        size: size::<TlPoses>(),
        target_stride: size_of::<TlTarget>() as u16,
        hitbox_stride: size_of::<TlHitbox>() as u16,
        target_count: 2,
        hitbox_count: 1,
        targets: targets.as_ptr(),
        hitboxes: &hitbox,
    };
    let level = TlLevel {
        size: size::<TlLevel>(),
        ray_stride: size_of::<TlRay>() as u16,
        hit_stride: size_of::<TlRayHit>() as u16,
        cast: Some(miss),
        ..TlLevel::default()
    };
    let (mut hits, mut claimed) = (0, 0);
    for tick in 0..1200 {
        if tick == 600 {
            assert!(ALLOCATIONS.replace(0) > 0);
            (hits, claimed) = (0, 0);
        }
        let time = f64::from(tick) / 60.0;
        let fire = TlFire { size: size::<TlFire>(), time, direction: along(1.0), ..TlFire::default() };
        // SAFETY: every pointer is to a local.
        unsafe {
            ok(tl_record(context, authority, time, &poses));
            play(&Frame { time, poses: &poses, level: &level, fire: &fire });
            for hit in list(tl_events, context, authority).iter().filter(|event| event.kind == TlEventKind::Hit) {
                hits += 1;
                claimed += hit.claimed;
            }
            let mut counts = TlClaimCounts { size: size::<TlClaimCounts>(), ..TlClaimCounts::default() };
            ok(tl_claim_counts(context, authority, 1, &mut counts));
        }
    }
    (ALLOCATIONS.get(), hits, claimed)
}

fn context_with(claims: u32) -> (*mut TlContext, TlServerSettings) {
    let context = tl_context_create();
    let mut settings = TlServerSettings { size: size::<TlServerSettings>(), ..TlServerSettings::default() };
    // SAFETY: every pointer is to a local.
    unsafe {
        ok(tl_weapons_load(context, WEAPONS.as_ptr(), WEAPONS.len()));
        ok(tl_server_defaults(context, &mut settings));
    }
    settings.claims.enabled = claims;
    (context, settings)
}

#[test]
fn a_steady_firefight_allocates_nothing() {
    for claims in [0, 1] {
        let ((mut context, settings), mut server, mut client) = (context_with(claims), 0, 0);
        // SAFETY: every pointer is to a local, or came from the library.
        unsafe {
            ok(tl_server_create(context, ptr::null(), &settings, &mut server));
            ok(tl_client_create(context, ptr::null(), &mut client));
            ok(tl_server_join(context, server, 1));
            ok(tl_server_give(context, server, 1, &0, 1));
            let found = steady_state(context, server, |frame| {
                ok(tl_server_step(context, server, frame.time, frame.level, ptr::null()));
                for packet in list(tl_server_send, context, server) {
                    ok(tl_client_receive(context, client, packet.bytes, packet.length));
                }
                ok(tl_trigger(context, client, true, frame.fire, ptr::null_mut()));
                frame.draw(context, client);
                for packet in list(tl_client_send, context, client) {
                    ok(tl_server_receive(context, server, packet.client, packet.bytes, packet.length));
                }
            });
            assert_eq!(found, (0, 100, 100 * claims));
            ok(tl_context_destroy(&mut context));
        }
    }
}

#[test]
fn checks_and_claims_without_the_link_allocate_nothing() {
    let (mut context, settings) = context_with(1);
    let mut pool_settings = TlClientSettings { size: size::<TlClientSettings>(), ..TlClientSettings::default() };
    let (mut resolver, mut checks, mut pool, mut shooter) = (0, 0, 0, 0);
    // SAFETY: every pointer is to a local, or came from the library.
    unsafe {
        ok(tl_client_defaults(context, &mut pool_settings));
        pool_settings.claims = settings.claims;
        ok(tl_resolver_create(context, ptr::null(), &settings, &mut resolver));
        ok(tl_checks_create(context, &settings, &mut checks));
        ok(tl_pool_create(context, ptr::null(), &pool_settings, &mut pool));
        ok(tl_shooter_create(context, 1, 0, &mut shooter));
        ok(tl_checks_join(context, checks, 1, 0.0));
        ok(tl_checks_give(context, checks, 1, &0, 1));
        let found = steady_state(context, resolver, |frame @ &Frame { time, level, .. }| {
            ok(tl_trigger(context, shooter, true, frame.fire, ptr::null_mut()));
            for &TlShot { bytes, length, .. } in list(tl_shots, context, shooter) {
                let mut checked = TlChecked { size: size::<TlChecked>(), ..TlChecked::default() };
                ok(tl_pool_predict(context, pool, bytes, length, 0));
                ok(tl_checks_fire(context, checks, resolver, 1, bytes, length, time, level, ptr::null(), &mut checked));
                ok(tl_pool_show(context, pool, checked.bytes, checked.length, false));
            }
            frame.draw(context, pool);
            let (mut claims, mut length) = (ptr::null(), 0);
            ok(tl_pool_take_claims(context, pool, &mut claims, &mut length));
            ok(tl_resolver_receive_claims(context, resolver, 1, claims, length));
            ok(tl_resolver_step(context, resolver, level));
            for ending in list(tl_resolver_endings, context, resolver) {
                ok(tl_pool_end(context, pool, ending.bytes, ending.length));
            }
            ok(tl_pool_settle(context, pool, time));
        });
        assert_eq!(found, (0, 100, 100));
        ok(tl_context_destroy(&mut context));
    }
}

/// Sends every missile back from actor 2, as that one's.
unsafe extern "C" fn deflect(_: *mut c_void, encounter: *const TlEncounter, _: *mut TlDecision, change: *mut TlChange) {
    // SAFETY: the library gives both whole.
    let (encounter, change) = unsafe { (&*encounter, &mut *change) };
    if encounter.target == 2 && encounter.source.weapon == 2 {
        (change.kind, change.velocity) = (TlChangeKind::Relaunch as u32, along(-60.0));
        (change.has_owner, change.owner_id) = (1, 2);
    }
}

#[test]
fn abilities_allocate_nothing() {
    let ((mut context, _), mut resolver, mut pool, mut shooter) = (context_with(0), 0, 0, 0);
    let rules = TlRules { size: size::<TlRules>(), meet: Some(deflect), ..TlRules::default() };
    let (mut tick, mut children, mut deflects) = (0, 0, 0);
    // SAFETY: every pointer is to a local, or came from the library.
    unsafe {
        ok(tl_resolver_create(context, ptr::null(), ptr::null(), &mut resolver));
        ok(tl_pool_create(context, ptr::null(), ptr::null(), &mut pool));
        ok(tl_shooter_create(context, 1, 0, &mut shooter));
        let (allocations, ..) = steady_state(context, resolver, |frame @ &Frame { time, level, fire, .. }| {
            let missile = TlFire { weapon: 2, lock: TlLock::Target as u32, lock_target: 2, ..*fire };
            match tick % 60 {
                0 | 10 => {
                    let fire = if tick % 60 == 0 { missile } else { TlFire { weapon: 3, ..*fire } };
                    ok(tl_fire(context, shooter, &fire, ptr::null_mut()));
                    let TlShot { bytes, length, .. } = list(tl_shots, context, shooter)[0];
                    ok(tl_pool_predict(context, pool, bytes, length, 0));
                    ok(tl_fire_shot(context, resolver, bytes, length, ptr::null()));
                }
                50 => ok(tl_detonate(context, pool, 1, tick / 60 * 2 + 1, time)),
                _ => {}
            }
            tick += 1;
            frame.draw(context, pool);
            let (mut commands, mut projectiles, mut length) = (ptr::null(), ptr::null(), 0);
            ok(tl_pool_take_commands(context, pool, &mut commands, &mut length));
            ok(tl_resolver_receive_commands(context, resolver, 1, commands, length));
            ok(tl_resolver_step_with(context, resolver, level, &rules));
            ok(tl_projectiles_at(context, resolver, time, size_of::<TlProjectile>(), &mut projectiles, &mut length));
            for child in list(tl_resolver_children, context, resolver) {
                children += 1;
                ok(tl_pool_show(context, pool, child.bytes, child.length, false));
            }
            for ending in list(tl_resolver_endings, context, resolver) {
                ok(tl_pool_end(context, pool, ending.bytes, ending.length));
            }
            let events = list(tl_events, context, resolver);
            deflects += events.iter().filter(|event| event.changed == TlChangeOutcome::Relaunched).count();
        });
        assert_eq!((allocations, children, deflects), (0, 20, 20));
        ok(tl_context_destroy(&mut context));
    }
}
