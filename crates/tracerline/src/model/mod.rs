//! What there is: weapons, shots, shooters, targets, and how flights turn and end.

pub(crate) mod anchor;
pub(crate) mod cadence;
pub(crate) mod change;
pub(crate) mod claim;
pub(crate) mod command;
pub(crate) mod contact;
pub(crate) mod course;
pub(crate) mod ending;
pub(crate) mod environment;
pub(crate) mod heat;
pub(crate) mod hold;
pub(crate) mod leg;
pub(crate) mod relaunched;
pub(crate) mod shooter;
pub(crate) mod shot;
pub(crate) mod state;
pub(crate) mod target;
pub(crate) mod verdict;
pub(crate) mod warning;
pub(crate) mod weapon;
