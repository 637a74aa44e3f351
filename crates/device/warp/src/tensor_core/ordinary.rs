//! The same sums for numbers of ordinary size, in 32-bit arithmetic that vectorises.
//!
//! A product of two factors is exact in single precision, and so is its scaling to the group's largest exponent. The
//! conversion to an integer then cuts it off.

use std::ops::RangeInclusive;

use ptxkit_ir::SmallFloat;
use ptxkit_ir::matrix::Element;

use super::{HALF, NO_EXPONENT, TensorCore, least_exponent};

/// The most elements that a matrix has.
pub const MOST_ELEMENTS: usize = 512;
/// The most elements that a row on the left has.
const MOST_INNER: usize = 32;
/// Every result has a multiple of so many columns.
const WIDTH: usize = 8;
/// Within these, no product, scale or sum leaves the normal range of single precision.
const FACTOR_EXPONENTS: RangeInclusive<i32> = -50..=50;
const SUM_EXPONENTS: RangeInclusive<i32> = -100..=100;

/// A matrix by rows.
struct Numbers {
    values: [f32; MOST_ELEMENTS],
    exponents: [i32; MOST_ELEMENTS],
}

/// The bits of each matrix's elements, by rows.
pub struct Product<'a> {
    pub left: (Element, &'a [u32]),
    pub right: (Element, &'a [u32]),
    /// The result takes their place.
    pub sums: (Element, &'a mut [u32]),
    pub columns: usize,
}

impl TensorCore {
    /// `None`, with the sums spoilt, if a number is not ordinary. For a sparse matrix on the left, `rows_of_right` takes an
    /// element's row and column.
    #[inline(always)]
    pub fn multiply_ordinary(
        self,
        product: Product<'_>,
        rows_of_right: Option<&dyn Fn(usize, usize) -> usize>,
    ) -> Option<()> {
        let Product { left: (left_element, left_bits), right, sums: (sum_element, sum_bits), columns } = product;
        let (mut left, mut others, mut sums) = (Numbers::ZEROS, Numbers::ZEROS, Numbers::ZEROS);
        left.decode(left_element, left_bits, FACTOR_EXPONENTS)?;
        others.decode(right.0, right.1, FACTOR_EXPONENTS)?;
        sums.decode(sum_element, sum_bits, SUM_EXPONENTS)?;
        let length = left_bits.len() / (sum_bits.len() / columns);
        if sum_element != self.sum {
            sums.widen(self.sum);
        }
        if self.widens_bytes {
            let (values, steps): (_, [_; MOST_INNER]) = (left.values, std::array::from_fn(|step| self.inner_at(step)));
            for (row, values) in left.values.chunks_exact_mut(length).zip(values.chunks_exact(length)) {
                row.iter_mut().zip(steps).for_each(|(value, inner)| *value = values[inner]);
            }
            left.widen(HALF);
            others.widen(HALF);
        }
        // For each element of a row on the left, some columns of the row on the right that it multiplies.
        let (mut panel, mut panel_exponents) = ([[0.0; WIDTH]; MOST_INNER], [[0; WIDTH]; MOST_INNER]);
        for column in (0..columns).step_by(WIDTH) {
            for (row, results) in sum_bits.chunks_exact_mut(columns).enumerate() {
                for step in 0..if row == 0 || rows_of_right.is_some() { length } else { 0 } {
                    let inner = self.inner_at(step);
                    let other = rows_of_right.map_or(inner, |row_of| row_of(row, inner));
                    (panel[step], panel_exponents[step]) = others.eight(other * columns + column);
                }
                let addends = sums.eight(row * columns + column);
                let (mut values, mut exponents) =
                    if self.widens_bytes { ([0.0; WIDTH], [NO_EXPONENT; WIDTH]) } else { addends };
                let mut first = 0;
                while first < length {
                    let (own, count) = (row * length + first, self.group.min(length - first));
                    let factors = (&left.values[own..][..count], &panel[first..][..count]);
                    let their_exponents = (&left.exponents[own..][..count], &panel_exponents[first..][..count]);
                    self.add_group(&mut values, &mut exponents, factors, their_exponents).then_some(())?;
                    first += count;
                }
                let values = each(|column| self.last_sum(values[column], addends.0[column]));
                results[column..][..WIDTH].copy_from_slice(&match self.result {
                    Element::Small(_) => each(|column| self.encode(values[column]) as u32),
                    _ => each(|column| values[column].to_bits()),
                });
            }
        }
        Some(())
    }

    /// Tells whether the sums are still finite in their format.
    #[inline(always)]
    fn add_group(
        self,
        sums: &mut [f32; WIDTH],
        exponents: &mut [i32; WIDTH],
        (factors, rows): (&[f32], &[[f32; WIDTH]]),
        (factor_exponents, row_exponents): (&[i32], &[[i32; WIDTH]]),
    ) -> bool {
        // A sum that has cancelled to less than this has no bits that the scale would lose.
        let mut largest = each(|column| exponents[column].max(*SUM_EXPONENTS.start()));
        for (exponent, others) in factor_exponents.iter().zip(row_exponents) {
            largest = each(|column| largest[column].max(exponent + others[column]));
        }
        let scales = each(|column| power_of_two(self.term_bits - largest[column]));
        // SAFETY: each term is finite and below four times 2 to its exponent, so scaled it is below 2^27.
        let cut = |term: f32, column: usize| unsafe { (term * scales[column]).to_int_unchecked::<i32>() };
        // Sixteen products fit in 32 bits, but not with the sum.
        let mut products = [0i32; WIDTH];
        for (factor, others) in factors.iter().zip(rows) {
            products = each(|column| products[column].wrapping_add(cut(factor * others[column], column)));
        }
        let exact = each(|column| {
            let total = f64::from(products[column]) + f64::from(cut(sums[column], column));
            total * f64::from(power_of_two(largest[column] - self.term_bits))
        });
        let mut is_finite = true;
        if let Element::Small(_) = self.sum {
            *sums = each(|column| round_to_half(exact[column]) as f32 + 0.0);
            sums.iter().for_each(|sum| is_finite &= sum.abs() < 65536.0);
        } else {
            *sums = each(|column| f64::from_bits(exact[column].to_bits() & u64::MAX << (52 - self.sum_bits)) as f32);
        }
        let least = least_exponent(self.sum);
        *exponents = each(|column| exponent_of(sums[column], least));
        is_finite
    }
}

impl Numbers {
    const ZEROS: Self = Self { values: [0.0; MOST_ELEMENTS], exponents: [0; MOST_ELEMENTS] };

    /// `None` if one is not finite, or has an exponent outside `range`.
    #[inline(always)]
    fn decode(&mut self, element: Element, all_bits: &[u32], range: RangeInclusive<i32>) -> Option<()> {
        // The bits of the fraction and of the exponent, and the magnitude of the largest number.
        let (fraction_bits, exponent_bits, largest): (i32, i32, u32) = match element {
            Element::Small(SmallFloat::F16) => (10, 5, 0x7bff),
            Element::Small(SmallFloat::Bf16) => (7, 8, 0x7f7f),
            Element::Small(SmallFloat::E4m3) => (3, 4, 0x7e),
            Element::Small(SmallFloat::E5m2) => (2, 5, 0x7b),
            _ => (23, 8, 0x7f7f_ffff),
        };
        let sign = 1u32 << (fraction_bits + exponent_bits);
        let kept = if element == Element::Tf32 { (sign - 1) >> 13 << 13 } else { sign - 1 };
        let ((lowest, highest), least, mut is_ordinary) = (range.into_inner(), least_exponent(element), true);
        for ((value, exponent), &bits) in self.values.iter_mut().zip(&mut self.exponents).zip(all_bits) {
            let magnitude = (bits & kept) as i32;
            // A subnormal has the least exponent, and no leading one.
            let steps = ((magnitude >> fraction_bits) - 1).max(0);
            let (own, significand) = (least + steps, magnitude - (steps << fraction_bits));
            is_ordinary &= (magnitude == 0) | (magnitude <= largest as i32) & (own >= lowest) & (own <= highest);
            let size = significand as f32 * power_of_two(own.max(lowest).min(highest) - fraction_bits);
            *value = if bits & sign == 0 { size } else { -size };
            *exponent = if magnitude == 0 { NO_EXPONENT } else { own };
        }
        is_ordinary.then_some(())
    }

    /// Gives each number the exponent that it has in a wider format.
    #[inline(always)]
    fn widen(&mut self, element: Element) {
        let least = least_exponent(element);
        self.exponents
            .iter_mut()
            .zip(&self.values)
            .for_each(|(exponent, &value)| *exponent = exponent_of(value, least));
    }

    #[inline(always)]
    fn eight(&self, first: usize) -> ([f32; WIDTH], [i32; WIDTH]) {
        let (values, exponents) = (self.values.as_chunks().0, self.exponents.as_chunks().0);
        (values[first / WIDTH], exponents[first / WIDTH])
    }
}

#[inline(always)]
fn each<T: Copy + Default>(of_column: impl Fn(usize) -> T) -> [T; WIDTH] {
    let mut all = [T::default(); WIDTH];
    for (column, one) in all.iter_mut().enumerate() {
        *one = of_column(column);
    }
    all
}

#[inline(always)]
fn exponent_of(value: f32, least: i32) -> i32 {
    let field = (value.to_bits() >> 23) as i32 & 0xff;
    (field - 127).max(least) + i32::from(field == 0) * NO_EXPONENT
}

/// To nearest even, by adding a number whose last bit is the half's.
#[inline(always)]
fn round_to_half(exact: f64) -> f64 {
    let power = f64::from_bits(exact.to_bits() & 0x7ff << 52);
    let bias = if power < 2f64.powi(-14) { 2f64.powi(-14) } else { power } * 2f64.powi(42);
    (exact.abs() + bias - bias).copysign(exact)
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

#[cfg(test)]
mod tests {
    use ptxkit_target::Arch;

    use super::super::Number;
    use super::*;

    #[test]
    fn it_gives_the_general_rules_bits() {
        use SmallFloat::*;
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        let kinds = [(F16, 5), (Bf16, 8), (E4m3, 4), (E5m2, 5)].map(|(format, bits)| (Element::Small(format), bits));
        for round in 0..4000 {
            let (factor, exponent_bits) = random.choice([&kinds[..], &[(Element::Tf32, 8)]].concat()).unwrap();
            let (result, sum_exponent_bits) =
                if factor == kinds[0].0 && random.bool() { kinds[0] } else { (Element::F32, 8) };
            let board = random.choice([(7, 0), (8, 0), (8, 9), (9, 0)]).unwrap();
            let core = TensorCore::of(Arch::of_board(board.0, board.1), factor, result);
            // Narrow spreads make sums cancel, and wide ones reach the subnormals and the largest numbers.
            let (spread, fractions) = ([0, 2, 7, 15, 50][round % 5], random.choice([0, 1, u32::MAX]).unwrap());
            let mut numbers = |element: Element, exponent_bits: u32, count| -> Vec<u32> {
                let (fraction_bits, bias) = (element.bits() - 1 - exponent_bits, (1 << (exponent_bits - 1)) - 1);
                let one = |_| {
                    let exponent = (bias + random.i32(-spread..=spread)).clamp(0, 2 * bias) as u32;
                    let fraction = (random.u32(..) | !fractions) & ((1 << fraction_bits) - 1);
                    let sign = u32::from(fractions != 0 && random.bool());
                    ((sign << exponent_bits | exponent) << fraction_bits | fraction) * u32::from(random.u8(..) > 9)
                };
                (0..count).map(one).collect()
            };
            let (left, right) = (numbers(factor, exponent_bits, 32), numbers(factor, exponent_bits, 32 * WIDTH));
            let mut sums = numbers(result, sum_exponent_bits, WIDTH);

            let decode = |element, bits: &[u32]| Vec::from_iter(bits.iter().map(|&it| Number::of(element, it.into())));
            let (factors, rows, mut expected) = (decode(factor, &left), decode(factor, &right), decode(result, &sums));
            for (factors, rows) in factors.chunks(core.group).zip(rows.chunks(core.group * WIDTH)) {
                core.accumulate(&mut expected, factors.iter().copied().zip(rows.chunks(WIDTH)));
            }
            let product =
                Product { left: (factor, &left), right: (factor, &right), sums: (result, &mut sums), columns: WIDTH };
            if core.multiply_ordinary(product, None).is_some() {
                assert_eq!(
                    sums,
                    Vec::from_iter(expected.iter().map(|&sum| core.encode(sum.value as f32) as u32)),
                    "round {round}"
                );
                compared += 1;
            }
        }
        assert!(compared > 3000, "{compared}");
    }
}
