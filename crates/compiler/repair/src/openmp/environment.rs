//! A kernel's environment: the constant in which clang tells the host and the device runtime how to run it.

use crate::lexer::Token;
use crate::module::{Global, Module};
use crate::syntax::{inside, split_commas, split_type};

/// How its name ends, after the kernel's.
pub(super) const SUFFIX: &str = "_kernel_environment";
/// A generic kernel has a main thread and workers, and in an SPMD one all threads run all of the code.
pub(super) const GENERIC_MODE: &str = "1";
pub(super) const SPMD_MODE: &str = "2";

/// The names of the kernels, each with its `@`.
pub(super) fn kernels_in_mode<'a>(module: &'a Module<'a>, mode: &'a str) -> impl Iterator<Item = &'a str> {
    let kernel = |environment: &'a Global<'a>| environment.name.text().strip_suffix(SUFFIX);
    module.globals.iter().filter_map(move |it| kernel(it).filter(|_| mode_of(it).is_some_and(|found| found.is(mode))))
}

/// The mode is the third field of the environment's first.
pub(super) fn mode_of<'a>(environment: &'a Global<'a>) -> Option<&'a Token<'a>> {
    let (_, configuration) = split_type(split_commas(inside(environment.content()?.1, 0)).first()?)?;
    split_commas(inside(configuration, 0)).get(2)?.last()
}
