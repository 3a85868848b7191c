//! Cuts a face, convex or not, into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3};

use crate::mesh::{Corners, winding_vector};

/// The `n - 2` triangles of a face with `n` corners (three or more), wound as the face is.
pub fn triangulate(corners: &[[f64; 3]]) -> Vec<Corners> {
    if let &[a, b, c] = corners {
        return vec![[a, b, c]];
    }
    let outline = flatten(corners);
    if is_convex(&outline) {
        return corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]).collect();
    }

    // Earcut skips corners that lie in a line, which would open cracks beside the neighbouring faces. So only its
    // chords are taken, and the face is cut along them with every corner kept.
    let chords = ear_chords(&outline);
    let mut triangles = Vec::with_capacity(corners.len() - 2);
    let mut spans = vec![(0, corners.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        if last - first >= 2 {
            let longest_inside = chords[..chords.partition_point(|&chord| chord < (first, last))].last();
            let apex =
                longest_inside.filter(|chord| chord.0 == first && chord.1 > first).map_or(first + 1, |chord| chord.1);
            triangles.push([corners[first], corners[apex], corners[last]]);
            spans.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}

/// The face as seen along the axis nearest to its normal.
fn flatten(corners: &[[f64; 3]]) -> Vec<DVec2> {
    let normal: DVec3 = corners[1..].windows(2).map(|edge| winding_vector(&[corners[0], edge[0], edge[1]])).sum();
    let axis = normal.abs().max_position();
    let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
    corners.iter().map(|corner| DVec2::new(corner[x] - corners[0][x], corner[y] - corners[0][y])).collect()
}

fn is_convex(outline: &[DVec2]) -> bool {
    let point = |index: usize| outline[index % outline.len()];
    let turn = |at: usize| (point(at + 1) - point(at)).perp_dot(point(at + 2) - point(at + 1));
    (0..outline.len()).all(|at| turn(at) * turn(0) > 0.0)
}

/// The edges of earcut's triangles, each from its lower corner to its higher, sorted.
fn ear_chords(outline: &[DVec2]) -> Vec<(usize, usize)> {
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(outline.iter().map(DVec2::to_array), &[], &mut indices);
    let edges = indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut chords: Vec<_> = edges.map(|(from, to)| (from.min(to), from.max(to))).collect();
    chords.sort_unstable();
    chords
}
