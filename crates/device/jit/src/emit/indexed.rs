//! Addresses of the form `base + scale * index`, with one base for all lanes and an index of 32 bits.
//!
//! Such an access is checked by comparing the index with bounds, and needs no 64-bit address for each lane.

use ptxkit_ir::{Access, IntOp, Operation, Reg, Value, Width};

use super::Emitter;
use super::bounds::Region;
use super::shaped::Shaped;
use super::value::{Type, Val};

const MAX_SHIFT: u64 = 16;

/// `base + (extend(indices) << shift)`. The indices are a vector, or a scalar for a lane that runs alone. If they have
/// 64 bits they are the addresses, and the base and the shift are zero.
#[derive(Clone)]
pub struct Indexed {
    pub base: Val,
    pub indices: Val,
    pub signed: bool,
    pub shift: u32,
}

impl Indexed {
    pub fn whole(addresses: Val) -> Self {
        Self { base: Type::I64.zero(), indices: addresses, signed: false, shift: 0 }
    }
}

impl Emitter<'_> {
    /// The form of an operation's result, if it has this one.
    pub fn indexed_result(&mut self, operation: Operation, values: &[Value; 3], args: &[Shaped]) -> Option<Indexed> {
        let form = |index: usize| self.indexed.get(&values[index].reg()?).cloned();
        let shifted = |form: Indexed, amount: u64| {
            let shift = amount.saturating_add(form.shift.into());
            (shift <= MAX_SHIFT).then_some((Indexed { shift: shift as u32, ..form }, amount))
        };
        let (form, amount) = match (operation, args.get(1).and_then(|shaped| shaped.constant)) {
            (Operation::Resize { from: Width::B8 | Width::B16 | Width::B32, to: Width::B64, signed }, _) => {
                let is_vector_or_lone = self.lane.is_some() || args[0].shape.linear().is_none();
                let indices = is_vector_or_lone.then(|| self.text.resize(&args[0].parts[0], 32, signed))?;
                return Some(Indexed { signed, ..Indexed::whole(indices) });
            }
            (Operation::Move(Width::B64), _) => return form(0),
            (Operation::Int(IntOp::Add, Width::B64), _) => {
                let (form, other) = form(0).map(|form| (form, 1)).or_else(|| Some((form(1)?, 0)))?;
                let is_common = values[other].reg().is_none_or(|reg| self.is_common(reg));
                let base = is_common.then(|| self.text.binary("add", &form.base, args[other].base(0)))?;
                return Some(Indexed { base, ..form });
            }
            (Operation::Int(IntOp::Shl, Width::B64), Some(amount)) => shifted(form(0)?, amount)?,
            (Operation::Int(IntOp::Mul, Width::B64), Some(factor)) if factor.is_power_of_two() => {
                shifted(form(0)?, factor.trailing_zeros().into())?
            }
            _ => return None,
        };
        Some(Indexed { base: self.text.binary_with("shl", &form.base, amount), ..form })
    }

    /// For a lone lane, the bounds are only worth working out if that can be done outside its loop.
    fn is_common(&self, reg: Reg) -> bool {
        self.analysis.shapes[reg].is_uniform()
            && self.lane.as_ref().is_none_or(|lane| !lane.code.changing.contains(&reg))
    }

    /// The address that [`Self::locate`] gives, in this form. Lanes are a whole number of elements apart.
    pub fn indexed_address(&mut self, access: &Access, region: &Region) -> Option<Indexed> {
        let form = self.indexed.get(&access.base.reg()?).filter(|form| 1 << form.shift >= access.size())?.clone();
        let offset = self.offset_in_region(access);
        (!region.is_per_thread()).then(|| Indexed { base: self.text.binary_with("add", &form.base, offset), ..form })
    }

    /// Whether every active lane is in the region. The indices have 32 bits.
    pub fn covers_indices(&mut self, region: &Region, address: &Indexed, size: u32) -> Val {
        let [lowest, end] = self.index_bounds(region, address, size);
        let length = self.text.binary("sub", &end, &lowest);
        let length = self.text.call("smax", &[&length, &length.ty.zero()]);
        let [lowest, length] = [lowest, length].map(|bound| self.text.resize(&bound, 32, false));
        let lowest = self.text.splat_like(&lowest, &address.indices);
        let distances = self.text.binary("sub", &address.indices, &lowest);
        self.active_are_below(&distances, &length)
    }

    /// As [`Self::covers_indices`] in one comparison, but false if the index is negative or the base is outside.
    pub fn covers_from_zero(&mut self, region: &Region, address: &Indexed, size: u32) -> Val {
        let [lowest, end] = self.index_bounds(region, address, size);
        let (starts_inside, end) =
            (self.text.compare_with("sle", &lowest, 0), self.text.call("smax", &[&end, &end.ty.zero()]));
        let end = self.text.select(&starts_inside, &end, &end.ty.zero());
        let end = self.text.resize(&end, 32, false);
        // Otherwise LLVM would split the choice above into a second branch in the loop.
        let end = self.text.value(end.ty, format_args!("freeze {end}"));
        self.text.compare("ult", &address.indices, &end)
    }

    /// The indices from the first up to the second are good. Both are numbers that an index can hold.
    fn index_bounds(&mut self, region: &Region, address: &Indexed, size: u32) -> [Val; 2] {
        let (first, count) = region.elements(size);
        let start = self.text.binary("sub", &first, &address.base);
        let misalignment = self.text.binary_with("and", &address.base, (size - 1).into());
        let (is_aligned, bytes) =
            (self.text.compare_with("eq", &misalignment, 0), self.text.binary_with("mul", &count, size.into()));
        let bytes = self.text.select(&is_aligned, &bytes, &bytes.ty.zero());
        // If a sum overflows, the bounds cross or both come to the same limit.
        let start = self.text.binary_with("add", &start, (1 << address.shift) - 1);
        let end = self.text.binary("add", &start, &bytes);
        let limits = if address.signed { [i32::MIN.into(), i32::MAX.into()] } else { [0, i64::from(u32::MAX)] };
        let [least, most] = limits.map(|limit| Type::I64.constant(limit as u64));
        [start, end].map(|bound| {
            let index = self.text.binary_with("ashr", &bound, address.shift.into());
            let index = self.text.call("smax", &[&index, &least]);
            self.text.call("smin", &[&index, &most])
        })
    }
}
