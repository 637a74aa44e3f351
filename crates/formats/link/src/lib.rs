//! The PTX linker, and the fatbins that carry its output. No I/O: bytes in, bytes out.
//!
//! A driver loads one module at a time, so [`link`] makes one. PTX has no relocations, so a name is rewritten
//! wherever it is used and no local name hides it. Declarations are parsed into trees; function bodies, which are
//! nearly all of the bytes, stay text and are copied with a few edits.
#![forbid(unsafe_code)]

mod adapter;
mod agreement;
mod body;
mod constructor;
mod debug;
mod dwarf;
mod error;
pub mod fatbin;
mod header;
mod host;
mod input;
mod kept;
mod library;
mod mark;
mod object;
mod order;
mod padding;
mod prototype;
mod reach;
mod references;
mod resolve;
mod tables;
mod twins;

use ptxkit_ptx::ast::Item;

pub use constructor::Constructor;
pub use error::{Duplicate, Error, Undefined, Use};
pub use host::Embedded;
pub use input::{Input, Member};
pub use mark::Mark;
pub use ptxkit_target::system_calls::ALL as SYSTEM_CALLS;

use crate::debug::DebugData;
use crate::resolve::Program;

/// Put before the name of a system call, this means the driver's function even if an input defines that name.
const DRIVER_PREFIX: &str = "__ptxkit_driver_";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Exported names that must be in the output though nothing uses them. Archives are searched for them.
    pub keep: Vec<String>,
    /// Does for a C or C++ program what an ELF linker would: makes the tables of constructors and destructors, and
    /// lets a function be called with a prototype other than its own.
    pub whole_program: bool,
}

/// Links `inputs` into the text of one module. The same inputs give the same text.
///
/// Kept are the kernels, the constructors, the variables of inputs that are not archives, and all that those refer
/// to. If there is no kernel, the exported functions of those inputs are kept too.
pub fn link(inputs: &[Input<'_>], options: &Options) -> Result<String, Error> {
    let mut program = Program::load(inputs, options)?;
    if options.whole_program {
        tables::define(&mut program, inputs.len())?;
    }
    let mut program = program.resolve()?;
    let mut kept = reach::run(&mut program, options)?;
    padding::run(kept.values_mut().filter(|_| options.whole_program));
    let header = header::merge(&program.objects)?;
    for (id, kept) in &kept {
        header::check_still_valid(kept, &program.objects[id.object], &header)?;
    }
    let debug = DebugData::merge(&mut program, &mut kept)?;

    let mut output = header.to_string();
    order::write_items(debug.files.into_iter().map(Item::File), &mut output);
    order::write(kept, &mut output);
    order::write_items(debug.sections.into_iter().map(Item::Section), &mut output);
    Ok(output)
}
