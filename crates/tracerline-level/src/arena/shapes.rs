//! Closed solids, wound outwards, and a way to place them.

use std::f64::consts::TAU;

use tracerline::Bounds;

use crate::Mesh;
use crate::mesh::{Corners, box_triangles};

/// Adds parts to a mesh in a frame of its own, which is moved and turned about the vertical.
pub struct Site<'a> {
    mesh: &'a mut Mesh,
    origin: [f64; 3],
    sin_cos: (f64, f64),
}

impl<'a> Site<'a> {
    pub fn new(mesh: &'a mut Mesh) -> Self {
        Self { mesh, origin: [0.0; 3], sin_cos: (0.0, 1.0) }
    }

    /// A frame inside this one.
    pub fn at(&mut self, origin: [f64; 3], degrees: f64) -> Site<'_> {
        let ((sin, cos), (turn_sin, turn_cos)) = (self.sin_cos, sin_cos(degrees / 360.0));
        let sin_cos = (sin * turn_cos + cos * turn_sin, cos * turn_cos - sin * turn_sin);
        Site { origin: self.to_world(origin), sin_cos, mesh: self.mesh }
    }

    fn to_world(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let (sin, cos) = self.sin_cos;
        [self.origin[0] + (x * cos + z * sin), self.origin[1] + y, self.origin[2] + (z * cos - x * sin)]
    }

    fn add(&mut self, material: &str, triangles: impl IntoIterator<Item = Corners>) {
        let placed: Vec<Corners> =
            triangles.into_iter().map(|corners| corners.map(|corner| self.to_world(corner))).collect();
        self.mesh.add(material, placed).expect("the arena's shapes are far within the limits");
    }

    pub fn block(&mut self, material: &str, min: [f64; 3], max: [f64; 3]) {
        self.add(material, box_triangles(Bounds { min, max }));
    }

    /// A sheet of glass in the plane z = 0, between two `[x, y]` corners.
    pub fn pane(&mut self, [left, bottom]: [f64; 2], [right, top]: [f64; 2]) {
        self.add("glass", quad([left, bottom, 0.0], [right, bottom, 0.0], [right, top, 0.0], [left, top, 0.0]));
    }

    /// An anticlockwise `[x, y]` outline, drawn out along z. Its first point must see all the others.
    pub fn prism(&mut self, material: &str, outline: &[[f64; 2]], [back, front]: [f64; 2]) {
        let point = |index: usize, z: f64| [outline[index % outline.len()][0], outline[index % outline.len()][1], z];
        let sides = (0..outline.len())
            .flat_map(|at| quad(point(at, back), point(at + 1, back), point(at + 1, front), point(at, front)));
        let ends = (1..outline.len() - 1).flat_map(|at| {
            [[0, at, at + 1].map(|index| point(index, front)), [0, at + 1, at].map(|index| point(index, back))]
        });
        self.add(material, sides.chain(ends));
    }

    /// A `[radius, y]` outline, turned about the vertical. It runs anticlockwise, from axis to axis or in a loop.
    pub fn lathe(&mut self, material: &str, outline: &[[f64; 2]], sides: usize) {
        let point = |[radius, y]: [f64; 2], side: usize| {
            let (sin, cos) = sin_cos((side % sides) as f64 / sides as f64);
            [radius * sin, y, radius * cos]
        };
        let bands = outline.windows(2).flat_map(|edge| {
            (0..sides).flat_map(move |side| {
                quad(point(edge[0], side), point(edge[0], side + 1), point(edge[1], side + 1), point(edge[1], side))
            })
        });
        self.add(material, bands.filter(|[a, b, c]| a != b && b != c && c != a));
    }
}

fn quad(a: [f64; 3], b: [f64; 3], c: [f64; 3], d: [f64; 3]) -> [Corners; 2] {
    [[a, b, c], [a, c, d]]
}

/// The same on every platform, and exact for quarter turns, so that walls stay square.
pub fn sin_cos(turns: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(turns * TAU);
    if (turns * 4.0).fract() == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}
