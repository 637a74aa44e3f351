//! The types that a function takes and returns, as its definition or a call of it spells them.

use std::fmt;

use crate::lexer::text;
use crate::syntax::{Tokens, after, attribute, split_commas, split_type};

#[derive(Clone)]
pub(crate) struct Prototype<'a> {
    pub result: Tokens<'a>,
    pub parameters: Vec<Tokens<'a>>,
    pub is_variadic: bool,
}

impl<'a> Prototype<'a> {
    pub fn new(result: Tokens<'a>, list: Tokens<'a>) -> Self {
        let mut parameters = split_commas(list);
        let is_variadic = parameters.pop_if(|last| last[0].is("...")).is_some();
        Self { result, parameters, is_variadic }
    }

    /// Each parameter with only the attributes that bear on how it is passed, and any `...`.
    pub fn list(&self) -> Vec<String> {
        let parameter = |&tokens: &Tokens<'_>| {
            let ty = split_type(tokens).map_or("", |(ty, _)| text(ty));
            match (attribute(tokens, "byval"), after(tokens, "align")) {
                (Some(by_value), Some(align)) => format!("{ty} {} align {}", text(by_value), align.text()),
                (Some(by_value), None) => format!("{ty} {}", text(by_value)),
                (None, _) => ty.to_owned(),
            }
        };
        self.parameters.iter().map(parameter).chain(self.is_variadic.then(|| "...".to_owned())).collect()
    }
}

/// Prototypes that print alike are passed alike.
impl fmt::Display for Prototype<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", text(self.result), self.list().join(", "))
    }
}
