//! Tracerline as a Godot 4 extension. `docs/godot.md` is its manual, and the comments on its classes are the editor's
//! help.
//!
//! The `godot` crate is built with few classes, so physics, shapes and multimeshes are called by name, or through
//! `engine`. The nodes that do the wiring are scripts, in `../nodes`.

mod actor;
mod attachment;
mod batch;
mod change;
mod client;
mod clock;
mod convert;
mod engine;
mod event;
mod facts;
mod failure;
mod fire;
mod flights;
mod form;
mod half;
mod hitbox;
mod level;
mod limbs;
mod materials;
mod names;
mod outbox;
mod own_shots;
mod place;
mod poses;
mod post;
mod recorder;
mod rewind;
mod rules;
mod server;
mod streaks;
mod target;
mod view;

#[allow(unsafe_code, reason = "the trait vouches that scripts use our objects on one thread, as the manual asks")]
mod entry {
    use godot::prelude::*;

    struct Tracerline;

    #[gdextension]
    unsafe impl ExtensionLibrary for Tracerline {}
}
