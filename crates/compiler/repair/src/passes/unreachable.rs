//! The back end ends the thread at `unreachable`, so a program that gets there, as by a store through null that the
//! optimiser saw, would seem to succeed. It traps instead.

use crate::call::Call;
use crate::edits::Edits;
use crate::module::Module;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let mut has_trapped = false;
    for (_, instruction) in module.instructions() {
        if instruction.opcode() == "unreachable" && !has_trapped {
            let mut code = edits.code_for(instruction);
            let trap = code.call(module, "void", "@llvm.trap", &[]);
            code.line(trap);
            code.insert_before();
        }
        has_trapped = Call::of(instruction).and_then(|call| call.intrinsic()) == Some("trap");
    }
}
