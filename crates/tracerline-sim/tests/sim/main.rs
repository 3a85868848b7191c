//! The library as a whole, through the test kit.

mod audit;
mod cases;
mod chaos;
mod claims;
mod decals;
mod docs;
mod drawing;
mod files;
mod homing;
mod matches;
mod rejoining;
mod same_points;
mod schema;
