//! Finds by timing which of a kernel's mappings is fastest, since that depends on the data and on the host.
//!
//! In a heat, the mappings take batches in turn, and so meet much the same blocks. The one with the best median then
//! runs alone for many times as long, and for longer after each heat that it wins.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

const MOST_RANKS: usize = 4;
/// A heat ends once each mapping has had this many batches. One that is far behind drops out after the fewest.
const FEWEST_BATCHES: usize = 5;
const MOST_BATCHES: usize = 25;
const FAR_BEHIND: u64 = 150;
/// The time between heats, as a multiple of the last one's: at first, and at most.
const FIRST_REST: u32 = 20;
const LONGEST_REST: u32 = 1000;
const IN_HEAT: usize = usize::MAX;

#[derive(Default)]
pub struct Race {
    /// The rank that runs alone, or [`IN_HEAT`].
    leader: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// For each rank in the heat, the picoseconds for a block in each of its batches.
    times: [Option<Vec<u64>>; MOST_RANKS],
    turn: usize,
    /// How long the heat has taken, or how long there is until the next.
    time: Duration,
    /// A bit for each rank that took part in the last heat, its winner and the rest after it.
    entrants: u32,
    winner: usize,
    rest: u32,
}

impl Race {
    /// Gives the rank for the next batch, among those that `are_ready`. The first always is.
    pub fn choose(&self, is_ready: impl Fn(usize) -> bool) -> usize {
        let mut state = self.state.lock();
        let ready = (0..MOST_RANKS).filter(|&rank| is_ready(rank)).fold(0, |bits, rank| bits | 1 << rank);
        let leader = self.leader.load(Ordering::Relaxed);
        if leader != IN_HEAT {
            if ready == 1 || ready == state.entrants && !state.time.is_zero() {
                return leader;
            }
            state.times = std::array::from_fn(|rank| (ready >> rank & 1 != 0).then(Vec::new));
            (state.entrants, state.time) = (ready, Duration::ZERO);
            self.leader.store(IN_HEAT, Ordering::Relaxed);
        }
        state.turn += 1;
        let running = (0..MOST_RANKS).filter(|&rank| state.times[rank].is_some());
        // Batches shrink towards the end of each launch, so the order must not fall in step with that.
        let place = (state.turn + state.turn.wrapping_mul(0x9e37_79b9) / 0x1_0000) % running.clone().count();
        running.into_iter().nth(place).unwrap_or(0)
    }

    /// Gives the winner, if this ends a heat.
    pub fn count(&self, rank: usize, blocks: u64, time: Duration) -> Option<usize> {
        let mut state = self.state.lock();
        if self.leader.load(Ordering::Relaxed) != IN_HEAT {
            state.time = state.time.saturating_sub(time);
            return None;
        }
        state.time += time;
        let times = state.times[rank].as_mut()?;
        times.push(time.as_nanos() as u64 * 1000 / blocks.max(1));
        times.sort_unstable();
        let median = |times: &Option<Vec<u64>>| {
            times.as_ref().filter(|it| it.len() >= FEWEST_BATCHES).map(|it| it[it.len() / 2])
        };
        let (best, winner) =
            state.times.iter().enumerate().filter_map(|(rank, times)| Some((median(times)?, rank))).min()?;
        state
            .times
            .iter_mut()
            .filter(|times| median(times).is_some_and(|own| own * 100 > best * FAR_BEHIND))
            .for_each(|it| *it = None);
        let running = state.times.iter().flatten();
        if running.clone().count() > 1 && running.clone().any(|times| times.len() < MOST_BATCHES) {
            return None;
        }
        state.rest = if winner == state.winner { (state.rest * 4).clamp(FIRST_REST, LONGEST_REST) } else { FIRST_REST };
        (state.winner, state.time) = (winner, state.time * state.rest);
        self.leader.store(winner, Ordering::Relaxed);
        Some(winner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs batches that take so many microseconds for each rank, and counts those that each gets.
    fn shares(race: &Race, speeds: &[u64], batches: usize) -> Vec<usize> {
        let mut shares = vec![0; speeds.len()];
        for _ in 0..batches {
            let rank = race.choose(|rank| rank < speeds.len());
            race.count(rank, 8, Duration::from_micros(speeds[rank]));
            shares[rank] += 1;
        }
        shares
    }

    #[test]
    fn the_fastest_gets_nearly_all_batches_and_a_hopeless_one_few() {
        let shares = shares(&Race::default(), &[110, 100, 900], 10_000);
        assert!(shares[1] > 9800 && shares[2] < 40, "{shares:?}");
    }

    #[test]
    fn the_choice_follows_the_data_and_a_late_entrant_gets_its_chance() {
        let race = Race::default();
        assert_eq!(shares(&race, &[100], 100), [100]);
        assert!(shares(&race, &[100, 50], 500)[1] > 450);
        assert!(shares(&race, &[100, 400], 20_000)[0] > 18_000);
    }
}
