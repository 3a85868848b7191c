//! Tracerline as a Godot 4 extension. `docs/godot.md` is its manual, and the comments on its classes are the editor's
//! help.
//!
//! The `godot` crate is built with few classes, so physics, shapes and multimeshes are called by name.

mod client;
mod clock;
mod convert;
mod event;
mod failure;
mod fire;
mod half;
mod hitbox;
mod level;
mod names;
mod poses;
mod rules;
mod server;
mod streaks;
mod target;

#[allow(unsafe_code, reason = "the trait vouches that scripts use our objects on one thread, as the manual asks")]
mod entry {
    use godot::prelude::*;

    struct Tracerline;

    #[gdextension]
    unsafe impl ExtensionLibrary for Tracerline {}
}
