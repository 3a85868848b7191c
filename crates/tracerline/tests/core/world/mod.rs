//! How pellets and blasts meet targets in and behind cover, in every engine and on every screen.

mod changes;
mod inside;
mod splash;
mod stage;
mod wide;
