//! Finds what PTX cannot express, and what the back end would drop without a word.

use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{Kind, Token, text};
use crate::module::{Global, Instruction, Module, Sort};
use crate::syntax::{integer_width, split_type};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for global in &module.globals {
        let own = in_head(module, global).map(|problem| (None, problem));
        let inner = global.body.iter().filter_map(|line| Some((Some(line), in_instruction(module, global, line)?)));
        for (instruction, problem) in own.into_iter().chain(inner) {
            edits.refuse(module, global, instruction, problem);
        }
    }
}

fn in_head(module: &Module<'_>, global: &Global<'_>) -> Option<String> {
    if global.sort == Sort::IndirectFunction {
        return Some("`ifunc` is not supported: PTX has no dynamic linker to run the resolver".into());
    }
    if global.has("thread_local") {
        return Some("thread-local storage is not supported: PTX has no such variables".into());
    }
    let is_function = |name: &Token<'_>| module.global(name.text()).is_some_and(|named| named.sort == Sort::Function);
    let mut sums = (0..global.head.len()).filter(|&at| global.head[at].is("getelementptr"));
    if sums.any(|at| global.head[at..].iter().find(|token| token.kind == Kind::Global).is_some_and(is_function)) {
        return Some("an initializer cannot point into the middle of a function in PTX".into());
    }
    let prototype = global.prototype().filter(|_| !global.is_llvms_own())?;
    let types = prototype.parameters.iter().filter_map(|parameter| Some(split_type(parameter)?.0));
    let width =
        types.chain([prototype.result]).filter_map(|ty| integer_width(text(ty))).find(|n| (65..128).contains(n))?;
    Some(format!("passing a {width}-bit integer by value is not supported: PTX has no such parameter; use `__int128`"))
}

fn in_instruction(module: &Module<'_>, function: &Global<'_>, instruction: &Instruction<'_>) -> Option<String> {
    const NO_UNWINDING: &str = "PTX cannot unwind the stack";
    let callee = Call::of(instruction)?.direct()?;
    if module.global(callee.text())?.is_defined() {
        return None;
    }
    Some(match &*callee.unquoted() {
        "__cxa_throw" | "__cxa_rethrow" => format!("C++ exceptions are not supported (`throw`): {NO_UNWINDING}"),
        // clang calls that function when an exception leaves a `noexcept` one, and none is ever thrown.
        "__cxa_begin_catch" if !function.name.is("@__clang_call_terminate") => {
            format!("C++ exceptions are not supported (`catch`): {NO_UNWINDING}")
        }
        "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" | "longjmp" | "_longjmp" | "siglongjmp" => {
            "setjmp and longjmp are not supported: PTX cannot jump from one function into another".into()
        }
        name @ ("getcontext" | "setcontext" | "swapcontext") => {
            format!("`{name}` is not supported: PTX cannot switch stacks")
        }
        "llvm.returnaddress" | "llvm.returnaddress.p0" => {
            "`__builtin_return_address` is not supported: PTX cannot read a return address".into()
        }
        _ => return None,
    })
}
