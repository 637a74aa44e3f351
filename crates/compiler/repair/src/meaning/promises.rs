//! Takes back what clang promises about values, and has no flag for.
//!
//! | Promise | What the optimiser would do with it |
//! |---|---|
//! | `noundef`: arguments and results are set | Delete the `if` of `if (lane == 0) x = ...; __shfl_sync(m, x, 0)` |
//! | `dereferenceable`: a reference is to real memory | Read `a[i]` in `get(a[i], i < n)` before the test of `i` |
//! | `!range`: a `bool` is 0 or 1 | Compute with the 255 that `cudaMemset` has left in one |
//! | `!tbaa`, which CUDA's front end is asked for | Miss a store through a pointer of another type |
//! | `norecurse`, in the mode that takes variable-length arrays | Give a recursive function's locals one home |

use crate::Kind;
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{self, Token, text};
use crate::module::{Instruction, Module, Sort};
use crate::syntax::{Tokens, after, group_end};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, kind: Kind) {
    for function in module.all(Sort::Function).filter(|function| !function.is_llvms_own()) {
        drop_attributes(&function.head, edits);
        let mut previous = None;
        for instruction in &function.body {
            drop_metadata(instruction, kind, edits);
            match instruction.opcode() {
                "trunc" => previous.into_iter().for_each(|load| test_whole_bool(load, instruction, edits)),
                "call" | "musttail" | "tail" | "invoke"
                    if Call::of(instruction).and_then(|it| it.intrinsic()).is_none() =>
                {
                    drop_attributes(&instruction.tokens, edits)
                }
                _ => {}
            }
            previous = Some(instruction);
        }
    }
    let groups = module.definitions.iter().filter(|(name, _)| kind == Kind::WholeProgram && name.starts_with('#'));
    groups.flat_map(|(_, group)| group).filter(|it| it.is("norecurse")).for_each(|it| edits.replace_one(it, ""));
}

fn drop_attributes(tokens: Tokens<'_>, edits: &mut Edits) {
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == lexer::Kind::Word) {
        match token.text() {
            "noundef" => edits.replace_one(token, ""),
            "dereferenceable" | "dereferenceable_or_null" => edits.replace(&tokens[at..group_end(tokens, at + 1)], ""),
            _ => {}
        }
    }
}

fn drop_metadata(instruction: &Instruction<'_>, kind: Kind, edits: &mut Edits) {
    let is_promise = |name: &Token<'_>| match name.text() {
        "!range" | "!noundef" => instruction.opcode() == "load",
        "!tbaa" | "!tbaa.struct" => kind.is_cuda(),
        _ => false,
    };
    // Attachments come last, each as a comma, a name and a node.
    let attachments = instruction.tokens.rchunks_exact(3).take_while(|it| it[1].kind == lexer::Kind::Metadata);
    attachments.filter(|it| is_promise(&it[1])).for_each(|attachment| edits.replace(attachment, ""));
}

/// clang reads a `bool` as a byte with a range, and takes its lowest bit. nvcc compares the byte with zero.
fn test_whole_bool(load: &Instruction<'_>, truncation: &Instruction<'_>, edits: &mut Edits) {
    if let [.., ty, value, _, to] = truncation.operands()[0]
        && (ty.is("i8") && to.is("i1"))
        && load.result() == Some(value.text())
        && after(&load.tokens, "!range").is_some()
    {
        edits.replace(truncation.operands()[0], format!("icmp ne {}, 0", text(&[*ty, *value])));
    }
}
