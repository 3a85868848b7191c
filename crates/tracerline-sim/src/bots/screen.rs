//! What a bot draws, and the view time that it reports for that.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::rc::Rc;

use glam::DVec3;
use tracerline::{ActorId, Error, Target};

use super::figure::{Gait, targets};
use super::smoother::Smoother;
use super::view_timer::{View, ViewTimer};
use super::{Animation, Drawing, Figure, Smoothing, Snapshot};
use crate::network::seed_for;

/// How fast a local animation runs, in radians a second: a runner's two steps take about half a second.
const CADENCE: f64 = 13.2;

#[derive(Debug)]
pub(super) struct Screen {
    drawing: Drawing,
    /// Decides the phase of each figure's local animation.
    seed: u64,
    timer: ViewTimer,
    /// Snapshots that the view error still keeps from the picture, each with the local time at which it is due.
    held: VecDeque<(f64, Rc<Snapshot>)>,
    smoother: Smoother,
    /// The smoother's figures with this screen's own limbs. Empty if the animation is shared.
    animated: Vec<(ActorId, Figure)>,
}

impl Screen {
    pub fn new(drawing: Drawing, seed: u64) -> Result<Self, Error> {
        let timer = ViewTimer::new(drawing.smoothing)?;
        Ok(Self { drawing, seed, timer, held: VecDeque::new(), smoother: Smoother::default(), animated: Vec::new() })
    }

    /// Takes a snapshot that came at `arrived`, in the frame at `local_time`.
    pub fn receive(&mut self, snapshot: Rc<Snapshot>, arrived: f64, local_time: f64) -> Result<(), Error> {
        self.timer.observe(local_time, snapshot.time)?;
        match self.drawing.smoothing {
            Smoothing::Interpolated => self.smoother.receive(snapshot),
            // These draw whatever is newest, so they are late only if their snapshots are.
            _ => self.held.push_back((arrived.min(local_time) + self.drawing.view_error, snapshot)),
        }
        Ok(())
    }

    /// Draws a frame. `scheduled` is the view time of a screen that interpolates. `None` if there is nothing to draw.
    pub fn draw(&mut self, local_time: f64, scheduled: f64) -> Result<Option<View>, Error> {
        let Some(view) = self.timer.advance(local_time, scheduled)? else { return Ok(None) };
        let due = self.held.iter().take_while(|(due, _)| *due <= local_time).count();
        self.held.drain(..due).for_each(|(_, snapshot)| self.smoother.receive(snapshot));
        let smoothed = match self.drawing.smoothing {
            Smoothing::Interpolated => self.smoother.interpolate(view.time - self.drawing.view_error),
            Smoothing::Exponential => self.smoother.ease(),
            Smoothing::Newest => self.smoother.snap(),
            Smoothing::Extrapolated => self.smoother.extrapolate(),
        };
        if self.drawing.animation != Animation::Shared {
            self.animated.clone_from(&self.smoother.figures);
            for (id, figure) in &mut self.animated {
                let phase = TAU * fastrand::Rng::with_seed(seed_for(self.seed, id.0, 0)).f64();
                figure.animate(Gait::running(phase + CADENCE * local_time));
            }
        }
        Ok(smoothed.map(|()| view))
    }

    pub fn drawn(&self) -> &[(ActorId, Figure)] {
        if self.drawing.animation == Animation::Shared { &self.smoother.figures } else { &self.animated }
    }

    pub fn targets(&self) -> Vec<Target<'_>> {
        targets(self.drawn())
    }

    /// Where a bot's chest is drawn, and how fast it seems to move.
    pub fn track(&self, id: ActorId) -> Option<(DVec3, DVec3)> {
        self.smoother.track(id)
    }
}

#[cfg(test)]
mod tests;
