//! The exact test of a moving pellet against one moving target: first its sphere, then its hitboxes.

use glam::DVec3;

use crate::base::limits::{self, MAX_HITBOXES};
use crate::base::name::Material;
use crate::base::prefetch::prefetch;
use crate::geometry::extent::{Extent, FatSegment};
use crate::geometry::rotation::angle_bound;
use crate::geometry::segment::pass_sphere;
use crate::geometry::solid::Solid;
use crate::rewind::motion::Motion;

/// A turning or deforming hitbox is tested in substeps that stay about this near to its true motion, in metres.
const SUBSTEP_ERROR: f64 = 0.0005;
const MAX_SUBSTEPS: u32 = 32;

/// A bit for each of a target's hitboxes.
type HitboxMask = [u64; MAX_HITBOXES / 64];

/// A piece of a pellet's path between two records. A place on it is given by `along`, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathPiece {
    pub from: DVec3,
    pub span: DVec3,
    /// Half the acceleration, times the square of the piece's seconds. It bends the line into the curve.
    pub bow: DVec3,
    /// How far the targets are from one record to the next at its start, and how much further at its end.
    pub fraction: f64,
    pub fraction_span: f64,
}

impl PathPiece {
    pub fn point(&self, along: f64) -> DVec3 {
        self.from + (self.span - self.bow * (1.0 - along)) * along
    }

    fn fraction(&self, along: f64) -> f64 {
        self.fraction + self.fraction_span * along
    }

    /// The pellet's place in the frame that the target has at that moment.
    #[inline]
    fn local_point(&self, motion: &Motion<'_>, along: f64) -> DVec3 {
        motion.transform(self.fraction(along)).to_local(self.point(along))
    }
}

/// Where on a [`PathPiece`] a pellet first touches a target, and which hitbox it touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstTouch {
    pub along: f64,
    pub hitbox: usize,
}

/// What a pellet needs to know of a mover, to bounce off it or pass through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CoverTouch {
    pub material: Material,
    pub normal: DVec3,
    /// Of the point that is touched.
    pub velocity: DVec3,
    /// The path inside the hitbox.
    pub depth: f64,
}

/// At least how far a curve with this bow lies from its chord.
#[inline]
pub(crate) fn sag(bow: DVec3) -> f64 {
    0.25 * bow.abs().element_sum()
}

/// The next whole number above `needed`, up to the limit.
#[inline]
fn substeps(needed: f64) -> u32 {
    (needed as u32).min(MAX_SUBSTEPS - 1) + 1
}

pub(crate) fn enter_body(motion: &Motion<'_>, piece: &PathPiece, radius: f64) -> Option<FirstTouch> {
    let sphere = motion.sphere();
    let relative_span = piece.span - sphere.span * piece.fraction_span;
    let relative_start = piece.from - sphere.from - sphere.span * piece.fraction;
    let (enter, leave) = pass_sphere(relative_start, relative_span, sphere.radius + radius + sag(piece.bow))?;
    prefetch(motion.hitboxes.limbs);
    prefetch(motion.hitboxes.moving);
    prefetch(motion.next_hitboxes.moving);

    // In the body's own frame a turn bends the pellet's path, so that is followed in straight substeps.
    let inside = leave - enter;
    let angle = angle_bound(motion.from.rotation, motion.to.rotation) * piece.fraction_span * inside;
    let length = (piece.span - (motion.to.position - motion.from.position) * piece.fraction_span).length() * inside;
    let lever = sphere.from.distance(motion.from.position) + sphere.radius + radius;
    let deviation = angle * (0.25 * length + 0.125 * lever * angle) + 4.0 * sag(piece.bow) * inside * inside;
    // A chord's error falls with the square of their number.
    let count = substeps((deviation / SUBSTEP_ERROR).sqrt());
    let step = inside / f64::from(count);

    let mut from = piece.local_point(motion, enter);
    let end = piece.local_point(motion, enter + step * f64::from(count - 1) + step);
    let margin = if count > 1 { 2.0 * deviation } else { 0.0 };
    let candidates = hitboxes_near(motion, &FatSegment::new(from, end, radius + margin))?;
    for index in 0..count {
        let start = enter + step * f64::from(index);
        let to = if index + 1 == count { end } else { piece.local_point(motion, start + step) };
        let substep = PathPiece {
            from,
            span: to - from,
            bow: DVec3::ZERO,
            fraction: piece.fraction(start),
            fraction_span: piece.fraction_span * step,
        };
        if let Some(FirstTouch { along, hitbox }) = enter_hitboxes(motion, candidates, &substep, radius) {
            return Some(FirstTouch { along: (start + step * along).min(1.0), hitbox });
        }
        from = to;
    }
    None
}

/// The hitboxes that a segment in the body's frame may touch, if there are any.
#[inline]
fn hitboxes_near(motion: &Motion<'_>, segment: &FatSegment) -> Option<HitboxMask> {
    debug_assert!(motion.hitboxes.len() <= MAX_HITBOXES && motion.hitboxes.len() == motion.next_hitboxes.len());
    if !segment.touches(&motion.local_extent()) {
        return None;
    }
    let mut near = HitboxMask::default();
    let has_one_rig = std::ptr::eq(motion.hitboxes.limbs, motion.next_hitboxes.limbs);
    for (hitbox, limb) in motion.hitboxes.limbs.iter().enumerate() {
        let now = motion.hitboxes.shape(hitbox);
        let extent = if has_one_rig && limb.moving == 0 {
            Extent::of_hitbox(&now, &now)
        } else {
            Extent::of_hitbox(&now, &motion.next_hitboxes.shape(hitbox))
        };
        let touches = segment.touches(&extent);
        // The remainder changes nothing, and spares a check of the index.
        near[hitbox / 64 % near.len()] |= u64::from(touches) << (hitbox % 64);
    }
    near.iter().any(|&bits| bits != 0).then_some(near)
}

/// `piece` is straight, and in the body's frame. A tie goes to the first hitbox.
#[inline(always)]
fn enter_hitboxes(motion: &Motion<'_>, candidates: HitboxMask, piece: &PathPiece, radius: f64) -> Option<FirstTouch> {
    let mut first: Option<FirstTouch> = None;
    for (word, mut bits) in candidates.into_iter().enumerate() {
        while bits != 0 {
            let hitbox = 64 * word + bits.trailing_zeros() as usize;
            if let Some(along) = enter_hitbox(motion, hitbox, piece, radius)
                && first.is_none_or(|earliest| along < earliest.along)
            {
                first = Some(FirstTouch { along, hitbox });
            }
            bits &= bits - 1;
        }
    }
    first
}

/// The hitbox's centre moves exactly; its form is held still within each substep.
#[inline]
fn enter_hitbox(motion: &Motion<'_>, index: usize, piece: &PathPiece, radius: f64) -> Option<f64> {
    let (center, solid) = Solid::of(&motion.hitboxes.shape(index));
    let (next_center, next_solid) = Solid::of(&motion.next_hitboxes.shape(index));
    let shift = next_center - center;
    let from = piece.from - center - shift * piece.fraction;
    let span = piece.span - shift * piece.fraction_span;
    let (enter, leave) = pass_sphere(from, span, solid.reach().max(next_solid.reach()) + radius + 1e-6)?;
    let change = solid.change(&next_solid) * piece.fraction_span * (leave - enter);
    // The form is held as it is halfway through a substep, so it is off by half the substep's change.
    let count = substeps(change / (2.0 * SUBSTEP_ERROR));
    let step = (leave - enter) / f64::from(count);
    (0..count).find_map(|index| {
        let start = enter + step * f64::from(index);
        let held = solid.blend(&next_solid, piece.fraction(start + 0.5 * step));
        held.enter(from + span * start, span * step, radius).map(|along| start + step * along)
    })
}

/// The point of the touched hitbox that is nearest to the pellet's centre.
pub(crate) fn touched_point(motion: &Motion<'_>, piece: &PathPiece, FirstTouch { along, hitbox }: FirstTouch) -> DVec3 {
    let fraction = piece.fraction(along);
    let (center, solid) = motion.hitbox(hitbox, fraction);
    let from_center = piece.local_point(motion, along) - center;
    if solid.distance(from_center) <= 0.0 {
        return piece.point(along);
    }
    motion.transform(fraction).to_world(center + solid.nearest(from_center))
}

/// `seconds` is the time between the motion's two records.
pub(crate) fn touch_cover(
    motion: &Motion<'_>,
    piece: &PathPiece,
    FirstTouch { along, hitbox }: FirstTouch,
    material: Material,
    seconds: f64,
) -> CoverTouch {
    let fraction = piece.fraction(along);
    let transform = motion.transform(fraction);
    let (center, solid) = motion.hitbox(hitbox, fraction);
    let point = transform.to_local(piece.point(along)) - center;
    // The far side is where a ray that comes back from beyond the hitbox enters it.
    let through = transform.rotation.conjugate() * piece.span.normalize_or_zero() * (2.0 * solid.reach() + 1.0);
    let far_side = solid.enter(point + through, -through, 0.0).unwrap_or(1.0);
    let first_place = motion.transform(0.0).to_world(motion.hitbox(hitbox, 0.0).0 + point);
    let last_place = motion.transform(1.0).to_world(motion.hitbox(hitbox, 1.0).0 + point);
    CoverTouch {
        material,
        normal: transform.rotation * solid.normal(point),
        velocity: ((last_place - first_place) / seconds).clamp_length_max(limits::MAX_BODY_SPEED),
        depth: through.length() * (1.0 - far_side),
    }
}
