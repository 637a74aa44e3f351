//! The header of a module, and what may stand at its top level.

use ptxkit_target::{Arch, IsaVersion};

use super::{Parser, Result};
use crate::Diagnostic;
use crate::ast::{Item, Linkage, Module, Name, Target};
use crate::lexer::Token;

const TARGET_OPTIONS: [&str; 4] = ["debug", "map_f64_to_f32", "texmode_independent", "texmode_unified"];

impl Parser<'_> {
    pub(super) fn module(&mut self) -> Result<Module> {
        if !self.eat_directive("version") {
            return Err(self.unexpected("`.version`, which starts every PTX module"));
        }
        let version_span = self.span();
        let version = self.expect(Token::Decimal, "a version such as 8.5")?.parse::<IsaVersion>();
        let version = version.map_err(|error| Diagnostic::new(error.to_string(), version_span))?;

        if !self.eat_directive("target") {
            return Err(self.unexpected("`.target`"));
        }
        let mut target = self.target(None)?;
        while self.eat_directive("target") {
            target = self.target(Some(target))?;
        }
        let address_size = if self.eat_directive("address_size") { self.address_size()? } else { 32 };

        while self.token != Token::End {
            if self.eat_directive("target") {
                target = self.target(Some(target))?;
            } else {
                self.item()?;
            }
        }
        Ok(Module { version, version_span, target, address_size, items: std::mem::take(&mut self.items) })
    }

    /// PTX ISA, ".target": a module with several needs the highest architecture that they name.
    fn target(&mut self, earlier: Option<Target>) -> Result<Target> {
        let first = self.span();
        let (mut highest, mut options) = earlier.map(|t| ((t.arch, t.span), t.options)).unzip();
        let options: &mut Vec<Name> = options.get_or_insert_default();
        self.separated(|parser| {
            let span = parser.span();
            let name = parser.expect(Token::Word, "an architecture such as sm_80")?;
            if !TARGET_OPTIONS.contains(&name) {
                let arch = name.parse::<Arch>().map_err(|error| Diagnostic::new(error.to_string(), span))?;
                highest = highest.filter(|&(other, _)| other >= arch).or(Some((arch, span)));
            } else if !options.contains(&name.into()) {
                options.push(name.into());
            }
            Ok(())
        })?;
        let (arch, span) = self.located(highest.ok_or("`.target` needs an architecture such as sm_80"), first)?;
        Ok(Target { arch, options: std::mem::take(options), span })
    }

    fn address_size(&mut self) -> Result<u8> {
        let first = self.span();
        match self.number::<u64>()? {
            bits @ (32 | 64) => Ok(bits as u8),
            _ => Err(Diagnostic::new("`.address_size` is 32 or 64", first)),
        }
    }

    fn item(&mut self) -> Result<()> {
        let first = self.span();
        let item = if self.eat_directive("file") {
            Item::File(self.source_file()?)
        } else if self.eat_directive("section") {
            Item::Section(self.section()?)
        } else if self.eat_directive("pragma") {
            Item::Pragma(self.pragma()?)
        } else if self.eat_directive("alias") {
            let alias = self.identifier("the name of the alias")?;
            self.expect(Token::Comma, "`,`")?;
            let aliasee = self.identifier("a function name")?;
            let span = self.span_from(first);
            self.semicolon("`;`")?;
            Item::Alias { alias, aliasee, span }
        } else {
            let linkage = self.linkage();
            if !matches!(self.directive(), Some("entry" | "func")) {
                let variables = self.variables(linkage, "a function, a variable or a module-level directive")?;
                self.items.extend(variables.into_iter().map(Item::Variable));
                return Ok(());
            }
            Item::Function(self.function(linkage)?)
        };
        self.items.push(item);
        Ok(())
    }

    pub(super) fn linkage(&mut self) -> Linkage {
        self.eat_keyword(Linkage::from_name).unwrap_or(Linkage::Internal)
    }

    /// What follows `.pragma`.
    pub(super) fn pragma(&mut self) -> Result<Vec<String>> {
        let strings = self.separated(Self::string)?;
        self.semicolon("`,` or `;`")?;
        Ok(strings)
    }
}
