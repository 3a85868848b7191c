//! What the recordings say about one shot.

use tracerline::playback::ClaimedHit;
use tracerline::{ActorId, Blast, Changed, Hit, Reason, Shot, Strike, Terms};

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
    /// Its shooter's screen was recorded.
    pub seen: bool,
    pub hits: Vec<Hit>,
    pub strikes: Vec<Strike>,
    pub blasts: Vec<Blast>,
    pub changes: Vec<Changed>,
    /// By pellet, the targets that the shooter's client drew an impact on before the server had spoken.
    pub predicted: Vec<(u16, ActorId)>,
    /// The hits that its shooter claimed, granted or not.
    pub claims: Vec<ClaimedHit>,
}

impl Case {
    pub fn new(requested: Shot, arrived: f64) -> Self {
        Self {
            requested,
            judged: None,
            arrived,
            terms: Terms::default(),
            seen: false,
            hits: Vec::new(),
            strikes: Vec::new(),
            blasts: Vec::new(),
            changes: Vec::new(),
            predicted: Vec::new(),
            claims: Vec::new(),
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

    pub fn direct_hits(&self, pellet: u16) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| !hit.splash && hit.source.pellet == pellet)
    }
}
