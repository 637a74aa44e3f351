//! PTX ISA, "cp.async" and "mbarrier". A copy becomes asynchronous loads and stores.

use ptxkit_ir::mbarrier::{COUNT_MASK, EXPECTED_SHIFT, PHASE_SHIFT};
use ptxkit_ir::{Access, AtomicOp, Op, Order, Scope, Semantics, Space, Terminator, Value, Width};
use ptxkit_ptx::ast::{Literal, Operand};
use ptxkit_target::IsaVersion;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::Instruction;
use crate::memory::{Form, is_cache_hint, take_space};
use crate::semantics::take_semantics;

const ONE: Term = Term { value: Value::Const(1), width: Width::B64 };

impl<'a> Lowerer<'a, '_> {
    pub fn cp(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("async")?;
        if inst.take("commit_group") {
            self.b.push(Op::AsyncCommit);
            return Ok(());
        }
        if inst.take("wait_all") {
            self.b.push(Op::AsyncCommit);
            self.b.push(Op::AsyncWait { newest_groups: 0 });
            return Ok(());
        }
        if inst.take("wait_group") {
            let [Operand::Literal(Literal::Integer(groups))] = inst.operands()? else {
                return Err(self.invalid("the number of groups must be a constant"));
            };
            self.b.push(Op::AsyncWait { newest_groups: u32::try_from(*groups).unwrap_or(u32::MAX) });
            return Ok(());
        }
        if !inst.take("mbarrier") {
            return self.copy_to_shared(inst);
        }
        inst.require("arrive")?;
        // Without `.noinc` the arrival is added to those that are awaited, so the two cancel.
        let count = Term::constant(inst.take("noinc").into(), Width::B64);
        let [address] = inst.operands()?;
        let access = self.mbarrier_at(inst, address, Order::Release)?;
        self.arrive(Access { is_async: true, ..access }, count, false);
        Ok(())
    }

    pub fn mbarrier(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let operands = inst.all_operands();
        let step = ["init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"];
        let step = step.into_iter().find(|step| inst.take(step)).ok_or_else(|| inst.unsupported())?;
        match (step, operands) {
            ("init", [address, count]) => {
                let pending = self.read_count(count)?;
                let expected = self.b.shl(pending, EXPECTED_SHIFT);
                let (access, bits) = (self.mbarrier_at(inst, address, Order::Relaxed)?, self.b.or(pending, expected));
                self.b.store(access, &[bits]);
                Ok(())
            }
            ("inval", [address]) => {
                let access = self.mbarrier_at(inst, address, Order::Relaxed)?;
                self.b.store(access, &[Term::constant(0, Width::B64)]);
                Ok(())
            }
            ("arrive" | "arrive_drop", [state, address, count @ ..]) if count.len() < 2 => {
                inst.take("noComplete");
                if *state == Operand::Sink && step == "arrive" {
                    self.require_since(IsaVersion::new(7, 1), 0, "an arrival without a result")?;
                } else if *state != Operand::Sink && inst.has("shared::cluster") {
                    return Err(self.invalid("an arrival in a cluster's memory gives no state, so its result is `_`"));
                }
                let count = count.first().map_or(Ok(ONE), |count| self.read_count(count))?;
                let access = self.mbarrier_at(inst, address, Order::Release)?;
                let old = self.arrive(access, count, step == "arrive_drop");
                self.write(state, old)
            }
            ("test_wait", [d, address, phase]) | ("try_wait", [d, address, phase] | [d, address, phase, _]) => {
                if inst.has("parity") && matches!(phase, Operand::Literal(Literal::Integer(2..))) {
                    return Err(self.invalid("a parity is 0 or 1"));
                }
                let awaited = match inst.take("parity") {
                    true => self.read_bits(phase, Width::B32).map(|parity| self.b.extract(parity, 0, Width::Pred))?,
                    false => self.read_bits(phase, Width::B64).map(|state| self.phase_of(state))?,
                };
                let access = self.mbarrier_at(inst, address, Order::Acquire)?;
                let bits = self.b.load(Access { is_async: true, ..access })[0];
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

    /// Gives the mbarrier's state before the arrival.
    fn arrive(&mut self, access: Access, count: Term, drops: bool) -> Term {
        let (op, args) = (AtomicOp::Arrive { drops }, [count.value, Value::ZERO]);
        self.b.define(Width::B64, |dst| Op::Atomic { op, access, dst: Some(dst), args })
    }

    /// An instruction has its own `order` or `.relaxed`, and no other.
    fn mbarrier_at(&mut self, inst: &mut Instruction<'a>, address: &'a Operand, order: Order) -> Result<Access> {
        inst.require("b64")?;
        let semantics = take_semantics(inst, Semantics { order, scope: Scope::ThreadBlock });
        if ![order, Order::Relaxed].contains(&semantics.order) {
            return Err(inst.unsupported());
        }
        self.access(self.address(address)?, Form { semantics, ..Form::plain(take_space(inst), Width::B64) })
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
            self.require_since(IsaVersion::new(7, 5), 0, "a predicate that ignores the source")?;
            let ignores_source = self.read_bits(limit, Width::Pred)?;
            self.b.select(ignores_source, Term::constant(0, Width::B64), size)
        } else {
            self.read_count(limit)?
        };
        self.copy_and_pad(ends, length, words);
        Ok(())
    }

    /// Copies `length` bytes and fills up with zeros. No byte beyond is read, since the source may end there.
    fn copy_and_pad(&mut self, ends: [(Term, Space); 2], length: Term, words: u8) {
        let zero = Term::constant(0, Width::B64);
        let [whole, next_byte, end] = [(); 3].map(|()| self.b.new_block());
        let is_whole = self.b.less(false, Term::constant(4 * u64::from(words) - 1, Width::B64), length);
        self.b.branch(is_whole, whole);

        let (to, space) = ends[0];
        let padding = self.asynchronous_access(to, space, Width::B32, words);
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
            self.asynchronous_access(base, space, width, count)
        });
        let elements = self.b.load(from);
        self.b.store(to, &elements);
    }

    fn asynchronous_access(&mut self, base: Term, space: Space, width: Width, count: u8) -> Access {
        Access { is_async: true, ..self.access_at(base, 0, Form { count, ..Form::plain(space, width) }) }
    }
}
