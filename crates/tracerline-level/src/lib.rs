//! A triangle level for games with no physics of their own.
//!
//! Gather triangles in a [`Mesh`], from a file, from code or from the built-in [`arena()`], and make a
//! [`TriangleLevel`] of it to answer rays.
//!
//! ```
//! use tracerline::{Bounds, Level, Material, Ray};
//! use tracerline_level::{Mesh, TriangleLevel};
//!
//! let mut mesh = Mesh::new();
//! let door = mesh.add_box("wood", Bounds { min: [10.0, 0.0, -1.0], max: [10.1, 2.0, 1.0] })?;
//! let mut level = TriangleLevel::new(&mesh);
//!
//! let rays = [Ray::new([0.0, 1.5, 0.0], [1.0, 0.0, 0.0], 100.0)];
//! let mut hits = [None];
//! level.cast(&rays, &mut hits);
//! assert_eq!(hits[0].map(|hit| (hit.distance, hit.material)), Some((10.0, Material::named("wood"))));
//!
//! level.set_solid(door, false)?;
//! level.cast(&rays, &mut hits);
//! assert_eq!(hits[0], None);
//! # Ok::<(), tracerline_level::LevelError>(())
//! ```

mod arena;
mod bvh;
mod cast;
mod error;
mod level;
pub mod limits;
mod mesh;
mod read;
mod width;

pub use arena::arena;
pub use error::{Cause, LevelError, Place};
pub use level::TriangleLevel;
pub use mesh::{Mesh, Part, Triangle};
#[doc(hidden)]
pub use width::VectorWidth;
