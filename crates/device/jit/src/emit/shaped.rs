//! A value of a whole warp, as generated code holds it: in a few scalars, or in one vector.

use ptxkit_ir::{Op, Operation, Reg, Value, Width};

use super::Emitter;
use super::value::{Type, Val};
use crate::analysis::{Argument, Linear, Shape, result_shape};
use crate::frame::Slot;
use crate::rows::LANES;

#[derive(Clone)]
pub struct Shaped {
    pub shape: Shape,
    /// One vector, or else the bases and then any narrow ones.
    pub parts: Vec<Val>,
    pub constant: Option<u64>,
}

impl Shaped {
    pub fn constant(bits: u64, width: Width) -> Self {
        Self {
            shape: Argument::constant(bits).shape,
            parts: vec![Type::of(width).constant(bits)],
            constant: Some(bits),
        }
    }

    pub fn new(shape: Shape, parts: Vec<Val>) -> Self {
        Self { shape, parts, constant: None }
    }

    /// Uniform for a scalar, and varying for a vector.
    pub fn single(value: Val) -> Self {
        Self::new(if value.ty.lanes.is_some() { Shape::Varying } else { Shape::UNIFORM }, vec![value])
    }

    /// What the first lane of a row holds. The shape is linear.
    pub fn base(&self, row: usize) -> &Val {
        &self.parts[row % self.base_count()]
    }

    pub fn narrow(&self, row: usize) -> Option<&Val> {
        self.parts.get(self.base_count() + row % self.base_count())
    }

    pub fn base_count(&self) -> usize {
        self.parts.len() >> u32::from(self.shape.linear().is_some_and(|linear| linear.wrap.is_some()))
    }
}

impl Emitter<'_> {
    pub fn read(&mut self, value: Value, width: Width) -> Shaped {
        match value {
            Value::Const(bits) => Shaped::constant(bits, width),
            Value::Reg(reg) => self.read_register(reg),
        }
    }

    pub fn read_register(&mut self, reg: Reg) -> Shaped {
        if let Some(shaped) = self.registers.get(&reg) {
            return shaped.clone();
        }
        let load = |this: &mut Self, (ty, variable): (Type, Val)| this.load_part(ty, &variable);
        let parts = self.variables_of(reg).into_iter().map(|variable| load(self, variable)).collect();
        let shaped = Shaped::new(self.shape(reg), parts);
        self.registers.insert(reg, shaped.clone());
        shaped
    }

    /// For where the code can be reached by another way than from the line before.
    pub fn forget_registers(&mut self) {
        self.registers.clear();
        self.indexed.clear();
        self.last_prefetch = None;
    }

    fn shape(&self, reg: Reg) -> Shape {
        if self.lane.is_some() { Shape::UNIFORM } else { self.analysis.shapes[reg] }
    }

    pub fn written_shape(&self, op: &Op) -> Shape {
        if self.lane.is_some() { Shape::UNIFORM } else { self.analysis.written_shape(op, self.kernel) }
    }

    /// Writes the active lanes of a register.
    pub fn write(&mut self, reg: Reg, shaped: &Shaped) {
        let mut shaped = self.reshape(shaped, self.shape(reg));
        if self.lane.is_none() && !self.has_all_lanes && self.analysis.must_blend(reg, self.block) {
            let (old, active) = (self.read_register(reg), Shaped::single(self.active_lanes()));
            shaped = self.apply(Operation::Select(self.kernel.registers[reg]), &[active, shaped, old], false);
        }
        self.overwrite(reg, shaped);
    }

    /// Writes every lane of a register, with a value that has its shape.
    pub fn overwrite(&mut self, reg: Reg, shaped: Shaped) {
        if self.outlives_block[reg] || self.lane.is_some() {
            for (part, (_, variable)) in shaped.parts.iter().zip(self.variables_of(reg)) {
                self.store_part(part, &variable);
            }
        }
        self.indexed.remove(&reg);
        self.registers.insert(reg, shaped);
    }

    /// The type of each part of a register, and the `alloca` that carries it from block to block.
    pub fn variables_of(&self, reg: Reg) -> Vec<(Type, Val)> {
        if self.lane.is_some() {
            return vec![(Type::of(self.kernel.registers[reg]), Type::POINTER.named(format!("%s{}", reg.0)))];
        }
        let types = self.part_types(self.kernel.registers[reg], self.analysis.shapes[reg]);
        types
            .into_iter()
            .enumerate()
            .map(|(index, ty)| (ty, Type::POINTER.named(format!("%r{}.{index}", reg.0))))
            .collect()
    }

    pub fn apply(&mut self, operation: Operation, args: &[Shaped], shows_nan: bool) -> Shaped {
        let argument = |index| {
            args.get(index).map_or(Argument::constant(0), |shaped: &Shaped| Argument {
                shape: shaped.shape,
                constant: shaped.constant,
            })
        };
        let shape = result_shape(operation, std::array::from_fn(argument), self.rows);
        let Some(linear) = shape.linear() else {
            if let Some(mask) = self.mask_of_result(operation, args) {
                return Shaped::single(self.lanes_of(&mask));
            }
            let vectors: Vec<Val> = args.iter().map(|arg| self.vector(arg)).collect();
            return Shaped::single(self.text.operation(operation, &vectors, shows_nan));
        };
        let rows = 0..linear.base_count(self.rows);
        let base = |row| {
            self.text.operation(operation, &args.iter().map(|arg| arg.base(row).clone()).collect::<Vec<_>>(), shows_nan)
        };
        let mut parts: Vec<Val> = rows.clone().map(base).collect();
        if linear.wrap.is_some() {
            // The narrow index is an argument's, or is the argument that is being extended.
            parts.extend(
                rows.map(|row| args.iter().find_map(|arg| arg.narrow(row)).unwrap_or(args[0].base(row)).clone()),
            );
        }
        Shaped::new(shape, parts)
    }

    /// Every lane's value.
    pub fn vector(&mut self, shaped: &Shaped) -> Val {
        let Some(linear) = shaped.shape.linear() else { return shaped.parts[0].clone() };
        if let Some(bits) = shaped.constant {
            return shaped.parts[0].ty.per_lane().constant(bits);
        }
        let (bases, narrows) = shaped.parts.split_at(shaped.base_count());
        let Some(wrap) = linear.wrap else { return self.counting(bases, linear.stride) };
        let (bases, first, each) =
            (self.counting(bases, 0), self.counting(narrows, 0), self.counting(narrows, wrap.stride));
        let [first, each] = [first, each].map(|narrow| self.text.resize(&narrow, bases.ty.bits(), wrap.signed));
        let steps = self.text.binary("sub", &each, &first);
        let offsets = self.text.binary_with("mul", &steps, wrap.scale as u64);
        self.text.binary("add", &bases, &offsets)
    }

    /// `op` is one to which zero makes no difference.
    pub fn reduce_active(&mut self, op: &str, vector: &Val) -> Val {
        let active = self.active_lanes();
        let of_active = self.text.select(&active, vector, &vector.ty.zero());
        self.text.intrinsic(&format!("vector.reduce.{op}"), &[vector.ty], Some(vector.ty.scalar()), &[&of_active])
    }

    pub fn save(&mut self, shaped: &Shaped, slot: Slot, memory: &Val) {
        for (index, part) in (0..).zip(&shaped.parts) {
            let place = self.text.offset_by(memory, u64::from(slot.offset) + 8 * index);
            let part = if part.ty.lanes.is_some() { part.clone() } else { self.text.resize(part, 64, false) };
            self.store_part(&part, &place);
        }
    }

    pub fn restore(&mut self, slot: Slot, memory: &Val) -> Shaped {
        let mut parts = Vec::new();
        for (index, ty) in (0..).zip(self.part_types(slot.width, slot.shape)) {
            let place = self.text.offset_by(memory, u64::from(slot.offset) + 8 * index);
            let part = self.load_part(if ty.lanes.is_some() { ty } else { Type::I64 }, &place);
            parts.push(self.text.resize(&part, ty.bits(), false));
        }
        Shaped::new(slot.shape, parts)
    }

    /// `shape` is the join of the value's own shape and others.
    fn reshape(&mut self, shaped: &Shaped, shape: Shape) -> Shaped {
        debug_assert_eq!(shaped.shape.join(shape), shape);
        let Some(linear @ Linear { wrap, .. }) = shape.linear() else { return Shaped::single(self.vector(shaped)) };
        let rows = 0..linear.base_count(self.rows);
        let mut parts: Vec<Val> = rows.clone().map(|row| shaped.base(row).clone()).collect();
        if let Some(wrap) = wrap {
            parts.extend(rows.map(|row| {
                shaped.narrow(row).cloned().unwrap_or_else(|| Type::of(wrap.width).constant(wrap.harmless_base()))
            }));
        }
        Shaped::new(shape, parts)
    }

    /// Each row counts from its base in steps of `stride`.
    pub fn counting(&mut self, bases: &[Val], stride: i64) -> Val {
        let rows: Vec<Val> = bases.iter().map(|base| self.text.splat(base, LANES / bases.len() as u32)).collect();
        let starts = self.text.concatenate(&rows);
        if stride == 0 {
            return starts;
        }
        let steps = starts.ty.list((0..LANES).map(|lane| stride.wrapping_mul((lane % self.rows.length).into()) as u64));
        self.text.binary("add", &starts, &steps)
    }

    fn part_types(&self, width: Width, shape: Shape) -> Vec<Type> {
        let Some(linear) = shape.linear() else { return vec![Type::of(width).per_lane()] };
        let widths = [Some(width), linear.wrap.map(|wrap| wrap.width)];
        widths.into_iter().flatten().flat_map(|width| vec![Type::of(width); linear.base_count(self.rows)]).collect()
    }

    fn load_part(&mut self, ty: Type, place: &Val) -> Val {
        let stored = self.text.load(stored_type(ty), place);
        if stored.ty == ty { stored } else { self.lanes_of(&stored) }
    }

    fn store_part(&mut self, part: &Val, place: &Val) {
        let stored =
            if stored_type(part.ty) == part.ty { part.clone() } else { self.mask_of(&Shaped::single(part.clone())) };
        self.text.store(&stored, place);
    }
}

/// A vector of predicates travels as a mask, which suits hosts without mask registers too.
pub fn stored_type(ty: Type) -> Type {
    if ty == Type::BOOL.per_lane() { Type::I32 } else { ty }
}
