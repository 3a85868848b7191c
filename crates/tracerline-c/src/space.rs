//! The game's units and axes, and the way between them and the core's.

use crate::abi::plain;
use crate::status::{Fallible, TlStatus};

/// A position, a direction or a velocity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TlVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A vector that is ready for an instance buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TlVec3f {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as the engine holds it. All zeros is no rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TlQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// One way along one of the game's axes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TlAxis {
    PlusX = 1,
    PlusY = 2,
    PlusZ = 3,
    MinusX = 4,
    MinusY = 5,
    MinusZ = 6,
}

/// The game's units and axes. Its handedness follows from the three axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlSpace {
    /// `sizeof(TlSpace)`.
    pub size: u32,
    /// A `TlAxis`. +Y in Unreal, +X in Unity.
    pub right: u32,
    /// A `TlAxis`. +Z in Unreal, +Y in Unity.
    pub up: u32,
    /// A `TlAxis`. +X in Unreal, +Z in Unity.
    pub forward: u32,
    /// 100 in Unreal, 1 in Unity.
    pub units_per_metre: f64,
}
plain!(TlSpace, units_per_metre: f64);

/// The core works in metres, with +X right, +Y up and -Z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    /// For each of the core's axes, the game's axis that lies along it, and which way.
    axes: [usize; 3],
    signs: [f64; 3],
    /// -1 where the game is left-handed.
    mirror: f64,
    units: f64,
}

impl Space {
    pub const CORE: Self = Self { axes: [0, 1, 2], signs: [1.0; 3], mirror: 1.0, units: 1.0 };

    pub fn new(space: &TlSpace) -> Fallible<Self> {
        let codes = [space.right, space.up, space.forward];
        let axes = codes.map(|code| code.wrapping_sub(1) as usize % 3);
        let distinct = axes[0] != axes[1] && axes[1] != axes[2] && axes[0] != axes[2];
        if !distinct || codes.iter().any(|code| !(1..=6).contains(code)) {
            let message =
                format!("right, up and forward are {codes:?}, but must be TlAxis values on three different axes");
            return Err(TlStatus::Invalid.because(message));
        }
        let units = space.units_per_metre;
        if !(1e-6..=1e6).contains(&units) {
            return Err(TlStatus::Invalid.because(format!("units_per_metre is {units}, but must be from 1e-6 to 1e6")));
        }
        let [right, up, forward] = codes.map(|code| if code <= TlAxis::PlusZ as u32 { 1.0 } else { -1.0 });
        let parity = if (axes[0] + 1) % 3 == axes[1] { 1.0 } else { -1.0 };
        Ok(Self { axes, signs: [right, up, -forward], mirror: -parity * right * up * forward, units })
    }

    pub fn length_in(&self, length: f64) -> f64 {
        length / self.units
    }

    pub fn length_out(&self, metres: f64) -> f64 {
        metres * self.units
    }

    /// For directions and normals, which have no unit.
    pub fn direction_in(&self, TlVec3 { x, y, z }: TlVec3) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.signs[axis] * [x, y, z][self.axes[axis]])
    }

    pub fn direction_out(&self, direction: [f64; 3]) -> TlVec3 {
        let mut game = [0.0; 3];
        // Adding zero keeps a flipped axis from printing as -0.
        (0..3).for_each(|axis| game[self.axes[axis]] = self.signs[axis] * direction[axis] + 0.0);
        TlVec3 { x: game[0], y: game[1], z: game[2] }
    }

    /// For positions, offsets, velocities and accelerations.
    pub fn vector_in(&self, vector: TlVec3) -> [f64; 3] {
        self.direction_in(vector).map(|length| self.length_in(length))
    }

    pub fn vector_out(&self, vector: [f64; 3]) -> TlVec3 {
        self.direction_out(vector.map(|metres| self.length_out(metres)))
    }

    /// For a box's half sizes, which change places but not sign.
    pub fn size_in(&self, TlVec3 { x, y, z }: TlVec3) -> [f64; 3] {
        self.axes.map(|axis| self.length_in([x, y, z][axis]))
    }

    pub fn size_out(&self, size: [f64; 3]) -> TlVec3 {
        let TlVec3 { x, y, z } = self.vector_out(size);
        TlVec3 { x: x.abs(), y: y.abs(), z: z.abs() }
    }

    pub fn rotation_out(&self, [x, y, z, w]: [f64; 4]) -> TlQuat {
        let TlVec3 { x, y, z } = self.direction_out([x, y, z].map(|component| component * self.mirror));
        TlQuat { x, y, z, w }
    }

    /// A mirror reverses the sense of a turn, so the quaternion's axis flips once more than a direction does.
    pub fn rotation_in(&self, rotation: TlQuat) -> [f64; 4] {
        if rotation == TlQuat::default() {
            return [0.0, 0.0, 0.0, 1.0];
        }
        let TlQuat { x, y, z, w } = rotation;
        let [x, y, z] = self.direction_in(TlVec3 { x, y, z }).map(|component| component * self.mirror);
        [x, y, z, w]
    }
}

impl From<TlVec3> for TlVec3f {
    fn from(TlVec3 { x, y, z }: TlVec3) -> Self {
        Self { x: x as f32, y: y as f32, z: z as f32 }
    }
}
