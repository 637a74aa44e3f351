//! Multiplies matrices that are spread over the registers of a warp.
//!
//! Sums of narrow floats are those of the board's [tensor cores](crate::tensor_core). The others start from C and go up
//! the inner dimension, which for `.f64` is a chain of fused multiply-adds.

use ptxkit_ir::matrix::{Element, Fragment, Layout, MatrixArithmetic, MatrixProduct};
use ptxkit_ir::{Call, FloatOp, Format, Id, Operation};
use ptxkit_target::Arch;

use crate::tensor_core::{MOST_ELEMENTS, Number, Product, TensorCore};
use crate::{Lanes, WARP_SIZE, in_widest_vectors};

/// Every lane of the warp takes part.
pub fn multiply(product: &MatrixProduct, call: &Call, board: Arch, registers: &mut [Lanes]) {
    if product.arithmetic == MatrixArithmetic::Single
        && in_widest_vectors(
            #[inline(always)]
            || multiply_ordinary(product, call, board, registers).is_some(),
        )
    {
        return;
    }
    let arguments: Vec<Lanes> = call.arguments.iter().map(|&value| Lanes::of(value, registers)).collect();
    let operands = Operands { product, arguments: &arguments };
    let results = match product.arithmetic {
        // From sm_80 on, `mma.m8n8k4` on halves is a chain of fused multiply-adds in single precision. C joins it at the
        // end, or half way for an `f16` result.
        MatrixArithmetic::Single if product.c.layout != Layout::Accumulator && board.number() >= 80 => {
            let core = TensorCore::for_product(board, product);
            let (start, steps_before_addend) = if product.d.element == Element::F32 { (0.0, 4) } else { (-0.0, 2) };
            operands.multiply(
                |element, bits| (Number::of(element, bits).value as f32, start, 1),
                |(addend, sum, step), (a, ..), (b, ..)| {
                    let sum = a.mul_add(b, sum);
                    (addend, if step == steps_before_addend { sum + addend } else { sum }, step + 1)
                },
                |(_, sum, _)| core.encode(sum),
            )
        }
        MatrixArithmetic::Single => in_widest_vectors(
            #[inline(always)]
            || operands.multiply_on(TensorCore::for_product(board, product)),
        ),
        MatrixArithmetic::Double(rounding) => {
            let fused = Operation::Float(FloatOp::Fma, Format::F64, rounding);
            operands.multiply(|_, bits| bits, |sum, a, b| fused.evaluate([a, b, sum]), |sum| sum)
        }
        MatrixArithmetic::Integer { saturates } => operands.multiply(
            integer,
            |sum, a, b| sum + a * b,
            |sum| u64::from(if saturates { sum.clamp(i32::MIN.into(), i32::MAX.into()) } else { sum } as u32),
        ),
        MatrixArithmetic::CountBits { differing } => {
            let count = |sum: u32, a: u32, b: u32| sum.wrapping_add(if differing { a ^ b } else { a & b }.count_ones());
            operands.multiply(|_, bits| bits as u32, count, u64::from)
        }
    };
    for (dst, result) in call.results.iter().zip(results) {
        registers[dst.index()] = result;
    }
}

/// `None`, with the registers unchanged, unless the numbers are of ordinary size and the fragments have tiles.
#[inline(always)]
fn multiply_ordinary(product: &MatrixProduct, call: &Call, board: Arch, registers: &mut [Lanes]) -> Option<()> {
    let MatrixProduct { a, b, c, d, .. } = *product;
    (c.layout == Layout::Accumulator).then_some(())?;
    let (columns, mut arguments) = (usize::from(b.lines), call.arguments.iter());
    let [mut left, mut right, mut sums] = [[0; MOST_ELEMENTS]; 3];
    for (fragment, elements, strides) in
        [(a, &mut left, [a.length.into(), 1]), (b, &mut right, [1, columns]), (c, &mut sums, [columns, 1])]
    {
        let mask = u32::MAX >> (32 - fragment.element.bits());
        for register in 0..fragment.registers() {
            let mut spare = None;
            let lanes = Lanes::borrow(*arguments.next()?, registers, &mut spare);
            for_each_place(fragment, register, strides, |lane, shift, place| {
                elements[place % MOST_ELEMENTS] = lanes[lane] as u32 >> shift & mask;
            });
        }
    }
    let count = |fragment: Fragment| usize::from(fragment.lines) * usize::from(fragment.length);
    let (left, right) = ((a.element, &left[..count(a)]), (b.element, &right[..count(b)]));
    let operands = Product { left, right, sums: (c.element, &mut sums[..count(c)]), columns };
    let core = TensorCore::for_product(board, product);
    match arguments.next().map(|&metadata| Lanes::of(metadata, registers)) {
        Some(metadata) => {
            core.multiply_ordinary(operands, Some(&|row, kept| dense_column(product, &metadata, row, kept)))?
        }
        None => core.multiply_ordinary(operands, None)?,
    }
    for (register, dst) in (0..).zip(&call.results) {
        let mut lanes = Lanes::default();
        for_each_place(d, register, [columns, 1], |lane, shift, place| {
            lanes[lane] |= u64::from(sums[place % MOST_ELEMENTS]) << shift;
        });
        registers[dst.index()] = lanes;
    }
    Some(())
}

/// Gives the lane, first bit and place of each element in one register of a fragment that has tiles. `strides` are from
/// line to line, and along a line.
#[inline(always)]
fn for_each_place(fragment: Fragment, register: u32, strides: [usize; 2], mut visit: impl FnMut(usize, u32, usize)) {
    let (per_register, step) = (fragment.element.per_register(), fragment.run() as usize * strides[1]);
    for within in 0..per_register {
        let (line, along) = fragment.place(0, register * per_register + within);
        let first = line as usize * strides[0] + along as usize * strides[1];
        let shift = within * fragment.element.bits();
        for line in 0..WARP_SIZE / 4 {
            for quarter in 0..4 {
                visit(4 * line + quarter, shift, first + line * strides[0] + quarter * step);
            }
        }
    }
}

fn integer(element: Element, bits: u64) -> i64 {
    let sign = if matches!(element, Element::Int { signed: true, .. }) { 1 << (element.bits() - 1) } else { 0 };
    (bits ^ sign).wrapping_sub(sign) as i64
}

struct Operands<'a> {
    product: &'a MatrixProduct,
    arguments: &'a [Lanes],
}

/// The operands by rows.
struct Matrices<T> {
    left: Vec<T>,
    right: Vec<T>,
    sums: Vec<T>,
    /// For each element of `left`, the row of `right` that it multiplies.
    rows_of_right: Vec<usize>,
}

impl Operands<'_> {
    /// Adds the products in the core's groups, whatever their size.
    #[inline(always)]
    fn multiply_on(&self, core: TensorCore) -> Vec<Lanes> {
        let Matrices { left, right, sums: addends, rows_of_right } = self.unpack(|it, bits| core.decode(it, bits));
        let (columns, length) = (usize::from(self.product.b.lines), usize::from(self.product.a.length));
        let mut sums = Vec::from_iter(addends.iter().map(|&addend| core.first_sum(addend)));
        for (row, sums) in sums.chunks_mut(columns).enumerate() {
            for first in (0..length).step_by(core.group) {
                let places = (first..length.min(first + core.group)).map(|step| row * length + core.inner_at(step));
                core.accumulate(sums, places.map(|at| (left[at], &right[rows_of_right[at] * columns..][..columns])));
            }
        }
        let results =
            sums.iter().zip(addends).map(|(sum, addend)| core.last_sum(sum.value as f32, addend.value as f32));
        self.pack(&Vec::from_iter(results), |result| core.encode(result))
    }

    /// Adds the products to each sum one by one.
    fn multiply<T: Copy + Default>(
        &self,
        decode: impl Fn(Element, u64) -> T,
        accumulate: impl Fn(T, T, T) -> T,
        encode: impl Fn(T) -> u64,
    ) -> Vec<Lanes> {
        let Matrices { left, right, mut sums, rows_of_right } = self.unpack(decode);
        let (columns, length) = (usize::from(self.product.b.lines), usize::from(self.product.a.length));
        for (index, (&factor, row)) in left.iter().zip(rows_of_right).enumerate() {
            for (sum, &other) in sums[index / length * columns..][..columns].iter_mut().zip(&right[row * columns..]) {
                *sum = accumulate(*sum, factor, other);
            }
        }
        self.pack(&sums, encode)
    }

    #[inline(always)]
    fn unpack<T: Copy + Default>(&self, decode: impl Fn(Element, u64) -> T) -> Matrices<T> {
        let MatrixProduct { a, b, c, .. } = *self.product;
        let (a_registers, rest) = self.arguments.split_at(a.registers() as usize);
        let (b_registers, rest) = rest.split_at(b.registers() as usize);
        let (c_registers, metadata) = rest.split_at(c.registers() as usize);
        let columns = usize::from(b.lines);
        let unpack = |fragment: Fragment, registers: &[Lanes], index_of: &dyn Fn(usize, usize) -> usize| {
            let mut elements = vec![T::default(); usize::from(fragment.lines) * usize::from(fragment.length)];
            let mask = u64::MAX >> (64 - fragment.element.bits());
            for_each_element(fragment, |register, lane, shift, line, along| {
                elements[index_of(line, along)] = decode(fragment.element, registers[register][lane] >> shift & mask);
            });
            elements
        };
        let left = unpack(a, a_registers, &|row, inner| row * usize::from(a.length) + inner);
        let right = unpack(b, b_registers, &|column, inner| inner * columns + column);
        let sums = unpack(c, c_registers, &|row, column| row * columns + column);
        let row_of_right = |index: usize| {
            let (row, kept) = (index / usize::from(a.length), index % usize::from(a.length));
            metadata.first().map_or(kept, |metadata| dense_column(self.product, metadata, row, kept))
        };
        Matrices { rows_of_right: (0..left.len()).map(row_of_right).collect(), left, right, sums }
    }

    #[inline(always)]
    fn pack<T: Copy>(&self, sums: &[T], encode: impl Fn(T) -> u64) -> Vec<Lanes> {
        let (d, columns) = (self.product.d, usize::from(self.product.b.lines));
        let mut results = vec![Lanes::default(); d.registers() as usize];
        for_each_element(d, |register, lane, shift, row, column| {
            results[register][lane] |= encode(sums[row * columns + column]) << shift;
        });
        results
    }
}

/// Where an element of a sparse A belongs. PTX ISA, "Sparse matrix storage".
fn dense_column(product: &MatrixProduct, metadata: &Lanes, row: usize, kept: usize) -> usize {
    let is_lower = row / 8;
    let per_chunk = product.kept_per_chunk() as usize;
    let (chunk, within) = (kept / per_chunk, kept % per_chunk);
    let (lane, field) = match product.a.element.bits() {
        16.. => (chunk / 4, 4 * is_lower + chunk % 4),
        _ => (is_lower + 2 * (chunk / 8), chunk % 8),
    };
    let first_lane = 4 * (row % 8) + usize::from(product.sparsity_selector.unwrap_or(0) * product.metadata_lanes());
    let index = |which: usize| (metadata[first_lane + lane] >> (4 * field + 2 * which)) as usize & 3;
    match per_chunk {
        1 => 2 * chunk + index(0) / 2,
        2 => 4 * chunk + index(within),
        _ => 8 * chunk + 2 * index(within / 2) + within % 2,
    }
}

/// Gives each element's register, lane and first bit, and its line and place along that.
#[inline(always)]
fn for_each_element(fragment: Fragment, mut visit: impl FnMut(usize, usize, u32, usize, usize)) {
    // An element's place is the sum of a part that depends on the lane and one that depends on the index.
    let starts: [_; WARP_SIZE] = std::array::from_fn(|lane| fragment.place(lane as u32, 0));
    let per_register = fragment.element.per_register();
    for index in 0..fragment.share() {
        let (register, shift) = (index / per_register, index % per_register * fragment.element.bits());
        let (down, along) = fragment.place(0, index);
        for (lane, (line, start)) in starts.into_iter().enumerate() {
            visit(register as usize, lane, shift, (line + down) as usize, (start + along) as usize);
        }
    }
}
