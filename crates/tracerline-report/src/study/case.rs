//! What the recordings say about one shot.

use tracerline::playback::{ClaimedHit, Finding, Meeting, PredictedStop};
use tracerline::{ActorId, Blast, Change, Event, Hit, Reason, Shot, Terms};

/// All that the recordings hold about one shot.
#[derive(Debug)]
pub(crate) struct Case {
    /// As its shooter fired it.
    pub requested: Shot,
    /// As the server flew it, or why that refused it.
    pub judged: Option<Result<Shot, Reason>>,
    /// The time of the step that judged it, or until then that of its first mention.
    pub arrived: f64,
    pub terms: Terms,
    /// Which of the files has its shooter's screen.
    pub screen_file: Option<usize>,
    /// Its hits, strikes, blasts and changes, as the server found them.
    pub events: Vec<Event>,
    /// The changes that the game asked for.
    pub orders: Vec<Order>,
    /// The touches at which the game's rules had a say.
    pub meetings: Vec<Meeting>,
    /// Its shooter asked it to burst.
    pub detonated: bool,
    /// By pellet, the targets that the shooter's client drew an impact on before the server had spoken.
    pub predicted: Vec<(u16, ActorId)>,
    pub predicted_stops: Vec<PredictedStop>,
    /// The hits that its shooter claimed, granted or not, each with the time at which it came.
    pub claims: Vec<(f64, ClaimedHit)>,
    /// Of the claims that the server heard.
    pub findings: Vec<Finding>,
}

/// A change that the game asked for, between steps or at a touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    /// `None` for all of them.
    pub pellet: Option<u16>,
    pub time: f64,
    pub change: Change,
}

impl Case {
    pub fn new(requested: Shot, arrived: f64) -> Self {
        Self {
            requested,
            judged: None,
            arrived,
            terms: Terms::default(),
            screen_file: None,
            events: Vec::new(),
            orders: Vec::new(),
            meetings: Vec::new(),
            detonated: false,
            predicted: Vec::new(),
            predicted_stops: Vec::new(),
            claims: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// As the server flew it, if it did.
    pub fn flown(&self) -> Option<Shot> {
        self.judged.and_then(Result::ok)
    }

    /// As the server flew it, or else as its shooter fired it.
    pub fn shot(&self) -> Shot {
        self.flown().unwrap_or(self.requested)
    }

    /// Whether its shooter's screen was recorded.
    pub fn is_seen(&self) -> bool {
        self.screen_file.is_some()
    }

    /// Who had the credit when it was fired.
    pub fn owner(&self) -> ActorId {
        self.terms.owner.unwrap_or(self.requested.id().shooter)
    }

    /// Whether another pellet's end fired it.
    pub fn is_child(&self) -> bool {
        self.requested.id().shooter == ActorId::CHILDREN
    }

    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.events.iter().filter_map(|event| if let Event::Hit(hit) = event { Some(hit) } else { None })
    }

    pub fn direct_hits(&self, pellet: u16) -> impl Iterator<Item = &Hit> {
        self.hits().filter(move |hit| !hit.splash && hit.source.pellet == pellet)
    }

    pub fn blast(&self, pellet: u16) -> Option<&Blast> {
        self.events.iter().find_map(|event| match event {
            Event::Blast(blast) if blast.source.pellet == pellet => Some(blast),
            _ => None,
        })
    }

    pub fn orders_for(&self, pellet: u16) -> impl Iterator<Item = &Order> {
        self.orders.iter().filter(move |order| order.pellet.is_none_or(|number| number == pellet))
    }

    /// Whether the game's rules kept a pellet, or its `splash`, from hitting a target.
    pub fn rules_spared(&self, pellet: u16, target: ActorId, splash: bool) -> bool {
        let mut meetings = self.meetings.iter().filter(|meeting| meeting.pellet().1 == pellet);
        meetings.any(|meeting| meeting.spared() == Some(target) && meeting.is_of_splash() == splash)
    }
}
