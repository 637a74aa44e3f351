//! `asm("" : "+r"(p))` and its kind, with which portable code hides a value from the optimiser. On PTX `r` is a 32-bit
//! register, so the back end would cut a pointer short, and it fails on `m`. The optimiser has run by now, so each
//! output just takes the value of the input that is tied to it.

use crate::call::{Call, typed_value};
use crate::edits::{Code, Edits};
use crate::lexer::{Kind, text};
use crate::module::{Global, Module};
use crate::syntax::{attribute, inside, split_commas};

pub(super) const COMPILER_BARRIER: &str = r#"call void asm sideeffect "", "~{memory}"()"#;

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (function, instruction) in module.instructions() {
        let Some(call) = Call::of(instruction).filter(|call| call.is_assembly() && !call.arguments.is_empty()) else {
            continue;
        };
        let mut strings = call.callee.iter().filter(|token| token.kind == Kind::String).map(|token| token.unquoted());
        if let (Some(template), Some(constraints)) = (strings.next(), strings.next())
            && template.trim().is_empty()
        {
            let mut code = edits.code_for(instruction);
            match pass_through(function, &call, &constraints, &mut code) {
                Some(()) => code.replace(),
                None => edits.give_up(module, function, Some(instruction), "empty `asm` statement"),
            }
        }
    }
}

fn pass_through(function: &Global<'_>, call: &Call<'_>, constraints: &str, code: &mut Code<'_>) -> Option<()> {
    let (outputs, inputs): (Vec<_>, Vec<_>) = constraints.split(',').partition(|operand| operand.starts_with('='));
    // An output with a star is in memory, and its address is an argument. The others make up the result.
    let in_memory = outputs.iter().filter(|output| output.contains('*')).count();
    let (addresses, values) = call.arguments.split_at_checked(in_memory)?;
    let has_many_results = outputs.len() - in_memory > 1;
    let fields = if has_many_results { split_commas(inside(call.result, 0)) } else { vec![call.result] };
    let (mut addresses, mut fields) = (addresses.iter(), fields.into_iter().map(text).enumerate());

    let (ty, mut result) = (text(call.result), "zeroinitializer".to_owned());
    code.line(COMPILER_BARRIER);
    for (number, output) in outputs.iter().enumerate() {
        let is_tied = |input: &&str| input.split('|').any(|alternative| alternative.parse() == Ok(number));
        let input = inputs.iter().position(is_tied).and_then(|position| typed_value(values.get(position)?));
        if output.contains('*') {
            let address = addresses.next()?;
            if let Some(input) = input {
                let element = text(inside(attribute(address, "elementtype")?, 1));
                let (value, (pointer_type, pointer)) = (convert(function, code, input, element), typed_value(address)?);
                code.line(format!("store {element} {value}, {pointer_type} {pointer}, align 1"));
            }
        } else if let ((index, field), Some(input)) = (fields.next()?, input) {
            let value = convert(function, code, input, field);
            result = match has_many_results {
                true => code.value(format!("insertvalue {ty} {result}, {field} {value}, {index}")),
                false => value,
            };
        }
    }
    if outputs.len() > in_memory {
        code.result(format!("freeze {ty} {result}"));
    }
    Some(())
}

/// Keeps the low bytes, as a register would.
fn convert(function: &Global<'_>, code: &mut Code<'_>, (from, value): (&str, &str), to: &str) -> String {
    if from == to {
        return value.to_owned();
    }
    let slot = code.edits.reserve(function, &format!("{{ {from}, {to} }}"));
    code.line(format!("store {to} zeroinitializer, ptr {slot}"));
    code.line(format!("store {from} {value}, ptr {slot}"));
    code.value(format!("load {to}, ptr {slot}"))
}
