//! Embree 4, loaded at run time so that the benchmark builds without it.
#![allow(unsafe_code, reason = "calls a C library")]

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::ptr;

use anyhow::ensure;
use libloading::Library;

use super::casters::{Caster, PeerInput, PeerRay};

type Handle = *mut c_void;

const GEOMETRY_TYPE_TRIANGLE: u32 = 0;
const BUFFER_TYPE_INDEX: u32 = 0;
const BUFFER_TYPE_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const BUILD_QUALITY_HIGH: u32 = 2;
const SCENE_FLAG_ROBUST: u32 = 4;
const INVALID_ID: u32 = u32::MAX;

/// `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id: u32,
    flags: u32,
    normal: [f32; 3],
    uv: [f32; 2],
    primitive: u32,
    geometry: u32,
    /// Room for the instance ids, whose number depends on how Embree was built.
    instances: [u32; 5],
}

/// Calls the library's function of that name, with the argument and return types given.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {
        $library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name))?($($value),*)
    };
}

pub struct Embree<'a> {
    device: Handle,
    scene: Handle,
    intersect: unsafe extern "C" fn(Handle, *mut RayHit, *mut c_void),
    rays: &'a [PeerRay],
    library: &'a Library,
}

/// The library stays loaded for good, since its thread pool may outlive any one scene.
pub fn load(path: &Path) -> anyhow::Result<&'static Library> {
    // SAFETY: the user names this file as Embree, whose initialisers have no preconditions.
    Ok(Box::leak(Box::new(unsafe { Library::new(path) }?)))
}

impl<'a> Embree<'a> {
    pub fn new(library: &'a Library, input: &'a PeerInput) -> anyhow::Result<Self> {
        // SAFETY: the signatures and constants are those of Embree 4's headers. Embree reports a null handle as an
        // error, and each buffer is checked, then filled with as many 12-byte items as were asked for.
        unsafe {
            let device = call!(library, rtcNewDevice(c"threads=1".as_ptr() => *const c_char) -> Handle);
            ensure!(!device.is_null(), "Embree did not start");
            let scene = call!(library, rtcNewScene(device => Handle) -> Handle);
            call!(library, rtcSetSceneFlags(scene => Handle, SCENE_FLAG_ROBUST => u32));
            call!(library, rtcSetSceneBuildQuality(scene => Handle, BUILD_QUALITY_HIGH => u32));

            let geometry = call!(library, rtcNewGeometry(device => Handle, GEOMETRY_TYPE_TRIANGLE => u32) -> Handle);
            call!(library, rtcSetGeometryBuildQuality(geometry => Handle, BUILD_QUALITY_HIGH => u32));
            for (kind, format, items, count) in [
                (BUFFER_TYPE_VERTEX, FORMAT_FLOAT3, input.vertices.as_ptr().cast(), input.vertices.len()),
                (BUFFER_TYPE_INDEX, FORMAT_UINT3, input.triangles.as_ptr(), input.triangles.len()),
            ] {
                let buffer = call!(library, rtcSetNewGeometryBuffer(
                    geometry => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, count => usize
                ) -> *mut [u32; 3]);
                ensure!(!buffer.is_null(), "Embree refused a buffer");
                ptr::copy_nonoverlapping(items, buffer, count);
            }
            call!(library, rtcCommitGeometry(geometry => Handle));
            call!(library, rtcAttachGeometry(scene => Handle, geometry => Handle) -> u32);
            call!(library, rtcReleaseGeometry(geometry => Handle));
            call!(library, rtcCommitScene(scene => Handle));

            let error = call!(library, rtcGetDeviceError(device => Handle) -> u32);
            ensure!(error == 0, "Embree failed with error {error}");
            Ok(Self { device, scene, intersect: *library.get("rtcIntersect1")?, rays: &input.rays, library })
        }
    }
}

impl Caster for Embree<'_> {
    fn cast_all(&mut self, distances: &mut [f32]) {
        for (&PeerRay { origin, direction, length }, distance) in self.rays.iter().zip(distances) {
            let mut query =
                RayHit { origin, direction, far: length, mask: u32::MAX, geometry: INVALID_ID, ..RayHit::default() };
            // SAFETY: the scene is committed, the query has `RTCRayHit`'s layout, and the last argument may be null.
            unsafe { (self.intersect)(self.scene, &mut query, ptr::null_mut()) };
            *distance = if query.geometry == INVALID_ID { f32::INFINITY } else { query.far };
        }
    }
}

impl Drop for Embree<'_> {
    fn drop(&mut self) {
        for (name, handle) in [("rtcReleaseScene", self.scene), ("rtcReleaseDevice", self.device)] {
            // SAFETY: both functions take one handle, and these handles are ours and are not used again.
            unsafe {
                if let Ok(release) = self.library.get::<unsafe extern "C" fn(Handle)>(name) {
                    release(handle);
                }
            }
        }
    }
}
