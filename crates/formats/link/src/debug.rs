//! Merges debug data: one table of source files, and each object's share of the sections.

use std::collections::BTreeMap;

use compact_str::ToCompactString;
use ptxkit_ptx::ast::{Item, Location, Name, Section, SectionLine, SectionValue, SourceFile};
use ptxkit_ptx::{Diagnostic, LocationInText, Names, Piece};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Body;
use crate::kept::Kept;
use crate::object::Object;
use crate::object::set_apart;
use crate::resolve::{Program, SymbolId};
use crate::{Error, dwarf};

#[derive(Default)]
pub(crate) struct DebugData {
    pub files: Vec<SourceFile>,
    pub sections: Vec<Section>,
    file_numbers: FxHashMap<String, u32>,
    /// The bytes that each section has so far.
    sizes: FxHashMap<Name, i64>,
}

impl DebugData {
    /// Also rewrites the kept functions to match.
    pub fn merge(program: &mut Program, kept: &mut BTreeMap<SymbolId, Kept>) -> Result<Self, Error> {
        let mut merged = Self::default();
        let mut abbreviations = dwarf::Abbreviations::default();
        for (position, object) in program.objects.iter_mut().enumerate() {
            let mut files = FxHashMap::default();
            let mut sections = Vec::new();
            for item in &mut object.module.items {
                match item {
                    Item::File(file) => _ = files.insert(file.index, merged.number(file)),
                    Item::Section(Section { name, lines }) => {
                        append(&mut sections, Section { name: name.clone(), lines: std::mem::take(lines) });
                    }
                    _ => {}
                }
            }
            abbreviations.adopt(&mut sections, &files).map_err(|cause| {
                Error::invalid(&object.file, format_args!("its debug data cannot be read: {cause}"))
            })?;
            Share::new(object, position, &files, &merged.sizes, &sections).rewrite(&mut sections, kept)?;
            for section in sections {
                *merged.sizes.entry(section.name.clone()).or_default() += dwarf::size(&section) as i64;
                append(&mut merged.sections, section);
            }
        }
        merged.sections.splice(..0, abbreviations.into_section());
        Ok(merged)
    }

    fn number(&mut self, file: &SourceFile) -> u32 {
        *self.file_numbers.entry(file.path.clone()).or_insert_with(|| {
            let index = self.files.len() as u32 + 1;
            self.files.push(SourceFile { index, ..file.clone() });
            index
        })
    }
}

fn append(sections: &mut Vec<Section>, section: Section) {
    match sections.iter_mut().find(|earlier| earlier.name == section.name) {
        Some(earlier) => earlier.lines.extend(section.lines),
        None => sections.push(section),
    }
}

/// One object's part of the debug data.
struct Share<'a> {
    object: &'a Object,
    position: usize,
    files: &'a FxHashMap<u32, u32>,
    /// Where this object's part of each section starts.
    starts: &'a FxHashMap<Name, i64>,
    /// The labels and local variables that the sections name. Every object has a `$L__func_begin0`, and the
    /// sections are outside all scopes, so these are set apart.
    locals: FxHashSet<Name>,
    /// Those of `locals` that have not gone with a dropped function.
    defined: FxHashSet<Name>,
}

impl<'a> Share<'a> {
    fn new(
        object: &'a Object,
        position: usize,
        files: &'a FxHashMap<u32, u32>,
        starts: &'a FxHashMap<Name, i64>,
        sections: &[Section],
    ) -> Self {
        let (mut locals, mut defined) = (FxHashSet::default(), FxHashSet::default());
        for line in sections.iter().flat_map(|section| &section.lines) {
            match line {
                SectionLine::Label(label) => _ = defined.insert(label.clone()),
                SectionLine::Data { values, .. } => values.iter().for_each(|value| match value {
                    SectionValue::Integer(_) => {}
                    SectionValue::Symbol(name, _) => _ = locals.insert(name.clone()),
                    SectionValue::Difference(end, start) => locals.extend([end.clone(), start.clone()]),
                }),
            }
        }
        locals.retain(|name| !name.starts_with('.') && object.find(name).is_none());
        locals.extend(defined.iter().cloned());
        Self { object, position, files, starts, locals, defined }
    }

    fn rewrite(mut self, sections: &mut [Section], kept: &mut BTreeMap<SymbolId, Kept>) -> Result<(), Error> {
        let [first, end] = [self.position, self.position + 1].map(|object| SymbolId { object, index: 0 });
        for (_, kept) in kept.range_mut(first..end) {
            if let Kept { item: Item::Function(function), body: Some(body), .. } = kept {
                for parameter in function.signature.results.iter_mut().chain(&mut function.signature.parameters) {
                    self.defined.extend(self.locals.get(&parameter.name).cloned());
                    self.rename(&mut parameter.name);
                }
                self.body(body).map_err(|diagnostic| self.object.fault_in(&function.name, &diagnostic))?;
            }
        }
        for line in sections.iter_mut().flat_map(|section| &mut section.lines) {
            match line {
                SectionLine::Label(label) => self.rename(label),
                SectionLine::Data { values, .. } => values.iter_mut().for_each(|value| self.value(value, kept)),
            }
        }
        Ok(())
    }

    fn body(&mut self, Body { text, edits, locations, .. }: &mut Body) -> Result<(), Diagnostic> {
        for LocationInText { mut location, whole, file_number } in std::mem::take(locations) {
            edits.push(match self.location(&mut location) {
                Some(()) if location.inlined.is_none() => (file_number, location.position.file.to_compact_string()),
                Some(()) => (whole, location.to_compact_string()),
                None => (whole, Name::default()),
            });
        }
        if self.locals.is_empty() {
            return Ok(());
        }
        ptxkit_ptx::skim(text, Names::All, |piece| {
            let (range, defines) = match piece {
                Piece::Label(range) | Piece::Variable(range, None) => (range, true),
                Piece::Name(range) => (range, false),
                _ => return,
            };
            if let Some(name) = self.locals.get(&text[range.clone()]) {
                self.defined.extend(defines.then(|| name.clone()));
                edits.push((range, set_apart(name, self.position)));
            }
        })
    }

    /// `None` if the object lacks the file, whose number would now be another object's.
    fn location(&self, location: &mut Location) -> Option<()> {
        location.position.file = *self.files.get(&location.position.file)?;
        if let Some(inlined) = &mut location.inlined {
            inlined.at.file = *self.files.get(&inlined.at.file)?;
            let (name, offset) = &mut inlined.function_name;
            *offset = offset.wrapping_add(self.start_of(name));
            self.rename(name);
        }
        Some(())
    }

    /// What has been dropped is at address zero, as ELF linkers have it.
    fn value(&self, value: &mut SectionValue, kept: &BTreeMap<SymbolId, Kept>) {
        let bind = |name: &Name| match self.object.find(name) {
            _ if name.starts_with('.') => Some(name.clone()),
            _ if self.defined.contains(name) => Some(set_apart(name, self.position)),
            symbol => match &kept.get(&SymbolId { object: self.position, index: symbol? })?.item {
                Item::Function(function) => Some(function.name.clone()),
                Item::Variable(variable) => Some(variable.name.clone()),
                _ => None,
            },
        };
        let bound = match &*value {
            SectionValue::Integer(_) => return,
            SectionValue::Symbol(name, offset) => {
                bind(name).map(|bound| SectionValue::Symbol(bound, offset.wrapping_add(self.start_of(name))))
            }
            SectionValue::Difference(end, start) => {
                bind(end).zip(bind(start)).map(|(end, start)| SectionValue::Difference(end, start))
            }
        };
        *value = bound.unwrap_or(SectionValue::Integer(0));
    }

    fn start_of(&self, section: &str) -> i64 {
        self.starts.get(section).copied().unwrap_or(0)
    }

    fn rename(&self, name: &mut Name) {
        if self.locals.contains(name) {
            *name = set_apart(name, self.position);
        }
    }
}
