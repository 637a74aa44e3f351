//! Makes device code use the host's copies of its managed variables.
//!
//! Each variable becomes a pointer to its shadow, and each instruction that names it loads that pointer first.

use std::error::Error;
use std::ops::Range;

use ptxkit_cuda_abi::Address;
use ptxkit_ir::IdVec;
use ptxkit_link::fatbin::{self, Image, Kind};
use ptxkit_lower::Symbols;
use ptxkit_ptx::ast::{
    self, Initializer, Instruction, Item, Linkage, Literal, Module, Name, Operand, Span, StateSpace, Statement, Type,
    Variable,
};
use ptxkit_ptx::demangle;
use rustc_hash::FxHashMap;

/// The bytes of each variable's shadow, by its name on the device.
pub type Shadows = FxHashMap<Name, Range<Address>>;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const POINTER: &str = "%ptxkit_managed";

/// Gives the shadows their initial values, and returns the fatbin that uses them.
///
/// # Safety
/// The shadows are writable, and nothing uses them yet.
pub unsafe fn bind(original: &[u8], shadows: &Shadows) -> Result<Vec<u8>> {
    let mut images = Vec::new();
    for image in fatbin::read(original)?.into_iter().filter(|image| image.kind == Kind::Ptx) {
        let text = String::from_utf8_lossy(&image.data);
        let mut module = ptxkit_ptx::parse(&text).map_err(|diagnostic| diagnostic.render("<module>", &text))?;
        for (name, bytes) in redirect(&mut module, shadows)? {
            let shadow = &shadows[&name];
            let length = bytes.len().min((shadow.end - shadow.start) as usize);
            // SAFETY: the contract above, and the length is within the shadow.
            unsafe {
                std::ptr::with_exposed_provenance_mut::<u8>(shadow.start as usize).copy_from(bytes.as_ptr(), length)
            };
        }
        images.push(Image { data: module.to_string().into_bytes().into(), ..image });
    }
    if images.is_empty() { Err("the program holds no PTX".into()) } else { Ok(fatbin::write(&images)) }
}

/// Returns the bytes with which each variable starts. The rest of it is zero.
fn redirect(module: &mut Module, shadows: &Shadows) -> Result<Vec<(Name, Vec<u8>)>> {
    let mut originals = Vec::new();
    for item in &mut module.items {
        match item {
            Item::Variable(variable) => {
                let names_others = variable.initializer.as_mut().is_some_and(|value| substitute(value, shadows));
                let Some(shadow) = shadows.get(&variable.name) else { continue };
                if names_others {
                    let name = demangle(&variable.name);
                    return Err(
                        format!("`{name}` starts with the address of something that only the device has").into()
                    );
                }
                let is_definition = variable.linkage != Linkage::Extern;
                let initializer = is_definition.then_some(Initializer::Literal(Literal::Integer(shadow.start)));
                let pointer =
                    Variable { linkage: variable.linkage, initializer, ..word(StateSpace::Global, &variable.name) };
                originals.extend(Some(std::mem::replace(variable, pointer)).filter(|_| is_definition));
            }
            Item::Function(function) => function.body.iter_mut().for_each(|body| load_pointers(body, shadows)),
            _ => {}
        }
    }
    let (items, target) = (originals.into_iter().map(Item::Variable).collect(), module.target.clone());
    let symbols = Symbols::new(Module { items, target, ..*module }, 0).map_err(message_of)?;
    let start_of = |name: &Name| {
        let id = symbols.variable(name).ok_or_else(|| format!("the device code lacks `{}`", demangle(name)))?;
        Ok((name.clone(), ptxkit_lower::initial_bytes(&symbols, id, &IdVec::default()).map_err(message_of)?))
    };
    shadows.keys().map(start_of).collect()
}

fn message_of(
    (ptxkit_lower::Error::Invalid(diagnostic) | ptxkit_lower::Error::Unsupported(diagnostic)): ptxkit_lower::Error,
) -> String {
    diagnostic.message
}

/// Puts in the addresses of managed variables. Returns whether any other address is left.
fn substitute(value: &mut Initializer, shadows: &Shadows) -> bool {
    let (address, shift, mask) = match value {
        Initializer::Address(address) => (address, 0, u64::MAX),
        Initializer::AddressByte(address, byte) => (address, 8 * *byte, 0xff),
        Initializer::List(list) => {
            return list.iter_mut().map(|item| substitute(item, shadows)).filter(|&left| left).count() > 0;
        }
        Initializer::Literal(_) | Initializer::Numbers(_) | Initializer::Fields(_) => return false,
    };
    let Some(shadow) = shadows.get(&address.name) else { return true };
    *value = Initializer::Literal(Literal::Integer(shadow.start.wrapping_add_signed(address.offset) >> shift & mask));
    false
}

fn load_pointers(body: &mut [Statement], shadows: &Shadows) {
    for statement in body {
        match statement {
            Statement::Block(inner) => load_pointers(inner, shadows),
            Statement::Instruction(instruction) => {
                let Some((name, offset)) = instruction.operands.iter_mut().find_map(|it| take_variable(it, shadows))
                else {
                    continue;
                };
                let pointer = || Operand::Name(POINTER.into());
                let slot = Operand::Address(ast::Address { base: Some(name), offset: 0 });
                let offset = Operand::Literal(Literal::Integer(offset as u64));
                *statement = Statement::Block(vec![
                    Statement::Variable(Box::new(word(StateSpace::Reg, POINTER))),
                    unguarded("ld.global.u64", vec![pointer(), slot]),
                    unguarded("add.s64", vec![pointer(), pointer(), offset]),
                    Statement::Instruction(instruction.clone()),
                ]);
            }
            _ => {}
        }
    }
}

/// If the operand names a managed variable, makes it name [`POINTER`], and returns what that must point to.
fn take_variable(operand: &mut Operand, shadows: &Shadows) -> Option<(Name, i64)> {
    let pointer = Name::from(POINTER);
    let (name, offset, replacement) = match &*operand {
        Operand::Name(name) => (name, 0, Operand::Name(pointer)),
        Operand::Offset(name, offset) => (name, *offset, Operand::Name(pointer)),
        Operand::Address(ast::Address { base: Some(name), offset }) => {
            (name, *offset, Operand::Address(ast::Address { base: Some(pointer), offset: 0 }))
        }
        _ => return None,
    };
    let name = shadows.contains_key(name).then(|| name.clone())?;
    *operand = replacement;
    Some((name, offset))
}

fn unguarded(opcode: &str, operands: Vec<Operand>) -> Statement {
    Statement::Instruction(Instruction { guard: None, opcode: opcode.into(), operands, span: Span::default() })
}

fn word(space: StateSpace, name: &str) -> Variable {
    Variable {
        linkage: Linkage::Internal,
        space,
        attributes: Vec::new(),
        align: None,
        vector: 1,
        ty: Type::U64,
        pointer: None,
        name: name.into(),
        count: None,
        dimensions: Vec::new(),
        initializer: None,
        span: Span::default(),
    }
}
