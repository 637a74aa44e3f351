//! PTX ISA, "Video Instructions". Parts of words are extended to signed numbers so wide that no step overflows.

use ptxkit_ir::{IntOp, Width};
use ptxkit_ptx::ast::Operand;

use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};
use crate::{Error, Result};

const MIN: IntOp = IntOp::Min { signed: true };
const MAX: IntOp = IntOp::Max { signed: true };
const SHIFT_RIGHT: IntOp = IntOp::Shr { signed: true };

/// A byte, a half or the whole of a word.
#[derive(Clone, Copy)]
struct Part {
    width: Width,
    index: u32,
}

impl Part {
    const WHOLE: Self = Self { width: Width::B32, index: 0 };

    fn first_bit(self) -> u32 {
        self.index * self.width.bits()
    }
}

/// Whether the result and each source are signed.
struct Signs {
    d: bool,
    a: bool,
    b: bool,
}

impl Signs {
    fn take(inst: &mut Instruction<'_>) -> Result<Self> {
        let has_result_type = !inst.mnemonic.starts_with("vset");
        let mut next = || inst.require_one(&[("u32", false), ("s32", true)]);
        Ok(Self { d: has_result_type && next()?, a: next()?, b: next()? })
    }
}

impl<'a> Lowerer<'a, '_> {
    pub fn scalar_video(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let signs = Signs::take(inst)?;
        self.refuse_negation(inst)?;
        let ([d, a, b], c) = inst.operands_and_optional()?;
        let (a, b) = (self.scalar_source(a, signs.a)?, self.scalar_source(b, signs.b)?);
        let (d, selector) = split_selector(d);
        let part = self.scalar_part(selector)?;
        let result = self.video_operation(inst, &signs, a, b, part.width)?;
        let secondary = inst.choose(&[("add", IntOp::Add), ("min", MIN), ("max", MAX)]);
        let result = match (secondary, selector, c.map(|c| self.read_bits(c, Width::B32)).transpose()?) {
            (None, None, _) => result,
            (None, Some(_), Some(c)) => self.merge(result, part, c),
            (Some(op), None, Some(c)) => {
                let c = self.b.resize(c, Width::B64, signs.d);
                self.b.int(op, result, c)
            }
            (Some(_), Some(_), _) => return Err(self.invalid("a result cannot be both merged and combined")),
            (.., None) => return Err(inst.wrong_operand_count()),
        };
        self.write_word(d, result)
    }

    pub fn vmad(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let signs = Signs::take(inst)?;
        let operands @ [d, a, b, c] = inst.operands()?;
        let [_, negates_a, negates_b, negates_c] = operands.each_ref().map(|it| matches!(it, Operand::Negated(_)));
        let (negates_product, adds_one) = (negates_a != negates_b, inst.take("po"));
        if (negates_product && negates_c) || (adds_one && (negates_a || negates_b || negates_c)) {
            return Err(self.invalid("only the product or the addend may be negated, and neither with `.po`"));
        }
        let (signed, saturates) = (signs.a || signs.b || negates_product || negates_c, inst.take("sat"));
        let (a, b) = (self.scalar_source(a, signs.a)?, self.scalar_source(b, signs.b)?);
        let mut product = self.b.mul(a, b);
        if saturates && !signs.a && !signs.b {
            // Only this product can reach the sign bit, and it has saturated long before.
            product = self.b.min_unsigned(product, 1 << 62);
        }
        if split_selector(c).1.is_some() {
            return Err(self.invalid("the addend cannot have a selector"));
        }
        let c = self.scalar_source(c, signed)?;
        let sum = match () {
            _ if negates_product => self.b.sub(c, product),
            _ if negates_c => self.b.sub(product, c),
            _ => self.b.add(product, c),
        };
        let sum = self.b.add(sum, u64::from(adds_one));
        let scaled = self.b.int(SHIFT_RIGHT, sum, inst.choose(&[("shr7", 7), ("shr15", 15)]).unwrap_or(0));
        let result = if saturates { self.saturate(scaled, Width::B32, signed) } else { scaled };
        let result = self.b.resize(result, Width::B32, false);
        self.write(d, result)
    }

    /// The instructions whose names end in 2 or 4.
    pub fn simd_video(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let signs = Signs::take(inst)?;
        let (width, count) = if inst.mnemonic.ends_with('2') { (Width::B16, 2) } else { (Width::B8, 4) };
        self.refuse_negation(inst)?;
        let operands @ [d, a, b, c] = inst.operands()?;
        if operands.iter().any(|operand| matches!(operand, Operand::Literal(_))) {
            return Err(self.invalid("a SIMD video instruction takes no constants"));
        }
        let [(d, mask), (a, a_selector), (b, b_selector)] = [d, a, b].map(split_selector);
        let (words, mut result) = ([self.read_word(a)?, self.read_word(b)?], self.read_bits(c, Width::B32)?);
        // Either source may take its elements from both words, which are numbered as one.
        let sources = |selector, first| match selector {
            None => Ok((first..first + count).collect()),
            Some(text) => indices(text, width, 2 * count)
                .filter(|indices| indices.len() == count as usize)
                .ok_or_else(|| self.bad_selector(text)),
        };
        let (from_a, from_b): (Vec<_>, Vec<_>) = (sources(a_selector, 0)?, sources(b_selector, count)?);
        let chosen = match mask {
            None => (0..count).collect(),
            Some(text) => indices(text, width, count)
                .filter(|indices| indices.is_sorted_by(|low, high| low < high))
                .ok_or_else(|| self.bad_selector(text))?,
        };
        let (accumulates, unused) = (inst.take("add"), inst.clone());
        for index in chosen {
            let [a, b] = [(&from_a, signs.a), (&from_b, signs.b)].map(|(indices, signed)| {
                let index = indices[index as usize];
                self.extend(words[(index / count) as usize], Part { width, index: index % count }, Width::B32, signed)
            });
            // Each element takes the same modifiers.
            *inst = unused.clone();
            let element = self.video_operation(inst, &signs, a, b, width)?;
            result = if accumulates {
                self.b.add(result, element)
            } else {
                self.merge(element, Part { width, index }, result)
            };
        }
        self.write_word(d, result)
    }

    /// The primary operation, saturated to `limit` if the instruction asks for that.
    fn video_operation(
        &mut self,
        inst: &mut Instruction<'a>,
        signs: &Signs,
        a: Term,
        b: Term,
        limit: Width,
    ) -> Result<Term> {
        let result = match inst.mnemonic.trim_end_matches(['2', '4']) {
            "vadd" => self.b.add(a, b),
            "vsub" => self.b.sub(a, b),
            "vmin" => self.b.int(MIN, a, b),
            "vmax" => self.b.int(MAX, a, b),
            "vabsdiff" => {
                let (larger, smaller) = (self.b.int(MAX, a, b), self.b.int(MIN, a, b));
                self.b.sub(larger, smaller)
            }
            "vavrg" => {
                let sum = self.b.add(a, b);
                let is_negative = self.b.less(true, sum, 0);
                let raised = self.b.add(sum, 1);
                let away_from_zero = self.b.select(is_negative, sum, raised);
                self.b.int(SHIFT_RIGHT, away_from_zero, 1)
            }
            "vset" => {
                let holds = self.compare_integers(inst, ScalarType::signed(a.width), a, b)?;
                self.b.resize(holds, a.width, false)
            }
            shift => {
                let clamps = inst.require_one(&[("clamp", true), ("wrap", false)])?;
                let amount = if clamps { self.b.min_unsigned(b, 32) } else { self.b.and(b, 31) };
                let shifted = self.b.int(if shift == "vshl" { IntOp::Shl } else { SHIFT_RIGHT }, a, amount);
                // The manual keeps 34 bits, which only a shift can overflow.
                let raised = self.b.shl(shifted, 30);
                self.b.int(SHIFT_RIGHT, raised, 30)
            }
        };
        Ok(if inst.take("sat") { self.saturate(result, limit, signs.d) } else { result })
    }

    fn saturate(&mut self, number: Term, width: Width, signed: bool) -> Term {
        let min = if signed { -(width.sign_bit() as i64) } else { 0 };
        self.b.clamp(number, min, min + width.mask() as i64)
    }

    /// `word` with one part replaced by the low bits of `number`.
    fn merge(&mut self, number: Term, part: Part, word: Term) -> Term {
        let bits = self.b.resize(number, part.width, false);
        self.b.insert(word, part.first_bit(), bits)
    }

    fn extend(&mut self, word: Term, part: Part, to: Width, signed: bool) -> Term {
        let bits = self.b.extract(word, part.first_bit(), part.width);
        self.b.resize(bits, to, signed)
    }

    /// It is for `vmad` to heed a minus sign.
    fn scalar_source(&mut self, operand: &'a Operand, signed: bool) -> Result<Term> {
        let (word, selector) = split_selector(operand);
        let (word, part) = (self.read_word(word)?, self.scalar_part(selector)?);
        Ok(self.extend(word, part, Width::B64, signed))
    }

    fn scalar_part(&self, selector: Option<&str>) -> Result<Part> {
        let Some(text) = selector else { return Ok(Part::WHOLE) };
        let width = if text.starts_with('h') { Width::B16 } else { Width::B8 };
        match indices(text, width, 32 / width.bits()).as_deref() {
            Some(&[index]) => Ok(Part { width, index }),
            _ => Err(self.bad_selector(text)),
        }
    }

    fn read_word(&mut self, word: Word<'a>) -> Result<Term> {
        match word {
            Word::Named(name) => self.read_name(name, Width::B32),
            Word::Other(operand) => self.read_bits(operand, Width::B32),
        }
    }

    fn write_word(&mut self, word: Word<'a>, number: Term) -> Result<()> {
        let low = self.b.resize(number, Width::B32, false);
        match word {
            Word::Named(name) => self.write_name(name, low),
            Word::Other(operand) => self.write(operand, low),
        }
    }

    fn refuse_negation(&self, inst: &Instruction<'a>) -> Result<()> {
        let is_negated = inst.all_operands().iter().any(|operand| matches!(operand, Operand::Negated(_)));
        if is_negated { Err(self.invalid("only `vmad` can negate an operand")) } else { Ok(()) }
    }

    fn bad_selector(&self, text: &str) -> Error {
        self.invalid(format!("`.{text}` is not a selector that this operand can have"))
    }
}

/// An operand without its selector.
#[derive(Clone, Copy)]
enum Word<'a> {
    Named(&'a str),
    Other(&'a Operand),
}

fn split_selector(operand: &Operand) -> (Word<'_>, Option<&str>) {
    let (Operand::Name(name) | Operand::Negated(name)) = operand else { return (Word::Other(operand), None) };
    // `.x` and `.b` name elements of a vector register.
    let split = name.rsplit_once('.').filter(|(_, last)| last.ends_with(|c: char| c.is_ascii_digit()));
    split.map_or((Word::Named(name), None), |(name, selector)| (Word::Named(name), Some(selector)))
}

/// The digits of a selector such as `b3210`, last first.
fn indices(selector: &str, width: Width, limit: u32) -> Option<Vec<u32>> {
    let digits = selector.strip_prefix(if width == Width::B8 { 'b' } else { 'h' })?;
    digits.chars().rev().map(|digit| digit.to_digit(limit)).collect()
}
