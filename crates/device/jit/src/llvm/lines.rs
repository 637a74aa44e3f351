//! Line tables, by which `perf` and debuggers find the source of compiled code.

use ptxkit_ir::{OriginId, Program};
use rustc_hash::FxHashMap;

use super::text::{Text, escaped};

pub struct Lines<'a> {
    program: &'a Program,
    unit: u32,
    files: FxHashMap<u32, u32>,
    /// By function, file and line.
    locations: FxHashMap<(u32, u32, u32), u32>,
}

impl<'a> Lines<'a> {
    /// `None` if the program has no positions in its source.
    pub fn new(program: &'a Program, text: &mut Text) -> Option<Self> {
        let first = *program.files.keys().min()?;
        let mut lines = Self { program, unit: 0, files: FxHashMap::default(), locations: FxHashMap::default() };
        let file = lines.file(first, text);
        lines.unit = text.metadata(|_| {
            format!("distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)")
        });
        let version = text.metadata(|_| "!{i32 2, !\"Debug Info Version\", i32 3}".to_owned());
        text.global(format_args!("!llvm.dbg.cu = !{{!{}}}\n!llvm.module.flags = !{{!{version}}}", lines.unit));
        Some(lines)
    }

    /// The metadata of a new function.
    pub fn function(&mut self, name: &str, text: &mut Text) -> u32 {
        let (name, unit) = (escaped(name), self.unit);
        text.metadata(|_| format!("distinct !DISubprogram(name: \"{name}\", type: !DISubroutineType(types: !1), spFlags: DISPFlagDefinition, unit: !{unit})"))
    }

    /// The metadata of an instruction in that function. One with no position has line 0.
    pub fn location(&mut self, function: u32, origin: Option<OriginId>, text: &mut Text) -> u32 {
        let position = origin.and_then(|origin| self.program.positions(origin).next());
        let position = position.filter(|it| self.program.files.contains_key(&it.file));
        let key = position.map_or((function, 0, 0), |it| (function, it.file, it.line));
        if let Some(&known) = self.locations.get(&key) {
            return known;
        }
        let scope = match position.map(|it| self.file(it.file, text)) {
            Some(file) => format!("!DILexicalBlockFile(scope: !{function}, file: !{file}, discriminator: 0)"),
            None => format!("!{function}"),
        };
        *self.locations.entry(key).or_insert(text.metadata(|_| format!("!DILocation(line: {}, scope: {scope})", key.2)))
    }

    fn file(&mut self, index: u32, text: &mut Text) -> u32 {
        let node = |_| format!("!DIFile(filename: \"{}\", directory: \"\")", escaped(&self.program.files[&index]));
        *self.files.entry(index).or_insert_with(|| text.metadata(node))
    }
}
