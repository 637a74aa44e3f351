//! Barriers and warp collectives. PTX ISA, "Parallel Synchronization and Communication Instructions" and "shfl.sync".

use ptxkit_ir::{BarrierKind, Collective, CollectiveUse, IntCondition, IntOp, Op, Special, Value, Width};
use ptxkit_ptx::ast::{Literal, Operand};
use ptxkit_target::limits::WARP_SIZE;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::Instruction;

#[derive(Clone, Copy, PartialEq)]
enum ShuffleMode {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq)]
enum Tally {
    Each,
    Any,
    All,
    Unanimous,
}

const BARRIERS: u64 = 16;
const TRUE: Term = Term { value: Value::Const(1), width: Width::Pred };
const WHOLE_WARP: Term = Term { value: Value::Const(u32::MAX as u64), width: Width::B32 };

impl<'a> Lowerer<'a, '_> {
    /// PTX ISA, "bar, barrier" and "bar.warp.sync".
    pub fn barrier(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.discard(|modifier| matches!(modifier, "cta" | "aligned"));
        if inst.take("warp") {
            inst.require("sync")?;
            let [members] = inst.operands()?;
            let members = self.read_bits(members, Width::B32)?;
            self.meet(members, CollectiveUse::OrdersMemory);
            return Ok(());
        }
        if inst.take("cluster") {
            return Err(inst.unsupported());
        }
        if !inst.take("red") {
            let kind = inst.require_one(&[("sync", BarrierKind::Wait), ("arrive", BarrierKind::Arrive)])?;
            return self.push_barrier(inst, kind, inst.all_operands());
        }
        let tally = inst.require_one(&[("popc", Tally::Each), ("or", Tally::Any), ("and", Tally::All)])?;
        inst.require(if tally == Tally::Each { "u32" } else { "pred" })?;
        let [d, barrier @ .., predicate] = inst.all_operands() else { return Err(inst.wrong_operand_count()) };
        let predicate = self.read_bits(predicate, Width::Pred)?;
        let predicate = if tally == Tally::All { self.b.not(predicate) } else { predicate };
        let dst = self.b.register(Width::B32);
        self.push_barrier(inst, BarrierKind::Count { predicate: predicate.value, dst }, barrier)?;
        let result = self.conclude(tally, self.b.term(dst));
        self.write(d, result)
    }

    /// PTX ISA, "nanosleep": any time from zero to twice what was asked is allowed.
    pub fn nanosleep(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("u32")?;
        self.b.push(Op::Sleep);
        Ok(())
    }

    /// PTX ISA, "pmevent". The device has no performance monitor to tell.
    pub fn pmevent(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let last = if inst.take("mask") { 0xffff } else { 15 };
        match inst.operands()? {
            [Operand::Literal(Literal::Integer(event))] if *event <= last => Ok(()),
            _ => Err(self.invalid(format!("expected a constant from 0 to {last}"))),
        }
    }

    pub fn activemask(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("b32")?;
        let [d] = inst.operands()?;
        let mask = self.b.special(Special::ActiveMask);
        self.write(d, mask)
    }

    pub fn shfl(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        use ShuffleMode::*;
        let mode = inst.require_one(&[("up", Up), ("down", Down), ("bfly", Butterfly), ("idx", Index)])?;
        inst.require("b32")?;
        let ([d, sources @ ..], members) = inst.operands_and_optional::<4>()?;
        let ([value, distance, bounds], members) = (self.read_words(sources)?, self.members(inst, members)?);
        let (lane, distance) = (self.b.special(Special::Lane), self.b.and(distance, 31));
        let segment_bits = self.b.shr(bounds, 8);
        let (segment_bits, clamp) = (self.b.and(segment_bits, 31), self.b.and(bounds, 31));
        let within_segment = |this: &mut Self, position| {
            let (start, position_bits) = (this.b.and(lane, segment_bits), this.b.not(segment_bits));
            let position = this.b.and(position, position_bits);
            this.b.or(start, position)
        };
        let bound = within_segment(self, clamp);
        let wanted = match mode {
            Up => self.b.sub(lane, distance),
            Down => self.b.add(lane, distance),
            Butterfly => self.b.xor(lane, distance),
            Index => within_segment(self, distance),
        };
        let (low, high) = if mode == Up { (bound, wanted) } else { (wanted, bound) };
        // A broadcast to the whole warp is always in range, and saying so keeps its result uniform.
        let is_broadcast = mode == Index && bound.value == Value::Const(31);
        let is_in_range =
            if is_broadcast { TRUE } else { self.b.compare(IntCondition::LessOrEqual { signed: true }, low, high) };
        let source = self.b.select(is_in_range, wanted, lane);
        let purpose = if matches!(mode, Index | Butterfly) { CollectiveUse::Pick } else { CollectiveUse::Exchange };
        let result = self.collective_for(purpose, Collective::Shuffle, members, [value.value, source.value]);
        self.write_pair(d, result, |_| is_in_range)
    }

    pub fn vote(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        use Tally::*;
        let tally = inst.require_one(&[("ballot", Each), ("any", Any), ("all", All), ("uni", Unanimous)])?;
        inst.require(if tally == Each { "b32" } else { "pred" })?;
        let ([d, predicate], members) = inst.operands_and_optional()?;
        let (predicate, members) = (self.read_bits(predicate, Width::Pred)?, self.members(inst, members)?);
        let predicate = if tally == All { self.b.not(predicate) } else { predicate };
        let votes = self.ballot(members, predicate);
        let mut result = self.conclude(tally, votes);
        if tally == Unanimous {
            let voters = self.ballot(members, TRUE);
            let are_all_for = self.b.equal(votes, voters);
            result = self.b.or(result, are_all_for);
        }
        self.write(d, result)
    }

    pub fn match_values(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (wants_all, ty) = (inst.require_one(&[("any", false), ("all", true)])?, inst.word_type()?);
        let [d, a, members] = inst.operands()?;
        let (a, members) = (self.read(a, ty)?, self.members(inst, Some(members))?);
        let peers = self.collective(Collective::Match(ty.width), members, [a.value, Value::ZERO]);
        if !wants_all {
            return self.write(d, peers);
        }
        let present = self.ballot(members, TRUE);
        let all_match = self.b.equal(peers, present);
        let result = self.b.select(all_match, present, 0);
        self.write_pair(d, result, |_| all_match)
    }

    pub fn redux(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let signed = inst.word_type()?.is_signed();
        let op = inst.require_one(&[
            ("add", IntOp::Add),
            ("min", IntOp::Min { signed }),
            ("max", IntOp::Max { signed }),
            ("and", IntOp::And),
            ("or", IntOp::Or),
            ("xor", IntOp::Xor),
        ])?;
        let [d, a, members] = inst.operands()?;
        let (a, members) = (self.read_bits(a, Width::B32)?, self.members(inst, Some(members))?);
        let result = self.collective(Collective::Reduce(op), members, [a.value, Value::ZERO]);
        self.write(d, result)
    }

    /// The lowest member is the leader.
    pub fn elect(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let [d, members] = inst.operands()?;
        let (members, lane) = (self.members(inst, Some(members))?, self.b.special(Special::Lane));
        let leader =
            self.collective(Collective::Reduce(IntOp::Min { signed: false }), members, [lane.value, Value::ZERO]);
        self.write_pair(d, leader, |this| this.b.equal(leader, lane))
    }

    /// Takes `.sync.aligned`, and waits for the rest of the warp.
    pub fn gather_warp(&mut self, inst: &mut Instruction<'a>, purpose: CollectiveUse) -> Result<()> {
        inst.take("aligned");
        inst.require("sync")?;
        self.meet(WHOLE_WARP, purpose);
        Ok(())
    }

    pub fn shuffle_whole_warp(&mut self, word: Term, source: Term, purpose: CollectiveUse) -> Term {
        self.collective_for(purpose, Collective::Shuffle, WHOLE_WARP, [word.value, source.value])
    }

    fn push_barrier(&mut self, inst: &Instruction<'a>, kind: BarrierKind, operands: &'a [Operand]) -> Result<()> {
        let (id, threads) = match (operands, kind) {
            ([id, threads], _) => (id, Some(self.read_bits(threads, Width::B32)?.value)),
            ([id], BarrierKind::Wait | BarrierKind::Count { .. }) => (id, None),
            _ => return Err(inst.wrong_operand_count()),
        };
        let id = self.read_bits(id, Width::B32)?.value;
        if id.constant().is_some_and(|id| id >= BARRIERS) {
            return Err(self.invalid(format!("barriers are numbered from 0 to {}", BARRIERS - 1)));
        }
        if threads.and_then(Value::constant).is_some_and(|threads| threads % u64::from(WARP_SIZE) != 0) {
            return Err(self.invalid(format!("a barrier's number of threads must be a multiple of {WARP_SIZE}")));
        }
        if threads == Some(Value::ZERO) && matches!(kind, BarrierKind::Arrive) {
            return Err(self.invalid("an arrival needs a number of threads that is not zero"));
        }
        let is_aligned = inst.mnemonic == "bar" || inst.has("aligned");
        self.b.push(Op::Barrier { kind, is_aligned, id, threads });
        Ok(())
    }

    /// `votes` counts or marks the threads that are in favour, or for [`Tally::All`] those against.
    fn conclude(&mut self, tally: Tally, votes: Term) -> Term {
        match tally {
            Tally::Each => votes,
            Tally::Any => self.b.is_nonzero(votes),
            Tally::All | Tally::Unanimous => self.b.equal(votes, 0),
        }
    }

    /// The old forms without `.sync` are among whichever lanes happen to be together.
    fn members(&mut self, inst: &mut Instruction<'a>, operand: Option<&'a Operand>) -> Result<Term> {
        match (inst.take("sync"), operand) {
            (true, Some(members)) => self.read_bits(members, Width::B32),
            (false, None) => Ok(self.b.special(Special::ActiveMask)),
            _ => Err(inst.wrong_operand_count()),
        }
    }

    fn ballot(&mut self, members: Term, predicate: Term) -> Term {
        self.collective(Collective::Ballot, members, [predicate.value, Value::ZERO])
    }

    fn collective(&mut self, kind: Collective, members: Term, args: [Value; 2]) -> Term {
        self.collective_for(CollectiveUse::Exchange, kind, members, args)
    }

    /// Waits for the members, with a ballot whose result nothing reads.
    fn meet(&mut self, members: Term, purpose: CollectiveUse) {
        self.collective_for(purpose, Collective::Ballot, members, [TRUE.value, Value::ZERO]);
    }

    fn collective_for(&mut self, purpose: CollectiveUse, kind: Collective, members: Term, args: [Value; 2]) -> Term {
        self.b.define(Width::B32, |dst| Op::Collective { kind, purpose, members: members.value, dst, args })
    }
}
