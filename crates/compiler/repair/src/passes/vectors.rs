//! Copies and fills of what is aligned to 16 bytes, such as a `float4`. The back end would move 8 bytes at a time,
//! which is slower on a GPU and lets an address pass that nvcc's code faults on.
//!
//! This runs before the optimiser, which would split a copy of which one field is then changed, and again after it,
//! for the copies and fills that it has made.

use std::cell::LazyCell;
use std::iter::StepBy;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::call::{Call, typed_value};
use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::layout::Shape;
use crate::module::{Instruction, Module};
use crate::syntax::{Tokens, after, find, inside, split_commas, split_type};

pub(crate) const VECTOR_BYTES: u64 = 16;
/// The back end makes a loop of anything longer.
const MOST_BYTES: u64 = 128;

/// A function's instructions, by the names of their results.
type Values<'a> = FxHashMap<&'a str, &'a Instruction<'a>>;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in &module.globals {
        let values = LazyCell::new(|| function.values());
        for instruction in &function.body {
            let Some(call) = Call::of(instruction) else { continue };
            match call.intrinsic() {
                Some("memcpy") => _ = copy(module, &values, instruction, &call, edits),
                Some("memset") => _ = fill(instruction, &call, edits),
                _ => {}
            }
        }
    }
}

/// `None`, here and below, if the call is left to the back end.
fn copy(
    module: &Module<'_>,
    values: &Values<'_>,
    instruction: &Instruction<'_>,
    call: &Call<'_>,
    edits: &mut Edits,
) -> Option<()> {
    let [to, from, ..] = call.arguments[..] else { return None };
    // clang goes by the alignment of the array that a cast leads into, and nvcc by that of the type.
    let known = built_in_vector(module, instruction);
    let align = known.map_or(1, |(bytes, _)| bytes);
    let Some(offsets) = whole_vectors(call) else {
        let stated = [to, from].into_iter().filter_map(|pointer| after(pointer, "align"));
        let too_small = stated.filter(|bytes| bytes.text().parse().is_ok_and(|bytes: u64| bytes < align));
        too_small.for_each(|bytes| edits.replace_one(bytes, align.to_string()));
        return None;
    };
    let (target, source) = (aligned(to, align)?, aligned(from, align)?);
    let ty = vector_of(known.map(|(_, element)| element).or_else(|| element_of(module, values, [source.1, target.1]))?);
    let mut code = edits.code_for(instruction);
    let vectors = Vec::from_iter(offsets.clone().map(|offset| {
        let address = address(&mut code, source, offset);
        code.value(format!("load {ty}, {address}, align {VECTOR_BYTES}"))
    }));
    for (offset, vector) in offsets.zip(vectors) {
        let address = address(&mut code, target, offset);
        code.line(format!("store {ty} {vector}, {address}, align {VECTOR_BYTES}"));
    }
    code.replace();
    Some(())
}

fn fill(instruction: &Instruction<'_>, call: &Call<'_>, edits: &mut Edits) -> Option<()> {
    let (target, offsets) = (aligned(call.arguments.first()?, 1)?, whole_vectors(call)?);
    let word = format!("i32 {}", i32::from_ne_bytes([call.value(1)?.parse::<i8>().ok()? as u8; 4]));
    let mut code = edits.code_for(instruction);
    for offset in offsets {
        let address = address(&mut code, target, offset);
        code.line(format!("store <4 x i32> <{}>, {address}, align {VECTOR_BYTES}", [&*word; 4].join(", ")));
    }
    code.replace();
    Some(())
}

/// The offsets of the vectors in a copy or fill that is a few whole ones, and is not volatile.
fn whole_vectors(call: &Call<'_>) -> Option<StepBy<Range<u64>>> {
    let size: u64 = call.value(2)?.parse().ok()?;
    let fits = call.value(3)? == "false" && (1..=MOST_BYTES).contains(&size) && size.is_multiple_of(VECTOR_BYTES);
    fits.then(|| (0..size).step_by(VECTOR_BYTES as usize))
}

/// The type and value of a pointer that is aligned for a vector, by its own account or by what is `known`.
fn aligned(argument: Tokens<'_>, known: u64) -> Option<(&str, &str)> {
    let stated = after(argument, "align").and_then(|bytes| bytes.text().parse().ok()).unwrap_or(1);
    typed_value(argument).filter(|_| known.max(stated) >= VECTOR_BYTES)
}

/// The alignment and the element type, if what is copied is one of CUDA's vectors of two or four. The call's tag is
/// `!{BASE, TYPE, ...}`, and the type is `!{PARENT, i64 SIZE, !"_ZTS6float4", ...}`.
fn built_in_vector(module: &Module<'_>, call: &Instruction<'_>) -> Option<(u64, &'static str)> {
    #[rustfmt::skip]
    const FAMILIES: [(&str, &str, u64); 7] = [
        ("char", "i8", 1), ("short", "i16", 2), ("int", "i32", 4), ("long", "i64", 8), ("longlong", "i64", 8),
        ("float", "float", 4), ("double", "double", 8),
    ];
    let field = |node: &str, index: usize| {
        let node = module.definitions.get(node)?;
        split_commas(inside(node, find(node, "{")?)).get(index)?.last()
    };
    let ty = field(after(&call.tokens, "!tbaa")?.text(), 1)?.text();
    let (name, size) = (field(ty, 2)?.unquoted(), field(ty, 1)?.text().parse::<u64>().ok()?);
    let name = name.strip_prefix("_ZTS")?.trim_start_matches(char::is_numeric).trim_start_matches('u');
    let (family, count) = name.strip_suffix('2').zip(Some(2)).or(name.strip_suffix('4').zip(Some(4)))?;
    let &(_, element, _) = FAMILIES.iter().find(|&&(known, _, bytes)| known == family && bytes * count == size)?;
    Some((size.min(VECTOR_BYTES), element))
}

fn vector_of(element: &str) -> &'static str {
    match element {
        "float" => "<4 x float>",
        "double" => "<2 x double>",
        "i64" => "<2 x i64>",
        _ => "<4 x i32>",
    }
}

fn address(code: &mut Code<'_>, (ty, pointer): (&str, &str), offset: u64) -> String {
    match offset {
        0 => format!("{ty} {pointer}"),
        _ => format!("{ty} {}", code.value(format!("getelementptr inbounds i8, {ty} {pointer}, i64 {offset}"))),
    }
}

/// The type of the elements of what is copied, so that none has to be converted. `None` for a local variable with
/// pointers in it, since the optimiser loses sight of one that has been an integer.
fn element_of<'a>(module: &'a Module<'a>, values: &Values<'a>, ends: [&str; 2]) -> Option<&'a str> {
    let addresses =
        ends.iter().filter_map(|end| values.get(end)).filter(|it| matches!(it.opcode(), "alloca" | "getelementptr"));
    let mut pending = Vec::from_iter(addresses.filter_map(|it| Some(split_type(it.operation())?.0)));
    let mut scalars = Vec::new();
    // A copy of a few vectors may be to a field of something huge.
    for _ in 0..MOST_BYTES {
        match pending.pop().and_then(|ty| module.shape(ty)) {
            Some(Shape::Scalar(ty)) => scalars.push(text(ty)),
            Some(Shape::Array { element, .. }) => pending.push(element),
            Some(Shape::Structure { fields, .. }) => pending.extend(fields),
            None => break,
        }
    }
    let is_local = |end: &&str| values.get(end).is_some_and(|instruction| instruction.opcode() == "alloca");
    if scalars.iter().any(|ty| ty.starts_with("ptr")) && ends.iter().any(is_local) {
        return None;
    }
    Some(scalars.first().filter(|first| scalars.iter().all(|other| other == *first)).unwrap_or(&"i32"))
}
