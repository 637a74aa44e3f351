//! Gives a generic kernel's captured variables fixed places in shared memory, and has its regions name them.
//!
//! A team has one of each, since only its main thread runs the kernel's serial code. Without this a worker would reach them
//! through pointers from memory, and would load each again after every store.

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{GENERIC_MODE, kernels_in_mode};
use super::locals::{ALLOCATE, FREE, SHARED_BYTES, define_in_shared_memory};
use super::references::{serial_code_of, value_in};
use super::{LIST_ARGUMENT, REGION_ARGUMENT, THREAD_PARAMETERS, is_parallel};
use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Global, Instruction, Module};

/// Takes the front end's IR.
pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for kernel in kernels_in_mode(module, GENERIC_MODE) {
        let (serial, mut room) = (serial_code_of(module, kernel), SHARED_BYTES);
        for function in module.globals.iter().filter(|it| serial.contains(it.name.text())) {
            place_variables(module, function, &mut room, edits);
        }
    }
}

fn place_variables(module: &Module<'_>, function: &Global<'_>, room: &mut u64, edits: &mut Edits) {
    let values = function.values();
    let calls = function.body.iter().filter_map(Call::of).filter(is_parallel);
    let mut regions = FxHashMap::<_, Vec<_>>::default();
    calls.for_each(|call| regions.entry(call.value(LIST_ARGUMENT)).or_default().push(call.value(REGION_ARGUMENT)));
    // The variable that a store captures, the region, and its parameter.
    let capture = |store: &Instruction<'_>| {
        let [variable, slot] = [0, 1].map(|at| values.get(value_in(store.operands().get(at)?)?));
        let slot = slot.filter(|it| it.opcode() == "getelementptr")?.operands();
        let [region] = regions.get(&value_in(slot.get(1)?))?[..] else { return None };
        Some((
            *variable?,
            module.global(region?)?,
            THREAD_PARAMETERS + slot.last()?.last()?.text().parse::<usize>().ok()?,
        ))
    };
    let (mut addresses, mut named) = (FxHashMap::default(), FxHashSet::default());
    for store in function.body.iter().filter(|line| line.opcode() == "store") {
        let Some((variable, region, at)) = capture(store) else { continue };
        let address = addresses.entry(variable.result()).or_insert_with(|| {
            let size = Call::of(variable).filter(|call| call.name() == ALLOCATE)?.value(0)?.parse().ok()?;
            *room = room.checked_sub(size)?;
            let address = define_in_shared_memory(variable, size, edits);
            edits.replace(variable.operation(), format!("addrspacecast {address}"));
            Some(format!("addrspacecast ({address})"))
        });
        let parameter = region.prototype().and_then(|it| it.parameters.get(at).copied());
        if let Some((address, parameter @ [.., name])) = address.as_ref().zip(parameter)
            && named.insert((region.name.text(), at))
        {
            edits.replace(store.operands()[0], "store ptr null");
            edits.replace(parameter, format!("ptr {}", name.text()));
            let uses = region.body.iter().flat_map(|line| &line.tokens).filter(|token| token.is(name.text()));
            uses.for_each(|token| edits.replace_one(token, address.clone()));
        }
    }
    let frees_placed = |line: &&Instruction<'_>| {
        Call::of(line)
            .is_some_and(|call| call.name() == FREE && addresses.get(&call.value(0)).is_some_and(Option::is_some))
    };
    function.body.iter().filter(frees_placed).for_each(|free| edits.replace(&free.tokens, ""));
}
