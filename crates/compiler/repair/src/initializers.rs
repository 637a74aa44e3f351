//! A postcondition of the back end: each value in a variable's initializer is at its place in the PTX. The back end
//! leaves out what it cannot write, without a word.

use std::collections::BTreeMap;

use ptxkit_ptx::ast::{self, Initializer, Item, Literal, Variable};
use rustc_hash::FxHashMap;

use crate::lexer::{Kind, text};
use crate::location::Location;
use crate::module::layout::Shape;
use crate::module::{Global, Module, Sort};
use crate::refusal::{Refusals, Unsupported};
use crate::syntax::{Tokens, after, inside, split_commas, split_type};

/// Values that ask for no particular bytes, or for the zeros that PTX fills in.
const BLANK: [&str; 5] = ["zeroinitializer", "null", "undef", "poison", "false"];

/// `ptx` is what the back end made of `ir`.
pub fn check_initializers(ir: &str, ptx: &ast::Module) -> Result<(), Unsupported> {
    let module = Module::parse_without_bodies(ir);
    let written: FxHashMap<_, _> = ptx.items.iter().filter_map(as_variable).map(|it| (it.name.as_str(), it)).collect();
    let mut refusals = Refusals::default();
    for variable in module.all(Sort::Variable).filter(|variable| is_for_the_device(variable)) {
        let image = match written.get(&*variable.name.unquoted()) {
            Some(written) => Image::of(written),
            // Nothing uses it, or else the PTX would not load.
            None if variable.has("private") => continue,
            None => Image::default(),
        };
        let outcome = variable.content().ok_or(0).and_then(|(ty, value)| image.holds(&module, ty, value, 0));
        if let Err(offset) = outcome {
            let problem = format!(
                "PTX cannot hold the value at byte {offset} of this variable's initializer; clang writes only whole \
                 addresses, and no array of three-element vectors, so compute the value at run time"
            );
            refusals.add(Location::of(&module, variable, None), problem);
        }
    }
    refusals.check()
}

fn as_variable(item: &Item) -> Option<&Variable> {
    if let Item::Variable(variable) = item { Some(variable) } else { None }
}

fn is_for_the_device(variable: &Global<'_>) -> bool {
    let is_metadata = after(&variable.head, "section").is_some_and(|name| name.unquoted() == "llvm.metadata");
    variable.is_defined() && !variable.is_llvms_own() && !variable.has("available_externally") && !is_metadata
}

/// What a PTX variable starts with. Bytes past the end are zero.
#[derive(Default)]
struct Image<'a> {
    bytes: Vec<u8>,
    /// The symbol whose address starts at each offset.
    addresses: BTreeMap<u64, &'a str>,
}

impl<'a> Image<'a> {
    fn of(variable: &'a Variable) -> Self {
        let mut image = Self::default();
        let width = variable.ty.size().unwrap_or(1) as usize;
        variable.initializer.iter().for_each(|value| image.push(value, width));
        image
    }

    fn push(&mut self, value: &'a Initializer, width: usize) {
        let literal = match value {
            Initializer::List(elements) => return elements.iter().for_each(|element| self.push(element, width)),
            Initializer::Numbers(numbers) => return numbers.iter().for_each(|number| self.push_literal(number, width)),
            Initializer::Literal(literal) => *literal,
            Initializer::Address(address) | Initializer::AddressByte(address, 0) => {
                self.addresses.insert(self.bytes.len() as u64, &address.name);
                Literal::Integer(0)
            }
            Initializer::AddressByte(..) | Initializer::Fields(_) => Literal::Integer(0),
        };
        self.push_literal(literal, width);
    }

    fn push_literal(&mut self, literal: Literal, width: usize) {
        let bits = match literal {
            Literal::Integer(bits) | Literal::F64(bits) => bits,
            Literal::F32(bits) => bits.into(),
        };
        self.bytes.extend(u128::from(bits).to_le_bytes().into_iter().take(width));
    }

    /// Fails with the offset of the first part of `value` that is missing, or that is of an unknown form.
    fn holds(&self, module: &Module<'_>, ty: Tokens<'_>, value: Tokens<'_>, at: u64) -> Result<(), u64> {
        let first = value.first().ok_or(at)?;
        if BLANK.contains(&first.text()) {
            return Ok(());
        }
        let holds_typed = |element: Tokens<'_>, at| {
            let (ty, value) = split_type(element).ok_or(at)?;
            self.holds(module, ty, value, at)
        };
        match (module.shape(ty).ok_or(at)?, value) {
            (Shape::Array { .. }, [c, string]) if c.is("c") => self.has_bytes(&string.unescaped(), at),
            (Shape::Array { length, element, .. }, _) => {
                let stride = module.layout(element).ok_or(at)?.size;
                let elements = match first.is("splat") {
                    true => vec![inside(value, 1); length as usize],
                    false => split_commas(inside(value, 0)),
                };
                (0..).zip(elements).try_for_each(|(index, element)| holds_typed(element, at + index * stride))
            }
            (Shape::Structure { fields, is_packed }, _) => {
                let offsets = module.offsets(&fields, is_packed).ok_or(at)?;
                let elements = split_commas(inside(value, usize::from(is_packed)));
                offsets.iter().zip(elements).try_for_each(|(offset, element)| holds_typed(element, at + offset))
            }
            (Shape::Scalar(ty), [number]) if number.kind == Kind::Word => {
                let size = module.scalar_size(ty).ok_or(at)? as usize;
                self.has_bytes(bits_of(text(ty), number.text()).ok_or(at)?.to_le_bytes().get(..size).ok_or(at)?, at)
            }
            (Shape::Scalar(_), _) => match Vec::from_iter(value.iter().filter(|it| it.kind == Kind::Global))[..] {
                // A number, such as `inttoptr (i64 1 to ptr)`, which the back end works out.
                [] => Ok(()),
                [symbol] if self.addresses.get(&at).is_some_and(|name| *name == symbol.unquoted()) => Ok(()),
                _ => Err(at),
            },
        }
    }

    fn has_bytes(&self, expected: &[u8], start: u64) -> Result<(), u64> {
        let differs = |&(at, byte): &(u64, &u8)| self.bytes.get(at as usize).unwrap_or(&0) != byte;
        (start..).zip(expected).find(differs).map_or(Ok(()), |(at, _)| Err(at))
    }
}

/// The bits of a number as LLVM prints it. A float is printed as the double of the same value.
fn bits_of(ty: &str, number: &str) -> Option<u128> {
    let hexadecimal = |digits| u128::from_str_radix(digits, 16).ok();
    let double =
        || number.strip_prefix("0x").map_or(number.parse().ok().map(f64::to_bits), |it| Some(hexadecimal(it)? as u64));
    match ty {
        "half" | "bfloat" => hexadecimal(number.get(3..)?),
        // The low half comes first.
        "fp128" => Some(hexadecimal(number.get(3..)?)?.rotate_left(64)),
        "double" => double().map(u128::from),
        "float" => double().map(|bits| single_of(bits).into()),
        "i1" => Some(1),
        _ => {
            let width = crate::syntax::integer_width(ty).filter(|width| (1..=128).contains(width))?;
            Some(number.parse::<i128>().ok()? as u128 & u128::MAX >> (128 - width))
        }
    }
}

/// A cast would not keep a NaN's payload.
fn single_of(double: u64) -> u32 {
    match f64::from_bits(double) {
        value if value.is_nan() => (double >> 32) as u32 & 0xFF80_0000 | (double >> 29) as u32 & 0x007F_FFFF,
        value => (value as f32).to_bits(),
    }
}
