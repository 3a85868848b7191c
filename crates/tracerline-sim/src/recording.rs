//! Tells a recording what only the game knows.

use tracerline::Recorder;
use tracerline_level::{Mesh, Part};

/// Gives the level's triangles, part by part, and the names of its materials.
pub(crate) fn describe_level(recorder: &Recorder, mesh: &Mesh) {
    mesh.materials().for_each(|name| recorder.add_name(name));
    let (mut triangles, mut corners) = (mesh.triangles().peekable(), Vec::new());
    while let Some(triangle) = triangles.next() {
        corners.push(triangle.corners);
        if triangles.peek().is_none_or(|next| next.part != triangle.part) {
            recorder.set_level(triangle.part.0, &corners);
            corners.clear();
        }
    }
}

pub(crate) fn change_level(recorder: &Recorder, mesh: &Mesh, part: Part, solid: bool) {
    let triangles = mesh.triangles().filter(|triangle| solid && triangle.part == part);
    recorder.set_level(part.0, &triangles.map(|triangle| triangle.corners).collect::<Vec<_>>());
}
