//! The C API. `include/tracerline.h` is generated from this crate, and `docs/c.md` is its manual.
//!
//! Every function takes pointers on the terms that stand at the top of the header, in `bindings/generate/preface.txt`.
#![allow(unsafe_code, reason = "a C API takes pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states one set of terms for all functions")]

mod abi;
mod actor;
mod aids;
mod authority;
mod change;
mod checks;
mod claim;
mod client;
mod clock;
mod command;
mod context;
mod effect;
mod encounter;
mod environment;
mod event;
mod history;
mod level;
mod part;
mod pool;
mod poses;
mod projectile;
mod recorder;
mod recording;
mod resolver;
mod rules;
mod server;
mod settings;
mod shooter;
mod shot;
mod space;
mod status;
mod viewer;
mod warning;
mod warning_kind;
mod weapons;

pub use {actor::*, checks::*, claim::*, history::*, recorder::*, status::*, viewer::*, warning::*, weapons::*};
pub use {aids::*, authority::*, client::*, clock::*, context::*, effect::*, environment::*, event::*, level::*};
pub use {change::*, command::*, encounter::*, projectile::*, warning_kind::*};
pub use {pool::*, poses::*, resolver::*, rules::*, server::*, settings::*, shooter::*, shot::*, space::*};
