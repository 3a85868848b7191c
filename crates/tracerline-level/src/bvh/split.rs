//! Divides a group of triangles in two.

use glam::Vec3A;

use super::LANES;

const BINS: usize = 32;

#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// In proportion to the chance that a ray meets the box.
    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }
}

#[derive(Clone, Copy)]
pub struct Item {
    pub bounds: Aabb,
    pub triangle: u32,
}

pub struct Group {
    pub items: Vec<Item>,
    pub bounds: Aabb,
}

pub struct Halves {
    pub axis: usize,
    pub low: Group,
    pub high: Group,
}

impl Group {
    pub fn new(items: Vec<Item>) -> Self {
        Self { bounds: items.iter().fold(Aabb::EMPTY, |bounds, item| bounds.union(item.bounds)), items }
    }

    /// Splits where rays are expected to test the fewest leaves.
    pub fn split_by_area(self) -> Halves {
        let centres = self.items.iter().map(|item| item.bounds.centre());
        let span = centres.fold(Aabb::EMPTY, |span, centre| span.union(Aabb { min: centre, max: centre }));
        let scale = BINS as f32 / (span.max - span.min).max(Vec3A::splat(f32::EPSILON));
        let bin_of =
            |item: &Item, axis: usize| (((item.bounds.centre() - span.min) * scale)[axis] as usize).min(BINS - 1);

        let cuts = (0..3).filter_map(|axis| {
            let mut bins = [Bin::EMPTY; BINS];
            for item in &self.items {
                let bin = &mut bins[bin_of(item, axis)];
                *bin = bin.join(Bin { bounds: item.bounds, count: 1 });
            }
            cheapest_cut(&bins).map(|(cost, first_high)| (cost, axis, first_high))
        });
        let Some((_, axis, first_high)) = cuts.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return self.split_evenly();
        };
        let (low, high) = self.items.iter().partition(|item| bin_of(item, axis) < first_high);
        Halves { axis, low: Self::new(low), high: Self::new(high) }
    }

    pub fn split_evenly(mut self) -> Halves {
        let axis = (self.bounds.max - self.bounds.min).max_position();
        let middle = self.items.len() / 2;
        self.items.select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let high = self.items.split_off(middle);
        Halves { axis, low: Self::new(self.items), high: Self::new(high) }
    }
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, count: 0 };

    fn join(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), count: self.count + other.count }
    }

    fn cost(self) -> f32 {
        self.bounds.half_area() * self.count.div_ceil(LANES) as f32
    }
}

/// The cost and the first bin of the high side, if any cut leaves something on both sides.
fn cheapest_cut(bins: &[Bin; BINS]) -> Option<(f32, usize)> {
    let mut from = *bins;
    for index in (0..BINS - 1).rev() {
        from[index] = from[index].join(from[index + 1]);
    }
    let mut before = Bin::EMPTY;
    let cuts = (1..BINS).filter_map(|cut| {
        before = before.join(bins[cut - 1]);
        (before.count > 0 && from[cut].count > 0).then(|| (before.cost() + from[cut].cost(), cut))
    });
    cuts.min_by(|a, b| a.0.total_cmp(&b.0))
}
