//! All that the players do in a battle, worked out beforehand.

use fastrand::Rng;
use tracerline::{ActorId, Fire, Shooter, WeaponId};
use tracerline_sim::Figure;

use super::PLAYERS;
use super::aim::aim;
use crate::rivals::{Cue, Hitboxes};
use crate::workload::{Crowd, POSE_EVERY, ShotList, Stage, eye, time_of};

/// Everyone has connected by then.
const FIRST_SHOT: usize = 12;
/// Players start at different ticks, over the slowest weapon's interval, so that they do not fire in volleys.
const STAGGER: usize = 30;

pub struct Script<'a> {
    pub stage: &'a Stage,
    /// Carried in equal shares.
    loadout: Vec<WeaponId>,
    poses: Vec<Vec<Figure>>,
    /// By tick and player: the aim, if the trigger is down.
    pub triggers: Vec<Vec<Option<Fire>>>,
    pub shots: ShotList,
}

impl<'a> Script<'a> {
    /// The triggers are let go at tick `cease_fire`.
    pub fn new(stage: &'a Stage, loadout: &[WeaponId], cease_fire: usize, ticks: usize) -> anyhow::Result<Self> {
        Self::for_players(stage, PLAYERS, loadout, cease_fire, ticks)
    }

    pub fn for_players(
        stage: &'a Stage,
        players: usize,
        loadout: &[WeaponId],
        cease_fire: usize,
        ticks: usize,
    ) -> anyhow::Result<Self> {
        let mut crowd = Crowd::new(stage, players)?;
        let mut poses = vec![crowd.poses()];
        let mut shooters: Vec<_> = (0..players as u32).map(|player| Shooter::new(ActorId(player))).collect();
        let (mut triggers, mut shots, mut rng) = (Vec::new(), Vec::new(), Rng::with_seed(1));
        for tick in 0..ticks {
            if tick == poses.len() {
                crowd.advance(POSE_EVERY);
                let next = crowd.poses();
                let halfway = poses[tick - 1].iter().zip(&next).map(|(last, next)| last.blend(next, 0.5)).collect();
                poses.extend([halfway, next]);
            }
            let (mut held, mut fired) = (vec![None; players], Vec::new());
            for (player, shooter) in shooters.iter_mut().enumerate() {
                if (FIRST_SHOT + player * STAGGER / players..cease_fire).contains(&tick) {
                    let weapon = loadout[player % loadout.len()];
                    let aim = aim(stage, (&crowd, &poses[tick]), player, weapon, &mut rng)?;
                    let fire = Fire::new(weapon, time_of(tick), eye(&poses[tick][player]), aim);
                    shooter.trigger(&stage.weapons, true, &fire, |shot| fired.push(shot))?;
                    held[player] = Some(fire);
                }
            }
            triggers.push(held);
            shots.push(fired);
        }
        Ok(Self { stage, loadout: loadout.to_vec(), poses, triggers, shots: ShotList::new(&stage.weapons, shots)? })
    }

    /// The run that is subtracted. It has no poses either, so our pose history is not subtracted with it.
    pub fn no_shots(stage: &'a Stage, ticks: usize) -> anyhow::Result<Self> {
        let (poses, triggers) = (vec![Vec::new(); ticks], vec![vec![None; PLAYERS]; ticks]);
        let shots = ShotList::new(&stage.weapons, vec![Vec::new(); ticks])?;
        Ok(Self { stage, loadout: Vec::new(), poses, triggers, shots })
    }

    pub fn weapon_of(&self, player: usize) -> Option<WeaponId> {
        Some(self.loadout[player.checked_rem(self.loadout.len())?])
    }

    pub fn poses(&self, tick: usize) -> &[Figure] {
        &self.poses[tick]
    }

    /// For the rivals' flight up to `tick`.
    pub fn hitboxes(&self, tick: usize) -> Hitboxes {
        Hitboxes::new(self.poses(tick.saturating_sub(1)), self.poses(tick), &self.stage.rules)
    }

    pub fn cues_by_player(&self, tick: usize) -> Vec<Vec<Cue>> {
        let mut cues = vec![Vec::new(); self.triggers[tick].len()];
        self.shots.cues[tick].iter().for_each(|cue| cues[usize::from(cue.shooter)].push(*cue));
        cues
    }
}
