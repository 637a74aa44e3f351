//! Where in the program a thread stands.

use ptxkit_ir::{FunctionId, OriginId};
use ptxkit_ptx::ast::Span;
use ptxkit_warp::Fault;

use crate::module::Kernel;

/// A longer backtrace loses its middle.
const LINES_AT_EACH_END: usize = 8;

impl Kernel {
    /// The line of the module's text that an instruction was lowered from.
    pub fn ptx_line(&self, origin: OriginId) -> u32 {
        let start = self.program().origins[origin].ptx_offset;
        Span { start, end: start }.line(self.ptx().1)
    }

    /// `FILE:LINE` in the source if the module has line tables, and else in the PTX.
    pub(crate) fn place_of(&self, origin: OriginId) -> String {
        let (program, (name, _)) = (self.program(), self.ptx());
        let in_source =
            program.positions(origin).next().and_then(|it| Some((&**program.files.get(&it.file)?, it.line)));
        let (file, line) = in_source.unwrap_or_else(|| (name, self.ptx_line(origin)));
        format!("{file}:{line}")
    }

    /// A line for each call under way, innermost first. It is empty if the fault is in the kernel itself.
    pub(crate) fn backtrace(&self, fault: &Fault) -> String {
        if self.function_of(fault.origin) == FunctionId::KERNEL {
            return String::new();
        }
        let origins = [&[fault.origin][..], &fault.callers].concat();
        let runs: Vec<_> = origins.chunk_by(|a, b| a == b).collect();
        let left_out = LINES_AT_EACH_END..runs.len().saturating_sub(LINES_AT_EACH_END);
        let line = |(index, run): (usize, &&[OriginId])| match left_out.contains(&index) {
            true => (index == left_out.start).then(|| "\n    ...".to_owned()),
            false => {
                let name = ptxkit_ptx::demangle(&self.program().functions[self.function_of(run[0])].name);
                let repeats = if run.len() > 1 { format!(" ({} times)", run.len()) } else { String::new() };
                Some(format!("\n    in {name} at {}{repeats}", self.place_of(run[0])))
            }
        };
        runs.iter().enumerate().filter_map(line).collect()
    }

    fn function_of(&self, origin: OriginId) -> FunctionId {
        self.program().origins[origin].function
    }
}
