//! The back end has no instruction for most of libm's intrinsics and will not call a library, and it makes `frem` an
//! inexact division. They become calls of the C functions. A float's square root becomes NVVM's own, since only that
//! one heeds `-prec-sqrt=false` in every version of LLVM.

use crate::call::{Call, typed_value};
use crate::edits::{Code, Edits};
use crate::lexer::text;
use crate::module::{Global, Instruction, Module};

#[rustfmt::skip]
const SAME_NAME_IN_C: [&str; 18] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
    "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "ldexp",
];
const OTHERS: [&str; 10] =
    ["powi", "lround", "llround", "lrint", "llrint", "canonicalize", "frexp", "modf", "sincos", "fmod"];

const SQUARE_ROOT: &str = "@llvm.nvvm.sqrt.f";

/// A type and a value.
type Operand<'a> = (&'a str, &'a str);

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for (function, instruction) in module.instructions() {
        if let Some(call) = Call::of(instruction).filter(|call| call.name() == "@llvm.sqrt.f32") {
            edits.add(module, SQUARE_ROOT, format!("declare float {SQUARE_ROOT}(float)"));
            edits.replace(call.callee, SQUARE_ROOT);
        }
        let Some(name) = name_in_c(instruction) else { continue };
        let Some((result, operands)) = operation(instruction) else {
            edits.give_up(module, function, Some(instruction), &format!("`{name}`"));
            continue;
        };
        // The library's own function must not call itself.
        if function.name.unquoted().strip_prefix(name).is_some_and(|suffix| suffix.is_empty() || suffix == "f") {
            continue;
        }
        let mut math = Math { module, function, name, code: edits.code_for(instruction) };
        let last = match lanes(result) {
            Some((count, element)) => math.lane_by_lane(count, result, element, &operands),
            None => math.scalar(result, &operands),
        };
        math.code.result(last);
        math.code.replace();
    }
}

fn name_in_c<'a>(instruction: &'a Instruction<'a>) -> Option<&'a str> {
    if instruction.opcode() == "frem" {
        return Some("fmod");
    }
    Call::of(instruction)?.intrinsic().filter(|name| SAME_NAME_IN_C.contains(name) || OTHERS.contains(name))
}

/// The type of the result, and the operands.
fn operation<'a>(instruction: &'a Instruction<'a>) -> Option<(&'a str, Vec<Operand<'a>>)> {
    if instruction.opcode() == "frem" {
        let [first, second] = instruction.operands()[..] else { return None };
        let (ty, dividend) = typed_value(first)?;
        return Some((ty, vec![(ty, dividend), (ty, text(second))]));
    }
    let call = Call::of(instruction)?;
    let operands = call.arguments.iter().map(|argument| typed_value(argument)).collect::<Option<Vec<_>>>()?;
    (!operands.is_empty()).then(|| (text(call.result), operands))
}

/// The 4 and the `float` of `<4 x float>`.
fn lanes(ty: &str) -> Option<(u32, &str)> {
    let (count, element) = ty.strip_prefix('<')?.strip_suffix('>')?.split_once(" x ")?;
    Some((count.parse().ok()?, element))
}

/// Each method adds all but the last instruction, and returns that one.
struct Math<'a> {
    module: &'a Module<'a>,
    function: &'a Global<'a>,
    name: &'a str,
    code: Code<'a>,
}

impl Math<'_> {
    fn lane_by_lane(&mut self, count: u32, vector: &str, element: &str, operands: &[Operand<'_>]) -> String {
        let mut whole = "poison".to_owned();
        for lane in 0..count {
            let mut extract = |&(ty, value): &Operand<'_>| match lanes(ty) {
                Some((_, element)) => {
                    (element.to_owned(), self.code.value(format!("extractelement {ty} {value}, i32 {lane}")))
                }
                None => (ty.to_owned(), value.to_owned()),
            };
            let scalars: Vec<_> = operands.iter().map(&mut extract).collect();
            let scalars: Vec<_> = scalars.iter().map(|(ty, value)| (ty.as_str(), value.as_str())).collect();
            let operation = self.scalar(element, &scalars);
            let value = self.code.value(operation);
            whole = self.code.value(format!("insertelement {vector} {whole}, {element} {value}, i32 {lane}"));
        }
        format!("freeze {vector} {whole}")
    }

    fn scalar(&mut self, result: &str, operands: &[Operand<'_>]) -> String {
        let (ty, value) = operands[0];
        let is_single = ty == "float";
        let c_name = |name: &str| format!("@{name}{}", if is_single { "f" } else { "" });
        match self.name {
            "canonicalize" => format!("fmul {ty} {value}, 1.0"),
            _ if matches!(ty, "half" | "bfloat") && !result.starts_with('{') => self.as_float(result, operands),
            "lround" | "llround" | "lrint" | "llrint" => {
                let rounding =
                    format!("@llvm.{}.f{}", self.name.trim_start_matches('l'), if is_single { 32 } else { 64 });
                let rounded = self.call(ty, &rounding, operands);
                format!("fptosi {ty} {rounded} to {result}")
            }
            "powi" => self.code.call(self.module, ty, if is_single { "@__powisf2" } else { "@__powidf2" }, operands),
            "sincos" => {
                let [sine, cosine] = ["sin", "cos"].map(|name| self.call(ty, &c_name(name), operands));
                self.pair(result, (ty, &sine), (ty, &cosine))
            }
            "frexp" | "modf" => {
                let second = if self.name == "frexp" { "i32" } else { ty };
                let slot = self.code.edits.reserve(self.function, second);
                let first = self.call(ty, &c_name(self.name), &[(ty, value), ("ptr", &slot)]);
                let stored = self.code.value(format!("load {second}, ptr {slot}"));
                self.pair(result, (ty, &first), (second, &stored))
            }
            name => self.code.call(self.module, ty, &c_name(name), operands),
        }
    }

    fn as_float(&mut self, result: &str, operands: &[Operand<'_>]) -> String {
        let narrow = operands[0].0;
        let mut widen = |&(ty, value): &Operand<'_>| match ty == narrow {
            true => self.code.value(format!("fpext {ty} {value} to float")),
            false => value.to_owned(),
        };
        let values: Vec<_> = operands.iter().map(&mut widen).collect();
        let widened = |ty| if ty == narrow { "float" } else { ty };
        let operands: Vec<_> = operands.iter().zip(&values).map(|(&(ty, _), value)| (widened(ty), &**value)).collect();
        let operation = self.scalar(widened(result), &operands);
        if result == narrow { format!("fptrunc float {} to {narrow}", self.code.value(operation)) } else { operation }
    }

    fn call(&mut self, result: &str, callee: &str, operands: &[Operand<'_>]) -> String {
        let call = self.code.call(self.module, result, callee, operands);
        self.code.value(call)
    }

    fn pair(&mut self, ty: &str, first: Operand<'_>, second: Operand<'_>) -> String {
        let half = self.code.value(format!("insertvalue {ty} poison, {} {}, 0", first.0, first.1));
        format!("insertvalue {ty} {half}, {} {}, 1", second.0, second.1)
    }
}
