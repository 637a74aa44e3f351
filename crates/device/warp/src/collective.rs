//! What the lanes of a warp tell each other.

use ptxkit_ir::{Collective, Operation, Width};

use crate::{LaneMask, Lanes};

/// The results of a collective for the lanes that are `present`. Each of them listens only to its own `members`.
pub fn exchange(kind: Collective, present: LaneMask, members: &Lanes, [first, second]: &[Lanes; 2]) -> Lanes {
    let peers = |lane: usize| LaneMask(members[lane] as u32) & present;
    match kind {
        Collective::Shuffle => Lanes::from_fn(|lane| {
            let source = second[lane] as usize % first.len();
            if present.has(source) { first[source] } else { 0 }
        }),
        Collective::Ballot => {
            let votes = LaneMask::from_fn(|lane| first[lane] != 0);
            Lanes::from_fn(|lane| (peers(lane) & votes).0.into())
        }
        Collective::Match(_) => {
            Lanes::from_fn(|lane| (peers(lane) & LaneMask::from_fn(|other| first[other] == first[lane])).0.into())
        }
        Collective::Reduce(op) => {
            let combine = |a, b| Operation::Int(op, Width::B32).evaluate([a, b, 0]);
            let (mut results, mut left) = (Lanes::default(), present);
            while !left.is_empty() {
                let group = peers(left.lowest());
                let listeners = left & LaneMask::from_fn(|lane| peers(lane) == group);
                results.assign(
                    listeners,
                    &Lanes::splat(group.iter().map(|lane| first[lane]).reduce(combine).unwrap_or(0)),
                );
                left = left.without(listeners);
            }
            results
        }
    }
}
