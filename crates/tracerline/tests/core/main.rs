//! The core, through its public API.

mod aids;
mod allocation;
mod bad_input;
mod ballistics;
mod checks;
mod clock;
mod cover;
mod crowds;
mod dancers;
mod delivery;
mod firing;
mod history;
mod mock_level;
mod news;
mod parts;
mod pool;
mod queries;
mod rig;
mod simple_pellets;
mod stalls;
mod sweeps;
mod weapon_files;
mod wire;
