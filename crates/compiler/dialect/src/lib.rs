//! Rewrites what nvcc compiles and clang refuses. nvcc preprocesses first, so this works on preprocessed text too.
//!
//! It is used only once clang has refused a source. Some forms can be told by their tokens alone, and [`Source::new`]
//! mends those. For the others, clang is run on the text, and [`Source::mend`] goes by its diagnostics. No rewrite moves
//! a token to another line, so messages and debug information still have the user's lines.
#![forbid(unsafe_code)]

mod assembly;
mod declaration;
mod diagnostic;
mod edits;
mod expression;
mod keywords;
mod launch;
mod lexer;
mod lines;
mod macros;
mod pragma;
mod shared;
mod spaces;

use crate::diagnostic::Diagnostic;
pub use crate::diagnostic::without_colours;
use crate::edits::Edits;
use crate::lexer::Tokens;
use crate::lines::Lines;

/// What rewritten code refers to.
const SUPPORT: &str = include_str!("support.h");

/// A mend that goes by a diagnostic: a part of its message, and what to do at the token that it points at.
type Rule = (&'static str, fn(&Refusal<'_>, &mut Edits));

const RULES: &[Rule] = &[
    ("initialization is not supported for __shared__ variables", shared::skip_constructors),
    ("cannot be 'extern'", shared::define),
    ("cannot overload __", spaces::unite),
    ("member declaration nearly matches", spaces::unite),
    ("target attributes do not match", spaces::unite),
    ("of '__cuda_builtin_", expression::copy_index),
    ("missing 'typename' prior to dependent type", |refusal, edits| edits.insert(refusal.start(), "typename ")),
    ("missing 'template' keyword prior to", expression::add_template),
    ("use 'template' keyword to treat", expression::add_template),
    ("; must be positive", pragma::drop_refused),
    ("unknown type name '__make_", keywords::rename_struct),
    ("reference to __global__ function", launch::from_device),
    ("call to __global__ function from __", launch::from_device),
];

/// For what stays refused: a part of clang's message, and what nvcc allows and how to write it here.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &[
            "reference to __global__ function",
            "call to __global__ function from __",
            "requires relocatable device code",
        ],
        "device code can launch a kernel with <<<...>>> under -rdc=true. nvcc also lets it take a kernel's address: \
         here, put the address in a __device__ variable's initializer",
    ),
    (
        &["' in __host__ __device__ function"],
        "nvcc only warns where a __host__ __device__ function uses one that the other side lacks, and the call does not \
         work there. Put it under #ifdef __CUDA_ARCH__ or #ifndef __CUDA_ARCH__",
    ),
    (
        &["initialization is not supported for __shared__ variables"],
        "nvcc takes a __shared__ variable whose type has a constructor, and does not run it. Give the variable a plain \
         declaration of its own, with no initializer",
    ),
    (
        &["cannot overload __", "target attributes do not match"],
        "nvcc joins the __host__ and __device__ of a function's declarations. Write the same on each of them",
    ),
    (
        &["__cuda_builtin_"],
        "with nvcc, threadIdx and its kin are ordinary variables. Here, copy one first: `uint3 index = threadIdx;`",
    ),
    (
        &[
            "'__builtin_amdgcn_",
            "'__AMDGCN_",
            "'__ockl_",
            "'__ocml_",
            "'hipExtLaunch",
            "'hipExtMalloc",
            "'hipExtModule",
            "'hipExtStream",
            "constraint '=v'",
            "constraint '+v'",
        ],
        "that is for AMD's GPUs alone, and ptxkit builds only for NVIDIA's and the CPU device. Put it under \
         #ifdef __HIP_PLATFORM_AMD__",
    ),
];

/// A preprocessed source.
pub struct Source {
    text: Vec<u8>,
    is_relocatable: bool,
    is_mended: bool,
}

/// One of clang's errors, by the tokens that it points at.
struct Refusal<'a> {
    tokens: &'a Tokens<'a>,
    at: usize,
    /// That of the note which goes with it.
    other: Option<usize>,
    is_relocatable: bool,
}

impl Source {
    /// `preprocessed` is what `clang -E -dD` wrote. Kernels can launch kernels only in code that `is_relocatable`.
    pub fn new(preprocessed: &[u8], is_relocatable: bool) -> Self {
        let text = macros::resolve(&[SUPPORT.as_bytes(), preprocessed].concat());
        let mut source = Self { text, is_relocatable, is_mended: false };
        let (tokens, mut edits) = (Tokens::of(&source.text), Edits::default());
        for mend in [assembly::mend, declaration::move_alignas, launch::join_brackets, pragma::mend] {
            mend(&tokens, &mut edits);
        }
        source.apply(edits);
        source
    }

    /// It has no macros and includes nothing.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Whether anything has been rewritten.
    pub fn is_mended(&self) -> bool {
        self.is_mended
    }

    /// `said` is what clang said of [`Self::text`]. Tells whether that has led to any change.
    pub fn mend(&mut self, said: &str) -> bool {
        let (tokens, lines, mut edits) = (Tokens::of(&self.text), Lines::of(&self.text), Edits::default());
        let tokens_at = |diagnostic: &Diagnostic<'_>| -> Vec<usize> {
            lines.offsets(diagnostic).filter_map(|offset| tokens.at(offset)).collect()
        };
        let said = without_colours(said);
        for (error, notes) in diagnostic::errors(&said) {
            for (sign, mend) in RULES {
                let note = notes.iter().find(|note| note.message.contains(sign));
                if note.is_none() && !error.message.contains(sign) {
                    continue;
                }
                let other = note.or(notes.first()).and_then(|note| tokens_at(note).first().copied());
                for at in tokens_at(&error) {
                    mend(&Refusal { tokens: &tokens, at, other, is_relocatable: self.is_relocatable }, &mut edits);
                }
            }
        }
        self.apply(edits)
    }

    fn apply(&mut self, edits: Edits) -> bool {
        let Some(text) = edits.apply(&self.text) else { return false };
        (self.text, self.is_mended) = (text, true);
        true
    }
}

impl Refusal<'_> {
    fn start(&self) -> usize {
        self.tokens.span(self.at).start
    }
}

/// Whether clang's diagnostics have one that [`Source::mend`] may be able to deal with.
pub fn may_mend(said: &str) -> bool {
    RULES.iter().any(|(sign, _)| said.contains(sign))
}

/// What to tell the user about those of clang's errors that nvcc would not give.
pub fn advice(said: &str) -> impl Iterator<Item = &'static str> {
    ADVICE.iter().filter(move |(signs, _)| signs.iter().any(|sign| said.contains(sign))).map(|(_, advice)| *advice)
}
