//! PTX ISA, "Special Registers".

use std::ops::RangeInclusive;

use ptxkit_ir::{Special, Width};
use ptxkit_target::{IsaVersion, limits};

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;

#[rustfmt::skip]
const UNSUPPORTED_PREFIXES: &[&str] = &[
    "%aggr_smem_size", "%cluster", "%current_graph_exec", "%is_explicit_cluster", "%ncluster",
    "%reserved_smem_offset",
];

impl Lowerer<'_, '_> {
    pub fn special_register(&mut self, name: &str) -> Result<Option<Term>> {
        let (base, selector) = name.split_once('.').unwrap_or((name, ""));
        let axis = ["x", "y", "z"].iter().position(|&axis| axis == selector).map(|axis| axis as u8);
        match name {
            "%total_smem_size" | "%dynamic_smem_size" => self.require_since(IsaVersion::new(4, 1), 0, name)?,
            "%clock_hi" => self.require_since(IsaVersion::new(5, 0), 0, name)?,
            _ => {}
        }
        let special = match (base, axis) {
            ("%tid", Some(axis)) => Special::ThreadIndex(axis),
            ("%ntid", Some(axis)) => Special::BlockSize(axis),
            ("%ctaid", Some(axis)) => Special::BlockIndex(axis),
            ("%nctaid", Some(axis)) => Special::GridSize(axis),
            ("%tid" | "%ntid" | "%ctaid" | "%nctaid", None) => {
                return if selector == "w" {
                    Ok(Some(Term::constant(0, Width::B32)))
                } else {
                    Err(self.invalid(format!("`{name}` is not a single register")))
                };
            }
            _ => match name {
                "%laneid" => Special::Lane,
                "%warpid" => Special::Warp,
                "%smid" => Special::Multiprocessor,
                "%nsmid" => Special::Multiprocessors,
                "%gridid" => Special::GridId,
                // NVIDIA's driver sets it in a cooperative launch only, and `grid_group::is_valid` looks at that.
                "%envreg2" => Special::IsCooperative,
                "%dynamic_smem_size" => Special::DynamicSharedSize,
                // The device's clock ticks once a nanosecond.
                "%clock" | "%clock64" | "%globaltimer" | "%globaltimer_lo" => Special::Nanoseconds,
                _ => return self.derived_register(name),
            },
        };
        Ok(Some(self.b.special(special)))
    }

    fn derived_register(&mut self, name: &str) -> Result<Option<Term>> {
        let mut shifted_by_lane = |bits: u64, inverted: bool| {
            let lane = self.b.special(Special::Lane);
            let mask = self.b.shl(Term::constant(bits, Width::B32), lane);
            if inverted { self.b.not(mask) } else { mask }
        };
        Ok(Some(match name {
            "%lanemask_eq" => shifted_by_lane(1, false),
            "%lanemask_ge" => shifted_by_lane(!0, false),
            "%lanemask_gt" => shifted_by_lane(!1, false),
            "%lanemask_lt" => shifted_by_lane(!0, true),
            "%lanemask_le" => shifted_by_lane(!1, true),
            "%nwarpid" => Term::constant((limits::MAX_THREADS_PER_BLOCK / limits::WARP_SIZE).into(), Width::B32),
            "%clock_hi" | "%globaltimer_hi" => {
                let time = self.b.special(Special::Nanoseconds);
                self.b.extract(time, 32, Width::B32)
            }
            "%total_smem_size" => {
                let (fixed, dynamic) =
                    (self.b.special(Special::DynamicSharedAddress), self.b.special(Special::DynamicSharedSize));
                let fixed = self.b.resize(fixed, Width::B32, false);
                self.b.add(fixed, dynamic)
            }
            // The first are the driver's to define, and the manual leaves the others undefined.
            _ if is_numbered(name, "%envreg", 32) || is_numbered(name, "%pm", 8) => Term::constant(0, Width::B32),
            _ if name.strip_suffix("_64").is_some_and(|name| is_numbered(name, "%pm", 8)) => {
                Term::constant(0, Width::B64)
            }
            _ if UNSUPPORTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
                return Err(self.unsupported(format_args!("`{name}`")));
            }
            _ => return Ok(None),
        }))
    }
}

/// The widths at which a special register can be read. Some were narrower in early versions, and still read so.
pub fn register_bits(base: &str) -> RangeInclusive<u32> {
    match base {
        "%tid" | "%ntid" | "%ctaid" | "%nctaid" => 16..=32,
        "%gridid" => 16..=64,
        "%clock64" | "%globaltimer" => 64..=64,
        _ if base.starts_with("%pm") && base.ends_with("_64") => 64..=64,
        _ => 32..=32,
    }
}

fn is_numbered(name: &str, stem: &str, count: u32) -> bool {
    name.strip_prefix(stem).and_then(|number| number.parse().ok()).is_some_and(|number: u32| number < count)
}
