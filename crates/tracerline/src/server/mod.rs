//! The server half: checks, damage, relevance and the link. It never imports the client half.

pub(crate) mod checks;
pub(crate) mod encounter;
pub(crate) mod event;
pub(crate) mod link;
pub(crate) mod mistakes;
pub(crate) mod relevance;
pub(crate) mod resolver;
pub(crate) mod rules;
pub(crate) mod settings;
pub(crate) mod terms;
