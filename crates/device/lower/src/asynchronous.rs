//! PTX ISA, "cp.async" and "mbarrier". A copy is done at once, so there is never one to wait for.

use ptxkit_ir::mbarrier::{COUNT_MASK, EXPECTED_SHIFT, PHASE_SHIFT};
use ptxkit_ir::{Access, AtomicOp, Op, Order, Space, Terminator, Value, Width};
use ptxkit_ptx::ast::{Literal, Operand};

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};
use crate::memory::{Form, is_cache_hint, is_scope, take_space};

const ONE: Term = Term { value: Value::Const(1), width: Width::B64 };

impl<'a> Lowerer<'a, '_> {
    pub fn cp(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("async")?;
        if inst.has("bulk") {
            return Err(inst.unsupported());
        }
        if inst.take("commit_group") || inst.take("wait_group") || inst.take("wait_all") {
            return Ok(());
        }
        if !inst.take("mbarrier") {
            return self.copy_to_shared(inst);
        }
        inst.require("arrive")?;
        // Without `.noinc` the arrival is added to those that are awaited, so the two cancel.
        let count = Term::constant(inst.take("noinc").into(), Width::B64);
        let [address] = inst.operands()?;
        self.arrive(inst, address, count, false).map(drop)
    }

    pub fn mbarrier(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.discard(|modifier| is_scope(modifier) || matches!(modifier, "acquire" | "release" | "relaxed"));
        let operands = inst.all_operands();
        let step = ["init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"];
        let step = step.into_iter().find(|step| inst.take(step)).ok_or_else(|| inst.unsupported())?;
        match (step, operands) {
            ("init", [address, count]) => {
                let pending = self.read_count(count)?;
                let expected = self.b.shl(pending, EXPECTED_SHIFT);
                let (access, bits) = (self.mbarrier_at(inst, address)?, self.b.or(pending, expected));
                self.b.store(access, &[bits]);
                Ok(())
            }
            ("inval", [address]) => {
                let access = self.mbarrier_at(inst, address)?;
                self.b.store(access, &[Term::constant(0, Width::B64)]);
                Ok(())
            }
            ("arrive" | "arrive_drop", [state, address, count @ ..]) if count.len() < 2 => {
                inst.take("noComplete");
                let count = count.first().map_or(Ok(ONE), |count| self.read_count(count))?;
                let old = self.arrive(inst, address, count, step == "arrive_drop")?;
                self.write(state, old)
            }
            ("test_wait", [d, address, phase]) | ("try_wait", [d, address, phase] | [d, address, phase, _]) => {
                let awaited = match inst.take("parity") {
                    true => self.read_bits(phase, Width::B32).map(|parity| self.b.extract(parity, 0, Width::Pred))?,
                    false => self.read_bits(phase, Width::B64).map(|state| self.phase_of(state))?,
                };
                let access = self.mbarrier_at(inst, address)?;
                let bits = self.b.load(access)[0];
                let current = self.phase_of(bits);
                let is_complete = self.b.xor(current, awaited);
                self.write(d, is_complete)
            }
            ("pending_count", [d, state]) => {
                inst.require("b64")?;
                let state = self.read_bits(state, Width::B64)?;
                let pending = self.b.and(state, COUNT_MASK);
                let pending = self.b.resize(pending, Width::B32, false);
                self.write(d, pending)
            }
            _ => Err(inst.wrong_operand_count()),
        }
    }

    fn phase_of(&mut self, bits: Term) -> Term {
        self.b.extract(bits, PHASE_SHIFT as u32, Width::Pred)
    }

    fn read_count(&mut self, count: &'a Operand) -> Result<Term> {
        self.read_bits(count, Width::B32).map(|count| self.b.resize(count, Width::B64, false))
    }

    fn arrive(&mut self, inst: &mut Instruction<'a>, address: &'a Operand, count: Term, drops: bool) -> Result<Term> {
        let (op, access) = (AtomicOp::Arrive { drops }, self.mbarrier_at(inst, address)?);
        Ok(self.b.define(Width::B64, |dst| Op::Atomic { op, access, dst: Some(dst), args: [count.value, Value::ZERO] }))
    }

    fn mbarrier_at(&mut self, inst: &mut Instruction<'a>, address: &'a Operand) -> Result<Access> {
        inst.require("b64")?;
        let ty = ScalarType::bits(Width::B64);
        self.access(self.address(address)?, Form { space: take_space(inst), order: Order::Synchronizing, count: 1, ty })
    }

    fn copy_to_shared(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (has_policy, skips_first_cache) = (inst.take("L2::cache_hint"), inst.take("cg"));
        inst.discard(is_cache_hint);
        if [take_space(inst), take_space(inst)] != [Space::Shared, Space::Global] {
            return Err(inst.unsupported());
        }
        let operands = inst.all_operands();
        let (to, from, size, limit) = match &operands[..operands.len().saturating_sub(has_policy.into())] {
            [to, from, Operand::Literal(Literal::Integer(size))] => (to, from, *size, None),
            [to, from, Operand::Literal(Literal::Integer(size)), limit] => (to, from, *size, Some(limit)),
            _ => return Err(inst.wrong_operand_count()),
        };
        if size != 16 && (skips_first_cache || size != 4 && size != 8) {
            return Err(self.invalid("a copy has 16 bytes, or with `.ca` 4 or 8"));
        }
        let ends = [self.whole_address(to, Space::Shared)?, self.whole_address(from, Space::Global)?];
        let words = (size / 4) as u8;
        let Some(limit) = limit else {
            self.copy(ends, Term::constant(0, Width::B64), Width::B32, words);
            return Ok(());
        };
        let is_predicate = matches!(limit, Operand::Not(_))
            || self.operand_register(limit)?.is_some_and(|reg| self.b.term(reg).width == Width::Pred);
        let length = if is_predicate {
            let ignores_source = self.read_bits(limit, Width::Pred)?;
            self.b.select(ignores_source, Term::constant(0, Width::B64), size)
        } else {
            self.read_count(limit)?
        };
        self.copy_and_pad(ends, length, words);
        Ok(())
    }

    /// No byte beyond `length` is read, since the source may end there.
    fn copy_and_pad(&mut self, ends: [(Term, Space); 2], length: Term, words: u8) {
        let zero = Term::constant(0, Width::B64);
        let [whole, next_byte, end] = [(); 3].map(|()| self.b.new_block());
        let is_whole = self.b.less(false, Term::constant(4 * u64::from(words) - 1, Width::B64), length);
        self.b.branch(is_whole, whole);

        let (to, space) = ends[0];
        let form = Form { space, order: Order::Weak, count: words, ty: ScalarType::bits(Width::B32) };
        let padding = self.access_at(to, 0, form);
        self.b.store(padding, &vec![Term::constant(0, Width::B32); words.into()]);
        let copied = self.b.register(Width::B64);
        self.b.assign(copied, zero);
        self.b.end_block(Terminator::Jump(next_byte), next_byte);
        let is_done = self.b.equal(self.b.term(copied), length);
        self.b.branch(is_done, end);
        self.copy(ends, self.b.term(copied), Width::B8, 1);
        let more = self.b.add(self.b.term(copied), 1);
        self.b.assign(copied, more);
        self.b.end_block(Terminator::Jump(next_byte), whole);

        self.copy(ends, zero, Width::B32, words);
        self.b.end_block(Terminator::Jump(end), end);
    }

    fn copy(&mut self, ends: [(Term, Space); 2], offset: Term, width: Width, count: u8) {
        let [to, from] = ends.map(|(start, space)| {
            let base = self.b.add(start, offset);
            self.access_at(base, 0, Form { space, order: Order::Weak, count, ty: ScalarType::bits(width) })
        });
        let elements = self.b.load(from);
        self.b.store(to, &elements);
    }
}
