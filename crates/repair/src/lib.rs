//! Rewrites the LLVM IR that clang's PTX back end fails on, and refuses what PTX cannot express. Text to text: no I/O,
//! and no LLVM is linked.
//!
//! The input is IR as clang prints it after optimising, which is all that the back end will see. It is parsed only as
//! far as the passes need, and what they do not touch is copied, so one reader serves several versions of LLVM. Some
//! repairs leave a [`Mark`](ptxkit_link::Mark) for the linker to finish.
#![forbid(unsafe_code)]

mod call;
mod checking;
mod crash;
mod edits;
mod lexer;
mod location;
mod module;
mod passes;
mod syntax;
mod variadic;

pub use checking::{CHECKING_FLAGS, flag_openmp_calls, prepare_for_checking};
pub use crash::explain_back_end_failure;
pub use passes::refusals::Unsupported;
pub use variadic::{OPTIMISER_FLAGS, UNOPTIMISED_FLAGS, has_variadic_structures, regroup_variadic_structures};

use crate::edits::Edits;
use crate::module::Module;
use crate::passes::Pass;

/// For the run of clang that turns a whole program's source into optimised IR. The user's flags go after these.
pub const FRONT_END_FLAGS: &[&str] = &["-S", "-emit-llvm", "-fmath-errno", "-fno-builtin-printf"];

/// For the run that turns repaired IR into PTX. The optimiser stays off, since it would undo repairs.
pub const BACK_END_FLAGS: &[&str] = &["-S", "-Xclang", "-disable-llvm-passes", "-fno-crash-diagnostics", "-x", "ir"];

/// To add to a second run of the front end, if [`lacks_variable_length_arrays`]. clang takes such arrays on this
/// target only as a SYCL compiler. The other flags undo what else that means, such as that no function is recursive.
#[rustfmt::skip]
pub const VARIABLE_LENGTH_ARRAY_FLAGS: &[&str] = &[
    "-Xclang", "-fsycl-is-device",
    // Or else clang 22 writes out only what a SYCL kernel uses.
    "-femit-all-decls",
    "-mllvm", "-force-remove-attribute=norecurse",
    "-U__SYCL_DEVICE_ONLY__", "-USYCL_LANGUAGE_VERSION",
];

/// Whether a failed run of the front end, which wrote `stderr`, refused a variable-length array.
pub fn lacks_variable_length_arrays(stderr: &str) -> bool {
    stderr.contains("variable length arrays are not supported for the current target")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// C or C++ that runs on the device from `main` on.
    WholeProgram,
    /// The device side of a host program, whose runtime has its own way to run constructors.
    Offload,
}

pub fn repair(ir: &str, kind: Kind) -> Result<String, Unsupported> {
    let ir = rewrite(ir.to_owned(), &[passes::invokes::run]);
    passes::refusals::run(&Module::parse(&ir))?;
    Ok(rewrite(ir, &passes::list(kind)))
}

/// The text is parsed again only after a pass that changes it.
fn rewrite(mut text: String, passes: &[Pass]) -> String {
    let mut edits = Edits::default();
    let mut remaining = passes.iter();
    while remaining.len() > 0 {
        let module = Module::parse(&text);
        for pass in remaining.by_ref() {
            pass(&module, &mut edits);
            if !edits.is_empty() {
                break;
            }
        }
        text = edits.apply(&text);
    }
    text
}
