//! A ray with the level's answer. Most rays meet nothing, and a replay need only know those again.

use crate::geometry::level::{Ray, RayHit};
use crate::record::field::{Format, Get, Input, Put};

/// A ray that the server cast.
#[derive(Clone, Copy, Debug)]
pub enum Cast {
    /// It met nothing. Only its [`ray_checksum`] is kept.
    Clear(u32),
    Hit(Ray, RayHit),
}

/// The CRC-32 of a ray's origin, direction and length, as little-endian 64-bit numbers.
pub fn ray_checksum(ray: &Ray) -> u32 {
    let ([x, y, z], [along_x, along_y, along_z]) = (ray.origin, ray.direction);
    crc32fast::hash([x, y, z, along_x, along_y, along_z, ray.length].map(f64::to_le_bytes).as_flattened())
}

impl Cast {
    pub(crate) fn new(ray: &Ray, hit: Option<RayHit>) -> Self {
        hit.map_or_else(|| Self::Clear(ray_checksum(ray)), |hit| Self::Hit(*ray, hit))
    }

    /// The ray's checksum, and the level's answer.
    pub fn answer(&self) -> (u32, Option<RayHit>) {
        match self {
            Self::Clear(checksum) => (*checksum, None),
            Self::Hit(ray, hit) => (ray_checksum(ray), Some(*hit)),
        }
    }
}

impl Put for Cast {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Clear(checksum) => (false, checksum.to_le_bytes()).put(out),
            Self::Hit(ray, hit) => (true, ray, hit).put(out),
        }
    }
}

impl Get for Cast {
    fn get(input: &mut Input<'_>) -> Option<Self> {
        Some(match input.format() {
            Format::One => Self::new(&input.get()?, input.get()?),
            Format::Two if input.get()? => Self::Hit(input.get()?, input.get()?),
            Format::Two => Self::Clear(u32::from_le_bytes(input.get()?)),
        })
    }
}
