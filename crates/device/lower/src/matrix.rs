//! PTX ISA, "mma", "mma.sp" and "wmma.mma".
//!
//! PTX leaves open which lane has which element of a `wmma` fragment. Here it is as on an H100: as for `mma`, tile
//! by tile, and `.m8n32k16` is the transpose of `.m32n8k16`.

use ptxkit_ir::matrix::{Element, Fragment, Layout, MatrixArithmetic, MatrixProduct};
use ptxkit_ir::{CollectiveUse, Rounding, SmallFloat, SystemCall, Width};
use ptxkit_ptx::ast::{Literal, Operand};

use crate::Result;
use crate::float::ROUNDINGS;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};

pub const F16: Element = Element::Small(SmallFloat::F16);

/// A is `m` by `k`, and B `k` by `n`.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    m: u8,
    n: u8,
    k: u16,
}

impl Shape {
    pub fn take(inst: &mut Instruction<'_>) -> Result<Self> {
        let parse = |name: &str| {
            let (m, rest) = name.strip_prefix('m')?.split_once('n')?;
            let (n, k) = rest.split_once('k')?;
            Some(Self { m: m.parse().ok()?, n: n.parse().ok()?, k: k.parse().ok()? })
        };
        inst.take_with(parse).ok_or_else(|| inst.unsupported())
    }

    /// Whether the fragments are those of the transposed product, in which A and B have changed places.
    pub fn is_transposed(self) -> bool {
        self.m < self.n
    }

    pub fn fragment(self, layout: Layout, element: Element) -> Fragment {
        if self.is_transposed() {
            let layout = match layout {
                Layout::A => Layout::B,
                Layout::B => Layout::A,
                other => other,
            };
            return Self { m: self.n, n: self.m, ..self }.fragment(layout, element);
        }
        let inner = if element == Element::BitWord { self.k / 32 } else { self.k } as u8;
        let (lines, length) = match layout {
            Layout::A => (self.m, inner),
            Layout::B => (self.n, inner),
            Layout::Accumulator => (self.m, self.n),
            Layout::QuadLines | Layout::QuadAcross => (4 * self.m, inner),
            Layout::QuadHalves | Layout::QuadSingles => (4 * self.m, 4 * self.n),
        };
        Fragment { element, lines, length, layout }
    }
}

/// The bits of an integer type of up to 16, and whether it is signed.
pub fn small_integer(name: &str) -> Option<(u8, bool)> {
    let bits = name.strip_prefix(['s', 'u'])?.parse().ok().filter(|bits| [2, 4, 8, 16].contains(bits))?;
    Some((bits, name.starts_with('s')))
}

pub fn take_element(inst: &mut Instruction<'_>) -> Option<Element> {
    inst.take_with(|name| match name {
        "f16" => Some(F16),
        "bf16" => Some(Element::Small(SmallFloat::Bf16)),
        "e4m3" => Some(Element::Small(SmallFloat::E4m3)),
        "e5m2" => Some(Element::Small(SmallFloat::E5m2)),
        "tf32" => Some(Element::Tf32),
        "f32" => Some(Element::F32),
        "f64" => Some(Element::F64),
        "s32" => Some(Element::Int { bits: 32, signed: true }),
        "b1" => Some(Element::BitWord),
        _ => small_integer(name).map(|(bits, signed)| Element::Int { bits, signed }),
    })
}

pub fn take_is_by_rows(inst: &mut Instruction<'_>) -> Result<bool> {
    inst.require_one(&[("row", true), ("col", false)])
}

/// An `.f16` factor of `wmma` always has eight registers. Where it needs fewer, they repeat.
pub fn wmma_registers(fragment: Fragment) -> u32 {
    if fragment.element == F16 && fragment.layout != Layout::Accumulator { 8 } else { fragment.registers() }
}

impl<'a> Lowerer<'a, '_> {
    pub fn mma(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.take("mma");
        let is_sparse = inst.take("sp") || inst.take("sp::ordered_metadata");
        let shape = Shape::take(inst)?;
        let mut product = decode_product(inst, shape)?;
        let (d, mut factors, metadata) = match inst.all_operands() {
            [d, a, b, c] if !is_sparse => (d, [a, b, c], None),
            [d, a, b, c, metadata, Operand::Literal(Literal::Integer(selector))] if is_sparse => {
                product.a.length /= 2;
                if *selector >= (4 / product.metadata_lanes()).into() {
                    // ptxas lets some of these pass, though the manual leaves their result undefined.
                    return Err(match selector {
                        ..4 => self.unsupported("a sparsity selector that is too large for the shape"),
                        _ => self.invalid("the sparsity selector is too large for this shape"),
                    });
                }
                product.sparsity_selector = Some(*selector as u8);
                (d, [a, b, c], Some(metadata))
            }
            _ => return Err(inst.wrong_operand_count()),
        };
        if shape.is_transposed() {
            factors.swap(0, 1);
            std::mem::swap(&mut product.a, &mut product.b);
        }
        let mut arguments = Vec::new();
        for (operand, fragment) in factors.into_iter().zip([product.a, product.b, product.c]) {
            let given = if inst.mnemonic == "wmma" { wmma_registers(fragment) } else { fragment.registers() };
            let registers = self.read_vector(operand, given as usize, register_type(fragment))?;
            arguments.extend(registers.into_iter().take(fragment.registers() as usize));
        }
        if let Some(metadata) = metadata {
            arguments.push(self.read_bits(metadata, Width::B32)?);
        }
        let ty = register_type(product.d);
        let purpose = if inst.mnemonic == "wmma" { CollectiveUse::OrdersMemory } else { CollectiveUse::Exchange };
        self.gather_warp(inst, purpose)?;
        let widths = vec![ty.width; product.d.registers() as usize];
        let results = self.b.system_call(SystemCall::MultiplyMatrices(product), &arguments, &widths);
        self.write_vector(d, &results, ty)
    }
}

pub fn register_type(fragment: Fragment) -> ScalarType {
    ScalarType::bits(fragment.element.register_width())
}

fn decode_product(inst: &mut Instruction<'_>, shape: Shape) -> Result<MatrixProduct> {
    let (a_is_by_rows, b_is_by_rows) = (take_is_by_rows(inst)?, take_is_by_rows(inst)?);
    let types: Vec<_> = std::iter::from_fn(|| take_element(inst)).collect();
    let [d, a, b, c] = match types[..] {
        [d, a, b, c] => [d, a, b, c],
        [d, c] => [d, F16, F16, c],
        _ => return Err(inst.unsupported()),
    };
    let arithmetic = match a {
        Element::F64 => MatrixArithmetic::Double(inst.choose(ROUNDINGS).unwrap_or(Rounding::Nearest)),
        Element::Int { .. } => MatrixArithmetic::Integer { saturates: inst.take("satfinite") },
        Element::BitWord => {
            inst.require("popc")?;
            MatrixArithmetic::CountBits { differing: inst.require_one(&[("xor", true), ("and", false)])? }
        }
        _ => MatrixArithmetic::Single,
    };
    let layouts = if a == F16 && shape == (Shape { m: 8, n: 8, k: 4 }) {
        let factor = |has_whole_lines| if has_whole_lines { Layout::QuadLines } else { Layout::QuadAcross };
        let sum = |element| if element == F16 { Layout::QuadHalves } else { Layout::QuadSingles };
        [factor(a_is_by_rows), factor(!b_is_by_rows), sum(c), sum(d)]
    } else {
        [Layout::A, Layout::B, Layout::Accumulator, Layout::Accumulator]
    };
    let [a, b, c, d] = std::array::from_fn(|index| shape.fragment(layouts[index], [a, b, c, d][index]));
    Ok(MatrixProduct { a, b, c, d, arithmetic, sparsity_selector: None })
}
