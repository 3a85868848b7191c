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

#[test]
fn a_steady_firefight_allocates_nothing() {
    let ok = |status: TlStatus| assert_eq!(status, TlStatus::Ok);
    let file = "weapon.rifle = { speed = 100, damage = 25 }";
    let hitbox = TlHitbox { radius: 0.5, ..TlHitbox::default() };
    let along = |x: f64| TlVec3 { x, y: 0.0, z: 0.0 };
    let targets = [(1, 0.0), (2, 30.0)].map(|(id, x)| TlTarget {
        id,
        hitbox_count: 1,
        position: along(x),
        muzzle_offset: along(0.5),
        ..TlTarget::default()
    });
    let poses = TlPoses {
        size: size_of::<TlPoses>() as u32,
        target_stride: size_of::<TlTarget>() as u16,
        hitbox_stride: size_of::<TlHitbox>() as u16,
        target_count: 2,
        hitbox_count: 1,
        targets: targets.as_ptr(),
        hitboxes: &hitbox,
    };
    let level = TlLevel {
        size: size_of::<TlLevel>() as u32,
        ray_stride: size_of::<TlRay>() as u16,
        hit_stride: size_of::<TlRayHit>() as u16,
        cast: Some(miss),
        ..TlLevel::default()
    };
    let (mut context, mut server, mut client) = (tl_context_create(), 0, 0);
    let (mut packets, mut events, mut effects, mut tracers) = (ptr::null(), ptr::null(), ptr::null(), ptr::null());
    let (mut count, mut hits) = (0, 0);
    // SAFETY: every pointer is to a local, or came from the library.
    unsafe {
        ok(tl_weapons_load(context, file.as_ptr(), file.len()));
        ok(tl_server_create(context, ptr::null(), ptr::null(), &mut server));
        ok(tl_client_create(context, ptr::null(), &mut client));
        ok(tl_server_join(context, server, 1));
        ok(tl_server_give(context, server, 1, &0, 1));
        for tick in 0..1200 {
            if tick == 600 {
                assert!(ALLOCATIONS.replace(0) > 0);
                hits = 0;
            }
            let time = f64::from(tick) / 60.0;
            ok(tl_record(context, server, time, &poses));
            ok(tl_server_step(context, server, time, &level, ptr::null()));
            ok(tl_events(context, server, size_of::<TlEvent>(), &mut events, &mut count));
            hits += slice::from_raw_parts(events, count).iter().filter(|event| event.kind == TlEventKind::Hit).count();
            ok(tl_server_send(context, server, size_of::<TlPacket>(), &mut packets, &mut count));
            for packet in slice::from_raw_parts(packets, count) {
                ok(tl_client_receive(context, client, packet.bytes, packet.length));
            }
            let fire = TlFire { size: size_of::<TlFire>() as u32, time, direction: along(1.0), ..TlFire::default() };
            ok(tl_trigger(context, client, true, &fire, ptr::null_mut()));
            ok(tl_trace(context, client, time, &level));
            let frame = TlFrame { size: size_of::<TlFrame>() as u32, view_time: time, ..TlFrame::default() };
            ok(tl_update(context, client, &frame, &poses));
            ok(tl_effects(context, client, size_of::<TlEffect>(), &mut effects, &mut count));
            ok(tl_tracers(context, client, size_of::<TlTracer>(), &mut tracers, &mut count));
            ok(tl_client_send(context, client, size_of::<TlPacket>(), &mut packets, &mut count));
            for packet in slice::from_raw_parts(packets, count) {
                ok(tl_server_receive(context, server, packet.client, packet.bytes, packet.length));
            }
        }
        assert_eq!((ALLOCATIONS.get(), hits), (0, 100));
        ok(tl_context_destroy(&mut context));
    }
}
