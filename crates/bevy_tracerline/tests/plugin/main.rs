//! Headless apps that play against each other in virtual time.

mod abilities;
mod animation;
mod drawing;
mod levels;
mod network;
mod recording;
mod rewind;
mod support;
mod timing;
mod weapons;
