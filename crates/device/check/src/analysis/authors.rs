//! Whose line each instruction is.

use ptxkit_ir::{FunctionId, IdVec, Notes, OriginId, Program};
use ptxkit_lower::Symbols;
use ptxkit_ptx::ast::SourcePosition;
use ptxkit_target::sources::{C_LIBRARY_SOURCES, INLINED_LIBRARY_COLUMN, is_libgomp_source, is_library_source};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    /// A library's code within a function of the user's, whose line stands for it.
    InlinedLibrary,
    Library,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub author: Author,
    pub position: Option<SourcePosition>,
    /// It is in our C library's `malloc`, `free` and so on.
    pub keeps_heap: bool,
    /// It is in GCC's OpenMP runtime, which keeps its own state with plain accesses.
    pub is_in_libgomp: bool,
}

pub fn lines(program: &Program, notes: &Notes, symbols: &Symbols) -> IdVec<OriginId, Line> {
    let mut files = FxHashMap::default();
    for position in program.origins.iter().filter_map(|origin| origin.position) {
        files.entry(position.file).or_insert_with(|| {
            let path = symbols.source_file(position.file).unwrap_or_default();
            let keeps_heap = path.starts_with(C_LIBRARY_SOURCES) && path.ends_with("/malloc.c");
            (is_library_source(path), keeps_heap, is_libgomp_source(path))
        });
    }
    // Where the user's code has line tables, code without them is someone else's.
    let unplaced = if files.values().any(|(is_library, ..)| !is_library) { Author::Library } else { Author::User };
    let (mut last_of_user, mut functions) = (None, 0);
    let line_of = |(id, origin): (OriginId, &ptxkit_ir::Origin)| {
        // Origins are in the order of the text, and each function starts with one that is no instruction.
        if notes.instructions[id].opcode.is_empty() {
            (last_of_user, functions) = (None, functions + 1);
        }
        let Some(position) = origin.position else {
            let author = if FunctionId(functions - 1) == FunctionId::KERNEL { Author::User } else { unplaced };
            return Line { author, position: None, keeps_heap: false, is_in_libgomp: false };
        };
        let (is_library, keeps_heap, is_in_libgomp) = files[&position.file];
        if is_library {
            let author = if last_of_user.is_some() { Author::InlinedLibrary } else { Author::Library };
            return Line { author, position: last_of_user.or(Some(position)), keeps_heap, is_in_libgomp };
        }
        last_of_user = Some(SourcePosition { column: position.column % INLINED_LIBRARY_COLUMN, ..position });
        let author = if position.column < INLINED_LIBRARY_COLUMN { Author::User } else { Author::InlinedLibrary };
        Line { author, position: last_of_user, keeps_heap, is_in_libgomp }
    };
    program.origins.entries().map(line_of).collect()
}
