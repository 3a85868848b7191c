//! The callback through which the engine answers rays.

use std::ffi::c_void;

use glam::DVec3;
use tracerline::{Bounds, Level, Material, Ray, RayHit};

use crate::abi::{self, Stride, plain};
use crate::context::{TlContext, TlHandle, on_handle};
use crate::part::{Part, RayBuffers};
use crate::space::{Space, TlVec3};
use crate::status::{Fallible, TlStatus};

/// The header's promise, whatever the core's batches are. A game may size its buffers by it.
const MOST_RAYS: usize = 512;

/// An axis-aligned box. Any two opposite corners will do.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlBounds {
    /// The corner with the lowest coordinates.
    pub min: TlVec3,
    /// The corner with the highest coordinates.
    pub max: TlVec3,
}

impl TlBounds {
    pub(crate) fn to_core(self, space: &Space) -> Fallible<Bounds> {
        let (first, second) = (DVec3::from(space.vector_in(self.min)), DVec3::from(space.vector_in(self.max)));
        if first.is_nan() || second.is_nan() {
            return Err(TlStatus::Invalid.because("a corner of the bounds is NaN"));
        }
        // A flipped axis swaps its two sides.
        Ok(Bounds { min: first.min(second).into(), max: first.max(second).into() })
    }
}

/// A line segment to test against the level.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlRay {
    /// Where it starts.
    pub origin: TlVec3,
    /// A unit vector.
    pub direction: TlVec3,
    /// How far it reaches.
    pub length: f64,
}
plain!(TlRay, length: f64);

/// The nearest cover on a ray. It starts as all zeros, which is a miss.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlRayHit {
    /// Not 0 if the ray met cover.
    pub hit: u32,
    /// `tl_name` of what the cover is made of; 0 for "default".
    pub material: u32,
    /// From the ray's origin.
    pub distance: f64,
    /// The surface's normal. It may face either way.
    pub normal: TlVec3,
    /// The game's own id for what was struck. Strikes and impacts pass it on.
    pub surface: u64,
}
plain!(TlRayHit, surface: u64);

/// Cover that is not rewound: walls, ground and props, but no players. Where a call takes one, null is open space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlLevel {
    /// `sizeof(TlLevel)`.
    pub size: u32,
    /// `sizeof(TlRay)`.
    pub ray_stride: u16,
    /// `sizeof(TlRayHit)`.
    pub hit_stride: u16,
    /// Writes the nearest hit of `rays[i]` to `hits[i]`. It may be called many times in one call, with up to 512 rays.
    pub cast: Option<unsafe extern "C" fn(user: *mut c_void, rays: *const TlRay, hits: *mut TlRayHit, count: usize)>,
    /// Passed to `cast`.
    pub user: *mut c_void,
    /// A box that holds all cover, or all zeros if the game knows none. It saves the rays that would pass outside it.
    /// A side may be infinite.
    pub bounds: TlBounds,
}
plain!(TlLevel, bounds: TlBounds);

/// A [`TlLevel`] as the core takes it.
pub(crate) struct GameLevel<'a> {
    given: Option<(TlLevel, Stride<TlRay>, Stride<TlRayHit>)>,
    bounds: Option<Bounds>,
    space: &'a Space,
    buffers: &'a mut RayBuffers,
}

impl<'a> GameLevel<'a> {
    pub unsafe fn read(level: *const TlLevel, space: &'a Space, buffers: &'a mut RayBuffers) -> Fallible<Self> {
        if level.is_null() {
            return Ok(Self { given: None, bounds: None, space, buffers });
        }
        // SAFETY: the header's terms.
        let level = unsafe { abi::read(level) }?;
        if level.cast.is_none() {
            return Err(TlStatus::Null.because("the level's cast is null; for open space pass no level"));
        }
        let given = (level, Stride::new(level.ray_stride.into())?, Stride::new(level.hit_stride.into())?);
        let bounds = (level.bounds != TlBounds::default()).then(|| level.bounds.to_core(space)).transpose()?;
        Ok(Self { given: Some(given), bounds, space, buffers })
    }

    fn cast_batch(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        let Some((TlLevel { cast: Some(cast), user, .. }, ray_stride, hit_stride)) = self.given else { return };
        let space = self.space;
        let asked = rays.iter().map(|ray| TlRay {
            origin: space.vector_out(ray.origin),
            direction: space.direction_out(ray.direction),
            length: space.length_out(ray.length),
        });
        let (asked, count) = self.buffers.rays.fill(ray_stride, asked);
        let (answers, _) = self.buffers.hits.fill(hit_stride, std::iter::repeat_n(TlRayHit::default(), count));
        // SAFETY: the caller vouches for its callback, and both arrays have `count` elements at its strides.
        unsafe { cast(user, asked, answers, count) };
        for (index, hit) in hits.iter_mut().enumerate() {
            let answer = self.buffers.hits.get(hit_stride, index);
            *hit = (answer.hit != 0).then(|| {
                RayHit::new(
                    space.length_in(answer.distance),
                    space.direction_in(answer.normal),
                    if answer.material == 0 { Material::DEFAULT } else { Material(answer.material) },
                    answer.surface,
                )
            });
        }
    }
}

impl Level for GameLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        rays.chunks(MOST_RAYS).zip(hits.chunks_mut(MOST_RAYS)).for_each(|(rays, hits)| self.cast_batch(rays, hits));
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

/// Tells a server, resolver, client or pool that its level has changed inside a box.
///
/// Only flights that cross the box are traced again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_level_changed(context: *mut TlContext, handle: TlHandle, bounds: TlBounds) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let bounds = bounds.to_core(call.space)?;
            Ok(match call.part {
                Part::Server(server, _) => server.level_changed(bounds),
                Part::Resolver(resolver, _) => resolver.level_changed(bounds),
                Part::Client(client) => client.level_changed(bounds),
                Part::Pool(pool, _) => pool.level_changed(bounds),
                other => return Err(other.is_not_flying()),
            }?)
        })
    }
}
