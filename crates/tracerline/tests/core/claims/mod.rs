//! Claims, with the link and without it.

mod bytes;
mod cover;
mod duel;
mod exact_screens;
mod forgery;
mod granting;
mod interruptions;
mod misses;
mod screens;
mod waiting;
mod window;
