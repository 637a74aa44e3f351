//! Follows a function's `.loc` directives, to give each instruction its place in the source. PTX ISA, ".loc".

use ptxkit_ir::{CallSiteId, FunctionId, Location, Origin, SourcePosition};
use ptxkit_ptx::ast;
use ptxkit_ptx::quirks::CALL_SITE_COLUMN;
use rustc_hash::FxHashMap;

use crate::program::ProgramState;

#[derive(Default)]
pub struct Locations {
    current: Location,
    has_own_line: bool,
    /// What each position was last inlined at. A directive names only its own call, by an earlier one's position.
    outer_calls: FxHashMap<ast::SourcePosition, CallSiteId>,
}

impl Locations {
    /// The origin of the PTX at `span`, which follows the directives so far.
    pub fn origin(&self, function: FunctionId, span: ast::Span) -> Origin {
        Origin { function, ptx_offset: span.start, location: self.current, has_own_line: self.has_own_line }
    }

    pub fn follow(&mut self, directive: &ast::Location, program: &mut ProgramState<'_>) {
        let inlined_at = directive.inlined.as_ref().map(|inlined| {
            let call = locate(inlined.at, self.outer_calls.get(&inlined.at).copied(), program);
            program.call_site(call)
        });
        match inlined_at {
            Some(call) => self.outer_calls.insert(directive.position, call),
            None => self.outer_calls.remove(&directive.position),
        };
        // Line 0 marks code that belongs to no one line. The line before is the best guess.
        self.has_own_line = directive.position.line != 0;
        if self.has_own_line {
            self.current = locate(directive.position, inlined_at, program);
        }
    }
}

fn locate(written: ast::SourcePosition, inlined_at: Option<CallSiteId>, program: &mut ProgramState<'_>) -> Location {
    let ast::SourcePosition { file, line, column } = written;
    program.require_file(file);
    let position = Some(SourcePosition { file, line, column: column % CALL_SITE_COLUMN }).filter(|_| line != 0);
    let location = Location { position, inlined_at };
    match column < CALL_SITE_COLUMN {
        true => location,
        false => Location { position: None, inlined_at: Some(program.call_site(location)) },
    }
}
