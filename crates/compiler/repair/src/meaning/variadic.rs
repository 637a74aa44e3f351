//! Structures among variadic arguments. clang passes each field as an argument of its own, and the back end aligns
//! each by itself, while `va_arg` expects the structure's layout. Only unoptimised IR shows which go together.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Instruction, Module, Sort};
use crate::syntax::{Tokens, after, find, inside, split_commas, split_type};

/// clang says of every scalar argument that it is defined, but a field may be padding.
fn is_field(argument: Tokens<'_>) -> bool {
    find(argument, "noundef").or(find(argument, "byval")).is_none()
}

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let alignments = LazyCell::new(|| least_alignments(module));
    for function in &module.globals {
        let values = LazyCell::new(|| Values(function.values()));
        for call in function.body.iter().filter_map(Call::of) {
            let mut rest = call.variadic_arguments();
            while let [others @ .., last] = rest {
                rest = match call.intrinsic().is_none() && is_field(last) {
                    true => regroup_last(module, &alignments, &values, rest, edits).unwrap_or(others),
                    false => others,
                };
            }
        }
    }
}

/// If the arguments end in the fields of a structure, passes it whole and returns those before it.
fn regroup_last<'a>(
    module: &Module<'_>,
    alignments: &FxHashMap<&str, u64>,
    values: &Values<'_>,
    arguments: &'a [Tokens<'a>],
    edits: &mut Edits,
) -> Option<&'a [Tokens<'a>]> {
    let last = values.load_of(arguments.last()?)?;
    let [ty, pointer, _, index] = values.field_address(last.operands().get(1)?)?[..] else { return None };
    let (ty, _) = split_type(ty)?;
    let count = index.last()?.text().parse::<usize>().ok()?.checked_add(1)?;
    let (before, fields) = arguments.split_at(arguments.len().checked_sub(count)?);
    let found_align = after(&values.load_of(fields[0])?.tokens, "align")?.text().parse().ok()?;

    let guess = || hides_its_alignment(module, ty, found_align).then_some(found_align);
    let passed = match alignments.get(text(ty)).copied().or_else(guess) {
        Some(bytes) => format!("{{ [0 x <{bytes} x i8>], <{{ {} }}> }}", text(ty)),
        None => text(ty).to_owned(),
    };
    edits.replace(
        &[fields[0][0], *fields.last()?.last()?],
        format!("ptr noundef byval({passed}) {}", text(&pointer[1..])),
    );
    Some(before)
}

/// LLVM's types do not carry C's alignment, but its variables do. This has the least for each type.
fn least_alignments<'a>(module: &'a Module<'a>) -> FxHashMap<&'a str, u64> {
    let globals = module.all(Sort::Variable).map(|variable| &variable.head[..]);
    let locals = module.instructions().filter(|(_, line)| line.opcode() == "alloca").map(|(_, line)| line.operation());
    let typed = |line| Some((text(split_type(line)?.0), after(line, "align")?.text().parse().ok()?));
    let mut least = FxHashMap::default();
    for (ty, bytes) in globals.chain(locals).filter_map(typed) {
        least.entry(ty).and_modify(|known: &mut u64| *known = (*known).min(bytes)).or_insert(bytes);
    }
    least
}

/// Failing those, the alignment of the object that is passed stands in where the type's own may be too small: it is
/// packed, or padded as bit-fields are, or the object is aligned beyond any field.
fn hides_its_alignment(module: &Module<'_>, ty: Tokens<'_>, found: u64) -> bool {
    let Some(body) = module.definitions.get(text(ty)).and_then(|line| Some(split_type(&line[1..])?.0)) else {
        return false;
    };
    let is_padded = matches!(split_commas(inside(body, 0))[..], [_, .., last] if text(last).ends_with("x i8]"));
    let size = module.unpadded_size(ty);
    if found > 8 { size >= found } else { (body[0].is("<") || is_padded) && size.is_multiple_of(found) }
}

/// The instructions of a function, by the names of their results.
struct Values<'a>(FxHashMap<&'a str, &'a Instruction<'a>>);

impl<'a> Values<'a> {
    fn load_of(&self, field: Tokens<'_>) -> Option<&'a Instruction<'a>> {
        let (_, value) = typed_value(field).filter(|_| is_field(field))?;
        self.0.get(value).copied().filter(|instruction| instruction.opcode() == "load")
    }

    /// The operands of the `getelementptr`, be it an instruction or a constant.
    fn field_address(&self, pointer: Tokens<'a>) -> Option<Vec<Tokens<'a>>> {
        match find(pointer, "getelementptr") {
            Some(_) => Some(split_commas(inside(pointer, find(pointer, "(")?))),
            None => {
                self.0.get(pointer.last()?.text()).filter(|at| at.opcode() == "getelementptr").map(|at| at.operands())
            }
        }
    }
}
