//! Follows sleeping pellets in vector lanes, and picks out the few that come near a target.
//!
//! A pellet that will stay outside the regions of the targets is not followed at all.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};
use glam::{DVec3, Vec3A};

use crate::base::prefetch::prefetch;
use crate::base::quantise::{self, TIME_UNITS_PER_SECOND};
use crate::base::slab::growth;
use crate::base::time::SIMULTANEOUS;
use crate::flight::curve::Curve;
use crate::geometry::boxes::LANES;
use crate::geometry::extent::{FatSegment, Hull};
use crate::geometry::grid::{COLUMNS, Grid, LAST_PLACE};
use crate::rewind::history::History;
use crate::server::resolver::regions::Regions;
use crate::server::resolver::wake_timers::timer_reading;

/// With fewer pellets than this, testing each against every box costs less than building a grid.
const WORTH_A_GRID: usize = 512;
/// The grid serves pellets up to this speed. Faster ones would need boxes so large that they clear nothing.
const GRID_SPEED: f32 = 150.0;
/// So many blocks ahead of the one that is culled are fetched.
const FETCH_AHEAD: usize = 6;
const SECONDS_A_TIME_UNIT: f32 = (1.0 / TIME_UNITS_PER_SECOND) as f32;

/// Sixteen parabolas, each in the seconds since its own timestamp.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct PelletLanes {
    /// By power of the time, and then by axis.
    terms: [[[f32; LANES]; 3]; 3],
    /// The pellet's radius, and how far it may be from the parabola.
    margin: [f32; LANES],
    /// The low bits of the timestamps between which it is followed.
    since: [i32; LANES],
    until: [i32; LANES],
    pellet: [u32; LANES],
}

/// The time between two records, as a timestamp, the seconds from that to its middle, and half its length.
#[derive(Clone, Copy, Debug)]
struct RecordSpan {
    timestamp: i32,
    middle: f32,
    half: f32,
}

impl RecordSpan {
    fn between(previous: f64, newest: f64) -> Self {
        let timestamp = quantise::timestamp_of(newest);
        let half = 0.5 * (newest - previous);
        Self {
            timestamp: timestamp as i32,
            middle: (newest - half - quantise::time_of(timestamp)) as f32,
            half: (half + 4.0 * SIMULTANEOUS) as f32,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Broadphase {
    blocks: Vec<PelletLanes>,
    /// The lanes in use, which have no gaps between them.
    len: usize,
    pub regions: Regions,
    /// The greatest speed along each axis, and the widest margin, of the pellets that the grid is to serve.
    speed: Vec3A,
    margin: f32,
    /// Built for the last two records, when there are many pellets.
    pub grid: Grid,
}

impl Broadphase {
    pub fn with_capacity(pellets: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(pellets.div_ceil(LANES)),
            len: 0,
            regions: Regions::new(),
            speed: Vec3A::ZERO,
            margin: 0.0,
            grid: Grid::default(),
        }
    }

    /// Follows a pellet along its arc between two ages, at most until its timer is due. `launch` is its shot's timestamp.
    #[inline]
    pub fn add(&mut self, pellet: u32, launch: i64, curve: &Curve, ages: Range<f64>, until: i32, radius: f64) {
        let time_units = (ages.start * TIME_UNITS_PER_SECOND) as i64;
        let age = quantise::time_of(time_units);
        let terms = [curve.position(age), curve.velocity(age), curve.acceleration(age) * 0.5];
        let [position, velocity, fall] = terms.map(DVec3::as_vec3a);
        let seconds = (ages.end - age) as f32;
        let travel = position.abs() + (velocity.abs() + fall.abs() * seconds) * seconds;
        // The last two terms cover the error of the sweep's chords, and rounding to 32 bits.
        let margin = (radius + curve.parabola_error(ages.end - age)) as f32 + 0.012 + 4e-6 * travel.max_element();
        let inside = |Hull { min, max }| last_inside([position, velocity, fall], seconds, min - margin, max + margin);
        let Some(leaves) = self.regions.iter().filter_map(inside).reduce(f32::max) else { return };
        let since = (launch + time_units) as i32;
        let left = until.wrapping_sub(since).min((leaves * TIME_UNITS_PER_SECOND as f32) as i32 + 3);

        let speed = velocity.abs().max((velocity + fall * (2.0 * leaves)).abs());
        if (speed.cmpgt(self.speed).any() || margin > self.margin) && speed.max_element() <= GRID_SPEED {
            self.speed = self.speed.max(speed);
            self.margin = self.margin.max(margin.min(1.0));
        }
        if self.len == self.blocks.len() * LANES {
            if self.blocks.len() == self.blocks.capacity() {
                self.blocks.reserve_exact(growth(self.blocks.len()));
            }
            self.blocks.push(PelletLanes::default());
        }
        let (block, lane) = (&mut self.blocks[self.len / LANES], self.len % LANES);
        for (rows, term) in block.terms.iter_mut().zip([position, velocity, fall]) {
            for axis in 0..3 {
                rows[axis][lane] = term[axis];
            }
        }
        block.margin[lane] = margin;
        block.pellet[lane] = pellet;
        block.since[lane] = since;
        block.until[lane] = since.wrapping_add(left);
        self.len += 1;
    }

    /// Stops following the pellets that `keep` turns down.
    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        for index in (0..self.len).rev() {
            if !keep(self.blocks[index / LANES].pellet[index % LANES]) {
                self.remove(index);
            }
        }
    }

    /// Gives each pellet that may have touched a target between the record at `index` and the next. It stops following
    /// those, and those whose time is up by `now`. The regions hold that record.
    #[inline(never)]
    pub fn cull(&mut self, history: &History, index: usize, now: f64, mut near: impl FnMut(u32)) {
        let [record, next, ..] = &history.records[index..] else { return };
        if self.len == 0 {
            return self.clear();
        }
        let span = RecordSpan::between(record.time, next.time);
        let reach = 1.02 * self.speed * span.half + self.margin + 0.01;
        let origin = self.regions.iter().fold(Hull::EMPTY, Hull::join).min;
        let size = self.regions.iter().next().map_or(Vec3A::ONE, Hull::size);
        let has_grid = self.len >= WORTH_A_GRID && self.grid.build(record.time, &record.boxes, origin, size, reach);
        let now = timer_reading(now);
        // From the end, so that the lane that fills a gap has been culled already.
        for index in (0..self.len.div_ceil(LANES)).rev() {
            prefetch(self.blocks.get(index.wrapping_sub(FETCH_AHEAD)).map_or(&[], std::slice::from_ref));
            let block = &self.blocks[index];
            let grid = has_grid.then_some(&self.grid);
            let (mut candidates, mut finished) =
                dispatch!(history.instructions, simd => sift(simd, block, span, now, grid));
            let used = u32::MAX >> (32 - (self.len - index * LANES).min(LANES));
            candidates &= used;
            while candidates != 0 {
                let lane = candidates.trailing_zeros() as usize;
                let mut touches = false;
                history.visit_candidates(record, Some(&self.grid), &block.segment(lane, span), |_| touches = true);
                if touches {
                    near(block.pellet[lane]);
                    finished |= 1 << lane;
                }
                candidates &= candidates - 1;
            }
            finished &= used;
            while finished != 0 {
                let last_lane = finished.ilog2();
                self.remove(index * LANES + last_lane as usize);
                finished ^= 1 << last_lane;
            }
        }
    }

    /// Stops following any pellet.
    pub fn clear(&mut self) {
        self.len = 0;
        self.speed = Vec3A::ZERO;
        self.margin = 0.0;
    }

    /// Moves the last lane into the gap.
    #[inline]
    fn remove(&mut self, index: usize) {
        debug_assert!(index < self.len);
        self.len -= 1;
        let (to, from) = (index % LANES, self.len % LANES);
        let last = &self.blocks[self.len / LANES];
        let terms: [f32; 9] = std::array::from_fn(|row| last.terms.as_flattened()[row][from]);
        let (margin, since, until, pellet) = (last.margin[from], last.since[from], last.until[from], last.pellet[from]);
        let block = &mut self.blocks[index / LANES];
        block.terms.as_flattened_mut().iter_mut().zip(terms).for_each(|(row, term)| row[to] = term);
        block.margin[to] = margin;
        block.since[to] = since;
        block.until[to] = until;
        block.pellet[to] = pellet;
    }
}

impl PelletLanes {
    #[inline]
    fn segment(&self, lane: usize, span: RecordSpan) -> FatSegment {
        let term = |power: usize| Vec3A::from([0, 1, 2].map(|axis| self.terms[power][axis][lane]));
        let (position, velocity, fall) = (term(0), term(1), term(2));
        let time = span.timestamp.wrapping_sub(self.since[lane]) as f32 * SECONDS_A_TIME_UNIT + span.middle;
        FatSegment {
            middle: position + (velocity + fall * time) * time,
            half_span: (velocity + fall * (2.0 * time)) * span.half,
            margin: self.margin[lane] + fall.abs().max_element() * span.half * span.half,
        }
    }
}

/// A bit for each lane that the grid cannot clear, and one for each whose time is up.
#[inline(always)]
fn sift<S: Simd>(simd: S, block: &PelletLanes, span: RecordSpan, now: i32, grid: Option<&Grid>) -> (u32, u32) {
    let finished = (i32x16::load_array_ref(simd, &block.until) - now).simd_le(0).to_bitmask() as u32;
    let Some((grid, layers)) = grid.and_then(|grid| Some((grid, grid.layers.first_chunk::<COLUMNS>()?))) else {
        return (u32::MAX, finished);
    };
    let time_units = i32x16::splat(simd, span.timestamp) - i32x16::load_array_ref(simd, &block.since);
    let time = time_units.to_float::<f32x16<S>>() * SECONDS_A_TIME_UNIT + span.middle;
    let (mut cell, mut excess, mapping) = (i32x16::splat(simd, 0), f32x16::splat(simd, f32::MIN), &grid.mapping);
    for axis in 0..3 {
        let position = f32x16::load_array_ref(simd, &block.terms[0][axis]);
        let velocity = f32x16::load_array_ref(simd, &block.terms[1][axis]);
        let fall = f32x16::load_array_ref(simd, &block.terms[2][axis]);
        let mean_velocity = velocity + fall * time;
        let place = (position + mean_velocity * time - mapping.origin[axis]) * mapping.cells_a_metre[axis];
        cell +=
            (place.max(0.0).min(LAST_PLACE).to_int::<i32x16<S>>() & mapping.last_cell[axis]) * mapping.strides[axis];
        let speed = (mean_velocity + fall * time).abs() + fall.abs() * span.half;
        excess = excess.max(speed * span.half - grid.reach[axis]);
    }
    let too_long = (excess + f32x16::load_array_ref(simd, &block.margin)).simd_gt(0.0);
    let columns = (cell >> 5).to_array();
    let words = i32x16::load_array(simd, columns.map(|column| layers[column as usize % COLUMNS] as i32));
    let occupied = ((words >> (cell & 31)) & 1).simd_eq(1);
    ((too_long | occupied).to_bitmask() as u32, finished)
}

/// The time after which a parabola stays outside a box until `seconds`. `None` if it does from the start.
#[inline]
fn last_inside([position, velocity, fall]: [Vec3A; 3], seconds: f32, min: Vec3A, max: Vec3A) -> Option<f32> {
    let end = position + (velocity + fall * seconds) * seconds;
    let (above, below) = (end.cmpgt(max), end.cmplt(min));
    // Looking back from the end, along each axis on which that lies outside: how soon does it reach the face?
    let outwards = Vec3A::select(above, Vec3A::ONE, Vec3A::NEG_ONE);
    let beyond = Vec3A::select(above, end - max, min - end);
    let (speed, fall) = ((velocity + fall * (2.0 * seconds)) * outwards, fall * outwards);
    let discriminant = speed * speed - fall * beyond * 4.0;
    let divisor = speed + discriminant.max(Vec3A::ZERO).sqrt();
    let returns = discriminant.cmpge(Vec3A::ZERO) & divisor.cmpgt(Vec3A::ZERO);
    let outside = Vec3A::select(returns, beyond * 1.998 / divisor, Vec3A::INFINITY);
    let outside = Vec3A::select(above | below, outside, Vec3A::ZERO).max_element();
    (outside < seconds).then_some(seconds - outside)
}
