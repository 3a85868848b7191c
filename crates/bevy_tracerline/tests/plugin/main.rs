//! Headless apps that play against each other in virtual time.

mod animation;
mod drawing;
mod levels;
mod network;
mod recording;
mod support;
mod timing;
mod weapons;
