//! The callback through which the engine answers rays.

use std::ffi::c_void;

use tracerline::{Bounds, Level, Material, Ray, RayHit};

use crate::abi::{self, Array, Stride, plain};
use crate::context::on_handle;
use crate::part::Part;
use crate::space::Space;
use crate::status::Fallible;
use crate::{TlContext, TlHandle, TlStatus, TlVec3};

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
    /// Writes the nearest hit of `rays[i]` to `hits[i]`. It may be called several times in one call.
    pub cast: Option<unsafe extern "C" fn(user: *mut c_void, rays: *const TlRay, hits: *mut TlRayHit, count: usize)>,
    /// Passed to `cast`.
    pub user: *mut c_void,
}
plain!(TlLevel, user: usize);

#[derive(Default)]
pub(crate) struct RayBuffers {
    rays: Array,
    hits: Array,
}

/// A [`TlLevel`] as the core takes it.
pub(crate) struct GameLevel<'a> {
    given: Option<(TlLevel, Stride<TlRay>, Stride<TlRayHit>)>,
    space: &'a Space,
    buffers: &'a mut RayBuffers,
}

impl<'a> GameLevel<'a> {
    pub unsafe fn read(level: *const TlLevel, space: &'a Space, buffers: &'a mut RayBuffers) -> Fallible<Self> {
        if level.is_null() {
            return Ok(Self { given: None, space, buffers });
        }
        // SAFETY: the header's terms.
        let level = unsafe { abi::read(level) }?;
        if level.cast.is_none() {
            return Err(TlStatus::Null.because("the level's cast is null; for open space pass no level"));
        }
        let given = (level, Stride::new(level.ray_stride.into())?, Stride::new(level.hit_stride.into())?);
        Ok(Self { given: Some(given), space, buffers })
    }
}

impl Level for GameLevel<'_> {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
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

/// Tells a server, resolver, client or pool that its level has changed in the box between two opposite corners.
///
/// Only flights that cross the box are traced again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_level_changed(
    context: *mut TlContext,
    handle: TlHandle,
    corner: TlVec3,
    opposite: TlVec3,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_handle(context, handle, |call| {
            let (mut min, mut max) = (call.space.vector_in(corner), call.space.vector_in(opposite));
            // Swapped, so that a NaN stays to be refused.
            min.iter_mut().zip(&mut max).filter(|(min, max)| min > max).for_each(|(min, max)| std::mem::swap(min, max));
            let bounds = Bounds { min, max };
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
