//! The tracer pool and the link, joined.

use crate::base::error::Error;
use crate::base::id::{ActorId, ShotId, WeaponId};
use crate::base::limits;
use crate::base::name::Zone;
use crate::client::effect::{Effect, Tracer, TracerHandle};
use crate::client::kill_cam::KillCam;
use crate::client::link::{ClientLink, ClientLinkSettings};
use crate::client::pool::TracerPool;
use crate::client::pool::frame::Frame;
use crate::client::pool::settings::{PoolCounts, PoolSettings};
use crate::geometry::level::{Bounds, Level};
use crate::model::environment::Environment;
use crate::model::shooter::{Fire, Shooter};
use crate::model::shot::Shot;
use crate::model::warning::Warning;
use crate::model::weapon::definition::Weapon;
use crate::model::weapon::table::Weapons;
use crate::net::receiver::delivery::Delivery;
#[cfg(feature = "record")]
use crate::record::client_hook::ClientHook;
#[cfg(feature = "record")]
use crate::record::recorder::Recorder;

/// With this many effects waiting for a frame, deliveries stay in the link, whose queue has a bound.
const MAX_WAITING_EFFECTS: usize = 2048;
/// The longest frame that a held trigger makes up for, at the highest rate.
const MAX_SHOTS_IN_A_CALL: usize = 512;

/// The settings of a [`Client`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientSettings {
    /// The size and the look of the tracer pool.
    pub pool: PoolSettings,
    /// The bounds of the link.
    pub link: ClientLinkSettings,
    /// For how many seconds a shot that is over is kept for [`Client::kill_cam`], up to 600. Default 0, which keeps none.
    pub kill_cam: f64,
}

/// One player's view of all shots: it fires and predicts its own, and draws everyone's. The host has one too.
///
/// Each frame: [`receive`](Self::receive) the server's packets, [`fire`](Self::fire) or [`trigger`](Self::trigger),
/// [`trace`](Self::trace), [`update`](Self::update), draw the [`tracers`](Self::tracers) and the
/// [`effects`](Self::effects), and [`send`](Self::send). The crate's front page has a whole example.
#[derive(Debug)]
pub struct Client {
    pool: TracerPool,
    link: ClientLink,
    /// `None` until the first welcome. Its next shot is always the one that the link expects.
    shooter: Option<Shooter>,
    /// That of the last frame or jump.
    view_time: Option<f64>,
    /// The shots of the last call of [`Self::trigger`].
    fired: Vec<Shot>,
    kill_cam: Option<Box<KillCam>>,
    #[cfg(feature = "record")]
    hook: Option<Box<ClientHook>>,
}

impl Client {
    /// A client that waits for the server's first packet, which brings its id and the environment.
    pub fn new(weapons: Weapons, settings: ClientSettings) -> Result<Self, Error> {
        let link = ClientLink::new(weapons.clone(), settings.link)?;
        let pool = TracerPool::new(weapons, Environment::default(), settings.pool)?;
        let kept = limits::within("kill_cam", settings.kill_cam, 0.0, 600.0)?;
        Ok(Self {
            pool,
            link,
            shooter: None,
            view_time: None,
            fired: Vec::with_capacity(MAX_SHOTS_IN_A_CALL),
            kill_cam: (kept > 0.0).then(|| Box::new(KillCam::new(kept, settings.pool))),
            #[cfg(feature = "record")]
            hook: None,
        })
    }

    /// Writes this player's shots to a recording from now on, with the poses that it draws near them.
    ///
    /// The recording may be the server's, or one of its own that is given to the report beside the server's.
    #[cfg(feature = "record")]
    pub fn set_recorder(&mut self, recorder: &Recorder) {
        self.hook = Some(Box::new(ClientHook::new(recorder)));
    }

    /// This player's id, once the server has been heard from. Until then it cannot fire.
    pub fn id(&self) -> Option<ActorId> {
        self.shooter.as_ref().map(|shooter| shooter.next_shot().shooter)
    }

    /// The server's environment, once it has been heard from.
    pub fn environment(&self) -> Option<&Environment> {
        self.shooter.as_ref().map(|_| self.pool.environment())
    }

    /// The time of the newest record that the server has resolved, for a [`ViewClock`](crate::ViewClock).
    pub fn server_time(&self) -> Option<f64> {
        self.link.server_time()
    }

    /// The weapon table.
    pub fn weapons(&self) -> &Weapons {
        self.pool.weapons()
    }

    /// Appends a weapon in mid-match.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId, Error> {
        self.link.add_weapon(weapon.clone())?;
        self.pool.add_weapon(weapon)
    }

    /// Checks that this machine has every weapon that the server has told of so far.
    pub fn check_weapons(&self) -> Result<(), Error> {
        self.link.check_weapons()
    }

    /// Takes one packet from the server. A bad one is dropped whole and counted; a repeated or outdated one is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        // While few effects wait, deliveries skip the link's queue.
        let has_room = self.pool.waiting_effects() < MAX_WAITING_EFFECTS / 2;
        let apply_at_once = |delivery: Delivery| apply(delivery, &mut self.pool, &mut self.shooter, &mut self.kill_cam);
        self.link.receive_with(packet, has_room.then_some(apply_at_once))?;
        self.deliver();
        Ok(())
    }

    /// Pulls the trigger once. The next frame has the flash and the tracer. A pull that comes too early fires nothing.
    pub fn fire(&mut self, fire: &Fire) -> Result<Option<Shot>, Error> {
        self.room_for(fire.weapon)?;
        let shooter = self.shooter.as_mut().ok_or(Error::NotConnected)?;
        let Some(shot) = shooter.fire(self.pool.weapons(), fire)? else { return Ok(None) };
        self.launch(&shot, fire.tag)?;
        Ok(Some(shot))
    }

    /// Automatic fire. Call it every frame with the state of the trigger; it gives the shots that it fired.
    ///
    /// The rate is exact at any frame rate. Shots that fell due between two calls start from where the eye then was.
    /// A burst that has begun goes on with the trigger up. Calling for another weapon instead lets go of this one.
    pub fn trigger(&mut self, down: bool, fire: &Fire) -> Result<&[Shot], Error> {
        let may_fire = down || self.shooter.as_ref().is_some_and(|shooter| shooter.is_bursting(fire.weapon));
        let room = if may_fire { self.room_for(fire.weapon)?.min(MAX_SHOTS_IN_A_CALL) } else { 0 };
        self.fired.clear();
        if let Some(shooter) = &mut self.shooter {
            shooter.trigger_at_most(room, self.pool.weapons(), down, fire, |shot| self.fired.push(shot))?;
        }
        for position in 0..self.fired.len() {
            let shot = self.fired[position];
            self.launch(&shot, fire.tag)?;
        }
        Ok(&self.fired)
    }

    /// Bursts this player's own shot of a `remote` weapon where this screen has it at `view_time`, and asks the server to.
    ///
    /// The blast is retracted if the server's pellet has hit something in the meantime.
    pub fn detonate(&mut self, shot: ShotId, view_time: f64) -> Result<(), Error> {
        self.pool.detonate(shot, view_time)
    }

    /// Gives the point that this player's own shot with [`Lock::Steered`](crate::Lock::Steered) turns to. Call it in each
    /// frame, before [`Self::trace`].
    pub fn steer(&mut self, shot: ShotId, point: [f64; 3]) -> Result<(), Error> {
        self.pool.steer(shot, point)
    }

    /// How many of this player's shots the server has neither accepted nor refused yet.
    pub fn unanswered(&self) -> usize {
        self.link.unanswered()
    }

    /// The earliest view time at which the weapon fires again.
    pub fn ready_at(&self, weapon: WeaponId) -> f64 {
        let now = self.view_time.unwrap_or(f64::INFINITY);
        self.shooter.as_ref().map_or(f64::NEG_INFINITY, |shooter| shooter.ready_seen_from(self.weapons(), weapon, now))
    }

    /// Traces every flight a little beyond `view_time`. Call it before each frame, or in each physics step.
    ///
    /// A tracer is never drawn further than it has been traced.
    pub fn trace(&mut self, view_time: f64, level: &mut dyn Level) -> Result<(), Error> {
        self.pool.trace(view_time, level)
    }

    /// Draws a frame: replaces the tracers and the effects. It needs no level.
    ///
    /// The view time may stand still, but goes back only through [`Self::jump_to`].
    pub fn update(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        self.pool.update(frame)?;
        #[cfg(feature = "record")]
        self.record_frame(frame);
        if let Some(kill_cam) = &mut self.kill_cam {
            kill_cam.sweep(frame.view_time, &self.pool);
        }
        self.view_time = Some(frame.view_time);
        self.shooter.iter_mut().for_each(Shooter::count_frame);
        self.deliver();
        Ok(())
    }

    /// The last frame's tracers, densely packed.
    pub fn tracers(&self) -> &[Tracer] {
        self.pool.tracers()
    }

    /// The last frame's effects, in the order that they must be applied.
    pub fn effects(&self) -> &[Effect] {
        self.pool.effects()
    }

    /// One of the last frame's tracers; `None` if the handle is stale.
    pub fn tracer(&self, handle: TracerHandle) -> Option<&Tracer> {
        self.pool.tracer(handle)
    }

    /// Stops drawing a tracer. Its impacts still come. A stale handle does nothing.
    pub fn release(&mut self, handle: TracerHandle) {
        self.pool.release(handle);
    }

    /// A second pool that shows again, from the view time `from`, the shots that [`ClientSettings::kill_cam`] has kept.
    ///
    /// This player's own are among them, and all end as the server has said so far. Trace and update it like any pool.
    /// Beyond `max_pellets` shots or endings, the older half of the shots is forgotten.
    pub fn kill_cam(&self, from: f64) -> Result<TracerPool, Error> {
        let kill_cam =
            self.kill_cam.as_ref().ok_or(Error::NotAllowed("the setting `kill_cam` is 0, so no shot was kept"))?;
        kill_cam.play(from, &self.pool)
    }

    /// Gives at least one packet, once the server has been heard from. Call it at the game's send rate.
    pub fn send(&mut self, send: impl FnMut(&[u8])) {
        if let Some(view_time) = self.view_time.or(self.link.server_time()) {
            // Both times have been checked.
            _ = self.link.send_with(view_time, self.pool.claims(), self.pool.commands(), send);
            self.pool.note_send(view_time);
        }
    }

    /// Says that this machine's level has changed inside a box. Best done when the view time reaches the change.
    pub fn level_changed(&mut self, bounds: Bounds) -> Result<(), Error> {
        self.pool.level_changed(bounds)
    }

    /// Says that the view time has jumped, either way. Tracers ease to their new places, and no shot is lost.
    ///
    /// After a jump back, a weapon waits until it is ready on the new timeline, as the server's rate check demands.
    /// It does not wait for a shot that lies over 2 s ahead, whose time was wrong.
    pub fn jump_to(&mut self, view_time: f64) -> Result<(), Error> {
        self.pool.jump_to(view_time)?;
        self.view_time = Some(view_time);
        if let Some(shooter) = &mut self.shooter {
            shooter.jump_to(view_time);
        }
        Ok(())
    }

    /// Changes [`PoolSettings::catch_up`] for the tracers that start from now on.
    pub fn set_catch_up(&mut self, seconds: f64) -> Result<(), Error> {
        self.pool.set_catch_up(seconds)
    }

    /// How full the pool is, and has been.
    pub fn pool_counts(&self) -> PoolCounts {
        self.pool.counts()
    }

    /// The likely mistakes that it has seen so far, one of each kind. Log each kind once.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        self.shooter.as_ref().map(Shooter::warnings).unwrap_or_default().and(self.pool.warnings()).into_each()
    }

    /// Packets that were dropped as malformed or of another version.
    pub fn bad_packets(&self) -> u64 {
        self.link.bad_packets()
    }

    /// Claims a hit on a life of a target, whatever the screen shows. The test kit's cheats do this.
    #[doc(hidden)]
    pub fn forge_claim(
        &mut self,
        shot: &Shot,
        pellet: u16,
        age: f64,
        target: (ActorId, u32),
        zone: Zone,
    ) -> Result<(), Error> {
        self.pool.forge_claim(shot, pellet, age, target, zone)
    }

    /// How many more shots both the link and the pool can take.
    fn room_for(&mut self, weapon: WeaponId) -> Result<usize, Error> {
        self.pool.room_for(weapon, self.link.room_for(weapon)?)
    }

    /// Requests, records and predicts a shot that there is room for.
    fn launch(&mut self, shot: &Shot, tag: u64) -> Result<(), Error> {
        self.link.request(shot)?;
        #[cfg(feature = "record")]
        if let Some(hook) = &mut self.hook {
            hook.fired(shot, &self.pool);
        }
        if let Some(kill_cam) = &mut self.kill_cam {
            kill_cam.keep(shot);
        }
        self.pool.predict(shot, tag)
    }

    #[cfg(feature = "record")]
    fn record_frame(&mut self, frame: &Frame<'_>) {
        if self.hook.as_ref().is_some_and(|hook| !hook.is_running()) {
            self.hook = None;
        }
        if let (Some(id), Some(hook)) = (self.id(), &mut self.hook) {
            hook.drew(id, frame, &self.pool);
        }
    }

    /// Applies the deliveries that wait in the link, while there is room for their effects.
    fn deliver(&mut self) {
        while self.pool.waiting_effects() < MAX_WAITING_EFFECTS
            && let Some(delivery) = self.link.next_delivery()
        {
            apply(delivery, &mut self.pool, &mut self.shooter, &mut self.kill_cam);
        }
        if let Some(status) = self.link.claim_status() {
            self.pool.follow_claims(status);
        }
    }
}

#[inline(always)]
fn apply(
    delivery: Delivery,
    pool: &mut TracerPool,
    shooter: &mut Option<Shooter>,
    kill_cam: &mut Option<Box<KillCam>>,
) {
    if let Some(kill_cam) = kill_cam {
        kill_cam.note(&delivery);
    }
    match delivery {
        Delivery::Welcome { first_shot, environment } => {
            *shooter = Some(Shooter::starting_at(first_shot));
            pool.restart(environment);
        }
        // The only error is a lack of room, which the pool counts.
        Delivery::Shot { shot, in_air: false } => _ = pool.show(&shot),
        Delivery::Shot { shot, in_air: true } | Delivery::StillFlying(shot) => pool.await_states(&shot),
        Delivery::RepairBegun { first_later } => pool.doubt_shots(first_later),
        Delivery::RepairDone => pool.end_doubted_shots(),
        Delivery::Ending(ending) => pool.end(&ending),
        Delivery::Accepted(shot) => pool.accept(shot),
        Delivery::Amended(shot) => pool.amend(&shot),
        Delivery::EndingsUntil(time) => pool.watermarks_mut().raise_endings(time),
        Delivery::VerdictsUntil(time) => pool.watermarks_mut().raise_verdicts(time),
        Delivery::MissingWeapon { shot, fingerprint } => pool.push_effect(Effect::MissingWeapon { shot, fingerprint }),
        Delivery::Confirmed(hit) => pool.push_effect(Effect::Confirm { hit, tag: pool.tag(hit.shot) }),
        Delivery::Refused(shot, reason) => {
            pool.cancel(shot);
            pool.push_effect(Effect::Refuse { shot, reason, tag: pool.tag(shot) });
        }
    }
}
