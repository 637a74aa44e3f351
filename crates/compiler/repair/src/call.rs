//! The parts of a call instruction.

use crate::lexer::{Kind, Token, text};
use crate::module::Instruction;
use crate::prototype::Prototype;
use crate::syntax::{Tokens, find, group_end, inside, outermost, split_commas, split_type};

pub(crate) struct Call<'a> {
    pub result: Tokens<'a>,
    /// The parameters of a variadic callee, with their parentheses. Empty for another.
    pub variadic_type: Tokens<'a>,
    pub callee: Tokens<'a>,
    /// The arguments, with their parentheses.
    pub list: Tokens<'a>,
    /// The arguments one by one. Each has its type, its attributes and its value.
    pub arguments: Vec<Tokens<'a>>,
}

impl<'a> Call<'a> {
    pub fn of(instruction: &'a Instruction<'a>) -> Option<Self> {
        if !["call", "tail", "musttail", "notail"].contains(&instruction.opcode()) {
            return None;
        }
        Self::parts(instruction)
    }

    /// The same, or the first line of an `invoke`, which only IR that has not been repaired has.
    pub fn or_invoke(instruction: &'a Instruction<'a>) -> Option<Self> {
        if instruction.opcode() == "invoke" { Self::parts(instruction) } else { Self::of(instruction) }
    }

    fn parts(instruction: &'a Instruction<'a>) -> Option<Self> {
        let (result, rest) = split_type(instruction.operation())?;
        let list = outermost(rest).filter(|&at| rest[at].is("(")).last()?;
        let callee = if list > 0 && rest[0].is("(") { group_end(rest, 0) } else { 0 };
        Some(Self {
            result,
            variadic_type: &rest[..callee],
            callee: &rest[callee..list],
            list: &rest[list..group_end(rest, list)],
            arguments: split_commas(inside(rest, list)),
        })
    }

    /// The callee of a direct call.
    pub fn direct(&self) -> Option<&'a Token<'a>> {
        self.callee.first().filter(|name| name.kind == Kind::Global)
    }

    /// The `sin` of `llvm.sin.f64`.
    pub fn intrinsic(&self) -> Option<&'a str> {
        self.direct()?.text().strip_prefix("@llvm.")?.split('.').next()
    }

    /// The name of the callee of a direct call, with its `@`. It is empty for another call.
    pub fn name(&self) -> &'a str {
        self.direct().map_or("", Token::text)
    }

    /// The value of an argument, without its type and attributes.
    pub fn value(&self, index: usize) -> Option<&'a str> {
        Some(typed_value(self.arguments.get(index)?)?.1)
    }

    pub fn is_assembly(&self) -> bool {
        find(self.callee, "asm").is_some()
    }

    /// The arguments that the callee has no parameters for.
    pub fn variadic_arguments(&self) -> &[Tokens<'a>] {
        &self.arguments[self.prototype().parameters.len()..]
    }

    pub fn prototype(&self) -> Prototype<'a> {
        let mut parameters = self.arguments.clone();
        let is_variadic = !self.variadic_type.is_empty();
        if is_variadic {
            parameters.truncate(Prototype::new(self.result, inside(self.variadic_type, 0)).parameters.len());
        }
        Prototype { result: self.result, parameters, is_variadic }
    }
}

/// The type and the value of an argument, without the attributes between them.
pub(crate) fn typed_value<'a>(argument: Tokens<'a>) -> Option<(&'a str, &'a str)> {
    const EXPRESSIONS: [&str; 9] =
        ["getelementptr", "inttoptr", "ptrtoint", "addrspacecast", "bitcast", "trunc", "add", "sub", "splat"];
    let (ty, rest) = split_type(argument)?;
    let start = outermost(rest).find(|&at| EXPRESSIONS.contains(&rest[at].text())).or(outermost(rest).last())?;
    Some((text(ty), text(&rest[start..])))
}
