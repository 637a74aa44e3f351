//! Functions: their signatures, and every statement but an instruction.

use compact_str::format_compact;

use super::{Parser, Result, without_dots};
use crate::Diagnostic;
use crate::ast::{
    Body, Function, FunctionDirective, Item, Linkage, Name, Signature, Span, StateSpace, Statement, Variable,
};
use crate::lexer::Token;

impl Parser<'_> {
    /// At `.entry` or `.func`.
    pub(super) fn function(&mut self, linkage: Linkage) -> Result<Function> {
        let mut function = self.function_head(linkage)?;
        match self.token {
            Token::OpenBrace => function.body = Some(self.body()?),
            // ptxas lets a declaration go without its semicolon.
            Token::Dotted if self.at_item() => {}
            _ => _ = self.expect(Token::Semicolon, "`{` or `;`")?,
        }
        Ok(function)
    }

    fn at_item(&self) -> bool {
        self.directive().is_some_and(|name| {
            matches!(name, "entry" | "func" | "global" | "const" | "shared" | "alias" | "file" | "section")
                || Linkage::from_name(name).is_some()
        })
    }

    fn function_head(&mut self, linkage: Linkage) -> Result<Function> {
        let is_kernel = self.take() == ".entry";
        let attributes = self.attributes()?;
        let results = if is_kernel { Vec::new() } else { self.parameters()? };
        let span = self.span();
        let name = self.identifier("a function name")?;
        Ok(Function { linkage, is_kernel, attributes, name, signature: self.signature(results)?, body: None, span })
    }

    /// What follows the name.
    fn signature(&mut self, results: Vec<Variable>) -> Result<Signature> {
        let parameters = self.parameters()?;
        let mut directives = Vec::new();
        while let Some(directive) = self.function_directive()? {
            directives.push(directive);
        }
        Ok(Signature { results, parameters, directives })
    }

    fn parameters(&mut self) -> Result<Vec<Variable>> {
        if self.token == Token::OpenParen { self.bracketed(Self::parameter) } else { Ok(Vec::new()) }
    }

    fn function_directive(&mut self) -> Result<Option<FunctionDirective>> {
        if self.eat_directive("pragma") {
            return Ok(Some(FunctionDirective::Pragma(self.pragma()?)));
        }
        let most_values = match self.directive() {
            Some("noreturn" | "explicitcluster" | "blocksareclusters") => 0,
            Some("maxnreg" | "minnctapersm" | "maxnctapersm" | "maxclusterrank") => 1,
            Some("abi_preserve" | "abi_preserve_control") => 1,
            Some("maxntid" | "reqntid" | "reqnctapercluster") => 3,
            _ => return Ok(None),
        };
        let name = self.take()[1..].into();
        let mut values = Vec::new();
        while values.len() < most_values && (values.is_empty() || self.eat(Token::Comma)) {
            values.push(self.number()?);
        }
        Ok(Some(FunctionDirective::Tuning { name, values }))
    }

    /// At the `{` of a function.
    fn body(&mut self) -> Result<Body> {
        let (text, start) = (self.lexer.source(), self.lexer.span().start);
        if let Some((bodies, _)) = self.outline {
            return self.outline_body(bodies).map(|()| Body::default());
        }
        self.block()?;
        let module = self.shared_text.get_or_insert_with(|| text.into()).clone();
        Ok(Body::checked(module, start, std::mem::take(&mut self.has_met_global)))
    }

    /// At `{`.
    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        let open = self.span();
        self.nested(|parser| {
            parser.advance();
            let mut statements = Vec::new();
            loop {
                parser.plain_statements(&mut statements);
                if parser.eat(Token::CloseBrace) {
                    return Ok(statements);
                }
                if parser.token == Token::End {
                    return Err(Diagnostic::new("this `{` has no closing `}`", open));
                }
                parser.statement(&mut statements)?;
                if !parser.keeps_statements {
                    statements.clear();
                }
            }
        })
    }

    pub(super) fn statement(&mut self, statements: &mut Vec<Statement>) -> Result<()> {
        let token = self.token;
        let statement = match token {
            Token::Word => {
                let span = self.span();
                let word = self.take();
                if self.eat(Token::Colon) {
                    self.labelled(without_dots(word, span)?, span)?
                } else {
                    Statement::Instruction(self.instruction(None, word, span)?)
                }
            }
            Token::At => Statement::Instruction(self.guarded_instruction()?),
            Token::OpenBrace => Statement::Block(self.block()?),
            _ if self.eat_directive("loc") => Statement::Location(self.location()?),
            _ if self.eat_directive("pragma") => Statement::Pragma(self.pragma()?),
            _ => return self.local_declaration(statements),
        };
        statements.push(statement);
        Ok(())
    }

    fn local_declaration(&mut self, statements: &mut Vec<Statement>) -> Result<()> {
        let linkage = self.linkage();
        // Inline assembly can declare a function that it calls. Functions have module scope wherever that is done.
        if linkage == Linkage::Extern && self.directive() == Some("func") {
            let declaration = self.function_head(linkage)?;
            self.items.push(Item::Function(declaration));
            return self.semicolon("`;`");
        }
        let variables = self.variables(linkage, "an instruction, a label, a declaration or `}`")?;
        self.has_met_global |= variables.iter().any(|it| matches!(it.space, StateSpace::Global | StateSpace::Const));
        statements.extend(variables.into_iter().map(|variable| Statement::Variable(Box::new(variable))));
        Ok(())
    }

    /// What follows `label:`.
    fn labelled(&mut self, label: Name, span: Span) -> Result<Statement> {
        let statement = if self.eat_directive("callprototype") {
            let results = self.parameters()?;
            self.expect(Token::Sink, "`_`")?;
            Statement::CallPrototype { label, signature: Box::new(self.signature(results)?) }
        } else if self.eat_directive("calltargets") {
            Statement::CallTargets { label, targets: self.separated(|parser| parser.identifier("a function name"))? }
        } else if self.eat_directive("branchtargets") {
            let mut targets = Vec::new();
            self.separated(|parser| parser.branch_targets(&mut targets))?;
            Statement::BranchTargets { label, targets }
        } else {
            return Ok(Statement::Label(label, span));
        };
        self.semicolon("`;`")?;
        Ok(statement)
    }

    /// One label, or `L<3>` for `L0`, `L1` and `L2`.
    fn branch_targets(&mut self, targets: &mut Vec<Name>) -> Result<()> {
        let first = self.span();
        let prefix = self.identifier("a label")?;
        if !self.eat(Token::Less) {
            targets.push(prefix);
            return Ok(());
        }
        let count: u32 = self.number()?;
        self.expect(Token::Greater, "`>`")?;
        // Each label is defined somewhere in the text, which bounds the memory that a range can ask for.
        if count == 0 || count as usize * prefix.len() > self.lexer.source().len() {
            return Err(Diagnostic::new("the module has no such range of labels", self.span_from(first)));
        }
        targets.extend((0..count).map(|index| format_compact!("{prefix}{index}")));
        Ok(())
    }
}
