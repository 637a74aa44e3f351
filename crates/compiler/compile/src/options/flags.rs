//! What a row of a table of flags says, and how an argument finds its row.

use super::parser::Parser;
use super::{Goal, Options};
use crate::Error;

pub(super) struct Flag {
    /// The spellings, with spaces between them. One that ends in `*` may have more text joined to it, and one that ends
    /// in `+` a number.
    pub names: &'static str,
    pub form: Form,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// It has no value. Its meaning gets the whole argument.
    Switch,
    /// Its value follows `=`, is joined to it, or is the next argument.
    Value,
    /// Likewise, but the next argument is its value only if it passes this test. Otherwise the value is empty.
    Optional(fn(&str) -> bool),
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// It asks for what happens anyway, or changes only speed, size or diagnostics.
    NoEffect,
    /// It needs this feature, which ptxkit lacks.
    Refused(&'static str),
    /// It has no effect with one of these values, and with any other it needs the feature.
    Only(&'static [&'static str], &'static str),
    StopsAt(Goal),
    /// It stands for this flag of clang's, with its value joined on.
    Clang(Passes, &'static str),
    /// It goes to clang as it is, and its value is no file.
    PassedOn,
    Sets(fn(&mut Options, &str)),
    /// Its value is `true` or `false`.
    Toggles(fn(&mut Options, bool)),
    Does(fn(&mut Parser, &str) -> Result<(), Error>),
}

#[derive(Clone, Copy)]
pub(super) enum Passes {
    Both,
    Host,
    Device,
}

/// An argument that names a flag.
pub(super) struct Found<'a> {
    pub flag: &'static Flag,
    /// The spelling that it uses.
    pub name: &'a str,
    /// The value, if it is in the same argument.
    pub value: Option<&'a str>,
}

pub(super) const fn switch(names: &'static str, meaning: Meaning) -> Flag {
    Flag { names, form: Form::Switch, meaning }
}

pub(super) const fn value(names: &'static str, meaning: Meaning) -> Flag {
    Flag { names, form: Form::Value, meaning }
}

/// Whole names come first, so that `-lineinfo` and `-odir=x` are not `-l` and `-o` with a value.
pub(super) fn find<'a>(table: &'static [Flag], argument: &'a str) -> Option<Found<'a>> {
    let spellings = || table.iter().flat_map(|flag| flag.names.split(' ').map(move |spelling| (flag, spelling)));
    let named = |name: &'a str, value: Option<&'a str>| {
        let fits = |flag: &Flag| value.is_none() || !matches!(flag.form, Form::Switch);
        let (flag, _) = spellings().find(|(flag, it)| it.trim_end_matches(['*', '+']) == name && fits(flag))?;
        Some(Found { flag, name, value })
    };
    let joined = |(flag, spelling): (&'static Flag, &str)| {
        let rest = argument.strip_prefix(spelling.strip_suffix(['*', '+'])?)?;
        let name = &argument[..spelling.len() - 1];
        (spelling.ends_with('*') || is_number(rest)).then_some(Found { flag, name, value: Some(rest) })
    };
    named(argument, None)
        .or_else(|| argument.split_once('=').and_then(|(name, value)| named(name, Some(value))))
        .or_else(|| spellings().filter_map(joined).max_by_key(|found| found.name.len()))
}

pub(super) fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

pub(crate) fn unsupported(feature: &'static str, cause: &str) -> Error {
    Error::Unsupported { feature, cause: cause.to_owned() }
}
