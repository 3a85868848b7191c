//! Poses, which are most of a recording. Each is a row of words, stored as its changes from the actor's last row.
//!
//! A pose is its actor's id, its number of hitboxes, a stride for each change, a zero, and each change's difference. A
//! stride is how many words further on a change lies than the one before. Strides repeat, so they deflate well side by
//! side. In format 1 each is followed by its difference.

use glam::Vec4;

use crate::base::hash::Map;
use crate::base::id::{ActorId, Team};
use crate::base::limits::MAX_HITBOXES;
use crate::base::name::{Material, Zone};
use crate::geometry::shape::{Hitbox, Shape};
use crate::model::target::Target;
use crate::record::field::{Format, Get, Input, Put};

/// A row starts with this many words for the target, in the order of [`to_row`].
const TARGET_WORDS: usize = 15;
/// Each hitbox follows with this many: its kind of shape, its zone, two vectors, and a radius or a rotation.
const HITBOX_WORDS: usize = 12;
const SPHERE: i64 = 0;
const CAPSULE: i64 = 1;
const CUBOID: i64 = 2;
/// Writer and reader both forget every row when they hold this many, so that ids which come and go use no memory.
const MAX_ROWS: usize = 16_384;
const DRAWN_STEPS_PER_UNIT: f64 = 8192.0;
/// The low bits of a 64-bit number that are zero if it came from a 32-bit one. They are rotated to the top, where they
/// add nothing to a difference.
const SPARE_BITS: u32 = 29;

/// How finely numbers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    /// To the bit, for a replay.
    Exact,
    /// To 1/8192, for a picture.
    Drawn,
}

impl Precision {
    fn encode_f64(self, number: f64) -> i64 {
        match self {
            Self::Exact => number.to_bits().rotate_right(SPARE_BITS) as i64,
            Self::Drawn => (number * DRAWN_STEPS_PER_UNIT + 0.5_f64.copysign(number)) as i64,
        }
    }

    fn decode_f64(self, word: i64) -> f64 {
        match self {
            Self::Exact => f64::from_bits((word as u64).rotate_left(SPARE_BITS)),
            Self::Drawn => word as f64 / DRAWN_STEPS_PER_UNIT,
        }
    }

    fn encode_f32(self, number: f32) -> i64 {
        match self {
            Self::Exact => number.to_bits().into(),
            Self::Drawn => self.encode_f64(number.into()),
        }
    }

    fn decode_f32(self, word: i64) -> f32 {
        match self {
            Self::Exact => f32::from_bits(word as u32),
            Self::Drawn => self.decode_f64(word) as f32,
        }
    }

    fn encode_rotation(self, rotation: [f32; 4]) -> [i64; 4] {
        let rotation = match self {
            Self::Exact => rotation,
            // A game's rotation may have any length, and a short one would round to nothing.
            Self::Drawn => Vec4::from(rotation).normalize().into(),
        };
        rotation.map(|number| self.encode_f32(number))
    }
}

/// The writer's or the reader's memory of the poses so far. Both see the same poses in order, so both hold the same.
#[derive(Debug, Default)]
pub(crate) struct PoseCoder {
    last_rows: LastRows,
    /// The row that is being written, kept for its memory.
    row: Vec<i64>,
    /// Where the row that is being read has changed, kept for its memory.
    changed: Vec<usize>,
}

impl PoseCoder {
    /// The target has been checked.
    pub fn put(&mut self, target: &Target<'_>, precision: Precision, out: &mut Vec<u8>) {
        (target.id, target.hitboxes.len()).put(out);
        to_row(target, precision, &mut self.row);
        let last_row = self.last_rows.of(target.id, precision, target.hitboxes.len());
        debug_assert_eq!(self.row.len(), last_row.len());
        // Places count from 1, which keeps a stride of 0 for the end.
        let mut last_place = 0_usize;
        for ((last, word), place) in last_row.iter().zip(&self.row).zip(1..) {
            if word != last {
                (place - last_place).put(out);
                last_place = place;
            }
        }
        out.push(0);
        for (last, &word) in last_row.iter_mut().zip(&self.row).filter(|(last, word)| **last != **word) {
            word.wrapping_sub(*last).put(out);
            *last = word;
        }
    }

    /// Gives a target with no hitboxes, and then those.
    pub fn get(&mut self, precision: Precision, input: &mut Input<'_>) -> Option<(Target<'static>, Vec<Hitbox>)> {
        let id: ActorId = input.get()?;
        let hitboxes = usize::get(input).filter(|&count| count <= MAX_HITBOXES)?;
        let row = self.last_rows.of(id, precision, hitboxes);
        let mut place = 0_usize;
        self.changed.clear();
        while let stride @ 1.. = usize::get(input)? {
            place = place.checked_add(stride).filter(|&place| place <= row.len())?;
            match input.format() {
                Format::One => row[place - 1] = row[place - 1].wrapping_add(input.get()?),
                Format::Two => self.changed.push(place - 1),
            }
        }
        for &index in &self.changed {
            row[index] = row[index].wrapping_add(input.get()?);
        }
        let (target, hitboxes) = row.split_first_chunk()?;
        let hitboxes = hitboxes.as_chunks().0.iter().map(|words| hitbox_from(words, precision));
        Some((target_from(id, target, precision), hitboxes.collect::<Option<_>>()?))
    }
}

/// At most `MAX_ROWS`.
#[derive(Debug, Default)]
struct LastRows(Map<(Precision, ActorId), Vec<i64>>);

impl LastRows {
    /// An actor's last row, cut or filled with zeros to fit so many hitboxes.
    fn of(&mut self, actor: ActorId, precision: Precision, hitboxes: usize) -> &mut [i64] {
        if self.0.len() >= MAX_ROWS {
            self.0.clear();
        }
        let row = self.0.entry((precision, actor)).or_default();
        row.resize(TARGET_WORDS + HITBOX_WORDS * hitboxes, 0);
        row
    }
}

fn to_row(target: &Target<'_>, precision: Precision, row: &mut Vec<i64>) {
    row.clear();
    row.extend(target.position.map(|number| precision.encode_f64(number)));
    row.extend(target.eye.map(|number| precision.encode_f64(number)));
    row.extend(precision.encode_rotation(target.rotation));
    row.extend([
        i64::from(target.life),
        i64::from(target.teleported),
        encode_optional(target.team.map(|team| team.0.into())),
        encode_optional(target.material.map(|material| material.0)),
        encode_optional(target.rides.map(|mount| mount.0)),
    ]);
    for hitbox in target.hitboxes {
        let (kind, first, second, last) = match hitbox.shape {
            Shape::Sphere { center, radius } => (SPHERE, center, [0.0; 3], [precision.encode_f32(radius), 0, 0, 0]),
            Shape::Capsule { a, b, radius } => (CAPSULE, a, b, [precision.encode_f32(radius), 0, 0, 0]),
            Shape::Cuboid { center, half, rotation } => (CUBOID, center, half, precision.encode_rotation(rotation)),
        };
        row.extend([kind, hitbox.zone.0.into()]);
        row.extend(first.map(|number| precision.encode_f32(number)));
        row.extend(second.map(|number| precision.encode_f32(number)));
        row.extend(last);
    }
}

fn target_from(id: ActorId, words: &[i64; TARGET_WORDS], precision: Precision) -> Target<'static> {
    let [x, y, z, eye_x, eye_y, eye_z, rotation @ .., life, teleported, team, material, rides] = *words;
    Target {
        eye: [eye_x, eye_y, eye_z].map(|word| precision.decode_f64(word)),
        rotation: rotation.map(|word| precision.decode_f32(word)),
        life: life as u32,
        teleported: teleported != 0,
        team: decode_optional(team).map(|team| Team(team as u16)),
        material: decode_optional(material).map(Material),
        rides: decode_optional(rides).map(ActorId),
        ..Target::new(id, [x, y, z].map(|word| precision.decode_f64(word)), &[])
    }
}

fn hitbox_from(words: &[i64; HITBOX_WORDS], precision: Precision) -> Option<Hitbox> {
    let [kind, zone, numbers @ ..] = *words;
    let zone = Zone(zone as u32);
    let [ax, ay, az, bx, by, bz, last @ ..] = numbers.map(|word| precision.decode_f32(word));
    match kind {
        SPHERE => Some(Hitbox::sphere(zone, [ax, ay, az], last[0])),
        CAPSULE => Some(Hitbox::capsule(zone, [ax, ay, az], [bx, by, bz], last[0])),
        CUBOID => Some(Hitbox::cuboid(zone, [ax, ay, az], [bx, by, bz], last)),
        _ => None,
    }
}

fn encode_optional(id: Option<u32>) -> i64 {
    id.map_or(0, |id| i64::from(id) + 1)
}

fn decode_optional(word: i64) -> Option<u32> {
    (word != 0).then(|| word.wrapping_sub(1) as u32)
}
