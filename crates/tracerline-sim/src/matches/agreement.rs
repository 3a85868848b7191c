//! Whether what shooters saw hit is what the server found.

use std::collections::HashMap;

use tracerline::{ActorId, ShotId};

/// Each pellet's first target on its shooter's screen, and on the server.
#[derive(Debug, Default)]
pub(crate) struct Agreement(HashMap<(ShotId, u16), [Option<ActorId>; 2]>);

impl Agreement {
    pub fn screen_saw(&mut self, hit: &tracerline::Hit) {
        if !hit.splash {
            self.0.entry((hit.source.shot, hit.source.pellet)).or_default()[0].get_or_insert(hit.target);
        }
    }

    pub fn server_found(&mut self, shot: ShotId, pellet: u16, target: ActorId) {
        self.0.entry((shot, pellet)).or_default()[1].get_or_insert(target);
    }

    /// `None` if neither side saw any hit.
    pub fn share(&self) -> Option<f64> {
        let agreed = self.0.values().filter(|[screen, server]| screen == server).count();
        (!self.0.is_empty()).then(|| agreed as f64 / self.0.len() as f64)
    }
}
