//! Ammunition, damage, death and respawn, for players and bots alike.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_tracerline::{Actor, Hit, Life, ShotRequest, Team, WeaponTable, Zone};

use super::Tick;
use super::report::Tally;
use crate::game::map::for_team;
use crate::game::movement::{Body, Input};
use crate::game::protocol::{Fighter, Health, Kill, Loadout, Score};
use crate::game::weapons::{GUNS, OVERCHARGE, SWITCH_SECONDS, gun_named};

const RESPAWN_SECONDS: f32 = 2.5;
const OVERCHARGE_DAMAGE: f32 = 1.5;

/// The server's side of a `Loadout`.
#[derive(Component, Default)]
pub struct Hands {
    wanted: usize,
    wants_reload: bool,
    /// Seconds left.
    reloading: f32,
    pub overcharge: f32,
    /// The gun and the time of its last shot.
    last_shot: Option<(usize, f64)>,
}

impl Hands {
    pub fn obey(&mut self, input: &Input) {
        self.wanted = usize::from(input.gun).min(GUNS.len() - 1);
        self.wants_reload |= input.reload;
    }
}

/// Seconds left.
#[derive(Component)]
struct Respawn(f32);

pub fn fighter(name: String, team: usize) -> impl Bundle {
    let actor = Actor::on_team(Team(team as u16));
    (Replicated, Fighter { name, team }, actor, fresh_body(team), Hands::default(), Tally::default())
}

fn fresh_body(team: usize) -> Body {
    let feet = for_team(team, Vec3::new(fastrand::f32() * 16.0 - 7.0, 0.0, 17.0 + fastrand::f32() * 7.0));
    Body { feet, yaw: crate::game::body::angles(-feet).x, ..default() }
}

pub fn plugin(app: &mut App) {
    app.add_observer(judge)
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Replicated, Score::default())))
        .add_systems(FixedUpdate, (damage, respawn, handle_guns).chain().in_set(Tick::Rules));
}

/// A client fires until it hears that its magazine is empty. The shots that it fired meanwhile are refused here.
fn judge(mut request: On<ShotRequest>, mut fighters: Query<(&mut Loadout, &mut Hands)>, table: Res<WeaponTable>) {
    let (Ok((mut loadout, mut hands)), Some(gun)) =
        (fighters.get_mut(request.shooter), gun_named(table.name(request.shot.weapon())))
    else {
        return request.refuse();
    };
    let time = request.shot.time();
    let too_soon = |(last, when): (usize, f64)| last != gun && time < when + f64::from(SWITCH_SECONDS) / 2.0;
    // Nothing here is cooked, so a fuse is a changed client's.
    if !loadout.can_fire(gun) || request.shot.fuse().is_some() || hands.last_shot.is_some_and(too_soon) {
        return request.refuse();
    }
    loadout.rounds[gun] -= 1;
    hands.last_shot = Some((gun, time));
    request.style = loadout.overcharged.then_some(OVERCHARGE);
    request.damage_scale = if loadout.overcharged { OVERCHARGE_DAMAGE } else { 1.0 };
}

fn handle_guns(mut fighters: Query<(&mut Loadout, &mut Hands)>, time: Res<Time>) {
    for (mut loadout, mut hands) in &mut fighters {
        let (gun, asked) = (hands.wanted, std::mem::take(&mut hands.wants_reload));
        hands.reloading -= time.delta_secs();
        hands.overcharge = (hands.overcharge - time.delta_secs()).max(0.0);
        let mut next = Loadout { in_hand: gun, overcharged: hands.overcharge > 0.0, ..*loadout };
        if gun != loadout.in_hand {
            next.reloading = false;
        } else if next.reloading && hands.reloading <= 0.0 {
            (next.rounds[gun], next.reloading) = (GUNS[gun].magazine, false);
        } else if !next.reloading && (next.rounds[gun] == 0 || (asked && next.rounds[gun] < GUNS[gun].magazine)) {
            (hands.reloading, next.reloading) = (GUNS[gun].reload_seconds, true);
        }
        loadout.set_if_neq(next);
    }
}

fn damage(
    mut commands: Commands,
    mut hits: MessageReader<Hit>,
    mut targets: Query<(&mut Health, &mut Life, &Fighter)>,
    mut shooters: Query<(&Fighter, &mut Tally)>,
    mut score: Single<&mut Score>,
    table: Res<WeaponTable>,
    mut kills: MessageWriter<ToClients<Kill>>,
) {
    for hit in hits.read() {
        let Ok((mut health, mut life, victim)) = targets.get_mut(hit.target) else { continue };
        if !life.is_alive() {
            continue;
        }
        let lost = (hit.damage.round() as u8).min(health.0);
        health.0 -= lost;
        let other = hit.shooter.filter(|&shooter| shooter != hit.target);
        let killer = other.and_then(|shooter| shooters.get_mut(shooter).ok()).map(|(killer, mut tally)| {
            tally.damage += u32::from(lost);
            tally.kills += u32::from(health.0 == 0);
            killer
        });
        if health.0 == 0 {
            life.die();
            commands.entity(hit.target).try_insert(Respawn(RESPAWN_SECONDS));
            score.0[1 - victim.team] += 1;
            let (weapon, headshot) =
                (table.name(hit.source.weapon).into(), hit.zone == Zone::named("head") && !hit.splash);
            let message = Kill { killer: killer.cloned(), victim: victim.clone(), weapon, headshot };
            kills.write(ToClients { targets: SendTargets::CLIENTS_ONLY, message });
        }
    }
}

fn respawn(mut commands: Commands, mut dead: Query<(Entity, &mut Respawn, &mut Life, &Fighter)>, time: Res<Time>) {
    for (entity, mut respawn, mut life, fighter) in &mut dead {
        respawn.0 -= time.delta_secs();
        if respawn.0 <= 0.0 {
            life.respawn();
            let fresh = (fresh_body(fighter.team), Health::default(), Loadout::default(), Hands::default());
            commands.entity(entity).try_remove::<Respawn>().try_insert(fresh);
        }
    }
}
