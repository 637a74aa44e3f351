//! Variables that are read before they are set. With nvcc they hold some value. LLVM takes a branch on one for code that
//! is never reached, and then deletes the tests that lead there. So each variable that could end up in registers starts
//! as zero, as does the result of a function that lacks a `return`. The optimiser removes nearly all of those stores.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::call::Call;
use crate::checking;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::layout::Shape;
use crate::module::{Global, Instruction, Module};
use crate::syntax::after;

/// Larger variables stay in memory, where a read gives whatever is there.
const MOST_BYTES: u64 = 128;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, is_for_checking: bool) {
    for function in module.globals.iter().filter(|it| !it.body.is_empty() && !module.has_attribute(it, "optnone")) {
        clear_variables(module, function, edits, is_for_checking);
    }
}

fn clear_variables(module: &Module<'_>, function: &Global<'_>, edits: &mut Edits, is_for_checking: bool) {
    let entry = function.entry_block();
    let allocas = entry.iter().filter(|line| line.opcode() == "alloca");
    let variables: FxHashMap<_, _> = allocas.clone().filter_map(|line| Some((line.result()?, line))).collect();
    // A parameter's variable is set at once.
    let stores = entry.iter().filter(|line| line.opcode() == "store" && line.location().is_none());
    let parameters = stores.take(function.prototype().map_or(0, |it| it.parameters.len()));
    let is_whole = |store: &&Instruction<'_>| {
        let operands = store.operands();
        let variable = variables.get(operands.get(1)?.last()?.text())?;
        text(&operands[0][1..]).starts_with(text(variable.allocated_type()?)).then(|| variable.result())?
    };
    let mut handled: FxHashSet<_> = parameters.filter_map(|store| is_whole(&store)).collect();
    for instruction in &function.body {
        if let Some(call) = Call::of(instruction).filter(|call| call.name().starts_with("@llvm.lifetime.start"))
            && let Some((name, variable)) =
                call.arguments.last().and_then(|it| variables.get_key_value(it.last()?.text()))
        {
            handled.insert(name);
            clear(module, variable, instruction, edits, is_for_checking);
        }
    }
    for variable in allocas.filter(|variable| variable.result().is_some_and(|name| !handled.contains(name))) {
        clear(module, variable, variable, edits, is_for_checking);
    }
}

/// Sets `variable` to zero just after `start`.
fn clear(
    module: &Module<'_>,
    variable: &Instruction<'_>,
    start: &Instruction<'_>,
    edits: &mut Edits,
    is_for_checking: bool,
) {
    let (Some(name), Some(ty)) = (variable.result(), variable.allocated_type()) else { return };
    let Some(size @ 1..=MOST_BYTES) = module.layout(ty).map(|layout| layout.size) else { return };
    let align = after(&variable.tokens, "align").map_or("1", |bytes| bytes.text());
    let mut code = edits.code_for(start);
    let operation = match module.shape(ty) {
        Some(Shape::Scalar(_)) => format!("store {} zeroinitializer, ptr {name}, align {align}", text(ty)),
        _ => {
            let (pointer, size) = (format!("align {align} {name}"), size.to_string());
            let is_marked = is_for_checking && checking::has_array(module, ty);
            let zero = if is_marked { code.value(checking::marked_zero()) } else { "0".to_owned() };
            let arguments = [("ptr", &*pointer), ("i8", &zero), ("i64", &size), ("i1", "false")];
            code.call(module, "void", "@llvm.memset.p0.i64", &arguments)
        }
    };
    code.line(operation);
    code.insert_after();
}
