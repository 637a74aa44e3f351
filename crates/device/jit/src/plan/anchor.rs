//! Finds the pointer that an address counts from, where the launch fixes that: a parameter or a variable's address.
//!
//! Its range is looked up once for the launch. A check is then one comparison with a bound that never changes, which
//! LLVM keeps in a register. A wrong guess only costs time.

use ptxkit_ir::{Op, Reg, Special, Width};
use ptxkit_opt::analysis::{Address, Area, Definitions};

use crate::manifest::Anchor;

/// Gives the anchor of an address, and the register that holds it. That is one of the terms, with a scale of 1.
pub fn anchor_of(
    address: &Address,
    definitions: &Definitions<'_>,
    widths: &ptxkit_ir::IdVec<Reg, Width>,
    parameter_bytes: u32,
) -> Option<(Anchor, Reg)> {
    let fixed = |reg: Reg| match definitions.op(reg)? {
        &Op::Special { special: Special::Address(variable), .. } => Some(Anchor::Variable(variable.0)),
        Op::Load { access, dsts } if access.width == Width::B64 => {
            let element = dsts.iter().position(|&dst| dst == reg)? as u64;
            Some(Anchor::Parameter(access.parameter_offset(parameter_bytes.into())? + 8 * element))
        }
        _ => None,
    };
    // A product is an offset, and so is a counter that starts from a constant. Anything else may be the real pointer.
    let is_offset = |reg: Reg| match definitions.phi_sources(reg) {
        Some(mut sources) => sources.any(|(_, value)| value.reg().is_none()),
        None => definitions.computation(reg).is_some_and(|(operation, _)| {
            !matches!(operation, ptxkit_ir::Operation::Move(_) | ptxkit_ir::Operation::Select(_))
        }),
    };
    let wide = address.terms.iter().filter(|term| term.scale == 1 && widths[term.reg] == Width::B64);
    let mut pointers = wide.map(|term| term.reg).filter(|&reg| !is_offset(reg));
    let only = pointers.next().filter(|_| address.area == Area::Ranges && pointers.next().is_none())?;
    Some((fixed(only)?, only))
}
