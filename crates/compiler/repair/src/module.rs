//! A module's statements, sorted by what they define.

pub(crate) mod layout;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use self::layout::Layout;
use crate::lexer::{Kind, Statements, Token, text};
use crate::prototype::Prototype;
use crate::syntax::{Tokens, after, attribute, find, inside, integer_width, outermost, split_commas, split_type};

#[derive(Default)]
pub(crate) struct Module<'a> {
    /// Variables, aliases and functions, in their order.
    pub globals: Vec<Global<'a>>,
    /// Named types, metadata and comdats, by name with its sigil; groups of attributes, as `#3`; and `datalayout`.
    pub definitions: FxHashMap<&'a str, Vec<Token<'a>>>,
    /// The layouts of the named types that have been asked for so far.
    pub layouts: RefCell<FxHashMap<String, Layout>>,
    by_name: FxHashMap<&'a str, usize>,
}

pub(crate) struct Global<'a> {
    /// All of a variable or an alias, and the first line of a function.
    pub head: Vec<Token<'a>>,
    pub name: Token<'a>,
    pub sort: Sort,
    pub body: Vec<Instruction<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Variable,
    Alias,
    IndirectFunction,
    Function,
}

/// A line of a function. Labels and the further lines of a long instruction count as instructions too.
pub(crate) struct Instruction<'a> {
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Module<'a> {
    pub fn parse(source: &'a str) -> Self {
        Self::read(source, true)
    }

    /// Leaves every function's body empty, which is several times as fast.
    pub fn parse_without_bodies(source: &'a str) -> Self {
        Self::read(source, false)
    }

    fn read(source: &'a str, has_bodies: bool) -> Self {
        let mut module = Self::default();
        let mut statements = Statements::of(source);
        while let Some(head) = statements.next() {
            let has = |keyword| find(&head, keyword).is_some();
            let sort = match head[0].kind {
                Kind::Global if has("alias") => Sort::Alias,
                Kind::Global if has("ifunc") => Sort::IndirectFunction,
                Kind::Global => Sort::Variable,
                _ if head[0].is("define") || head[0].is("declare") => Sort::Function,
                _ => {
                    let name = head.get(usize::from(head[0].is("attributes") || head[0].is("target")));
                    module.definitions.insert(name.map_or("", Token::text), head);
                    continue;
                }
            };
            let Some(&name) = head.iter().find(|token| token.kind == Kind::Global) else { continue };
            let mut body = Vec::new();
            if head[0].is("define") {
                if !has_bodies {
                    statements.skip_body();
                }
                let lines = statements.by_ref().take_while(|line| !line[0].is("}"));
                body.extend(lines.map(|tokens| Instruction { tokens }));
            }
            module.by_name.insert(name.text(), module.globals.len());
            module.globals.push(Global { head, name, sort, body });
        }
        module
    }

    /// `name` has its `@`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn global(&self, name: &str) -> Option<&Global<'a>> {
        Some(&self.globals[self.position(name)?])
    }

    pub fn all(&self, sort: Sort) -> impl Iterator<Item = &Global<'a>> {
        self.globals.iter().filter(move |global| global.sort == sort)
    }

    /// The first number from which on no metadata node is defined.
    pub fn first_free_node(&self) -> usize {
        let numbers = self.definitions.keys().filter_map(|name| name.strip_prefix('!')?.parse::<usize>().ok());
        numbers.max().map_or(0, |last| last + 1)
    }

    /// Each with its function.
    pub fn instructions(&self) -> impl Iterator<Item = (&Global<'a>, &Instruction<'a>)> {
        self.globals.iter().flat_map(|function| function.body.iter().map(move |line| (function, line)))
    }

    pub fn statements(&self) -> impl Iterator<Item = &Vec<Token<'a>>> {
        let heads = self.globals.iter().map(|global| &global.head).chain(self.definitions.values());
        heads.chain(self.instructions().map(|(_, instruction)| &instruction.tokens))
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token<'a>> {
        self.statements().flatten()
    }

    /// The attributes of a function that are not on its first line, without their braces.
    pub fn attributes(&self, function: &Global<'_>) -> Tokens<'_> {
        let group = function.head.iter().rfind(|token| token.text().starts_with('#'));
        group.and_then(|group| self.definitions.get(group.text())).map_or(&[], |group| inside(group, 3))
    }

    pub fn has_attribute(&self, function: &Global<'_>, name: &str) -> bool {
        self.attributes(function).iter().any(|token| token.is(name))
    }

    /// In bytes, and only roughly: for telling the empty and the very large from the rest.
    pub fn unpadded_size(&self, ty: Tokens<'_>) -> u64 {
        match ty {
            [name] if name.kind == Kind::Local => {
                let definition = self.definitions.get(name.text()).and_then(|line| split_type(&line[1..]));
                definition.map_or(1, |(ty, _)| self.unpadded_size(ty))
            }
            [_, length, times, element @ .., _] if times.is("x") => {
                self.unpadded_size(element).saturating_mul(length.text().parse().unwrap_or(1))
            }
            [open, ..] if open.kind == Kind::Open => {
                split_commas(inside(ty, 0)).iter().map(|field| self.unpadded_size(field)).fold(0, u64::saturating_add)
            }
            _ => match text(ty) {
                "half" | "bfloat" => 2,
                "float" => 4,
                other => integer_width(other).map_or(8, |bits| bits.div_ceil(8).into()),
            },
        }
    }
}

impl<'a> Global<'a> {
    pub fn has(&self, keyword: &str) -> bool {
        find(&self.head, keyword).is_some()
    }

    pub fn is_defined(&self) -> bool {
        !["declare", "external", "extern_weak"].iter().any(|keyword| self.has(keyword))
    }

    /// Whether another file's definition may be the one that counts.
    pub fn is_replaceable(&self) -> bool {
        ["weak", "weak_odr", "linkonce", "linkonce_odr", "common"].iter().any(|keyword| self.has(keyword))
    }

    /// As in `llvm.used` and the intrinsics.
    pub fn is_llvms_own(&self) -> bool {
        self.name.unquoted().starts_with("llvm.")
    }

    /// A variable's `addrspace(N)`, or nothing.
    pub fn address_space(&self) -> &str {
        let own = find(&self.head, "global").or(find(&self.head, "constant")).unwrap_or(0);
        attribute(&self.head[..own], "addrspace").map_or("", text)
    }

    /// A variable's type and its initializer, which may be empty.
    pub fn content(&self) -> Option<(Tokens<'_>, Tokens<'_>)> {
        split_type(split_commas(&self.head).first()?)
    }

    /// The instructions before the second label, or the first if the entry block has none.
    pub fn entry_block(&self) -> &[Instruction<'a>] {
        let end = self.body.iter().skip(1).position(Instruction::is_label);
        &self.body[..end.map_or(self.body.len(), |length| length + 1)]
    }

    /// The instructions that have a result, by its name.
    pub fn values(&self) -> FxHashMap<&'a str, &Instruction<'a>> {
        self.body.iter().filter_map(|line| Some((line.result()?, line))).collect()
    }

    pub fn first_instruction(&self) -> Option<&Instruction<'a>> {
        self.body.iter().find(|line| !line.is_label() && !line.opcode().starts_with('#'))
    }

    pub fn prototype(&self) -> Option<Prototype<'_>> {
        let name = outermost(&self.head).find(|&at| self.head[at].kind == Kind::Global)?;
        let (result, _) = split_type(&self.head[..name]).filter(|_| self.sort == Sort::Function)?;
        Some(Prototype::new(result, inside(&self.head, name + 1)))
    }
}

impl<'a> Instruction<'a> {
    pub fn result(&self) -> Option<&'a str> {
        self.tokens.get(1).filter(|second| second.is("=")).map(|_| self.tokens[0].text())
    }

    pub fn is_label(&self) -> bool {
        self.tokens.get(1).is_some_and(|second| second.is(":"))
    }

    /// `%x = `, or nothing.
    pub fn assignment(&self) -> String {
        self.result().map_or_else(String::new, |result| format!("{result} = "))
    }

    /// From the opcode on.
    pub fn operation(&self) -> Tokens<'_> {
        &self.tokens[if self.result().is_some() { 2 } else { 0 }..]
    }

    /// It is empty for a label, which may be named like one.
    pub fn opcode(&self) -> &str {
        self.operation().first().filter(|_| !self.is_label()).map_or("", Token::text)
    }

    /// What the commas separate, without the metadata at the end. The first has the opcode and its flags.
    pub fn operands(&self) -> Vec<Tokens<'_>> {
        let mut operands = split_commas(self.operation());
        operands.retain(|operand| operand[0].kind != Kind::Metadata);
        operands
    }

    /// The type that an `alloca` has room for, unless it has a count too.
    pub fn allocated_type(&self) -> Option<Tokens<'_>> {
        let operands = (self.opcode() == "alloca").then(|| self.operands())?;
        let is_single = operands[1..].iter().all(|operand| operand[0].is("align"));
        Some(split_type(operands[0]).filter(|_| is_single)?.0)
    }

    /// The name of its `DILocation`.
    pub fn location(&self) -> Option<&str> {
        after(&self.tokens, "!dbg").map(Token::text)
    }
}
