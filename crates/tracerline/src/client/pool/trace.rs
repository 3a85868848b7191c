//! Asks the level for the rays that the next frames need, in as few batches as it can.

use crate::base::error::Error;
use crate::base::limits;
use crate::client::pool::TracerPool;
use crate::client::pool::pellet::Route;
use crate::flight::stretch::CoverBounds;
use crate::geometry::level::Level;

/// How far ahead of the view time flights are traced, in seconds.
pub(crate) const TRACE_AHEAD: f64 = 0.1;

impl TracerPool {
    /// Traces every flight a little beyond `view_time`. Call it before each frame, or in each physics step.
    ///
    /// A tracer is never drawn further than it has been traced.
    pub fn trace(&mut self, view_time: f64, level: &mut dyn Level) -> Result<(), Error> {
        limits::time("the view time", view_time)?;
        self.prefetch();
        let cover = &CoverBounds::of(level);
        for position in 0..self.known.active.len() {
            let index = self.known.active[position];
            self.trace_pellet(index, view_time, cover);
        }
        while !self.batch.is_empty() {
            self.batch.cast_and_follow(level, |index, hit| {
                if let Route::Eventful(path) = self.known.pellets[index].route {
                    self.known.answer(index, path, hit);
                    self.worklist.push(index);
                    return None;
                }
                let mut query = self.queries.pop_front()?;
                self.known.answer_plain(&mut query, hit, cover).inspect(|_| self.queries.push_back(query))
            });
            while let Some(index) = self.worklist.pop() {
                self.trace_pellet(index, view_time, cover);
            }
        }
        // Starts the ring at its beginning again, which keeps the memory in use small.
        self.queries.clear();
        Ok(())
    }

    #[inline(always)]
    fn trace_pellet(&mut self, index: u32, view_time: f64, cover: &CoverBounds) {
        let pellet = &self.known.pellets[index];
        if pellet.traced == f64::INFINITY {
            return;
        }
        let until = self.known.shots[pellet.shot].age(view_time, self.body_lead).max(pellet.age) + TRACE_AHEAD;
        if pellet.traced < until && pellet.route != Route::Open {
            self.known.trace(index, until, cover).into_iter().for_each(|ray| self.batch.push(index, ray));
        } else if pellet.traced < until
            && let Some((query, ray)) = self.known.trace_plain(index, until, cover)
        {
            self.batch.push(index, ray);
            self.queries.push_back(query);
        }
    }
}
