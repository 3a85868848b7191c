//! The level that answers rays.

use tracerline::{Bounds, Level, Material, Ray, RayHit};

use crate::bvh::Bvh;
use crate::cast::{self, Face, Scene};
use crate::mesh::{NO_BOUNDS, enclose};
use crate::{Cause, LevelError, Mesh, Part, VectorWidth};

/// A [`Mesh`] made ready for rays.
///
/// - Both faces of a triangle are hit. The normal follows the winding, whichever side the ray came from.
/// - A hit's `surface` is the triangle's index in the mesh. Of equally near triangles, the lowest index wins.
/// - No ray passes between triangles that share an edge or a corner.
/// - A ray with a NaN, an infinity, no direction or no length hits nothing.
/// - Casting never allocates. `&TriangleLevel` is a [`Level`] too, so that threads can share one.
#[derive(Clone)]
pub struct TriangleLevel {
    scene: Scene,
    bounds: Option<Bounds>,
    part_bounds: Vec<Bounds>,
    instructions: fearless_simd::Level,
}

impl TriangleLevel {
    /// Builds the level, with every part solid.
    pub fn new(mesh: &Mesh) -> Self {
        let mut faces = Vec::with_capacity(mesh.triangle_count());
        let mut part_bounds = Vec::new();
        let mut materials = Vec::new();
        for triangle in mesh.triangles() {
            let part = triangle.part.0 as usize;
            if part == part_bounds.len() {
                part_bounds.push(NO_BOUNDS);
                materials.push(Material::named(triangle.material));
            }
            part_bounds[part] = enclose(part_bounds[part], &triangle.corners);
            faces.push(Face::new(&triangle.corners, triangle.part, materials[part]));
        }
        let bvh = Bvh::new(faces.len(), |index| faces[index].corners());
        let scene = Scene { bvh, faces, solid: vec![true; part_bounds.len()] };
        Self { scene, bounds: mesh.bounds(), part_bounds, instructions: fearless_simd::Level::new() }
    }

    /// Makes a part stop rays or let them through, without allocating. Returns the part's box, to report as changed.
    ///
    /// # Errors
    /// If the level has no such part.
    pub fn set_solid(&mut self, part: Part, solid: bool) -> Result<Bounds, LevelError> {
        *self.scene.solid.get_mut(part.0 as usize).ok_or(Cause::UnknownPart)? = solid;
        Ok(self.part_bounds[part.0 as usize])
    }

    /// The part that a hit's `surface` belongs to.
    pub fn part_of(&self, surface: u64) -> Option<Part> {
        self.scene.faces.get(usize::try_from(surface).ok()?).map(|face| face.part)
    }

    /// Uses these vector instructions in place of the widest, for this project's tests and benchmark.
    #[doc(hidden)]
    pub fn set_vector_width(&mut self, width: VectorWidth) {
        self.instructions = width.instructions;
    }
}

impl Level for &TriangleLevel {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        cast::cast(self.instructions, &self.scene, rays, hits);
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

impl Level for TriangleLevel {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        cast::cast(self.instructions, &self.scene, rays, hits);
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

impl std::fmt::Debug for TriangleLevel {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("TriangleLevel")
            .field("triangles", &self.scene.faces.len())
            .field("parts", &self.part_bounds.len())
            .finish_non_exhaustive()
    }
}
