//! Rewind queries: the targets as they were at a time.

use std::ffi::c_void;

use glam::DVec3;
use tracerline::{ActorId, History, Ray, TargetPose, WorldHitbox, WorldShape};

use crate::abi::{self, Out, plain};
use crate::actor::TL_NO_ACTOR;
use crate::context::{TlContext, TlHandle, create, list, on_handle};
use crate::part::Part;
use crate::poses::{TlHitbox, TlShape};
use crate::space::{Space, TlQuat, TlVec3};
use crate::status::TlStatus;

/// One recorded target at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlPose {
    /// `sizeof(TlPose)`.
    pub size: u32,
    /// Who it is; `TL_NO_ACTOR` if the target that was asked for was not there.
    pub id: u32,
    /// The life that it was in. Compare it with the present one before dealing damage.
    pub life: u32,
    /// Its side, or 0.
    pub team: u32,
    /// What it is made of, if it is a mover; otherwise 0.
    pub material: u32,
    /// Always 0.
    pub reserved: u32,
    /// Where its hitboxes are measured from.
    pub position: TlVec3,
    /// Turns its hitboxes about `position`.
    pub rotation: TlQuat,
}
plain!(TlPose, rotation: TlQuat);

impl TlPose {
    fn of(pose: &TargetPose<'_>, space: &Space) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            id: pose.id().0,
            life: pose.life(),
            team: pose.team().map_or(0, |team| team.0.into()),
            material: pose.material().map_or(0, |material| material.0),
            reserved: 0,
            position: space.vector_out(pose.position()),
            rotation: space.rotation_out(pose.rotation()),
        }
    }
}

/// Chooses the targets and movers that a query can find. Where a call takes one, null accepts them all.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlFilter {
    /// `sizeof(TlFilter)`.
    pub size: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// Returns 0 to leave a target out. It is asked only about those that are near. Null accepts them all.
    pub accepts: Option<unsafe extern "C" fn(user: *mut c_void, pose: *const TlPose) -> u32>,
    /// Passed to `accepts`.
    pub user: *mut c_void,
}
plain!(TlFilter, user: usize);

impl TlFilter {
    fn passes(&self, pose: &TargetPose<'_>, space: &Space) -> bool {
        // SAFETY: the caller vouches for its callback.
        self.accepts.is_none_or(|accepts| unsafe { accepts(self.user, &TlPose::of(pose, space)) != 0 })
    }
}

/// The first hitbox on a ray.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlTargetHit {
    /// `sizeof(TlTargetHit)`.
    pub size: u32,
    /// Whose it is; `TL_NO_ACTOR` if the ray met none.
    pub target: u32,
    /// The life that the target was in.
    pub life: u32,
    /// Its index among the target's hitboxes.
    pub hitbox: u32,
    /// Its zone.
    pub zone: u32,
    /// Always 0.
    pub reserved: u32,
    /// How far the ray went; 0 if it starts in touch.
    pub distance: f64,
    /// The point of the hitbox that is touched; the ray's origin, if that is inside.
    pub at: TlVec3,
    /// The hitbox's outward unit normal there.
    pub normal: TlVec3,
}
plain!(TlTargetHit, normal: TlVec3);

/// A target near a point, and its hitbox that is nearest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlNearTarget {
    /// Who it is.
    pub target: u32,
    /// The life that it was in.
    pub life: u32,
    /// The hitbox's index among the target's.
    pub hitbox: u32,
    /// The hitbox's zone.
    pub zone: u32,
    /// From the point to the hitbox's surface; negative if the point is inside.
    pub distance: f64,
    /// The hitbox's nearest point; the point itself, if that is inside.
    pub at: TlVec3,
}
plain!(TlNearTarget, at: TlVec3);

fn hitbox_out(hitbox: WorldHitbox, space: &Space) -> Option<TlHitbox> {
    let placed = |shape: TlShape, center: [f64; 3], radius: f64| TlHitbox {
        shape: shape as u32,
        zone: hitbox.zone.0,
        center: space.vector_out(center),
        half: TlVec3::default(),
        rotation: TlQuat { w: 1.0, ..TlQuat::default() },
        radius: space.length_out(radius),
    };
    Some(match hitbox.shape {
        WorldShape::Sphere { center, radius } => placed(TlShape::Sphere, center, radius),
        WorldShape::Capsule { a, b, radius } => {
            let (a, b) = (DVec3::from(a), DVec3::from(b));
            let half = space.vector_out(((b - a) / 2.0).into());
            TlHitbox { half, ..placed(TlShape::Capsule, a.midpoint(b).into(), radius) }
        }
        WorldShape::Cuboid { center, half, rotation } => TlHitbox {
            half: space.size_out(half),
            rotation: space.rotation_out(rotation),
            ..placed(TlShape::Cuboid, center, 0.0)
        },
        _ => return None,
    })
}

/// The last `seconds` of poses, for rewind queries where there is no server or resolver. Fill it with `tl_record`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_history_create(context: *mut TlContext, seconds: f64, history: *mut TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe { create(context, history, |_| Ok(Part::History(Box::new(History::new(seconds)?)))) }
}

/// The times of the first and the last record that a server, a resolver or a history has. With no records, `oldest`
/// is infinity and `newest` is minus infinity. A query outside them sees the nearer one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_recorded_times(
    context: *mut TlContext,
    handle: TlHandle,
    oldest: *mut f64,
    newest: *mut f64,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (oldest, newest) = (Out::required(oldest, "oldest")?, Out::required(newest, "newest")?);
            let history = call.part.history()?;
            oldest.set(history.oldest_time().unwrap_or(f64::INFINITY));
            newest.set(history.newest_time().unwrap_or(f64::NEG_INFINITY));
            Ok(())
        })
    }
}

/// A target as a server, a resolver or a history has it at `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_pose_at(
    context: *mut TlContext,
    handle: TlHandle,
    target: u32,
    time: f64,
    pose: *mut TlPose,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let absent = TlPose { id: TL_NO_ACTOR, ..TlPose::default() };
            let found = call.part.history()?.pose_at(ActorId(target), time)?;
            abi::write(pose, found.map_or(absent, |found| TlPose::of(&found, call.space)))
        })
    }
}

/// Every target at `time`, by rising id. The handle is as for `tl_pose_at`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_poses_at(
    context: *mut TlContext,
    handle: TlHandle,
    time: f64,
    stride: usize,
    poses: *mut *const TlPose,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, poses, count), |call, out| {
            let found = call.part.history()?.poses_at(time)?;
            let found = found.map(|pose| TlPose { size: stride as u32, ..TlPose::of(&pose, call.space) });
            out.give(&mut call.buffers.rewound_poses, found);
            Ok(())
        })
    }
}

/// A target's hitboxes at `time`, placed in the world, in their recorded order; none if it was not there.
/// The handle is as for `tl_pose_at`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_hitboxes_at(
    context: *mut TlContext,
    handle: TlHandle,
    target: u32,
    time: f64,
    stride: usize,
    hitboxes: *mut *const TlHitbox,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, hitboxes, count), |call, out| {
            let pose = call.part.history()?.pose_at(ActorId(target), time)?;
            let found = pose.into_iter().flat_map(|pose| pose.hitboxes());
            out.give(&mut call.buffers.rewound_hitboxes, found.filter_map(|hitbox| hitbox_out(hitbox, call.space)));
            Ok(())
        })
    }
}

/// The first hitbox that a ray meets at `time`, or a ball if `radius` is above 0. It does not test the level.
///
/// The direction may have any length but zero. `filter` may be null. The handle is as for `tl_pose_at`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_cast_ray(
    context: *mut TlContext,
    handle: TlHandle,
    origin: TlVec3,
    direction: TlVec3,
    length: f64,
    radius: f64,
    time: f64,
    filter: *const TlFilter,
    hit: *mut TlTargetHit,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (filter, space) = (abi::read_or(filter, TlFilter::default())?, call.space);
            let ray = Ray::new(space.vector_in(origin), space.direction_in(direction), space.length_in(length));
            let history = call.part.history()?;
            let found = history.cast_ray(ray, space.length_in(radius), time, |pose| filter.passes(pose, space))?;
            let found = found.map(|found| TlTargetHit {
                size: 0,
                target: found.target.0,
                life: found.life,
                hitbox: found.hitbox as u32,
                zone: found.zone.0,
                reserved: 0,
                distance: space.length_out(found.distance),
                at: space.vector_out(found.at),
                normal: space.direction_out(found.normal),
            });
            abi::write(hit, found.unwrap_or(TlTargetHit { target: TL_NO_ACTOR, ..TlTargetHit::default() }))
        })
    }
}

/// Each target with a hitbox within `radius` of `point` at `time`, by rising id.
///
/// `filter` may be null. The handle is as for `tl_pose_at`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_targets_near(
    context: *mut TlContext,
    handle: TlHandle,
    point: TlVec3,
    radius: f64,
    time: f64,
    filter: *const TlFilter,
    stride: usize,
    targets: *mut *const TlNearTarget,
    count: *mut usize,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        list(context, handle, (stride, targets, count), |call, out| {
            let (filter, space) = (abi::read_or(filter, TlFilter::default())?, call.space);
            let (point, radius) = (space.vector_in(point), space.length_in(radius));
            let found = call.part.history()?.targets_near(point, radius, time, |pose| filter.passes(pose, space))?;
            let found = found.map(|near| TlNearTarget {
                target: near.target.0,
                life: near.life,
                hitbox: near.hitbox as u32,
                zone: near.zone.0,
                distance: space.length_out(near.distance),
                at: space.vector_out(near.at),
            });
            out.give(&mut call.buffers.near_targets, found);
            Ok(())
        })
    }
}
