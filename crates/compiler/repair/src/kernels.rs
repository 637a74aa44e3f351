//! Which functions are kernels, and the bounds on their launches. LLVM 19 keeps both in `!nvvm.annotations`, and later
//! versions in the calling convention and in attributes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::edits::Edits;
use crate::lexer::{Kind, Token};
use crate::module::{Global, Module};
use crate::syntax::{inside, split_commas};

const LIST: &str = "!nvvm.annotations";

/// `!{ptr @function, !"key", i32 value}`
pub(crate) struct Annotation<'a> {
    pub function: &'a str,
    pub key: String,
    pub value: &'a Token<'a>,
}

pub(crate) struct Kernels<'a> {
    module: &'a Module<'a>,
    keys: FxHashMap<&'a str, FxHashSet<String>>,
}

impl<'a> Kernels<'a> {
    pub fn of(module: &'a Module<'a>) -> Self {
        let mut keys = FxHashMap::<_, FxHashSet<_>>::default();
        for annotation in annotations(module) {
            keys.entry(annotation.function).or_default().insert(annotation.key);
        }
        Self { module, keys }
    }

    pub fn contains(&self, function: &Global<'_>) -> bool {
        function.has("ptx_kernel") || self.is_annotated(function, "kernel")
    }

    /// Whether the kernel has a bound of its own on its threads or its registers.
    pub fn is_bounded(&self, kernel: &Global<'_>) -> bool {
        ["maxntidx", "maxnreg"].iter().any(|key| self.is_annotated(kernel, key))
            || [r#""nvvm.maxntid""#, r#""nvvm.maxnreg""#].iter().any(|key| self.module.has_attribute(kernel, key))
    }

    fn is_annotated(&self, function: &Global<'_>, key: &str) -> bool {
        self.keys.get(function.name.text()).is_some_and(|keys| keys.contains(key))
    }
}

pub(crate) fn annotations<'a>(module: &'a Module<'a>) -> impl Iterator<Item = Annotation<'a>> {
    let list = module.definitions.get(LIST).map_or(&[][..], |list| &list[1..]);
    list.iter().filter(|node| node.kind == Kind::Metadata).filter_map(|node| {
        let node = module.definitions.get(node.text())?;
        let fields = split_commas(inside(node, node.iter().position(|token| token.is("{"))?));
        let [function, key, value] = fields[..] else { return None };
        Some(Annotation { function: function.last()?.text(), key: key.last()?.unquoted().into(), value: value.last()? })
    })
}

/// Gives each kernel its `.maxnreg`.
pub(crate) fn limit_registers(module: &Module<'_>, edits: &mut Edits, limits: &[(&str, u32)]) {
    annotate(module, edits, &Vec::from_iter(limits.iter().map(|&(kernel, registers)| (kernel, "maxnreg", registers))));
}

/// Adds annotations, each a function, a key and a value. Every version of LLVM reads this form, and joins lists of one name.
pub(crate) fn annotate(module: &Module<'_>, edits: &mut Edits, annotations: &[(&str, &str, u32)]) {
    if annotations.is_empty() {
        return;
    }
    for (node, (kernel, key, value)) in (module.first_free_node()..).zip(annotations) {
        edits.append(format!("!{node} = !{{ptr {kernel}, !\"{key}\", i32 {value}}}\n{LIST} = !{{!{node}}}"));
    }
}
