//! Poses, which are most of a recording. Each is a row of words, stored as its changes from the actor's last row.

use glam::Vec4;

use crate::base::hash::Map;
use crate::base::id::{ActorId, Team};
use crate::base::limits::MAX_HITBOXES;
use crate::base::name::{Material, Zone};
use crate::geometry::shape::{Hitbox, Shape};
use crate::model::target::Target;
use crate::record::field::{Get, Put};

const TARGET_WORDS: usize = 15;
const HITBOX_WORDS: usize = 12;
/// Writer and reader both forget every row when they hold this many, so that ids which come and go use no memory.
const MAX_ROWS: usize = 16_384;
const STEPS_PER_UNIT: f64 = 8192.0;
/// The bits of a 64-bit number that are zero if it came from a 32-bit one.
const SPARE_BITS: u32 = 29;

/// How finely numbers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grain {
    /// To the bit, for a replay.
    Exact,
    /// To 1/8192, for a picture.
    Drawn,
}

impl Grain {
    fn wide(self, number: f64) -> i64 {
        match self {
            Self::Exact => number.to_bits().rotate_right(SPARE_BITS) as i64,
            Self::Drawn => (number * STEPS_PER_UNIT + 0.5_f64.copysign(number)) as i64,
        }
    }

    fn narrow(self, number: f32) -> i64 {
        if self == Self::Exact { number.to_bits().into() } else { self.wide(number.into()) }
    }

    fn rotation(self, rotation: [f32; 4]) -> [i64; 4] {
        let rotation = if self == Self::Exact { rotation } else { Vec4::from(rotation).normalize().into() };
        rotation.map(|number| self.narrow(number))
    }

    fn wide_of(self, word: i64) -> f64 {
        match self {
            Self::Exact => f64::from_bits((word as u64).rotate_left(SPARE_BITS)),
            Self::Drawn => word as f64 / STEPS_PER_UNIT,
        }
    }

    fn narrow_of<const N: usize>(self, words: &[i64]) -> [f32; N] {
        let number =
            |word: i64| if self == Self::Exact { f32::from_bits(word as u32) } else { self.wide_of(word) as f32 };
        std::array::from_fn(|index| number(words[index]))
    }
}

#[derive(Debug, Default)]
pub(crate) struct PoseCoder {
    rows: Map<(Grain, ActorId), Vec<i64>>,
    row: Vec<i64>,
}

impl PoseCoder {
    /// The target has been checked.
    pub fn put(&mut self, target: &Target<'_>, grain: Grain, out: &mut Vec<u8>) {
        (target.id, target.hitboxes.len()).put(out);
        spell(target, grain, &mut self.row);
        let last = last_row(&mut self.rows, (grain, target.id), self.row.len());
        let mut next = 0;
        for (index, (last, &word)) in last.iter_mut().zip(&self.row).enumerate().filter(|(_, (a, b))| **a != **b) {
            (index + 1 - next, word.wrapping_sub(std::mem::replace(last, word))).put(out);
            next = index + 1;
        }
        out.push(0);
    }

    /// Gives a target with no hitboxes, and then those.
    pub fn get(&mut self, grain: Grain, input: &mut &[u8]) -> Option<(Target<'static>, Vec<Hitbox>)> {
        let (id, count) = <(ActorId, usize)>::get(input).filter(|&(_, count)| count <= MAX_HITBOXES)?;
        let row = last_row(&mut self.rows, (grain, id), TARGET_WORDS + HITBOX_WORDS * count);
        let mut next = 0_usize;
        while let stride @ 1.. = usize::get(input)? {
            next = next.checked_add(stride)?;
            let word = row.get_mut(next - 1)?;
            *word = word.wrapping_add(i64::get(input)?);
        }
        let point = |first: usize| std::array::from_fn(|axis| grain.wide_of(row[first + axis]));
        let optional = |index: usize| (row[index] != 0).then(|| row[index].wrapping_sub(1) as u32);
        let target = Target {
            eye: point(3),
            rotation: grain.narrow_of(&row[6..]),
            life: row[10] as u32,
            teleported: row[11] != 0,
            team: optional(12).map(|team| Team(team as u16)),
            material: optional(13).map(Material),
            rides: optional(14).map(ActorId),
            ..Target::new(id, point(0), &[])
        };
        let mut hitboxes = Vec::with_capacity(count);
        for words in row[TARGET_WORDS..].chunks(HITBOX_WORDS) {
            let (zone, first, second) =
                (Zone(words[1] as u32), grain.narrow_of(&words[2..]), grain.narrow_of(&words[5..]));
            let last: [f32; 4] = grain.narrow_of(&words[8..]);
            hitboxes.push(match words[0] {
                0 => Hitbox::sphere(zone, first, last[0]),
                1 => Hitbox::capsule(zone, first, second, last[0]),
                2 => Hitbox::cuboid(zone, first, second, last),
                _ => return None,
            });
        }
        Some((target, hitboxes))
    }
}

fn last_row(rows: &mut Map<(Grain, ActorId), Vec<i64>>, key: (Grain, ActorId), words: usize) -> &mut [i64] {
    if rows.len() >= MAX_ROWS {
        rows.clear();
    }
    let row = rows.entry(key).or_default();
    row.resize(words, 0);
    row
}

fn spell(target: &Target<'_>, grain: Grain, row: &mut Vec<i64>) {
    let optional = |value: Option<u32>| value.map_or(0, |value| i64::from(value) + 1);
    row.clear();
    row.extend([target.position, target.eye].as_flattened().iter().map(|&number| grain.wide(number)));
    row.extend(grain.rotation(target.rotation));
    row.extend([i64::from(target.life), target.teleported.into(), optional(target.team.map(|team| team.0.into()))]);
    row.extend([target.material.map(|material| material.0), target.rides.map(|mount| mount.0)].map(optional));
    for hitbox in target.hitboxes {
        let (kind, first, second, last) = match hitbox.shape {
            Shape::Sphere { center, radius } => (0, center, [0.0; 3], [grain.narrow(radius), 0, 0, 0]),
            Shape::Capsule { a, b, radius } => (1, a, b, [grain.narrow(radius), 0, 0, 0]),
            Shape::Cuboid { center, half, rotation } => (2, center, half, grain.rotation(rotation)),
        };
        row.extend([kind, hitbox.zone.0.into()]);
        row.extend([first, second].as_flattened().iter().map(|&number| grain.narrow(number)));
        row.extend(last);
    }
}
