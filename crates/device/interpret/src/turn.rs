//! Decides which lanes of a warp run next, until the warp's turn is over.

use ptxkit_ir::Program;
use ptxkit_warp::{Fault, ThreadBlock};

use crate::Observed;
use crate::barrier::Arrival;
use crate::decoded::Decoded;
use crate::group::State;
use crate::step::Stepper;
use crate::warp::Warp;

/// Why a warp's turn is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Ended,
    Arrived(Arrival),
    Polling,
    /// Polling, with a `nanosleep` in the loop and nothing new to see.
    Asleep,
    /// It has run for a while, and can go on.
    Busy,
    /// It stands where compiled code might take it over.
    Offering,
    /// Its lanes wait for each other at different barriers or collectives.
    Stuck,
}

impl Warp {
    #[inline(always)]
    pub fn take_turn(
        &mut self,
        program: &Program,
        decoded: &Decoded,
        block: &mut ThreadBlock<'_>,
        observer: Observed<'_, '_>,
        offers: bool,
    ) -> Result<Turn, Box<Fault>> {
        let mut stepper = Stepper::new(program, decoded, block, observer, offers);
        while let Some(group) = self.take_earliest() {
            stepper.run(self, group)?;
            if self.groups.iter().any(|group| matches!(group.state, State::Gathering(..))) {
                self.complete_collectives(program, stepper.observer.as_deref_mut());
            }
            if self.offer.is_some() {
                return Ok(Turn::Offering);
            }
            if stepper.trips_left == 0 && self.can_run() {
                return Ok(Turn::Busy);
            }
        }
        let mut is_polling = false;
        for group in self.groups.iter_mut().filter(|group| matches!(group.state, State::Yielded)) {
            (group.state, is_polling) = (State::Ready, true);
        }
        Ok(match () {
            _ if is_polling && self.spin_budget.has_only_slept() => Turn::Asleep,
            _ if is_polling => Turn::Polling,
            _ if self.has_ended() => Turn::Ended,
            _ => self.arrival(program, block)?.map_or(Turn::Stuck, Turn::Arrived),
        })
    }
}
