//! One scheme playing one script, with a server and every client in this thread.

use std::ops::Range;

use super::by_hand::ByHand;
use super::network::Lag;
use super::ours::Ours;
use super::script::Script;
use crate::rivals::Scheme;
use crate::timing::Meter;
use crate::workload::Hits;

impl Scheme {
    pub(super) fn start<'a>(self, script: &'a Script, lag: Lag) -> anyhow::Result<Box<dyn Game + 'a>> {
        Ok(match self {
            Self::Ours => Box::new(Ours::new(script, lag, None)?),
            Self::ByHand => Box::new(ByHand::new(script, lag)),
            Self::Rewinding => Box::new(ByHand::rewinding(script, lag)?),
            #[cfg(feature = "entities")]
            Self::Entities(design) => Box::new(super::with_bevy::WithBevy::new(script, lag, design)),
            #[cfg(not(feature = "entities"))]
            Self::Entities(_) => anyhow::bail!("{} needs the feature `entities`", self.name()),
        })
    }
}

/// Totals since the start, with all clients added up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub bytes_to_clients: u64,
    pub server_rays: u64,
    pub client_rays: u64,
    pub server_spawns: u64,
    /// Entities that clients made for their own bullets.
    pub own_spawns: u64,
    pub other_spawns: u64,
    /// Bullets that clients began to draw.
    pub shown: u64,
}

pub trait Game {
    /// The server's tick.
    fn serve(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()>;

    /// Every client's frame.
    fn draw(&mut self, tick: usize, meter: &mut Meter) -> anyhow::Result<()>;

    fn counts(&self) -> Counts;

    /// The server's, since the start.
    fn hits(&self) -> &Hits;

    fn play(&mut self, ticks: Range<usize>, meter: &mut Meter) -> anyhow::Result<()> {
        for tick in ticks {
            self.serve(tick, meter)?;
            self.draw(tick, meter)?;
        }
        Ok(())
    }
}
