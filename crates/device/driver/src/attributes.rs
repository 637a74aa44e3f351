//! Launch attributes, which streams and kernel nodes hold too. Most are hints, and are only checked and kept.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::launch_attribute::*;
use ptxkit_cuda_abi::{AttributeValue, Error, LaunchAttribute, Result, require};

use crate::{Driver, Event, Handle, Residency, Stream};

/// The least and the greatest priority, as an A100 has them.
pub const PRIORITIES: (c_int, c_int) = (0, -5);

/// The start of an attribute's union. The words that are not the attribute's own are zero.
type Words = [c_uint; 8];

/// The attributes that have been set, by their ids.
#[derive(Clone, Default)]
pub struct Attributes(BTreeMap<c_uint, Words>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Stream,
    Node,
    Launch,
}

impl Driver {
    /// Checks attributes that a program gives.
    ///
    /// # Safety
    /// Each has a value of the kind that its id calls for.
    pub unsafe fn attributes(&self, holder: Holder, given: &[LaunchAttribute]) -> Result<Attributes> {
        let check = |LaunchAttribute { id, value, .. }: &LaunchAttribute| {
            let count = holder.words_of(*id)?;
            // SAFETY: the contract above.
            let words = std::array::from_fn(|at| if at < count { unsafe { value.0[at].assume_init() } } else { 0 });
            Ok((*id, self.checked_value(*id, words)?))
        };
        given.iter().map(check).collect::<Result<_>>().map(Attributes)
    }

    pub fn attribute_value(&self, holder: Holder, attributes: &Attributes, id: c_uint) -> Result<AttributeValue> {
        const AUTOMATIC: c_uint = 1;
        holder.words_of(id)?;
        let first_by_default = match id {
            SYNC_POLICY => AUTOMATIC,
            // The second byte is the domain of remote work.
            SYNC_DOMAIN_MAP => c_uint::from(self.sync_domains() > 1) << 8,
            _ => 0,
        };
        Ok(attributes.0.get(&id).map_or(AttributeValue::of(&[first_by_default]), |words| AttributeValue::of(words)))
    }

    /// Does what is left of a launch's attributes once it is queued or captured. Its events follow the whole kernel.
    pub fn finish_launch(&self, attributes: &Attributes, stream: Handle<Stream>) -> Result<()> {
        if let Some(node) = self.last_captured(&self.stream_or_captured(stream)?) {
            self.edit_node_attributes(node, |kept| kept.extend(attributes.for_node()))?;
        }
        let events = [PROGRAMMATIC_EVENT, COMPLETION_EVENT].into_iter().filter_map(|id| attributes.0.get(&id));
        events.map(event_in).try_for_each(|event| self.record_event(event, stream, 0))
    }

    fn checked_value(&self, id: c_uint, mut words: Words) -> Result<Words> {
        let [first, second, third, ..] = words;
        match id {
            ACCESS_POLICY_WINDOW => {
                const STREAMING: c_uint = 1;
                const PERSISTING: c_uint = 2;
                let [_, _, size, size_high, hit_ratio, on_hit, on_miss, _] = words;
                require(size_high == 0 && size <= self.largest_policy_window())?;
                require(
                    (0.0..=1.0).contains(&f32::from_bits(hit_ratio)) && on_hit <= PERSISTING && on_miss <= STREAMING,
                )?;
            }
            SYNC_POLICY => require((1..=4).contains(&first))?,
            CLUSTER_DIMENSION => check_cluster_size(first.max(second).max(third))?,
            CLUSTER_SCHEDULING => check_cluster_policy(first)?,
            PRIORITY => words[0] = clamp_priority(first.cast_signed()).cast_unsigned(),
            SYNC_DOMAIN_MAP => words[0] &= 0xffff,
            SYNC_DOMAIN | NVLINK_SCHEDULING => require(first <= 1)?,
            SHARED_CARVEOUT => require((-1..=100).contains(&first.cast_signed()))?,
            PROGRAMMATIC_EVENT | COMPLETION_EVENT => {
                require(self.event_or_captured(event_in(&words))?.suits_a_launch() && third == 0)?;
            }
            DEVICE_UPDATABLE if first != 0 => {
                say("a kernel cannot update a graph's node on the CPU device");
                return Err(Error::NOT_SUPPORTED);
            }
            _ => {}
        }
        Ok(words)
    }
}

impl Attributes {
    pub(crate) fn with_priority(priority: c_int) -> Self {
        Self::single(PRIORITY, clamp_priority(priority).cast_unsigned())
    }

    pub fn with_residency(residency: Residency) -> Self {
        Self::single(COOPERATIVE, (residency == Residency::WholeGrid).into())
    }

    pub fn priority(&self) -> c_int {
        self.0.get(&PRIORITY).map_or(0, |words| words[0].cast_signed())
    }

    /// `None` if they do not say.
    pub fn residency(&self) -> Option<Residency> {
        self.0.get(&COOPERATIVE).map(|words| if words[0] == 0 { Residency::Any } else { Residency::WholeGrid })
    }

    pub(crate) fn has_cluster_size(&self) -> bool {
        self.0.get(&CLUSTER_DIMENSION).is_some_and(|words| words[0] != 0)
    }

    pub fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// Those that a kernel node takes over from its stream or its launch.
    pub(crate) fn for_node(&self) -> Self {
        Self(self.0.iter().filter(|(id, _)| Holder::Node.words_of(**id).is_ok()).map(|(id, it)| (*id, *it)).collect())
    }

    fn single(id: c_uint, word: c_uint) -> Self {
        Self([(id, [word, 0, 0, 0, 0, 0, 0, 0])].into())
    }
}

impl Holder {
    /// How many words an attribute's value has, if this can hold it.
    fn words_of(self, id: c_uint) -> Result<usize> {
        let (words, is_valid) = match id {
            IGNORE => (0, self == Self::Launch),
            ACCESS_POLICY_WINDOW => (7, true),
            PRIORITY | SYNC_DOMAIN_MAP | SYNC_DOMAIN | NVLINK_SCHEDULING => (1, true),
            SYNC_POLICY => (1, self == Self::Stream),
            COOPERATIVE | CLUSTER_SCHEDULING | DEVICE_UPDATABLE | SHARED_CARVEOUT => (1, self != Self::Stream),
            CLUSTER_DIMENSION | PREFERRED_CLUSTER_DIMENSION => (3, self != Self::Stream),
            MAY_OVERLAP_PREDECESSOR => (1, self == Self::Launch),
            PROGRAMMATIC_EVENT | COMPLETION_EVENT => (3, self == Self::Launch),
            _ => (0, false),
        };
        require(is_valid).map(|()| words)
    }
}

/// Checks the length of a cluster along any axis. Zero means that none is asked for.
pub(crate) fn check_cluster_size(blocks: c_uint) -> Result<()> {
    if blocks > 1 {
        say("the CPU device does not support clusters of more than one block");
        return Err(Error::NOT_SUPPORTED);
    }
    Ok(())
}

/// Checks a `CUclusterSchedulingPolicy`.
pub(crate) fn check_cluster_policy(policy: c_uint) -> Result<()> {
    require(policy <= 2)
}

fn clamp_priority(priority: c_int) -> c_int {
    priority.clamp(PRIORITIES.1, PRIORITIES.0)
}

fn event_in(&[low, high, ..]: &Words) -> Handle<Event> {
    Handle::reserved((high as usize) << 32 | low as usize)
}
