//! Names as 32-bit hashes, so that machines, files and engines agree on them with no registry.

use std::fmt;

macro_rules! hashed_name {
    ($(#[$doc:meta])* $name:ident, $common:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of `name`: the 32-bit FNV-1a hash of its UTF-8 bytes. Case matters.
            pub const fn named(name: &str) -> Self {
                Self(hash_name(name))
            }

            /// Its name, if it is one that most games have. A hash cannot give any other back.
            pub(crate) fn common_name(self) -> Option<&'static str> {
                $common.into_iter().find(|name| Self::named(name) == self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.common_name() {
                    Some(name) => formatter.debug_tuple(stringify!($name)).field(&name).finish(),
                    None => formatter.debug_tuple(stringify!($name)).field(&self.0).finish(),
                }
            }
        }
    };
}

hashed_name! {
    /// What a piece of cover is made of, such as `"glass"`.
    Material, ["default", "target"]
}
hashed_name! {
    /// A part of a target, such as `"head"`. It prints by name if that is a common one; see
    /// [`Weapons::zone_name`](crate::Weapons::zone_name) for the others.
    Zone, [
        "default", "head", "neck", "body", "chest", "torso", "stomach", "pelvis", "arm", "arms", "hand", "leg", "legs",
        "foot", "limb",
    ]
}
hashed_name! {
    /// A state of the shooter that changes how its shots look, such as a power-up.
    Style, ["default"]
}
hashed_name! {
    /// The effect to play for an impact, such as `"dust"`.
    Cue, ["default"]
}

impl Material {
    /// `"default"`: cover that names no material.
    pub const DEFAULT: Self = Self::named("default");
    /// `"target"`: the material of every target that takes damage.
    pub const TARGET: Self = Self::named("target");
    /// `"<field>"`: makes a target a field, which stops and shields nothing. The server's rules hear of each pellet that
    /// enters it.
    pub const FIELD: Self = Self::named("<field>");
}

impl Cue {
    /// `"default"`: the cue when a weapon names none.
    pub const DEFAULT: Self = Self::named("default");
}

/// 32-bit FNV-1a. Files, recordings and engines hold these hashes, so it must never change.
pub(crate) const fn hash_name(name: &str) -> u32 {
    let bytes = name.as_bytes();
    let mut hash: u32 = 0x811c_9dc5;
    let mut index = 0;
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    hash
}
