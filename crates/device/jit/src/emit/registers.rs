//! Registers as LLVM values. One that is linear is a scalar, a varying predicate is a mask, and any other a vector.
//!
//! Most are LLVM's SSA values as they stand. A phi register is a variable, and so is a register whose write does not
//! dominate its reads once the branches of a gang have been laid end to end.

use ptxkit_ir::{BasicBlockId, Id, IdVec, Reg, Value, Width};
use ptxkit_opt::analysis::Dominators;
use ptxkit_opt::shape::{Safepoint, Shape};
use rustc_hash::FxHashMap;

use super::Emitter;
use crate::llvm::{Type, Val};
use crate::plan::Body;

pub struct Registers {
    homes: IdVec<Reg, Home>,
    /// The variables that some write leaves as they are in some lanes.
    pub blended: Vec<Reg>,
    known: Known,
}

#[derive(Clone)]
enum Home {
    Unwritten,
    Value(Val),
    /// Its place is made when it is first needed.
    Variable(Option<Val>),
    /// A region's parameter, which stays in this slot until it is read.
    Slot(usize),
}

/// What has been computed in the current basic block, and can be used again there.
#[derive(Default)]
pub struct Known {
    values: FxHashMap<Form, Val>,
    order: Vec<Form>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    Held(Reg),
    Vector(Reg),
    /// The mask with this name as a vector of `i1`.
    Lanes(String),
}

impl Registers {
    pub fn new(body: &Body) -> Self {
        let Body { function, shapes, .. } = body;
        let (dominators, write_counts) = (linear_dominators(body), function.write_counts());
        let (mut homes, mut blended) = (function.registers.table(Home::Unwritten), Vec::new());
        let mut written_in = function.registers.table(None);
        for (id, block) in function.blocks.entries() {
            for &reg in block.instructions.iter().flat_map(|it| it.op.writes()) {
                written_in[reg] = Some(id);
                blended.extend(shapes.must_blend(reg, id).then_some(reg));
            }
        }
        blended.sort();
        blended.dedup();
        for (id, block) in function.blocks.entries() {
            let Some(entry) = &shapes.flow.entries[id] else { continue };
            let stops = [id]
                .into_iter()
                .chain(entry.waiting.iter().copied())
                .filter(|_| shapes.safepoints[id] != Safepoint::None);
            let results =
                function.results.iter().copied().filter(|_| block.terminator == ptxkit_ir::Terminator::Return);
            let terms = body.places[id].iter().flatten().flat_map(|place| place.reads());
            let reads =
                block.instructions.iter().flat_map(|it| it.op.reads()).chain(terms).chain(block.terminator.condition());
            let is_below =
                |reg: Reg| written_in[reg].is_none_or(|home| dominators.dominates(code_node(home), code_node(id)));
            reads.chain(results).filter(|&reg| !is_below(reg)).for_each(|reg| homes[reg] = Home::Variable(None));
            let is_before = |reg: Reg| is_below(reg) && written_in[reg] != Some(id);
            stops
                .flat_map(|stop| shapes.live_in(stop))
                .filter(|&reg| !is_before(reg))
                .for_each(|reg| homes[reg] = Home::Variable(None));
        }
        function
            .registers
            .ids()
            .filter(|&reg| write_counts[reg] > 1)
            .chain(blended.iter().copied())
            .for_each(|reg| homes[reg] = Home::Variable(None));
        Self { homes, blended, known: Known::default() }
    }

    pub fn keep_in_slot(&mut self, reg: Reg, slot: usize) {
        self.homes[reg] = Home::Slot(slot);
    }

    pub fn slot_of(&self, value: Value) -> Option<usize> {
        if let Home::Slot(slot) = self.homes[value.reg()?] { Some(slot) } else { None }
    }

    pub fn mark(&self) -> usize {
        self.known.order.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.known.order.drain(mark..).for_each(|form| _ = self.known.values.remove(&form));
    }

    pub fn set_aside(&mut self) -> Known {
        std::mem::take(&mut self.known)
    }

    pub fn restore(&mut self, known: Known) {
        self.known = known;
    }

    pub fn remember(&mut self, form: Form, value: Val) {
        self.known.order.push(form.clone());
        self.known.values.insert(form, value);
    }
}

/// Each block is two nodes: the test for whether it has any lanes, and its code.
fn code_node(block: BasicBlockId) -> BasicBlockId {
    BasicBlockId::new(2 * block.index() + 1)
}

fn linear_dominators(Body { function, shapes, .. }: &Body) -> Dominators {
    let mut edges: ptxkit_opt::analysis::Edges = (0..2 * function.blocks.len()).map(|_| Default::default()).collect();
    let test_node = |block: BasicBlockId| BasicBlockId::new(2 * block.index());
    for (id, entry) in shapes.flow.entries.entries() {
        let Some(entry) = entry else { continue };
        edges[code_node(id)].push(test_node(id));
        let skips = usize::from(entry.may_be_empty && !entry.waiting.is_empty());
        for (index, (next, _)) in shapes.flow.departures(id, function, shapes).into_iter().enumerate() {
            edges[test_node(next)].push(if index < skips { test_node(id) } else { code_node(id) });
        }
    }
    Dominators::new(&edges)
}

impl Emitter<'_, '_> {
    pub fn shape(&self, value: Value) -> Shape {
        self.body.shapes.of_value(value, Width::B64)
    }

    /// The type in which a value that may differ between lanes is held.
    pub fn varying_type(&self, width: Width) -> Type {
        if width == Width::Pred { Type::int(self.lanes) } else { self.per_lane(Type::of(width)) }
    }

    fn held_type(&self, reg: Reg) -> Type {
        let width = self.body.function.registers[reg];
        if self.shape(Value::Reg(reg)).linear().is_some() { Type::of(width) } else { self.varying_type(width) }
    }

    /// Computes something once in each basic block.
    pub fn once(&mut self, form: Form, compute: impl FnOnce(&mut Self) -> Val) -> Val {
        if let Some(known) = self.registers.known.values.get(&form) {
            return known.clone();
        }
        let value = compute(self);
        self.registers.remember(form, value.clone());
        value
    }

    /// The first lane's value if the shape is linear, and else all of them.
    pub fn held(&mut self, value: Value, width: Width) -> Val {
        let reg = match (value, self.body.shapes.of_value(value, width).linear()) {
            (Value::Reg(reg), linear) if linear.is_none_or(|it| it.known < width.bits()) => reg,
            (_, linear) => return Type::of(width).constant(linear.map_or(0, |it| it.low)),
        };
        match self.registers.homes[reg].clone() {
            Home::Value(value) => value,
            // Only code that no lane gets to can write it.
            Home::Unwritten => self.held_type(reg).constant(0),
            Home::Slot(slot) => self.once(Form::Held(reg), |this| this.read_slot(slot)),
            Home::Variable(_) => self.once(Form::Held(reg), |this| {
                let place = this.place_of(reg);
                this.text.load(this.held_type(reg), &place)
            }),
        }
    }

    /// All the lanes, in the [type for that](Self::varying_type).
    pub fn varying(&mut self, value: Value, width: Width) -> Val {
        let (shapes, lanes) = (&self.body.shapes, self.lanes);
        let Some(linear) = shapes.of_value(value, width).linear().filter(|_| lanes > 1) else {
            return self.held(value, width);
        };
        match (value, shapes.constants(value, width)) {
            (_, Some(values)) if width == Width::Pred => {
                Type::int(lanes).constant(values.iter().rfold(0, |mask, bit| mask << 1 | bit))
            }
            (_, Some(values)) if linear.is_flat() => Type::of(width).times(lanes).constant(values[0]),
            (_, Some(values)) => Type::of(width).list(values.into_iter()),
            (Value::Const(_), None) => unreachable!("a constant's bits are known"),
            (Value::Reg(reg), None) => self.once(Form::Vector(reg), |this| {
                let first = this.held(value, width);
                this.spread(&first, shapes.offsets(linear))
            }),
        }
    }

    /// A scalar plus each lane's offset. A predicate gives a mask.
    pub fn spread(&mut self, first: &Val, offsets: &[u64]) -> Val {
        if first.ty == Type::BOOL {
            let all = self.text.resize(first, self.lanes, true);
            return self.text.binary_with("xor", &all, offsets.iter().rfold(0, |mask, bit| mask << 1 | bit));
        }
        let copies = self.text.splat(first, self.lanes);
        if offsets.iter().all(|&offset| offset == 0) {
            copies
        } else {
            self.text.binary("add", &copies, &first.ty.list(offsets.iter().copied()))
        }
    }

    /// All the lanes as a vector, of `i1` for a predicate.
    pub fn vector(&mut self, value: Value, width: Width) -> Val {
        let all = self.varying(value, width);
        if width == Width::Pred && self.lanes > 1 { self.lanes_of(&all) } else { all }
    }

    /// A scalar if the lanes agree, and else as [`Self::varying`].
    pub fn operand(&mut self, value: Value, width: Width) -> Val {
        if self.shape(value).is_uniform() { self.held(value, width) } else { self.varying(value, width) }
    }

    /// What the lowest active lane has.
    pub fn of_first_active(&mut self, value: Value, width: Width) -> Val {
        if self.shape(value).is_uniform() {
            return self.held(value, width);
        }
        let is_linear = self.shape(value).linear().is_some() && width != Width::Pred;
        let all = if is_linear { self.held(value, width) } else { self.vector(value, width) };
        let of_first = |this: &mut Self| {
            vec![if is_linear { all.clone() } else { this.text.extract(&all, &Type::I32.constant(0)) }]
        };
        if self.gang.is_full {
            return of_first(self).remove(0);
        }
        let has_first = self.text.resize(&self.gang.active, 1, false);
        let of_later = |this: &mut Self| {
            let (all, active) = (this.vector(value, width), this.text.opaque(&this.gang.active));
            let lane = this.text.lowest_bit(&active);
            vec![this.text.extract(&all, &lane)]
        };
        self.either(&has_first, true, of_first, of_later).remove(0)
    }

    /// Takes what [`Self::held`] is to give, or a scalar for all the lanes, or a vector of `i1`.
    pub fn write(&mut self, reg: Reg, value: Val) {
        let (ty, width) = (self.held_type(reg), self.body.function.registers[reg]);
        let mut value = match value.ty {
            given if given == ty => value,
            given if given.lanes.is_none() => self.spread(&value, &[]),
            _ => self.mask_of(&value),
        };
        if !matches!(self.registers.homes[reg], Home::Variable(_)) {
            return self.registers.homes[reg] = Home::Value(value);
        }
        if self.body.shapes.must_blend(reg, self.block) {
            let (old, active) = (self.held(Value::Reg(reg), width), self.gang.active.clone());
            value = self.blend(&active, &value, &old);
        }
        self.overwrite(reg, value);
    }

    /// Sets a variable in all lanes.
    pub fn overwrite(&mut self, reg: Reg, value: Val) {
        let place = self.place_of(reg);
        self.text.store(&value, &place);
        self.registers.known.values.remove(&Form::Vector(reg));
        self.registers.remember(Form::Held(reg), value);
    }

    pub fn clear(&mut self, reg: Reg) {
        self.overwrite(reg, self.held_type(reg).zero());
    }

    fn place_of(&mut self, reg: Reg) -> Val {
        let ty = self.held_type(reg);
        let Home::Variable(place) = &mut self.registers.homes[reg] else { unreachable!("{reg} is no variable") };
        place.get_or_insert_with(|| self.text.variable(ty)).clone()
    }
}
