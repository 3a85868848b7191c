//! A coarse grid over the targets' boxes. Most short segments are cleared by one bit of it.
//!
//! It repeats along every axis, so a target far from the others shares cells with them, and makes no cell larger.

use glam::{IVec3, Vec3A};

use crate::geometry::boxes::Boxes;
use crate::geometry::extent::{Extent, FatSegment};

/// Columns along each of the two long axes.
const SIDE: usize = 128;
/// Cells in a column, along the short axis: one for each bit of its word.
const LAYERS: usize = 32;
pub(crate) const COLUMNS: usize = SIDE * SIDE;
/// Targets that cover more columns than this between them are not worth a grid.
const MAX_ENTRIES: usize = 1 << 17;
/// Ends a column's list. No entry has this index.
const END: u32 = u32::MAX;

/// Smaller cells would only list each target more often, in metres.
const SMALLEST_CELL: f32 = 0.25;
/// No place along an axis is greater, so that it fits an integer.
pub(crate) const LAST_PLACE: f32 = 1e9;

/// Takes a point to the number of its cell, which is its column's number times [`LAYERS`], plus its layer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mapping {
    pub origin: Vec3A,
    pub cells_a_metre: Vec3A,
    /// One less than the number of cells along each axis, which is a power of two.
    pub last_cell: IVec3,
    /// What one cell along each axis adds to the number.
    pub strides: IVec3,
    short_axis: usize,
}

impl Mapping {
    /// No box lies below `origin`. The grid repeats after about `size`.
    fn new(origin: Vec3A, size: Vec3A) -> Self {
        let short_axis = size.min_position();
        let mut cells = IVec3::splat(SIDE as i32);
        cells[short_axis] = LAYERS as i32;
        let mut strides = IVec3::ONE;
        strides[(short_axis + 1) % 3] = LAYERS as i32;
        strides[(short_axis + 2) % 3] = (LAYERS * SIDE) as i32;
        let cells_a_metre = (cells.as_vec3a() / size).min(Vec3A::splat(1.0 / SMALLEST_CELL));
        Self { origin, cells_a_metre, last_cell: cells - 1, strides, short_axis }
    }

    /// How many cells from the origin a point lies.
    #[inline]
    fn place(&self, point: Vec3A) -> IVec3 {
        ((point - self.origin) * self.cells_a_metre).max(Vec3A::ZERO).min(Vec3A::splat(LAST_PLACE)).as_ivec3()
    }

    #[inline]
    fn cell(&self, point: Vec3A) -> Cell {
        let number = (self.place(point) & self.last_cell).dot(self.strides) as usize;
        Cell { column: number / LAYERS, layer: number % LAYERS }
    }
}

#[derive(Clone, Copy)]
struct Cell {
    column: usize,
    layer: usize,
}

/// One link of a column's list of targets.
#[derive(Clone, Copy, Debug)]
struct ColumnEntry {
    target: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// The time of the record that it holds; `None` if it holds none whole.
    time: Option<f64>,
    /// Each box is grown by this, so a segment that stays this near to its middle needs only the middle's cell.
    pub reach: Vec3A,
    pub mapping: Mapping,
    /// For each column, a bit for each layer that some box covers.
    pub layers: Vec<u32>,
    /// Each column's first entry. It is stale where the column has no layer set, which spares clearing it.
    heads: Vec<u32>,
    entries: Vec<ColumnEntry>,
    /// The record's boxes, as they were before they were grown.
    extents: Vec<Extent>,
}

impl Grid {
    /// Returns whether it could be built. No box lies below `origin`, and no crowd is larger than `size`.
    pub fn build(&mut self, time: f64, boxes: &Boxes, origin: Vec3A, size: Vec3A, reach: Vec3A) -> bool {
        self.time = None;
        self.reach = reach;
        self.mapping = Mapping::new(origin - reach, size);
        self.layers.clear();
        self.layers.resize(COLUMNS, 0);
        self.heads.resize(COLUMNS, END);
        self.entries.clear();
        self.extents.clear();
        self.extents.extend(boxes.iter());
        for target in 0..self.extents.len() {
            let extent = self.extents[target];
            if !extent.is_nothing() {
                self.insert(target as u32, Extent { half: extent.half + reach, ..extent }.padded(0.0));
            }
            if self.entries.len() > MAX_ENTRIES {
                return false;
            }
        }
        self.time = Some(time);
        true
    }

    /// Whether it holds the record of this time, and the segment is short enough for one cell to answer.
    #[inline]
    pub fn serves(&self, time: f64, segment: &FatSegment) -> bool {
        self.time == Some(time) && (segment.half_span.abs() + segment.margin).cmple(self.reach).all()
    }

    /// Visits each target whose box the segment may touch. The grid must serve the segment.
    #[inline]
    pub fn visit(&self, segment: &FatSegment, mut visit: impl FnMut(usize)) {
        debug_assert!(self.time.is_some());
        let Cell { column, layer } = self.mapping.cell(segment.middle);
        let occupied = self.layers[column] >> layer & 1 == 1;
        let mut entry = if occupied { self.heads[column] } else { END };
        while let Some(&ColumnEntry { target, next }) = self.entries.get(entry as usize) {
            if segment.touches(&self.extents[target as usize]) {
                visit(target as usize);
            }
            entry = next;
        }
    }

    /// Lists a target in each column that its box covers.
    #[inline]
    fn insert(&mut self, target: u32, extent: Extent) {
        let low = self.mapping.place(extent.min());
        let beyond_low = (self.mapping.place(extent.max()) - low).min(self.mapping.last_cell);
        let span = |turns: usize| {
            let axis = (self.mapping.short_axis + turns) % 3;
            low[axis] as usize..(low[axis] + beyond_low[axis] + 1) as usize
        };
        let (layers, across, rows) = (span(0), span(1), span(2));
        let covered_layers = (u32::MAX >> (LAYERS - layers.len())).rotate_left(layers.start as u32);
        for row in rows {
            for column in across.clone().map(|across| row % SIDE * SIDE + across % SIDE) {
                let next = if self.layers[column] == 0 { END } else { self.heads[column] };
                self.heads[column] = self.entries.len() as u32;
                self.entries.push(ColumnEntry { target, next });
                self.layers[column] |= covered_layers;
            }
        }
    }
}
