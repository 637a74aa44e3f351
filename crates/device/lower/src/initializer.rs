//! The bytes that a module's variables start with. PTX ISA, "Initializers".

use ptxkit_ir::{IdVec, VariableId};
use ptxkit_ptx::ast::{self, Initializer, SymbolAddress};

use crate::instruction::ScalarType;
use crate::symbols::Symbol;
use crate::{Error, Result, Symbols};

/// The start of a variable, given where each one lives. The rest of it is zero.
pub fn initial_bytes(symbols: &Symbols, id: VariableId, addresses: &IdVec<VariableId, u64>) -> Result<Vec<u8>> {
    let variable = &symbols.variables()[id];
    let declaration = &variable.declaration;
    let Some(initializer) = &declaration.initializer else { return Ok(Vec::new()) };
    let ty = ScalarType::of(declaration.ty)
        .ok_or_else(|| Error::unsupported("initialisers of this type", declaration.span))?;
    let mut lengths = declaration.dimensions.clone();
    lengths.extend((declaration.vector > 1).then_some(Some(declaration.vector.into())));
    let mut writer = Writer { symbols, addresses, declaration, ty, bytes: Vec::new() };
    writer.write(initializer, &lengths, 0, variable.size)?;
    Ok(writer.bytes)
}

struct Writer<'a> {
    symbols: &'a Symbols,
    addresses: &'a IdVec<VariableId, u64>,
    declaration: &'a ast::Variable,
    ty: ScalarType,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    /// Fills the `size` bytes at `offset`, which hold an array with these `lengths`.
    fn write(&mut self, initializer: &Initializer, lengths: &[Option<u64>], offset: u64, size: u64) -> Result<()> {
        let bits = match (initializer, lengths) {
            (Initializer::List(parts), [length, inner @ ..]) => {
                let given = initializer.list_length();
                let length = length.unwrap_or(given);
                if given > length {
                    return Err(self.mismatch());
                }
                let (stride, mut next) = (size / length.max(1), offset);
                let mut write_next = |element: &Initializer| {
                    next += stride;
                    self.write(element, inner, next - stride, stride)
                };
                return parts.iter().try_for_each(|part| match part {
                    Initializer::Numbers(numbers) => {
                        numbers.iter().try_for_each(|number| write_next(&Initializer::Literal(number)))
                    }
                    element => write_next(element),
                });
            }
            (Initializer::Literal(literal), []) => self.ty.bits_of(*literal).ok_or_else(|| self.mismatch())?,
            (Initializer::Address(address), []) if size == 8 => self.address(address)?,
            (Initializer::AddressByte(address, byte), []) => self.address(address)? >> (8 * byte) & 0xff,
            _ => return Err(self.mismatch()),
        };
        if size != self.ty.width.bytes().into() {
            return Err(self.mismatch());
        }
        self.bytes.resize(offset as usize, 0);
        self.bytes.extend(&bits.to_le_bytes()[..size as usize]);
        Ok(())
    }

    fn address(&self, address: &SymbolAddress) -> Result<u64> {
        let start = match self.symbols.resolve(&address.name, self.declaration.span)? {
            Symbol::Variable(id) => self.addresses[id],
            Symbol::Function(item, _) => self.symbols.function_address(item),
            Symbol::Shared(_) => {
                return Err(Error::invalid("an initialiser cannot hold a shared address", self.declaration.span));
            }
        };
        Ok(start.wrapping_add_signed(address.offset))
    }

    fn mismatch(&self) -> Error {
        Error::invalid(
            format!("the initialiser of `{}` does not fit its type", self.declaration.name),
            self.declaration.span,
        )
    }
}
