//! The level crate, through its public API.

mod arena;
mod files;
mod gltf;
#[cfg(all(feature = "draco", feature = "meshopt"))]
mod gltf_compressed;
mod gltf_poses;
mod gltf_refusals;
mod memory;
mod mesh;
mod obj;
mod rays;
mod support;
mod watertight;
