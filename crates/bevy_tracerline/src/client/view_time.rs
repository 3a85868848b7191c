//! The server time of what is on screen.

use bevy::prelude::*;
use tracerline::ViewClock;

use super::TracerlineClient;
use crate::Role;
use crate::problem::Problems;

/// The server time of the poses that are drawn. Shots are fired at it, and tracers are drawn for it.
///
/// On a host it is that of the last fixed tick. On a remote client it follows the server's packets, a `delay` behind,
/// at the speed of `Time<Virtual>` but with no cap on a long frame. A game that draws actors by its own clock calls
/// [`Self::set`] in every `Update`.
#[derive(Resource, Debug, Default)]
pub struct ViewTime {
    /// How far this player's own predicted body is ahead of the view, in seconds, for weapons with a `lead`.
    /// The `replicon` feature sets it.
    pub body_lead: f64,
    time: Option<f64>,
    jumped: bool,
    clock: Option<ViewClock>,
    /// The clock's local time: real time, at the speed of virtual time.
    local_time: f64,
    /// The newest server time that came in this frame.
    stamp: Option<f64>,
}

impl ViewTime {
    /// `None` until the server has been heard from.
    pub fn get(&self) -> Option<f64> {
        self.time
    }

    /// Sets this frame's view time. It may go back: tracers then ease to their new places, and no shot is lost.
    pub fn set(&mut self, time: f64) {
        self.time = Some(time);
    }

    pub(super) fn with_clock(clock: Option<ViewClock>) -> Self {
        Self { clock, ..default() }
    }

    pub(crate) fn observe(&mut self, server_time: f64) {
        self.stamp = Some(self.stamp.map_or(server_time, |stamp| stamp.max(server_time)));
    }

    pub(super) fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.jumped)
    }
}

pub(super) fn follow_server(
    role: Res<Role>,
    client: Res<TracerlineClient>,
    real_time: Res<Time<Real>>,
    virtual_time: Res<Time<Virtual>>,
    mut view: ResMut<ViewTime>,
    mut problems: ResMut<Problems>,
) {
    if *role != Role::Remote || virtual_time.is_paused() {
        return;
    }
    // Virtual time drops all of a long frame beyond its `max_delta`, but the server has gone on through it.
    view.local_time += real_time.delta_secs_f64() * virtual_time.effective_speed_f64();
    if let Some(stamp) = client.core().and_then(|core| core.server_time()) {
        view.observe(stamp);
    }
    let now = view.local_time;
    let stamp = view.stamp.take();
    let Some(clock) = &mut view.clock else { return };
    if let Some(stamp) = stamp {
        problems.check(clock.observe(now, stamp));
    }
    if let Some(next) = problems.check(clock.advance(now)).flatten() {
        view.time = Some(next.time);
        view.jumped |= next.jumped;
    }
}

pub(super) fn follow_ticks(role: Res<Role>, time: Res<Time<Fixed>>, mut view: ResMut<ViewTime>) {
    if *role == Role::Authority {
        view.set(time.elapsed_secs_f64());
    }
}
