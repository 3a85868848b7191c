//! What the server found, and what must hold of the screens in every recipe.

use glam::{DVec3, Vec3};
use tracerline::*;

use crate::screen::{Screen, pellet};
use crate::stage::{ANN, Stage, TICK, WES};

/// A tracer that catches up or eases may move this many times as fast as its pellet ever does. One that jumped by a
/// round trip would move ten times as fast.
const MOST_HASTE: f32 = 4.5;

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

#[track_caller]
pub fn assert_at(found: [f64; 3], expected: [f64; 3], within: f64) {
    let distance = DVec3::from(found).distance(expected.into());
    assert!(distance <= within, "{found:?} is not within {within} of {expected:?}");
}

impl Stage {
    pub fn shots(&self) -> Vec<Shot> {
        self.find(|event| if let Event::Shot { shot, .. } = event { Some(shot) } else { None })
    }

    pub fn hits(&self) -> Vec<Hit> {
        self.find(|event| if let Event::Hit(hit) = event { Some(hit) } else { None })
    }

    pub fn strikes(&self) -> Vec<Strike> {
        self.find(|event| if let Event::Strike(strike) = event { Some(strike) } else { None })
    }

    pub fn blasts(&self) -> Vec<Blast> {
        self.find(|event| if let Event::Blast(blast) = event { Some(blast) } else { None })
    }

    pub fn changes(&self, kind: ChangeOutcome) -> Vec<Changed> {
        self.find(|event| match event {
            Event::Changed(changed) if changed.kind == kind => Some(changed),
            _ => None,
        })
    }

    /// Each hit's target and damage, to the nearest point.
    pub fn damage(&self) -> Vec<(ActorId, f64)> {
        self.hits().iter().map(|hit| (hit.target, hit.damage.round())).collect()
    }

    /// Lets the last packets arrive, and holds both screens to the server.
    pub fn check_screens(&mut self) -> Result<(), Error> {
        self.run_to(self.view_time() + 1.5)?;
        assert_eq!(self.server.in_flight(), 0, "every flight has ended");
        for (id, player) in [(ANN, &self.ann), (WES, &self.wes)] {
            assert_eq!(player.client.tracers(), [], "{id:?} has no tracer left");
            self.check_tracers(id, &player.screen);
            self.check_endings(id, &player.screen);
            self.check_confirms(id, &player.screen);
        }
        Ok(())
    }

    /// Ann did not wait for the server: she saw each hit and blast as it happened, and nothing was taken back.
    pub fn check_foreseen(&self) {
        let screen = &self.ann.screen;
        assert_eq!(screen.retractions, 0, "nothing is retracted");
        for hit in self.hits().iter().filter(|hit| !hit.splash) {
            let is_it = |impact: &Impact| {
                pellet(impact.source) == pellet(hit.source) && impact.struck == Struck::Target(hit.target)
            };
            let is_on_time = |time: f64| (time - hit.time).abs() <= 2.5 * TICK;
            assert!(screen.impacts.iter().any(|(time, impact)| is_it(impact) && is_on_time(*time)), "{hit:?} is late");
        }
        for blast in self.blasts() {
            let shown = screen.blasts.iter().find(|shown| shown.1 == pellet(blast.source)).expect("the blast");
            assert_near(shown.0, blast.time, 2.5 * TICK);
        }
    }

    /// The screen ends with just the server's hits and blasts.
    pub fn check_endings(&self, viewer: ActorId, screen: &Screen) {
        let direct = self.hits().into_iter().filter(|hit| !hit.splash);
        let mut hits = Vec::from_iter(direct.map(|hit| (pellet(hit.source), hit.target)));
        hits.sort();
        assert_eq!(screen.hits(), hits, "{viewer:?} shows the server's hits");
        assert_eq!(screen.blasts.len(), self.blasts().len(), "{viewer:?} shows the server's blasts");
        for blast in self.blasts() {
            let shown = screen.blasts.iter().find(|shown| shown.1 == pellet(blast.source)).expect("the blast");
            assert_at(shown.2, blast.at, 0.5);
        }
    }

    /// Each pellet has a tracer: at once for its shooter, and a single one that never jumps for the other.
    fn check_tracers(&self, viewer: ActorId, screen: &Screen) {
        for shot in self.shots() {
            let weapon = self.server.weapons().get(shot.weapon()).expect("a weapon that was fired");
            for index in 0..weapon.pellets as u16 {
                let track = screen.tracks.get(&(shot.id(), index)).expect("each pellet is drawn");
                if shot.id().shooter == viewer {
                    assert_near(track[0].0, shot.time(), 1.01 * TICK);
                } else {
                    check_smooth(track, weapon);
                }
            }
        }
    }

    fn check_confirms(&self, viewer: ActorId, screen: &Screen) {
        let owned = self.hits().into_iter().filter(|hit| hit.source.owner == viewer);
        let confirmed: f32 = screen.confirms.iter().map(|confirm| confirm.damage).sum();
        assert_near(confirmed.into(), owned.map(|hit| hit.damage).sum(), 0.1);
    }

    fn find<T>(&self, pick: impl FnMut(Event) -> Option<T>) -> Vec<T> {
        self.events.iter().copied().filter_map(pick).collect()
    }
}

fn check_smooth(track: &[(f64, Tracer)], weapon: &Weapon) {
    let launch_speed = if let Speed::Finite(speed) = weapon.speed { speed as f32 } else { 0.0 };
    let top_speed = track.iter().map(|(_, tracer)| Vec3::from(tracer.velocity).length()).fold(launch_speed, f32::max);
    for ((before, was), (time, tracer)) in track.iter().zip(track.iter().skip(1)) {
        assert!(tracer.handle == was.handle && time - before < 1.5 * TICK, "{tracer:?} is a second tracer at {time}");
        let step = Vec3::from(tracer.head).distance(was.head.into());
        assert!(step <= MOST_HASTE * top_speed * TICK as f32, "{tracer:?} jumps {step} m at {time}");
    }
}
