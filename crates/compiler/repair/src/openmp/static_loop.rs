//! The calls that start a statically scheduled loop in LLVM's runtime, and the calls of ours that correct them.

use super::loops::{CHUNK_ARGUMENT, FLAG_ARGUMENT, STOCK_DISTRIBUTE, STOCK_FOR};
use crate::call::Call;
use crate::edits::Edits;
use crate::module::{Global, Instruction, Module};

pub(super) struct StaticLoop<'a> {
    instruction: &'a Instruction<'a>,
    /// The end of the callee's name, which gives the size and sign of the loop's variable: `4`, `4u`, `8` or `8u`.
    suffix: &'a str,
    /// Whether the iterations are dealt to teams, and not to threads.
    pub is_distribute: bool,
    /// The address of the flag that the runtime sets for whoever has the last iteration.
    pub flag: &'a str,
    /// The addresses of the loop's bounds, which the runtime replaces with those of the caller's first chunk.
    pub lower: &'a str,
    pub upper: &'a str,
    stride: &'a str,
    pub chunk: &'a str,
}

impl<'a> StaticLoop<'a> {
    /// The loops that `function` starts. A start with arguments of an unknown form fails the pass.
    pub fn all_in(module: &Module<'_>, function: &'a Global<'a>, edits: &mut Edits) -> Vec<Self> {
        let mut loops = Vec::new();
        for (instruction, call) in function.body.iter().filter_map(|line| Some((line, Call::of(line)?))) {
            let for_teams = call.name().strip_prefix(STOCK_DISTRIBUTE);
            let Some(suffix) = for_teams.or(call.name().strip_prefix(STOCK_FOR)) else { continue };
            let places = [FLAG_ARGUMENT, FLAG_ARGUMENT + 1, FLAG_ARGUMENT + 2, FLAG_ARGUMENT + 3, CHUNK_ARGUMENT];
            let [Some(flag), Some(lower), Some(upper), Some(stride), Some(chunk)] = places.map(|at| call.value(at))
            else {
                edits.give_up(module, function, Some(instruction), "OpenMP loop");
                continue;
            };
            let is_distribute = for_teams.is_some();
            loops.push(Self { instruction, suffix, is_distribute, flag, lower, upper, stride, chunk });
        }
        loops
    }

    /// The type of the loop's variable.
    pub fn index_type(&self) -> &'static str {
        if self.suffix.starts_with('8') { "i64" } else { "i32" }
    }

    /// Loads bounds of the whole loop, before the runtime overwrites them.
    pub fn load_before<const N: usize>(&self, edits: &mut Edits, bounds: [&str; N]) -> [String; N] {
        let mut code = edits.code_for(self.instruction);
        let values = bounds.map(|bound| code.value(format!("load {}, ptr {bound}", self.index_type())));
        code.insert_before();
        values
    }

    /// After the runtime's call, calls the member of `family` for this loop's type. It is given `inputs`, and then the
    /// addresses of the bounds and the stride.
    pub fn call_after(&self, module: &Module<'_>, edits: &mut Edits, family: &str, inputs: &[(&str, &str)]) {
        let arguments = [inputs, &[("ptr", self.lower), ("ptr", self.upper), ("ptr", self.stride)]].concat();
        let mut code = edits.code_for(self.instruction);
        let call = code.call(module, "void", &format!("{family}{}", self.suffix), &arguments);
        code.line(call);
        code.insert_after();
    }
}
