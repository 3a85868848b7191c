//! Plays a scenario: the server's ticks, with every viewer's frames between them.

use std::collections::HashSet;
use std::rc::Rc;

use tracerline::{Bounds, Event, Recorder, Request, Server, ServerSettings, WeaponId};
use tracerline::{Error, ShotId};
use tracerline_level::TriangleLevel;

use super::script::{FlightChange, LevelChange};
use super::viewer::Viewer;
use super::{LogEvent, Scenario};
use crate::SimError;
use crate::network::SAME_MOMENT;
use crate::recording::{change_level, describe_level};

/// Players are connected for this long before time 0.
const LEAD_IN: f64 = 1.0;
/// Room for pellets on the server, far above what a script fires.
const MAX_PELLETS: usize = 1 << 17;

/// One machine's copy of the level. It is shared until it changes.
#[derive(Clone)]
pub(super) struct Cover<'a> {
    pub level: Rc<TriangleLevel>,
    changes: &'a [LevelChange],
}

impl Cover<'_> {
    /// Makes the next change that is due by `time`.
    pub fn change(&mut self, time: f64) -> Result<Option<Bounds>, SimError> {
        let Some((change, later)) = self.changes.split_first().filter(|(next, _)| next.time <= time + SAME_MOMENT)
        else {
            return Ok(None);
        };
        self.changes = later;
        Ok(Some(Rc::make_mut(&mut self.level).set_solid(change.part, change.solid)?))
    }

    /// As [`Self::change`], and tells the recording.
    fn change_on_server(&mut self, time: f64, scenario: &Scenario) -> Result<Option<Bounds>, SimError> {
        let (next, changed) = (self.changes.first(), self.change(time)?);
        if let (Some(recorder), Some(change), Some(_)) = (&scenario.recorder, next, changed) {
            change_level(recorder, &scenario.mesh, change.part, change.solid);
        }
        Ok(changed)
    }
}

struct Stage<'a> {
    scenario: &'a Scenario,
    server: Server,
    cover: Cover<'a>,
    /// By player, while it is connected.
    viewers: Vec<Option<Viewer<'a>>>,
    joined: Vec<bool>,
    ammo: Vec<u64>,
    /// The server's changes that have not been made, and the shots that it has judged.
    flight_changes: Vec<&'a FlightChange>,
    judged: HashSet<ShotId>,
}

pub(super) fn play(scenario: &Scenario, log: &mut dyn FnMut(LogEvent)) -> Result<(), SimError> {
    let (settings, players) = (&scenario.settings, &scenario.players);
    let mut cover = Cover { level: Rc::new(TriangleLevel::new(&scenario.mesh)), changes: &scenario.changes };
    let mut server = Server::new(scenario.weapons.clone(), server_settings(scenario))?;
    if let Some(recorder) = &scenario.recorder {
        server.set_recorder(recorder)?;
        describe(scenario, recorder);
    }
    while cover.change_on_server(-LEAD_IN, scenario)?.is_some() {}
    let mut stage = Stage {
        scenario,
        server,
        cover,
        viewers: players.iter().map(|_| None).collect(),
        joined: vec![false; players.len()],
        flight_changes: scenario.flight_changes.iter().filter(|change| !change.asked).collect(),
        judged: HashSet::new(),
        ammo: players.iter().map(|player| player.ammo).collect(),
    };
    for tick in (-LEAD_IN * settings.tick_rate).floor() as i64.. {
        let now = tick as f64 / settings.tick_rate;
        stage.tick(now, log)?;
        if now + SAME_MOMENT >= settings.duration && stage.viewers.iter().flatten().all(Viewer::has_seen_the_end) {
            break;
        }
    }
    Ok(())
}

fn describe(scenario: &Scenario, recorder: &Recorder) {
    describe_level(recorder, &scenario.mesh);
    scenario.names.all().into_iter().for_each(|name| recorder.add_name(name));
    scenario.players.iter().for_each(|player| recorder.name_actor(player.id, &player.name));
}

fn server_settings(scenario: &Scenario) -> ServerSettings {
    let mut settings = ServerSettings::default();
    settings.resolver.environment = scenario.settings.environment;
    settings.resolver.max_pellets = MAX_PELLETS;
    settings.resolver.claims = scenario.settings.claims;
    settings.link.max_clients = scenario.players.len();
    settings.link.trade_window = scenario.settings.trade_window;
    settings.relevance = scenario.settings.relevance;
    // As a game would, the server allows for the delay that its clients are built with.
    let longest_frame = scenario.players.iter().map(|player| 1.0 / player.frame_rate).fold(0.0, f64::max);
    let honest_delay = scenario.settings.interpolation + longest_frame + 1.0 / scenario.settings.tick_rate;
    settings.link.max_interpolation = settings.link.max_interpolation.max(honest_delay);
    settings
}

impl Stage<'_> {
    fn tick(&mut self, now: f64, log: &mut dyn FnMut(LogEvent)) -> Result<(), SimError> {
        for viewer in self.viewers.iter_mut().flatten().filter(|viewer| !viewer.player.host) {
            viewer.run_until(now, log)?;
        }
        self.meet_players(now)?;
        self.step(now, log)?;
        for viewer in self.viewers.iter_mut().flatten().filter(|viewer| viewer.player.host) {
            viewer.run_until(now, log)?;
        }
        Ok(())
    }

    fn meet_players(&mut self, now: f64) -> Result<(), SimError> {
        let scenario = self.scenario;
        for ((player, viewer), joined) in scenario.players.iter().zip(&mut self.viewers).zip(&mut self.joined) {
            if player.connected.holds(now) && !std::mem::replace(joined, true) {
                self.server.join(player.id)?;
                self.server.give(player.id, &scenario.weapons.iter().map(|(id, _)| id).collect::<Vec<WeaponId>>())?;
                *viewer = Some(Viewer::new(scenario, player, self.cover.clone(), now)?);
            }
            if viewer.take_if(|_| !player.connected.holds(now)).is_some() {
                self.server.leave(player.id)?;
            }
            let Some(viewer) = viewer else { continue };
            if player.dies <= now + SAME_MOMENT {
                self.server.died(player.id, scenario.settings.start + player.dies)?;
            }
            while let Some(packet) = viewer.uplink.receive(now) {
                crate::unless_full(self.server.receive(player.id, &packet))?;
            }
        }
        Ok(())
    }

    /// Makes the changes that are due. One whose shot is still on its way waits for that.
    fn change_flights(&mut self, now: f64) -> Result<(), SimError> {
        let is_due =
            |change: &mut &FlightChange| change.time <= now + SAME_MOMENT && self.judged.contains(&change.shot);
        for &FlightChange { shot, time, change, ref place, .. } in self.flight_changes.extract_if(.., is_due) {
            match self.server.change(shot, None, self.scenario.settings.start + time, change) {
                Ok(()) | Err(Error::NotInFlight(_)) => {}
                Err(error) => {
                    let cause = format!("line {}: `{}` cannot be made: {error}", place.line, place.key);
                    return Err(SimError::file(&self.scenario.path, cause));
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, now: f64, log: &mut dyn FnMut(LogEvent)) -> Result<(), SimError> {
        let (scenario, clock) = (self.scenario, self.scenario.settings.start + now);
        self.server.record(clock, &scenario.poses(now - 1.0 / scenario.settings.tick_rate, now))?;
        self.change_flights(now)?;
        let mut spend_ammo = |request: &mut Request| match &mut self.ammo[request.claimed().id().shooter.0 as usize] {
            0 => request.refuse(),
            left => *left -= 1,
        };
        self.server.step_with(clock, &mut &*self.cover.level, &mut spend_ammo)?;
        for event in self.server.events() {
            scenario.server_event(event).into_iter().for_each(&mut *log);
            if let Event::Shot { shot, .. } | Event::Refused { shot, .. } = event
                && !self.flight_changes.is_empty()
            {
                self.judged.insert(shot.id());
            }
            if let Event::Dropped { client, .. } = event {
                self.viewers[client.0 as usize] = None;
            }
        }
        while let Some(bounds) = self.cover.change_on_server(now, scenario)? {
            self.server.level_changed(bounds)?;
        }
        self.server.send(|to, packet| {
            self.viewers[to.0 as usize].iter_mut().for_each(|viewer| viewer.downlink.send(now, packet.to_vec()));
        });
        Ok(())
    }
}
