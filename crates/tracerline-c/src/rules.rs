//! The game's say in each shot.

use std::ffi::c_void;

use crate::actor::actor_id;
use crate::change::TlChange;
use crate::encounter::{TlDecision, TlEncounter};
use crate::part::BadDecisions;
use tracerline::{ActorId, Encounter, Request, Rules, Shot, Terms, Weapons};

use crate::abi::plain;
use crate::claim::TlTolerance;
use crate::poses::{team_of, team_out};
use crate::shot::{TlShot, style_in, style_out};
use crate::space::Space;
use crate::status::{Fallible, TlStatus};

/// What the game decides about one shot. Only the owner goes over the network.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlTerms {
    /// `sizeof(TlTerms)`.
    pub size: u32,
    /// The team that it passes by; with 0, that of its owner's recorded pose.
    pub team: u32,
    /// The share by which its damage grows, splash included: 0.5 adds half, and -1 leaves none.
    pub extra_damage: f64,
    /// The game's own value, such as a damage effect. It comes back on the server's events for the shot.
    pub tag: u64,
    /// How many seconds the shooter's own body is ahead of the shot's time. Its splash meets the body there.
    pub body_lead: f64,
    /// How many of `ignore` are set.
    pub ignore_count: u32,
    /// Targets and movers that it passes through.
    pub ignore: [u32; 4],
    /// Leave it 0.
    pub reserved: u32,
    /// How far its shooter's claims are believed. In `judge` it starts as the match's tolerance.
    pub claims: TlTolerance,
    /// Not 0 if `owner_id` is set.
    pub has_owner: u32,
    /// Who has the credit, if not the shooter, such as a turret's builder. The shot then passes both.
    pub owner_id: u32,
}
plain!(TlTerms, reserved: u32);

impl TlTerms {
    fn of(terms: &Terms, space: &Space) -> Self {
        let mut given = Self {
            size: size_of::<Self>() as u32,
            team: team_out(terms.team),
            has_owner: terms.owner.is_some().into(),
            owner_id: terms.owner.map_or(0, |owner| owner.0),
            extra_damage: terms.damage_scale - 1.0,
            tag: terms.tag,
            body_lead: terms.body_lead,
            claims: terms.claims.map(|tolerance| TlTolerance::of(tolerance, space)).unwrap_or_default(),
            ..Self::default()
        };
        for (place, actor) in given.ignore.iter_mut().zip(terms.ignore.iter().flatten()) {
            *place = actor.0;
            given.ignore_count += 1;
        }
        given
    }

    /// Keeps what only the core knows of `terms`: how far the shot may still be rewound.
    pub(crate) fn laid_over(self, mut terms: Terms, space: &Space) -> Fallible<Terms> {
        let count = self.ignore_count;
        let too_many = || TlStatus::Invalid.because(format!("ignore_count is {count}, but must be from 0 to 4"));
        let ignored = self.ignore.get(..count as usize).ok_or_else(too_many)?;
        terms.ignore = std::array::from_fn(|index| ignored.get(index).copied().map(ActorId));
        terms.team = team_of(self.team)?;
        terms.damage_scale = 1.0 + self.extra_damage;
        terms.owner = (self.has_owner != 0).then(|| actor_id(self.owner_id)).transpose()?;
        terms.tag = self.tag;
        terms.body_lead = self.body_lead;
        terms.claims = self.claims.to_core(space);
        Ok(terms)
    }
}

/// The game's word on a client's shot. It starts as an acceptance of the shot as it was fired.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlVerdict {
    /// The library's `sizeof(TlVerdict)`.
    pub size: u32,
    /// Set it to refuse the shot, with `TL_REASON_GAME`.
    pub refuse: u32,
    /// The shot's style, or 0. A game whose styles matter should set it.
    pub style: u32,
    /// Not 0 if the shot's time was moved up, because it lay too far in the past. Changing it does nothing.
    pub clamped: u32,
    /// The least `extra_spread` that the game allows for this shot. A tighter shot is widened to it.
    pub least_extra_spread: f64,
    /// The shot as the client fired it, before its time, speed, velocity and spread were held to their limits.
    pub as_fired: *const TlShot,
}

/// The game's say in a step. Any callback may be null.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TlRules {
    /// `sizeof(TlRules)`.
    pub size: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// Called for each client's shot that has passed the checks, in time order. Spend ammunition here.
    /// Terms that are out of range refuse the shot.
    pub judge: Option<
        unsafe extern "C" fn(user: *mut c_void, shot: *const TlShot, verdict: *mut TlVerdict, terms: *mut TlTerms),
    >,
    /// Returns 0 to keep a shot from a viewer.
    pub shows: Option<unsafe extern "C" fn(user: *mut c_void, shot: *const TlShot, viewer: u32) -> u32>,
    /// Passed to each.
    pub user: *mut c_void,
    /// Called when a pellet touches a target, a mover or a field, and when splash reaches a target or a mover, before
    /// any damage is done. Give `change` a kind to make it here, in place of the hit; splash cannot be changed.
    /// What is out of range or not allowed is left out, with `TL_WARNING_KIND_DECISION`.
    pub meet: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            encounter: *const TlEncounter,
            decision: *mut TlDecision,
            change: *mut TlChange,
        ),
    >,
}
plain!(TlRules, user: usize);

/// [`TlRules`] as the core takes them.
pub(crate) struct GameRules<'a> {
    pub given: TlRules,
    pub space: &'a Space,
    pub weapons: &'a Weapons,
    pub bad_decisions: &'a mut BadDecisions,
}

impl Rules for GameRules<'_> {
    fn judge(&mut self, request: &mut Request) {
        let Some(judge) = self.given.judge else { return };
        let shot = TlShot::of(&request.shot(), None, self.space, self.weapons);
        let as_fired = TlShot::of(request.claimed(), None, self.space, self.weapons);
        let mut terms = TlTerms::of(&request.terms, self.space);
        let mut verdict = TlVerdict {
            size: size_of::<TlVerdict>() as u32,
            refuse: 0,
            style: style_out(request.style),
            clamped: request.is_clamped().into(),
            least_extra_spread: request.least_spread_scale - 1.0,
            as_fired: &as_fired,
        };
        // SAFETY: the caller vouches for its callback, and all three are whole.
        unsafe { judge(self.given.user, &shot, &mut verdict, &mut terms) };
        request.style = style_in(verdict.style);
        request.least_spread_scale = 1.0 + verdict.least_extra_spread;
        match terms.laid_over(request.terms, self.space) {
            Ok(terms) if verdict.refuse == 0 => request.terms = terms,
            _ => request.refuse(),
        }
    }

    fn meet(&mut self, encounter: &mut Encounter<'_>) {
        let Some(meet) = self.given.meet else { return };
        let mut decision = TlDecision { size: size_of::<TlDecision>() as u32, ..TlDecision::default() };
        let mut change = TlChange { size: size_of::<TlChange>() as u32, ..TlChange::default() };
        // SAFETY: the caller vouches for its callback, and all three are whole.
        unsafe { meet(self.given.user, &TlEncounter::of(encounter, self.space), &mut decision, &mut change) };
        if let Err(fault) = decision.carry_out(change, encounter, self.space) {
            self.bad_decisions.count = self.bad_decisions.count.saturating_add(1);
            self.bad_decisions.last_cause = fault.message;
        }
    }

    fn shows(&mut self, shot: &Shot, viewer: ActorId) -> bool {
        self.given.shows.is_none_or(|shows| {
            // SAFETY: the caller vouches for its callback.
            unsafe { shows(self.given.user, &TlShot::of(shot, None, self.space, self.weapons), viewer.0) != 0 }
        })
    }
}
