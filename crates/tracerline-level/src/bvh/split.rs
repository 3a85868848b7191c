//! Divides a group of triangles in two, where rays are expected to test the fewest leaves.

use glam::Vec3A;

use super::LANES;
use super::piece::{Aabb, Piece};

const BINS: usize = 32;

/// Cutting triangles costs memory, so it must beat sorting them by this factor.
const CUT_PENALTY: f32 = 1.03;

pub struct Group {
    pub pieces: Vec<Piece>,
    /// How many more pieces cutting may make of these.
    pub spare: usize,
}

pub struct Halves {
    pub axis: usize,
    pub low: Group,
    pub high: Group,
}

impl Group {
    pub fn split_by_area(self, triangles: &[[Vec3A; 3]]) -> Halves {
        let centres = Grid::over(Aabb::around(self.pieces.iter().map(|piece| piece.bounds.centre())));
        let Some(sorting) = cheapest(usize::MAX, |axis| self.bins_by_centre(&centres, axis)) else {
            return self.split_evenly();
        };
        let space = Grid::over(self.bounds());
        if let Some(cutting) = cheapest(self.pieces.len() + self.spare, |axis| self.bins_by_extent(&space, axis))
            && cutting.cost * CUT_PENALTY < sorting.cost
            && let Some(halves) = self.cut(triangles, cutting.axis, space.plane(cutting.axis, cutting.first_high))
        {
            return halves;
        }
        let is_low = |piece: &&Piece| centres.bin(piece.bounds.centre(), sorting.axis) < sorting.first_high;
        let (low, high) = self.pieces.iter().partition(is_low);
        halves(sorting.axis, low, high, self.spare)
    }

    pub fn split_evenly(mut self) -> Halves {
        let bounds = self.bounds();
        let (axis, middle) = ((bounds.max - bounds.min).max_position(), self.pieces.len() / 2);
        self.pieces.select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let high = self.pieces.split_off(middle);
        halves(axis, self.pieces, high, self.spare)
    }

    fn bounds(&self) -> Aabb {
        self.pieces.iter().fold(Aabb::EMPTY, |bounds, piece| bounds.union(piece.bounds))
    }

    fn bins_by_centre(&self, grid: &Grid, axis: usize) -> Bins {
        let mut bins = Bins::EMPTY;
        for piece in &self.pieces {
            let bin = grid.bin(piece.bounds.centre(), axis);
            bins.starting[bin].add(piece.bounds, 1);
        }
        Bins { ending: bins.starting, ..bins }
    }

    fn bins_by_extent(&self, grid: &Grid, axis: usize) -> Bins {
        let mut bins = Bins { planes: Some(std::array::from_fn(|bin| grid.plane(axis, bin))), ..Bins::EMPTY };
        for piece in &self.pieces {
            bins.starting[grid.bin(piece.bounds.min, axis)].add(piece.bounds, 1);
            bins.ending[grid.bin(piece.bounds.max, axis)].add(piece.bounds, 1);
        }
        bins
    }

    /// Puts a piece that crosses the plane on both sides. `None` if that makes no progress or too many pieces.
    fn cut(&self, triangles: &[[Vec3A; 3]], axis: usize, plane: f32) -> Option<Halves> {
        let (mut low, mut high) = (Vec::new(), Vec::new());
        for piece in &self.pieces {
            if piece.bounds.min[axis] >= plane {
                high.push(*piece);
            } else if piece.bounds.max[axis] <= plane {
                low.push(*piece);
            } else {
                let [below, above] = piece.cut(&triangles[piece.triangle as usize], axis, plane);
                low.push(below);
                high.push(above);
            }
        }
        let spare = (self.pieces.len() + self.spare).checked_sub(low.len() + high.len())?;
        (!low.is_empty() && !high.is_empty()).then(|| halves(axis, low, high, spare))
    }
}

fn halves(axis: usize, low: Vec<Piece>, high: Vec<Piece>, spare: usize) -> Halves {
    let for_low = (spare as u64 * low.len() as u64 / (low.len() + high.len()) as u64) as usize;
    Halves { axis, low: Group { pieces: low, spare: for_low }, high: Group { pieces: high, spare: spare - for_low } }
}

/// Equal bins along each axis of a box.
struct Grid {
    start: Vec3A,
    bins_per_metre: Vec3A,
}

impl Grid {
    fn over(bounds: Aabb) -> Self {
        Self {
            start: bounds.min,
            bins_per_metre: BINS as f32 / (bounds.max - bounds.min).max(Vec3A::splat(f32::EPSILON)),
        }
    }

    fn bin(&self, point: Vec3A, axis: usize) -> usize {
        (((point - self.start) * self.bins_per_metre)[axis] as u32 as usize).min(BINS - 1)
    }

    fn plane(&self, axis: usize, bin: usize) -> f32 {
        self.start[axis] + bin as f32 / self.bins_per_metre[axis]
    }
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, count: 0 };

    fn add(&mut self, bounds: Aabb, count: usize) {
        *self = Self { bounds: self.bounds.union(bounds), count: self.count + count };
    }

    fn cost(self) -> f32 {
        self.bounds.half_area() * self.count.div_ceil(LANES) as f32
    }
}

/// The pieces that start and that end in each bin of one axis.
struct Bins {
    starting: [Bin; BINS],
    ending: [Bin; BINS],
    /// Where each bin begins, if pieces are to be cut there.
    planes: Option<[f32; BINS]>,
}

impl Bins {
    const EMPTY: Self = Self { starting: [Bin::EMPTY; BINS], ending: [Bin::EMPTY; BINS], planes: None };
}

struct Choice {
    cost: f32,
    axis: usize,
    first_high: usize,
}

/// The best boundary between bins that leaves something on both sides, and at most `max_pieces` in all.
fn cheapest(max_pieces: usize, bins_along: impl Fn(usize) -> Bins) -> Option<Choice> {
    let mut best: Option<Choice> = None;
    for axis in 0..3 {
        let Bins { mut starting, mut ending, planes } = bins_along(axis);
        for bin in 1..BINS {
            let (before, after) = (starting[bin - 1], ending[BINS - bin]);
            starting[bin].add(before.bounds, before.count);
            ending[BINS - bin - 1].add(after.bounds, after.count);
        }
        for first_high in 1..BINS {
            let (mut low, mut high) = (starting[first_high - 1], ending[first_high]);
            if let Some(planes) = &planes {
                low.bounds.max[axis] = low.bounds.max[axis].min(planes[first_high]);
                high.bounds.min[axis] = high.bounds.min[axis].max(planes[first_high]);
            }
            let cost = low.cost() + high.cost();
            let is_allowed = low.count > 0 && high.count > 0 && low.count + high.count <= max_pieces;
            if is_allowed && best.as_ref().is_none_or(|best| cost < best.cost) {
                best = Some(Choice { cost, axis, first_high });
            }
        }
    }
    best
}
