//! The trait through which a game's own physics answers rays.

use crate::base::error::Error;
use crate::base::limits;
use crate::base::name::Material;

/// A line segment to test against the level, or against the targets in a [`History`](crate::History).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: [f64; 3],
    /// A unit vector.
    pub direction: [f64; 3],
    /// How far it reaches, in metres.
    pub length: f64,
}

impl Ray {
    /// `direction` is a unit vector.
    pub const fn new(origin: [f64; 3], direction: [f64; 3], length: f64) -> Self {
        Self { origin, direction, length }
    }
}

/// The nearest cover on a [`Ray`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin: 0 to its length.
    pub distance: f64,
    /// The surface's unit normal. It may face either way.
    pub normal: [f64; 3],
    /// What the cover is made of.
    pub material: Material,
    /// The game's own id for what was struck. Strikes and impacts pass it on.
    pub surface: u64,
}

impl RayHit {
    /// A game with no ids for its surfaces gives 0.
    pub const fn new(distance: f64, normal: [f64; 3], material: Material, surface: u64) -> Self {
        Self { distance, normal, material, surface }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: [f64; 3],
    /// The corner with the highest coordinates.
    pub max: [f64; 3],
}

impl Bounds {
    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.map(|side| side - margin), max: self.max.map(|side| side + margin) }
    }

    pub(crate) fn check(&self) -> Result<Self, Error> {
        let min = limits::position("a box's corner", self.min)?;
        let max = limits::position("a box's corner", self.max)?;
        limits::within("a box's size", (max - min).min_element(), 0.0, f64::MAX)?;
        Ok(*self)
    }
}

/// Cover that is not rewound: walls, ground and props.
///
/// An engine may report or skip back faces, and may answer a ray that starts inside a collider with a hit at
/// distance 0 or ignore that collider. It must answer the same way on every machine.
pub trait Level {
    /// Writes the nearest hit of `rays[i]` to `hits[i]`. The slices are equally long, and `hits` starts as all `None`.
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]);

    /// A box that holds all cover, if the game knows one. No rays are asked for outside it, which changes no hit.
    fn bounds(&self) -> Option<Bounds> {
        None
    }
}

/// Open space, with no cover at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoLevel;

impl Level for NoLevel {
    fn cast(&mut self, _rays: &[Ray], _hits: &mut [Option<RayHit>]) {}
}
