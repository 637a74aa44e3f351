//! Dense matrix products, with the sums in the order that `ptxkit_warp` takes them.
//!
//! Each element of a fragment becomes a vector. Every lane finds the factors that it needs at each step in the same
//! two of those, so a step is a few shuffles and one multiplication and addition for each element of the result.

use ptxkit_ir::matrix::{Element, Fragment, Layout, MatrixArithmetic, MatrixProduct};
use ptxkit_ir::{FloatOp, Format, Operation, Rounding};
use ptxkit_opt::shape::WARP_LANES as LANES;
use rustc_hash::FxHashMap;

use super::text::Text;
use super::value::Val;

/// Products of narrow floats are not, since each board's tensor cores add them in a way of their own.
pub fn is_inline_product(product: &MatrixProduct) -> bool {
    let is_plain = |fragment: &Fragment| matches!(fragment.layout, Layout::A | Layout::B | Layout::Accumulator);
    let is_common = matches!(
        product.arithmetic,
        MatrixArithmetic::Double(Rounding::Nearest) | MatrixArithmetic::Integer { saturates: false }
    );
    is_common && product.sparsity_selector.is_none() && [product.a, product.b, product.c].iter().all(is_plain)
}

/// A matrix from which each lane can have any element of a line.
struct Factor {
    elements: Vec<Val>,
    /// The vector and the lane for each line and place along it.
    homes: FxHashMap<(u32, u32), (usize, u32)>,
}

impl Factor {
    fn new(fragment: Fragment, elements: Vec<Val>) -> Self {
        let homes_of = |index: u32| (0..LANES).map(move |lane| (fragment.place(lane, index), (index as usize, lane)));
        Self { elements, homes: (0..fragment.share()).flat_map(homes_of).collect() }
    }

    fn take(&self, text: &mut Text, line_of: impl Fn(u32) -> u32, along: u32) -> Val {
        let home = |lane| self.homes[&(line_of(lane), along)];
        debug_assert!((0..LANES).all(|lane| home(lane).0 == home(0).0));
        text.pick(&self.elements[home(0).0], (0..LANES).map(|lane| home(lane).1))
    }
}

impl Text {
    /// Takes the registers of the three operands, and gives those of the result.
    pub fn product(&mut self, product: &MatrixProduct, registers: &[Val]) -> Vec<Val> {
        let MatrixProduct { a, b, c, d, .. } = *product;
        let (a_registers, rest) = registers.split_at(a.registers() as usize);
        let (b_registers, c_registers) = rest.split_at(b.registers() as usize);
        let (left, right) = (Factor::new(a, self.unpack(a, a_registers)), Factor::new(b, self.unpack(b, b_registers)));
        let mut sums = self.unpack(c, c_registers);
        for inner in 0..a.length.into() {
            // Elements of the result share rows and columns.
            let (mut rows, mut columns) = (FxHashMap::default(), FxHashMap::default());
            for (index, sum) in (0..).zip(&mut sums) {
                let (row, column) = d.place(0, index);
                let x = rows.entry(row).or_insert_with(|| left.take(self, |lane| d.place(lane, index).0, inner));
                let y = columns.entry(column).or_insert_with(|| right.take(self, |lane| d.place(lane, index).1, inner));
                *sum = self.accumulate(product, [x.clone(), y.clone(), sum.clone()]);
            }
        }
        sums
    }

    /// A vector for each element, in the type of the sums.
    fn unpack(&mut self, fragment: Fragment, registers: &[Val]) -> Vec<Val> {
        let (bits, per_register) = (fragment.element.bits(), fragment.element.per_register());
        let element = |index: u32| {
            let (register, shift) = (&registers[(index / per_register) as usize], index % per_register * bits);
            match fragment.element {
                Element::Int { signed, .. } => {
                    let raised = self.binary_with("shl", register, (32 - bits - shift).into());
                    self.binary_with(if signed { "ashr" } else { "lshr" }, &raised, (32 - bits).into())
                }
                _ => register.clone(),
            }
        };
        (0..fragment.share()).map(element).collect()
    }

    fn accumulate(&mut self, product: &MatrixProduct, terms: [Val; 3]) -> Val {
        match product.arithmetic {
            MatrixArithmetic::Double(rounding) => {
                self.operation(Operation::Float(FloatOp::Fma, Format::F64, rounding), &terms, true)
            }
            _ => {
                let term = self.binary("mul", &terms[0], &terms[1]);
                self.binary("add", &terms[2], &term)
            }
        }
    }
}
