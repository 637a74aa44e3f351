//! What strong writes have released at each address, for strong reads to pick up.

use ptxkit_warp::{LaneMask, Lanes, WARP_SIZE};
use rustc_hash::FxHashMap;

use crate::clock::Clock;
use crate::order::Order;
use crate::synchrony::{Reach, Synchrony};

/// By address, and by the block if only its threads may pick it up.
#[derive(Default)]
pub struct Signals(FxHashMap<(u64, Option<u64>), Clock>);

/// An atomic or volatile access by some lanes of a warp.
pub struct StrongAccess<'a> {
    pub warp: u32,
    pub lanes: LaneMask,
    pub addresses: &'a Lanes,
    pub synchrony: Synchrony,
    pub reads: bool,
    pub writes: bool,
}

impl Signals {
    /// Follows the access's own check for races, so that a release covers the access too.
    pub fn exchange(&mut self, access: &StrongAccess<'_>, order: &mut Order) {
        let StrongAccess { warp, lanes, synchrony: Synchrony { scope, acquires, releases, .. }, .. } = *access;
        if releases && access.writes {
            order.release(warp, lanes, scope);
        }
        if self.0.is_empty() && !order.has_clocks() {
            return;
        }
        let block = order.block;
        for lane in lanes.iter() {
            let (own, common) = order.knowledge(warp * WARP_SIZE as u32 + lane as u32);
            for (within, audience) in [(Reach::Block, Some(block)), (Reach::Device, None)] {
                if within > scope {
                    break;
                }
                let (key, within) = ((access.addresses[lane], audience), within as usize);
                // A plain store ends a release sequence, and an atomic update carries it on.
                let mut signal = self.0.get(&key).filter(|_| access.reads).cloned().unwrap_or_default();
                own.seen[within].join(&signal);
                if access.writes {
                    signal.join(&own.released[within]);
                    signal.join(&common.released[within]);
                    _ = if signal.is_empty() { self.0.remove(&key) } else { self.0.insert(key, signal) };
                }
            }
        }
        if acquires && access.reads {
            order.acquire(warp, lanes, scope);
        }
    }
}
