//! How many teams and threads a region gets.

use std::fmt;

use anyhow::{Result, bail};

/// The size of a team if the program does not say.
const USUAL_THREADS: u32 = 128;
/// A team has a cost of its own, which its threads spread over this many iterations each.
const TRIPS_PER_THREAD: u64 = 16;
/// Combining a team's result costs far more again.
const REDUCING_TRIPS_PER_THREAD: u64 = 128;
const MOST_TEAMS: u64 = i32::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// One thread, in a warp of its own, runs the team's serial code and wakes the others for parallel regions.
    Generic,
    /// Every thread runs the whole kernel.
    Spmd,
    /// Written as generic, and turned into SPMD by the optimiser.
    Converted,
    /// `ompx_bare`: a plain kernel, without the device runtime.
    Bare,
}

/// What the device can run at once.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub warp_size: u32,
    pub multiprocessors: u32,
    pub threads_per_multiprocessor: u32,
}

/// What the compiled kernel allows.
#[derive(Clone, Copy)]
pub struct Limits {
    pub mode: Mode,
    /// In a block, by the driver's word.
    pub most_threads: u32,
    /// In a team, as far as the compiler knew.
    pub team_threads: Option<u32>,
    pub reduces_across_teams: bool,
}

/// What the clauses and the environment ask for.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub teams: Option<u32>,
    pub threads: Option<u32>,
    /// `OMP_TEAMS_THREAD_LIMIT`. It bounds `threads` too, since that may have come from `num_threads`.
    pub thread_limit: Option<u32>,
    pub trip_count: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Shape {
    pub blocks: u32,
    pub threads: u32,
}

pub fn choose(request: Request, limits: Limits, capacity: Capacity) -> Result<Shape> {
    let Capacity { warp_size, multiprocessors, .. } = capacity;
    if limits.mode == Mode::Bare {
        return Ok(Shape { blocks: request.teams.unwrap_or(1), threads: request.threads.unwrap_or(1) });
    }
    let extra = if limits.mode == Mode::Generic { warp_size } else { 0 };
    let Some(room) = limits.most_threads.checked_sub(extra).filter(|&room| room > 0) else {
        bail!("the kernel was compiled for {} threads, too few for a team with serial code", limits.most_threads);
    };
    let wanted = request.threads.or(request.thread_limit).unwrap_or(USUAL_THREADS);
    let mut threads =
        [request.thread_limit, limits.team_threads].into_iter().flatten().fold(wanted.min(room), u32::min);

    let filling = (capacity.resident_threads() / u64::from(threads + extra)).max(1);
    let teams = match (request.teams, request.trip_count) {
        (Some(teams), _) => teams.into(),
        (None, None) => filling,
        // The iterations go to teams alone, which often have loops of their own for their threads.
        (None, Some(trips)) if limits.mode != Mode::Spmd => trips.min(filling),
        (None, Some(trips)) => {
            if request.threads.or(request.thread_limit).is_none() {
                // A short loop reaches more multiprocessors in smaller teams.
                let share = trips.div_ceil(multiprocessors.into()).min(threads.into()) as u32;
                threads = threads.min(share.next_multiple_of(warp_size));
            }
            let one_trip_each = trips.div_ceil(threads.into());
            let each = if limits.reduces_across_teams { REDUCING_TRIPS_PER_THREAD } else { TRIPS_PER_THREAD };
            one_trip_each.div_ceil(each).max(filling).min(one_trip_each)
        }
    };
    Ok(Shape { blocks: teams.min(MOST_TEAMS) as u32, threads: threads + extra })
}

impl Capacity {
    pub fn resident_threads(&self) -> u64 {
        u64::from(self.multiprocessors) * u64::from(self.threads_per_multiprocessor)
    }
}

impl Mode {
    pub fn from_code(code: u8) -> Result<Self> {
        Ok(match code {
            1 => Self::Generic,
            2 => Self::Spmd,
            3 => Self::Converted,
            _ => bail!("its execution mode is {code}, which C and C++ do not have in clang 19 to 22"),
        })
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Generic => "Generic",
            Self::Spmd | Self::Bare => "SPMD",
            Self::Converted => "Generic-SPMD",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A100: Capacity = Capacity { warp_size: 32, multiprocessors: 108, threads_per_multiprocessor: 2048 };
    const SPMD: Limits =
        Limits { mode: Mode::Spmd, most_threads: 1024, team_threads: None, reduces_across_teams: false };
    const GENERIC: Limits = Limits { mode: Mode::Generic, ..SPMD };

    fn shape(request: Request, limits: Limits) -> [u32; 2] {
        choose(request, limits, A100).map(|shape| [shape.blocks, shape.threads]).unwrap()
    }

    fn trips(count: u64) -> Request {
        Request { trip_count: Some(count), ..Request::default() }
    }

    #[test]
    fn a_loop_spreads_over_the_device_before_its_threads_take_more_trips() {
        assert_eq!(shape(trips(1), SPMD), [1, 32]);
        assert_eq!(shape(trips(108 * 64), SPMD), [108, 64]);
        assert_eq!(shape(trips(1 << 20), SPMD), [108 * 16, 128]);
        assert_eq!(shape(trips(u64::MAX), SPMD), [i32::MAX as u32, 128]);
        let [plain, reducing] =
            [false, true].map(|reduces_across_teams| shape(trips(1 << 30), Limits { reduces_across_teams, ..SPMD })[0]);
        assert!(108 * 16 < reducing && reducing < plain);
    }

    #[test]
    fn clauses_hold_within_the_limits() {
        let request = Request { teams: Some(5), threads: Some(2000), ..trips(1) };
        assert_eq!(shape(request, SPMD), [5, 1024]);
        assert_eq!(shape(Request { thread_limit: Some(7), ..request }, SPMD), [5, 7]);
        assert_eq!(shape(request, Limits { team_threads: Some(100), ..SPMD }), [5, 100]);
        assert_eq!(shape(request, Limits { mode: Mode::Bare, ..SPMD }), [5, 2000]);
    }

    #[test]
    fn a_generic_kernel_gets_a_warp_for_its_serial_code() {
        assert_eq!(shape(trips(10), GENERIC), [10, 160]);
        assert_eq!(shape(trips(10), Limits { mode: Mode::Converted, ..SPMD }), [10, 128]);
        assert_eq!(shape(Request { threads: Some(1024), ..trips(10) }, GENERIC), [10, 1024]);
        assert!(choose(trips(10), Limits { most_threads: 32, ..GENERIC }, A100).is_err());
    }
}
