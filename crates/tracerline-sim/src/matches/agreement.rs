//! Whether what shooters saw hit is what the server found.

use std::collections::HashMap;

use tracerline::{ActorId, ShotId, Zone};

use super::HitCounts;
use crate::bots::HEAD;

/// One pellet's first direct hit on each side.
#[derive(Clone, Copy, Debug, Default)]
struct FirstHits {
    screen: Option<(ActorId, Zone)>,
    server: Option<(ActorId, Zone)>,
}

/// Each pellet's first direct hit on its shooter's screen, and on the server.
#[derive(Debug, Default)]
pub(crate) struct Agreement(HashMap<(ShotId, u16), FirstHits>);

impl Agreement {
    pub fn screen_saw(&mut self, hit: &tracerline::Hit) {
        if !hit.splash {
            self.pellet(hit.source.shot, hit.source.pellet).screen.get_or_insert((hit.target, hit.zone));
        }
    }

    pub fn server_found(&mut self, shot: ShotId, pellet: u16, target: ActorId, zone: Zone) {
        self.pellet(shot, pellet).server.get_or_insert((target, zone));
    }

    /// The share with the same target on both sides, in any zone. `None` if neither side saw any hit.
    pub fn share(&self, counted: impl Fn(ActorId) -> bool) -> Option<f64> {
        let target = |hit: Option<(ActorId, Zone)>| hit.map(|(target, _)| target);
        let (mut agreed, mut all) = (0, 0);
        for FirstHits { screen, server } in self.fired_by(counted) {
            agreed += u64::from(target(screen) == target(server));
            all += 1;
        }
        share(agreed, all)
    }

    pub fn counts(&self, counted: impl Fn(ActorId) -> bool) -> HitCounts {
        let mut counts = HitCounts::default();
        for FirstHits { screen, server } in self.fired_by(counted) {
            let kept = screen.is_some() && screen == server;
            let head = screen.is_some_and(|(_, zone)| zone == HEAD);
            counts.seen += u64::from(screen.is_some());
            counts.kept += u64::from(kept);
            counts.heads_seen += u64::from(head);
            counts.heads_kept += u64::from(head && kept);
            counts.found += u64::from(server.is_some());
            counts.unseen += u64::from(server.is_some() && screen.is_none());
        }
        counts
    }

    fn fired_by(&self, counted: impl Fn(ActorId) -> bool) -> impl Iterator<Item = FirstHits> {
        self.0.iter().filter(move |((shot, _), _)| counted(shot.shooter)).map(|(_, hits)| *hits)
    }

    fn pellet(&mut self, shot: ShotId, pellet: u16) -> &mut FirstHits {
        self.0.entry((shot, pellet)).or_default()
    }
}

/// `None` if there is nothing to divide by.
pub(super) fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_is_kept_only_with_its_target_and_zone() {
        let leg = Zone::named("leg");
        let on = |target, zone| Some((ActorId(target), zone));
        let pellets = [
            (0, on(1, HEAD), on(1, HEAD)),
            (0, on(1, HEAD), on(1, leg)),
            (0, on(1, HEAD), on(2, HEAD)),
            (0, on(1, leg), on(1, leg)),
            (0, on(1, leg), on(1, HEAD)),
            (0, on(1, leg), None),
            (0, on(2, leg), None),
            (0, None, on(1, HEAD)),
            (9, on(1, HEAD), on(1, HEAD)),
        ];
        let mut agreement = Agreement::default();
        for (pellet, (shooter, screen, server)) in (0..).zip(pellets) {
            *agreement.pellet(ShotId { shooter: ActorId(shooter), number: 0 }, pellet) = FirstHits { screen, server };
        }
        let counted = |shooter| shooter == ActorId(0);
        let expected = HitCounts { seen: 7, kept: 2, heads_seen: 3, heads_kept: 1, found: 6, unseen: 1 };
        assert_eq!((agreement.counts(counted), agreement.share(counted)), (expected, Some(0.5)));
    }
}
