//! Works out what happened to one shot, from its stored events and the poses around it.

mod blast;
mod case;
mod claims;
mod course;
mod cover;
mod flight;
mod passes;
mod pellet;
mod scene;
mod screen;
mod search;
mod timeline;
mod walk;

use glam::DVec3;
use tracerline::ActorId;
use tracerline::playback::OpenFlight;

pub(crate) use blast::Burst;
pub(crate) use case::{Case, Order};
pub(crate) use claims::{Claim, Fate, Unheard};
pub(crate) use course::Spared;
pub(crate) use flight::{Contact, End, Manner};
pub(crate) use passes::Pass;
pub(crate) use pellet::{FAR, Pellet, SAME_AGE, TOLERANCE};
pub(crate) use scene::{Scene, Subject};
pub(crate) use screen::OnScreen;
pub(crate) use timeline::{Origin, Timeline};

/// A shot, worked out.
pub(crate) struct Study<'a> {
    pub subject: Subject<'a>,
    /// Never empty.
    pub pellets: Vec<Pellet<'a>>,
    pub claims: Vec<Claim>,
}

/// The moment that the pictures show.
pub(crate) struct KeyMoment {
    pub age: f64,
    pub at: DVec3,
    /// The hitbox that it is about.
    pub pass: Option<Pass>,
    /// All whom it is about.
    pub cast: Vec<ActorId>,
}

impl<'a> Study<'a> {
    /// `None` if the recording lacks its weapon.
    pub fn new(case: &'a Case, scene: Scene<'a>) -> Option<Self> {
        let weapon = scene.weapons.get(case.shot().weapon())?;
        let open_air = OpenFlight::new(scene.weapons, &case.shot(), scene.environment).ok()?;
        let subject = Subject { case, scene, weapon };
        let pellets =
            Vec::from_iter((0..weapon.pellets as u16).map(|number| Pellet::follow(subject, number, open_air)));
        let claims = claims::follow(&subject, &pellets);
        Some(Self { subject, pellets, claims })
    }

    /// The pellet that says most about the shot: one that the two sides disagree on, a hit, a blast that reached
    /// someone, or the nearest miss.
    pub fn focus(&self) -> &Pellet<'a> {
        let reached = |pellet: &Pellet<'_>| pellet.burst.as_ref().map_or(0, |burst| burst.reached().count());
        let rank =
            |pellet: &Pellet<'_>| (!pellet.disagrees(), pellet.hit.is_none(), std::cmp::Reverse(reached(pellet)));
        let gap = |pellet: &Pellet<'_>| pellet.pass.map_or(f64::MAX, |pass| pass.gap);
        let best = self.pellets.iter().min_by(|a, b| rank(a).cmp(&rank(b)).then(gap(a).total_cmp(&gap(b))));
        best.unwrap_or(&self.pellets[0])
    }

    pub fn key_moment(&self) -> KeyMoment {
        let pellet = self.focus();
        let last = pellet.flight.last();
        let of_pass = |pass: Pass| KeyMoment { age: pass.age, at: pass.at, pass: Some(pass), cast: vec![pass.target] };
        let bare = |age: f64, at: DVec3| KeyMoment { age, at, pass: None, cast: Vec::new() };
        if let OnScreen::Stopped(stop) = pellet.on_screen {
            return stop.pass().map_or(bare(stop.age, stop.at), of_pass);
        }
        let Some(burst) =
            pellet.burst.as_ref().filter(|burst| burst.reached().next().is_some() || pellet.is_its_blast())
        else {
            return pellet.pass.map_or(bare(last.age, last.position.into()), of_pass);
        };
        let direct = pellet.pass.filter(|pass| pellet.hit.is_some() && (pass.age - burst.age).abs() < SAME_AGE);
        let pass = direct.or(burst.chief());
        let cast = pass.iter().chain(burst.reached()).map(|pass| pass.target).collect();
        KeyMoment { age: burst.age, at: burst.at, pass, cast }
    }

    /// Everyone whom it hurt, or is about in another way. Each comes once, and the key moment's come first.
    pub fn targets(&self, key_moment: &KeyMoment) -> Vec<ActorId> {
        let (case, pellet) = (self.subject.case, self.focus());
        let is_about_cover = matches!(pellet.on_screen, OnScreen::Stopped(_));
        let mut targets = if is_about_cover { Vec::new() } else { key_moment.cast.clone() };
        targets.extend(pellet.pass.filter(|_| !pellet.is_its_blast()).map(|pass| pass.target));
        targets.extend(case.hits().map(|hit| hit.target));
        targets.extend(case.predicted.iter().filter(|_| case.is_seen()).map(|&(_, target)| target));
        targets.extend(self.pellets.iter().filter_map(|pellet| pellet.on_screen.target()));
        let reached = self.pellets.iter().flat_map(|pellet| &pellet.burst).flat_map(Burst::reached);
        distinct(targets.into_iter().chain(reached.map(|pass| pass.target)))
    }

    /// How far from the server's place for it the shooter drew the hitbox of a pass, in metres.
    pub fn drawn_offset(&self, pass: &Pass) -> Option<f64> {
        let Subject { case, scene, .. } = self.subject;
        let recorded = hitbox_center(scene.server, pass, case.shot().time())?;
        let drawn = hitbox_center(self.subject.screen()?, pass, case.requested.time())?;
        Some(recorded.distance(drawn))
    }
}

/// The first of each, in their order.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Where a timeline has the hitbox of a pass, for a shot that was fired at `fired`.
fn hitbox_center(timeline: &Timeline, pass: &Pass, fired: f64) -> Option<DVec3> {
    let (path, fraction) = pass.path_in(timeline, fired)?;
    let (center, _) = path.hitbox_sphere(pass.hitbox, fraction);
    Some(path.to_world(center, fraction))
}
