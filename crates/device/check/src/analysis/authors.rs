//! Finds whose source line each instruction is: the user's or a library's.

use ptxkit_ir::{FunctionId, IdVec, OriginId, Program, SourcePosition};
use ptxkit_ptx::quirks;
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

#[derive(Clone, Copy, Default)]
struct File {
    is_library: bool,
    keeps_heap: bool,
    is_in_libgomp: bool,
}

pub fn lines(program: &Program) -> IdVec<OriginId, Line> {
    let classify = |path: &str| File {
        is_library: quirks::is_library_source(path),
        keeps_heap: quirks::is_allocator_source(path),
        is_in_libgomp: quirks::is_libgomp_source(path),
    };
    let files: FxHashMap<u32, File> = program.files.iter().map(|(&index, path)| (index, classify(path))).collect();
    let file_of = |position: &SourcePosition| files.get(&position.file).copied().unwrap_or_default();
    // Where the user's code has line tables, code without them is someone else's.
    let unplaced = if files.values().any(|file| !file.is_library) { Author::Library } else { Author::User };
    let (mut last_of_user, mut function) = (None, FunctionId::KERNEL);
    let line_of = |(id, origin): (OriginId, &ptxkit_ir::Origin)| {
        // Origins are in the order of the text.
        if std::mem::replace(&mut function, origin.function) != origin.function {
            last_of_user = None;
        }
        let Some(innermost) = program.positions(id).next() else {
            let author = if function == FunctionId::KERNEL { Author::User } else { unplaced };
            return Line { author, position: None, keeps_heap: false, is_in_libgomp: false };
        };
        let File { is_library, keeps_heap, is_in_libgomp } = file_of(&innermost);
        // Where the line tables do not say what a library's code was inlined at, the user's last line is the best guess.
        last_of_user = program.positions(id).find(|position| !file_of(position).is_library).or(last_of_user);
        let author = match last_of_user {
            None => Author::Library,
            Some(_) if is_library || origin.location.position.is_none() => Author::InlinedLibrary,
            Some(_) => Author::User,
        };
        Line { author, position: last_of_user.or(Some(innermost)), keeps_heap, is_in_libgomp }
    };
    program.origins.entries().map(line_of).collect()
}
