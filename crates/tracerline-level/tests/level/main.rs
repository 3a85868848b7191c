//! The level crate, through its public API.

mod arena;
mod files;
mod gltf;
mod gltf_refusals;
mod mesh;
mod obj;
mod rays;
mod support;
mod watertight;
