//! A coarse grid over the targets' boxes. Most short segments are cleared by one bit of it.

use glam::{IVec3, Vec3A};

use crate::geometry::boxes::Boxes;
use crate::geometry::extent::{Extent, FatSegment};

/// Columns along each of the two long axes. Each has a bit for 32 layers along the third.
const SIDE: i32 = 128;
const LAYERS: i32 = 32;
pub(crate) const COLUMNS: usize = (SIDE * SIDE) as usize;
/// Targets that cover more columns than this between them are not worth a grid.
const MAX_ENTRIES: usize = 1 << 17;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mapping {
    pub origin: Vec3A,
    pub cells_a_metre: Vec3A,
    pub last_cell: Vec3A,
    /// A cell's number is its column's times 32, plus its layer.
    pub strides: IVec3,
}

impl Mapping {
    fn over(min: Vec3A, max: Vec3A) -> Self {
        let (thinnest, mut strides, mut cells) = ((max - min).min_position(), IVec3::ONE, IVec3::splat(SIDE));
        (strides[(thinnest + 1) % 3], strides[(thinnest + 2) % 3], cells[thinnest]) = (LAYERS, LAYERS * SIDE, LAYERS);
        Self { origin: min, cells_a_metre: cells.as_vec3a() / (max - min), last_cell: (cells - 1).as_vec3a(), strides }
    }

    /// What lies outside the grid is taken to its nearest cell.
    #[inline]
    fn cell(&self, point: Vec3A) -> usize {
        let cell = ((point - self.origin) * self.cells_a_metre).max(Vec3A::ZERO).min(self.last_cell);
        cell.as_ivec3().dot(self.strides) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// That of the record which it was built for.
    time: Option<f64>,
    /// Each box is grown by this, so a segment that stays this near to its middle needs only the middle's cell.
    pub reach: Vec3A,
    pub mapping: Mapping,
    pub layers: Vec<u32>,
    /// The first entry of each column that has a layer set.
    heads: Vec<u32>,
    /// A target, and the column's next entry.
    entries: Vec<(u32, u32)>,
    extents: Vec<Extent>,
}

impl Grid {
    /// Returns whether it could be built.
    pub fn build(&mut self, time: f64, boxes: &Boxes, min: Vec3A, max: Vec3A, reach: Vec3A) -> bool {
        (self.time, self.reach, self.mapping) = (None, reach, Mapping::over(min, max));
        self.layers.clear();
        self.layers.resize(COLUMNS, 0);
        self.heads.resize(COLUMNS, END);
        self.entries.clear();
        self.extents.clear();
        self.extents.extend(boxes.iter());
        for (target, extent) in (0..).zip(&self.extents).filter(|(_, extent)| extent.half.x >= 0.0) {
            let Extent { center, half } = Extent { half: extent.half + reach, ..*extent }.padded(0.0);
            let [low, high] = [center - half, center + half].map(|corner| self.mapping.cell(corner));
            let (side, layers) = (SIDE as usize, u32::MAX << (low % 32) & u32::MAX >> (31 - high % 32));
            for row in low / 32 / side..=high / 32 / side {
                for column in row * side + low / 32 % side..=row * side + high / 32 % side {
                    self.entries.push((target, if self.layers[column] == 0 { END } else { self.heads[column] }));
                    self.heads[column] = self.entries.len() as u32 - 1;
                    self.layers[column] |= layers;
                }
            }
            if self.entries.len() > MAX_ENTRIES {
                return false;
            }
        }
        self.time = Some(time);
        true
    }

    #[inline]
    pub fn serves(&self, time: f64, segment: &FatSegment) -> bool {
        self.time == Some(time) && (segment.half_span.abs() + segment.margin).cmple(self.reach).all()
    }

    #[inline]
    pub fn visit(&self, segment: &FatSegment, mut visit: impl FnMut(usize)) {
        let cell = self.mapping.cell(segment.middle);
        let mut entry = if self.layers[cell / 32] >> (cell % 32) & 1 == 1 { self.heads[cell / 32] } else { END };
        while let Some(&(target, next)) = self.entries.get(entry as usize) {
            if segment.touches(&self.extents[target as usize]) {
                visit(target as usize);
            }
            entry = next;
        }
    }
}
