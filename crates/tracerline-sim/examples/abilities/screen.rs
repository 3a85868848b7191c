//! All that one screen has shown.

use std::collections::BTreeMap;

use tracerline::*;

pub type Pellet = (ShotId, u16);

pub fn pellet(source: Source) -> Pellet {
    (source.shot, source.pellet)
}

/// Each thing has its frame's view time.
#[derive(Default)]
pub struct Screen {
    pub tracks: BTreeMap<Pellet, Vec<(f64, Tracer)>>,
    /// Those that have not been retracted.
    pub impacts: Vec<(f64, Impact)>,
    pub blasts: Vec<(f64, Pellet, [f64; 3])>,
    pub retractions: usize,
    pub confirms: Vec<Confirm>,
}

impl Screen {
    pub fn note(&mut self, view_time: f64, tracers: &[Tracer], effects: &[Effect]) {
        for tracer in tracers {
            self.tracks.entry(pellet(tracer.source)).or_default().push((view_time, *tracer));
        }
        for effect in effects {
            match *effect {
                Effect::Impact(impact) => self.impacts.push((view_time, impact)),
                Effect::Blast { source, at, .. } => self.blasts.push((view_time, pellet(source), at)),
                Effect::Confirm { hit, .. } => self.confirms.push(hit),
                Effect::Retract { source, at, .. } => {
                    self.impacts.retain(|(_, impact)| (pellet(impact.source), impact.at) != (pellet(source), at));
                    self.blasts.retain(|&(_, of, place)| (of, place) != (pellet(source), at));
                    self.retractions += 1;
                }
                _ => {}
            }
        }
    }

    /// Where a shot's first pellet was last drawn.
    pub fn head(&self, shot: ShotId) -> [f64; 3] {
        let (_, tracer) = self.tracks[&(shot, 0)].last().expect("a track has a frame");
        tracer.head.map(f64::from)
    }

    /// The impacts on targets, in order. A bounce does no damage, and is left out.
    pub fn hits(&self) -> Vec<(Pellet, ActorId)> {
        let mut hits = Vec::new();
        for (_, impact) in &self.impacts {
            if let Struck::Target(target) = impact.struck
                && impact.outcome != Outcome::Bounced
            {
                hits.push((pellet(impact.source), target));
            }
        }
        hits.sort();
        hits
    }
}
