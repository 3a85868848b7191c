//! A few boxes that hold all targets with room to spare. A pellet that stays outside them is not followed.

use glam::Vec3A;

use crate::base::inline_vec::InlineVec;
use crate::geometry::boxes::Boxes;
use crate::geometry::extent::{Extent, Hull};

const MAX_REGIONS: usize = 8;
/// Targets that are further apart than this, in metres, are of different crowds.
const APART: f32 = 250.0;

/// Targets that are near to each other.
#[derive(Clone, Copy, Debug)]
struct Crowd {
    hull: Hull,
    targets: usize,
}

#[derive(Clone, Copy, Debug)]
struct Region {
    hull: Hull,
    /// The room that it was given on each side.
    spare: Vec3A,
}

impl Region {
    const UNUSED: Self = Self { hull: Hull::EMPTY, spare: Vec3A::ZERO };

    /// Whether it is not far larger than these targets need.
    fn suits(&self, targets: Hull) -> bool {
        self.hull.size().cmple(targets.size() * 4.0 + self.spare * 4.0 + 32.0).all()
    }
}

#[derive(Debug)]
pub(crate) struct Regions {
    /// The largest crowd's comes first.
    list: InlineVec<Region, MAX_REGIONS>,
    /// Pieces of space that they have gained when they were last chosen.
    pub entered: Vec<Extent>,
}

impl Regions {
    pub fn new() -> Self {
        Self { list: InlineVec::with_capacity(0, Region::UNUSED), entered: Vec::with_capacity(6 * MAX_REGIONS) }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Hull> {
        self.list.iter().map(|region| region.hull)
    }

    /// Makes them hold these boxes. Returns how many pieces of space they have gained by that.
    #[inline]
    pub fn fit(&mut self, boxes: &Boxes) -> usize {
        let all = boxes.hull();
        let holds = match &*self.list {
            _ if all.is_empty() => true,
            [region] => region.hull.contains(all) && region.suits(all),
            _ => self.hold_each(boxes),
        };
        self.entered.clear();
        if !holds {
            self.choose_again(boxes);
        }
        self.entered.len()
    }

    fn hold_each(&self, boxes: &Boxes) -> bool {
        let mut held = [Hull::EMPTY; MAX_REGIONS];
        for hull in hulls(boxes) {
            let Some(index) = self.iter().position(|region| region.contains(hull)) else { return false };
            held[index] = held[index].join(hull);
        }
        // One that is empty stays, since targets may be parked there again.
        self.list.iter().zip(held).all(|(region, held)| held.is_empty() || region.suits(held))
    }

    #[cold]
    fn choose_again(&mut self, boxes: &Boxes) {
        let old = std::mem::replace(&mut self.list, InlineVec::with_capacity(0, Region::UNUSED));
        let crowds = crowds(boxes);
        for (index, crowd) in crowds.iter().enumerate() {
            // The largest crowd's region is tight, for most pellets are there. The others' should last.
            let nearest = crowds[..index].iter().map(|larger| larger.hull.gap(crowd.hull)).reduce(f32::min);
            let spare = (crowd.hull.size() * 0.05 + 2.0).max(Vec3A::splat(0.25 * nearest.unwrap_or(0.0)));
            let mut hull = Hull { min: crowd.hull.min - spare, max: crowd.hull.max + spare };
            let before = old.iter().find(|region| region.hull.overlaps(crowd.hull));
            if let Some(Region { hull: kept, .. }) = before.filter(|region| region.suits(crowd.hull)) {
                hull.min = Vec3A::select(crowd.hull.min.cmplt(kept.min), hull.min, kept.min);
                hull.max = Vec3A::select(crowd.hull.max.cmpgt(kept.max), hull.max, kept.max);
            }
            add_difference(hull, before.map(|region| region.hull), &mut self.entered);
            self.list.push(Region { hull, spare });
        }
    }
}

fn hulls(boxes: &Boxes) -> impl Iterator<Item = Hull> {
    boxes.iter().filter(|extent| !extent.is_nothing()).map(|extent| extent.hull())
}

/// The largest comes first.
fn crowds(boxes: &Boxes) -> InlineVec<Crowd, MAX_REGIONS> {
    let mut crowds = InlineVec::with_capacity(0, Crowd { hull: Hull::EMPTY, targets: 0 });
    for hull in hulls(boxes) {
        let mut joined = Crowd { hull, targets: 1 };
        let nearest = crowds.iter().map(|crowd| crowd.hull.gap(hull)).fold(f32::INFINITY, f32::min);
        let near = if crowds.len() == MAX_REGIONS { nearest.max(APART) } else { APART };
        crowds.retain(|crowd| {
            let stays_apart = crowd.hull.gap(hull) > near;
            if !stays_apart {
                joined = Crowd { hull: joined.hull.join(crowd.hull), targets: joined.targets + crowd.targets };
            }
            stays_apart
        });
        crowds.push(joined);
    }
    crowds.sort_unstable_by_key(|crowd| std::cmp::Reverse(crowd.targets));
    crowds
}

/// Adds boxes that cover all of `new` that is not in `old`.
fn add_difference(new: Hull, old: Option<Hull>, pieces: &mut Vec<Extent>) {
    let mut visit = |piece: Hull| pieces.push(Extent::between(piece.min, piece.max).padded(0.0));
    let Some(old) = old else { return visit(new) };
    for axis in 0..3 {
        let (mut below, mut above) = (new, new);
        (below.max[axis], above.min[axis]) = (old.min[axis], old.max[axis]);
        [below, above].into_iter().filter(|piece| piece.min[axis] < piece.max[axis]).for_each(&mut visit);
    }
}
