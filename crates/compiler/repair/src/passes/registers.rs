//! `-maxrregcount`, which reaches the driver's compiler as each kernel's `.maxnreg`. As with nvcc, a kernel's own
//! `__launch_bounds__` or `__maxnreg__` overrides it.

use crate::edits::Edits;
use crate::kernels::{Kernels, limit_registers};
use crate::module::{Module, Sort};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, max_registers: Option<u32>) {
    let Some(registers) = max_registers else { return };
    let kernels = Kernels::of(module);
    let unbounded =
        module.all(Sort::Function).filter(|it| it.is_defined() && kernels.contains(it) && !kernels.is_bounded(it));
    limit_registers(module, edits, &Vec::from_iter(unbounded.map(|kernel| (kernel.name.text(), registers))));
}
