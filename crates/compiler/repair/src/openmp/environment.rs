//! A kernel's environment: the constant in which clang tells the host and the device runtime how to run it.

use super::references::derived_name;
use crate::lexer::Token;
use crate::module::{Global, Module, Sort};
use crate::syntax::{inside, split_commas, split_type};

/// A generic kernel has a main thread and workers, and in an SPMD one all threads run all of the code.
pub(super) const GENERIC_MODE: &str = "1";
pub(super) const SPMD_MODE: &str = "2";

/// The environment, if `function` is a kernel that has one.
pub(super) fn environment_of<'a>(module: &'a Module<'a>, function: &str) -> Option<&'a Global<'a>> {
    module.global(&derived_name(function, "_kernel_environment"))
}

/// The names of the kernels, each with its `@`.
pub(super) fn kernels_in_mode<'a>(module: &'a Module<'a>, mode: &'a str) -> impl Iterator<Item = &'a str> {
    let is_in_mode = move |name: &&str| environment_of(module, name).and_then(mode_of).is_some_and(|it| it.is(mode));
    module.all(Sort::Function).map(|function| function.name.text()).filter(is_in_mode)
}

/// The mode is the third field of the environment's first.
pub(super) fn mode_of<'a>(environment: &'a Global<'a>) -> Option<&'a Token<'a>> {
    let (_, configuration) = split_type(split_commas(inside(environment.content()?.1, 0)).first()?)?;
    split_commas(inside(configuration, 0)).get(2)?.last()
}
