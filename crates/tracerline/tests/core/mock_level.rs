//! Levels that answer rays as the engines do.

use tracerline::*;

/// What an engine makes of a ray that starts inside a collider, and of back faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Habit {
    /// Both sides of every face are seen.
    #[default]
    BackFaces,
    /// Only faces that look at the ray are seen.
    FrontFaces,
    /// A ray that starts inside hits at distance 0, with no normal.
    SolidInside,
    /// A ray that starts inside a block ignores its whole collider, which is every block with the same material.
    SkipsItsCollider,
}

pub const HABITS: [Habit; 4] = [Habit::BackFaces, Habit::FrontFaces, Habit::SolidInside, Habit::SkipsItsCollider];

#[derive(Clone, Debug, Default)]
pub struct Blocks {
    pub habit: Habit,
    pub blocks: Vec<(Bounds, Material)>,
    pub rays: usize,
}

impl Blocks {
    /// Walls across the x axis, each from one x to another.
    pub fn walls(habit: Habit, walls: &[(f64, f64, &str)]) -> Self {
        let wall = |&(from, to, material): &(f64, f64, &str)| {
            (Bounds { min: [from, -30.0, -30.0], max: [to, 30.0, 30.0] }, Material::named(material))
        };
        Self { habit, blocks: walls.iter().map(wall).collect(), rays: 0 }
    }

    fn hit(&self, ray: &Ray) -> Option<RayHit> {
        let holds = |block: &Bounds| (0..3).all(|axis| (block.min[axis]..=block.max[axis]).contains(&ray.origin[axis]));
        let skipped = |material: Material| {
            self.habit == Habit::SkipsItsCollider
                && self.blocks.iter().any(|block| block.1 == material && holds(&block.0))
        };
        let hits = self.blocks.iter().zip(1..).filter_map(|(&(block, material), surface)| {
            let [enter, leave] = slabs(ray, &block).filter(|_| !skipped(material))?;
            let (distance, normal) = match self.habit {
                _ if enter.0 >= 0.0 => enter,
                Habit::BackFaces => leave,
                Habit::SolidInside => (0.0, [0.0; 3]),
                Habit::FrontFaces | Habit::SkipsItsCollider => return None,
            };
            (distance <= ray.length).then_some(RayHit::new(distance, normal, material, surface))
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl Level for Blocks {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.rays += rays.len();
        rays.iter().zip(hits).for_each(|(ray, hit)| *hit = self.hit(ray));
    }
}

/// The distances and outward normals at which the ray enters and leaves.
fn slabs(ray: &Ray, block: &Bounds) -> Option<[(f64, [f64; 3]); 2]> {
    let (mut enter, mut leave) = ((f64::NEG_INFINITY, [0.0; 3]), (f64::INFINITY, [0.0; 3]));
    for axis in 0..3 {
        let [low, high] = [block.min, block.max].map(|side| (side[axis] - ray.origin[axis]) / ray.direction[axis]);
        let normal =
            |sign: f64| std::array::from_fn(|index| f64::from(index == axis) * sign * ray.direction[axis].signum());
        if low.min(high) > enter.0 {
            enter = (low.min(high), normal(-1.0));
        }
        if low.max(high) < leave.0 {
            leave = (low.max(high), normal(1.0));
        }
    }
    (enter.0 <= leave.0 && leave.0 >= 0.0).then_some([enter, leave])
}

/// Endless planes through the origin, by their normals.
pub struct Planes(pub Vec<glam::DVec3>, pub usize);

impl Level for Planes {
    fn cast(&mut self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        self.1 += rays.len();
        for (ray, hit) in rays.iter().zip(hits) {
            let meet = |normal: &glam::DVec3| {
                let distance = -normal.dot(ray.origin.into()) / normal.dot(ray.direction.into());
                let hit = RayHit::new(distance, (*normal).into(), Material::DEFAULT, 1);
                (0.0..=ray.length).contains(&distance).then_some(hit)
            };
            *hit = self.0.iter().filter_map(meet).min_by(|a, b| a.distance.total_cmp(&b.distance));
        }
    }
}
