//! The pool's calls that hand this player's claims to the link or to the game.

use crate::base::error::Error;
use crate::base::id::ActorId;
use crate::base::limits;
use crate::base::name::Zone;
use crate::base::quantise::MAX_TIMESTAMP;
use crate::base::time::SIMULTANEOUS;
use crate::client::pool::TracerPool;
use crate::client::pool::outbox::ClaimOutbox;
use crate::model::shot::Shot;
use crate::net::receiver::connection::ClaimStatus;

impl TracerPool {
    /// Appends this player's word to `bytes`: the hits that its screen has shown since the last call, and that it showed
    /// no others. That takes about 8 bytes, and 9 more for each hit.
    ///
    /// Call it after each frame in which a shot was fired, and at the game's send rate while any is in flight. Send the
    /// bytes reliably and in order, for `Resolver::receive_claims`.
    ///
    /// ```
    /// # #[cfg(feature = "server")] {
    /// use tracerline::*;
    ///
    /// let mut weapons = Weapons::new();
    /// let rail = weapons.add(Weapon::new("rail", Speed::Instant, 90.0))?;
    /// let (mut pool_settings, mut settings) = (PoolSettings::default(), ResolverSettings::default());
    /// settings.claims = Some(ClaimSettings::default());
    /// pool_settings.claims = settings.claims;
    /// let (player, enemy) = (ActorId(1), ActorId(2));
    /// let body = [Hitbox::sphere(Zone::named("body"), [0.0; 3], 0.5)];
    ///
    /// // The shooter's screen shows a hit.
    /// let shot = Shooter::new(player).fire(&weapons, &Fire::new(rail, 0.0, [0.0; 3], [1.0, 0.0, 0.0]))?.unwrap();
    /// let mut pool = TracerPool::new(weapons.clone(), settings.environment, pool_settings)?;
    /// pool.predict(&shot, 0)?;
    /// pool.trace(0.0, &mut NoLevel)?;
    /// pool.update(&Frame::new(0.0, &[Target::new(enemy, [20.0, 0.0, 0.45], &body)]))?;
    /// let mut bytes = Vec::new();
    /// pool.take_claims(&mut bytes)?;
    ///
    /// // By the server's record it misses by 5 cm. A request from `Checks` has these terms already.
    /// let mut terms = Terms::default();
    /// terms.claims = settings.claims.map(|claims| claims.tolerance);
    /// let mut resolver = Resolver::new(weapons, settings)?;
    /// resolver.record(0.0, &[Target::new(enemy, [20.0, 0.0, 0.55], &body)])?;
    /// resolver.fire(&shot, &terms)?;
    /// resolver.receive_claims(player, &bytes)?;
    /// resolver.step(&mut NoLevel);
    /// assert!(matches!(resolver.events(), [Event::Hit(hit)] if hit.claimed));
    /// # }
    /// # Ok::<(), tracerline::Error>(())
    /// ```
    pub fn take_claims(&mut self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let (_, vouched) = self.claims().ok_or(Error::ClaimsOff)?;
        self.predictor.outbox.write_bytes(vouched, bytes);
        Ok(())
    }

    /// The claims that the server may lack, and the timestamp up to which there are no others. `None` if they are off.
    pub(crate) fn claims(&self) -> Option<(&ClaimOutbox, i64)> {
        let horizon = self.watermarks.claim_horizon?;
        let vouched = self.view_time.map_or(-MAX_TIMESTAMP, |now| self.predictor.vouched(&self.store, now, horizon));
        Some((&self.predictor.outbox, vouched.max(-MAX_TIMESTAMP)))
    }

    /// Takes what the link knows of the server's side of claims.
    pub(crate) fn follow_claims(&mut self, status: &ClaimStatus) {
        self.watermarks.claim_horizon = status.horizon;
        self.watermarks.claims = status.judged_until;
        self.predictor.outbox.acknowledge(status.next_claim);
    }

    /// Claims a hit for one of this player's pellets, whatever its screen shows.
    pub(crate) fn forge_claim(
        &mut self,
        shot: &Shot,
        pellet: u16,
        age: f64,
        target: (ActorId, u32),
        zone: Zone,
    ) -> Result<(), Error> {
        let entry = self.store.weapons.entry(shot.weapon)?;
        limits::count("the pellet", pellet.into(), 0, entry.weapon.pellets as usize - 1)?;
        limits::within(
            "the claim's age",
            age,
            0.0,
            if entry.is_instant() { SIMULTANEOUS } else { entry.weapon.lifetime },
        )?;
        self.predictor.claim(shot, pellet, entry, age, target, Some(zone));
        Ok(())
    }
}
