//! Loads, stores, atomics and address conversions. PTX ISA, "Data Movement and Conversion Instructions".

use ptxkit_ir::{
    Access, AtomicOp, FRAME_ALIGN, IntOp, Op, Proxy, Semantics, SiteId, SmallFloat, Space, Special, SystemCall, Width,
    alloca_red_zone, window,
};
use ptxkit_ptx::ast::{self, Operand};
use smallvec::SmallVec;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::half::Packed;
use crate::instruction::{Instruction, ScalarType};
use crate::operand::Location;
use crate::program::RedZones;
use crate::semantics::{ATOMIC, take_semantics};

/// Without clusters, a cluster's shared memory is the block's.
#[rustfmt::skip]
const SPACES: &[(&str, Space)] = &[
    ("global", Space::Global), ("const", Space::Global), ("local", Space::Local),
    ("shared", Space::Shared), ("shared::cta", Space::Shared), ("shared::cluster", Space::Shared),
    ("param", Space::Param), ("param::entry", Space::Param), ("param::func", Space::Param),
];

/// The length of the vector and its type. A `.b128` is held as two halves.
pub fn take_elements(inst: &mut Instruction<'_>) -> Result<(u8, ScalarType)> {
    if inst.take("b128") {
        return Ok((2, ScalarType::bits(Width::B64)));
    }
    Ok((take_count(inst), inst.ty()?))
}

fn take_count(inst: &mut Instruction<'_>) -> u8 {
    inst.choose(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1)
}

pub fn take_space(inst: &mut Instruction<'_>) -> Space {
    inst.choose(SPACES).unwrap_or(Space::Generic)
}

pub fn is_cache_hint(modifier: &str) -> bool {
    matches!(modifier, "ca" | "cs" | "lu" | "wb" | "wt" | "nc" | "mmio")
        || modifier.starts_with("L1::")
        || modifier.starts_with("L2::")
}

/// What the modifiers of a memory instruction say.
#[derive(Clone, Copy)]
pub struct Form {
    pub space: Space,
    pub semantics: Semantics,
    pub proxy: Proxy,
    pub count: u8,
    pub ty: ScalarType,
}

impl Form {
    /// A weak access of one element.
    pub fn plain(space: Space, width: Width) -> Self {
        Self { space, semantics: Semantics::WEAK, proxy: Proxy::Generic, count: 1, ty: ScalarType::bits(width) }
    }

    fn take(inst: &mut Instruction<'_>, implied: Semantics) -> Result<Self> {
        inst.discard(is_cache_hint);
        let (space, semantics) = (take_space(inst), take_semantics(inst, implied));
        let proxy = if inst.has("const") { Proxy::Constant } else { Proxy::Generic };
        let (count, ty) = match inst.take("noftz") {
            true => (take_count(inst), ScalarType::bits(Packed::take(inst)?.width())),
            false => take_elements(inst)?,
        };
        // Two halves are not one indivisible access. The manual has `.v8` only for words.
        if ty.width == Width::Pred || count == 8 && ty.width < Width::B32 || inst.has("b128") && !semantics.is_weak() {
            return Err(inst.unsupported());
        }
        Ok(Self { space, semantics, proxy, count, ty })
    }
}

impl<'a> Lowerer<'a, '_> {
    pub fn ld(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let form = Form::take(inst, Semantics::WEAK)?;
        let ([d, address], _cache_policy) = inst.operands_and_optional()?;
        let address = self.address(address)?;
        let elements: SmallVec<[Term; 4]> = match self.cells_at(address, form)? {
            Some(cells) => (0..form.count)
                .map(|index| self.read_cell(&cells, address.offset, index, form.ty.width))
                .collect::<Result<_>>()?,
            None => {
                let access = self.access(address, form)?;
                self.b.load(access)
            }
        };
        self.write_vector(d, &elements, form.ty)
    }

    pub fn st(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let form = Form::take(inst, Semantics::WEAK)?;
        let ([address, source], _cache_policy) = inst.operands_and_optional()?;
        let (address, elements) = (self.address(address)?, self.read_vector(source, form.count.into(), form.ty)?);
        if let Some(cells) = self.cells_at(address, form)? {
            return (0..)
                .zip(elements)
                .try_for_each(|(index, element)| self.write_cell(&cells, address.offset, index, element));
        }
        let access = self.access(address, form)?;
        if access.space == Space::Param {
            return Err(self.unsupported("stores to a kernel's parameters"));
        }
        self.b.store(access, &elements);
        Ok(())
    }

    /// `atom` and `red`.
    pub fn atom(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let form @ Form { ty, .. } = Form::take(inst, ATOMIC)?;
        let signed = ty.is_signed();
        let op = match ty.format() {
            Some(_) if form.count > 1 && ty.width == Width::B32 => return self.add_vector_atomically(inst, form),
            _ if form.count > 1 => return Err(inst.unsupported()),
            _ if inst.has("noftz") => {
                let format = if inst.has("f16") || inst.has("f16x2") { SmallFloat::F16 } else { SmallFloat::Bf16 };
                inst.require_one(&[("add", AtomicOp::HalfAdd(format))])?
            }
            Some(_) => inst.require_one(&[("add", AtomicOp::FloatAdd)])?,
            None => inst.require_one(&[
                ("add", AtomicOp::Int(IntOp::Add)),
                ("and", AtomicOp::Int(IntOp::And)),
                ("or", AtomicOp::Int(IntOp::Or)),
                ("xor", AtomicOp::Int(IntOp::Xor)),
                ("min", AtomicOp::Int(IntOp::Min { signed })),
                ("max", AtomicOp::Int(IntOp::Max { signed })),
                ("inc", AtomicOp::Increment),
                ("dec", AtomicOp::Decrement),
                ("exch", AtomicOp::Exchange),
                ("cas", AtomicOp::CompareAndSwap),
            ])?,
        };
        let (d, rest) = match inst.all_operands() {
            [d, rest @ ..] if inst.mnemonic == "atom" => (d, rest),
            rest => (&Operand::Sink, rest),
        };
        let (address, operand, replacement) = match (op, rest) {
            (AtomicOp::CompareAndSwap, [address, expected, new]) => (address, expected, self.read(new, ty)?),
            (AtomicOp::CompareAndSwap, _) => return Err(inst.wrong_operand_count()),
            // ptxas takes one for some operations, and the manual does not say what it means.
            (_, [_, _, _]) if !inst.has("L2::cache_hint") => {
                return Err(self.unsupported("a further operand of an atomic that has no cache hint"));
            }
            (_, [address, operand] | [address, operand, _]) => (address, operand, Term::constant(0, ty.width)),
            _ => return Err(inst.wrong_operand_count()),
        };
        let args = [self.read(operand, ty)?.value, replacement.value];
        let access = self.access(self.address(address)?, form)?;
        let dst = (*d != Operand::Sink).then(|| self.b.register(ty.width));
        self.b.push(Op::Atomic { op, access, dst, args });
        dst.map_or(Ok(()), |dst| self.write(d, self.b.term(dst)))
    }

    /// PTX ISA, "atom": each element is added atomically, and not the whole.
    fn add_vector_atomically(&mut self, inst: &mut Instruction<'a>, form: Form) -> Result<()> {
        inst.require("add")?;
        let (d, address, operand) = match (inst.mnemonic, inst.all_operands()) {
            ("atom", [d, address, operand] | [d, address, operand, _]) => (Some(d), address, operand),
            ("red", [address, operand] | [address, operand, _]) => (None, address, operand),
            _ => return Err(inst.wrong_operand_count()),
        };
        let address = self.address(address)?;
        let addends = self.read_vector(operand, form.count.into(), form.ty)?;
        // The whole vector must be aligned and in bounds, which a load of it checks.
        let whole =
            self.access(address, Form { semantics: Semantics { order: ATOMIC.order, ..form.semantics }, ..form })?;
        self.b.load(Access { is_probe: true, ..whole });
        let mut old = SmallVec::<[Term; 4]>::new();
        for (index, addend) in (0..).zip(addends) {
            let mut access = self.access(address, Form { count: 1, ..form })?;
            access.offset = access.offset.wrapping_add(index * size_of::<f32>() as i64);
            let (dst, args) = (self.b.register(form.ty.width), [addend.value, Term::constant(0, form.ty.width).value]);
            self.b.push(Op::Atomic { op: AtomicOp::FloatAdd, access, dst: Some(dst), args });
            old.push(self.b.term(dst));
        }
        d.map_or(Ok(()), |d| self.write_vector(d, &old, form.ty))
    }

    pub fn cvta(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let (is_from_generic, space) = (inst.take("to"), inst.require_one(SPACES)?);
        inst.require("u64")?;
        let [d, a] = inst.operands()?;
        let (address, window) = (self.read_bits(a, Width::B64)?, window::of(self.where_parameters_are(space)));
        let result = self.b.add(address, if is_from_generic { window.wrapping_neg() } else { window });
        self.write(d, result)
    }

    pub fn isspacep(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let [d, a] = inst.operands()?;
        if self.operand_register(a)?.is_some_and(|reg| self.b.term(reg).width == Width::B32) {
            return Err(self.unsupported("a generic address of 32 bits"));
        }
        let address = self.read_bits(a, Width::B64)?;
        let mut is_in = |space: Space| {
            let offset = self.b.sub(address, window::of(space));
            self.b.less(false, offset, if space == Space::Global { window::SHARED } else { window::SIZE })
        };
        let result = match (inst.require_one(SPACES)?, inst.has("const")) {
            (_, true) => self.b.system_call(SystemCall::IsConstant, &[address], &[Width::Pred])[0],
            // The manual puts a kernel's parameters within global memory.
            (Space::Global, _) => {
                let (is_global, is_parameter) = (is_in(Space::Global), is_in(Space::Param));
                self.b.or(is_global, is_parameter)
            }
            (space, _) => is_in(space),
        };
        self.write(d, result)
    }

    /// `prefetch`, `prefetchu`, `applypriority` and `discard`, which do nothing here once their operands are checked.
    pub fn cache_hint(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ([address], size) = inst.operands_and_optional()?;
        if size.is_some_and(|size| *size != Operand::Literal(ast::Literal::Integer(128))) {
            return Err(self.invalid("the size must be 128"));
        }
        self.whole_address(address, take_space(inst))?;
        inst.discard(|modifier| is_cache_hint(modifier) || matches!(modifier, "L1" | "L2" | "tensormap"));
        Ok(())
    }

    /// A cache policy is opaque and only ever a hint, so one value serves for all.
    pub fn createpolicy(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.discard(|_| true);
        let d = inst.all_operands().first().ok_or_else(|| inst.wrong_operand_count())?;
        self.write(d, Term::constant(0, Width::B64))
    }

    /// PTX ISA, "Stack Manipulation Instructions".
    pub fn stack(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let ty = inst.word_type()?;
        let read =
            |this: &mut Self, operand| this.read(operand, ty).map(|term| this.b.resize(term, Width::B64, false).value);
        let (d, address) = match (inst.mnemonic, inst.all_operands()) {
            ("stackrestore", [top]) => return read(self, top).map(|top| self.b.push(Op::RestoreStack { top })),
            ("stacksave", [d]) => (d, self.b.special(Special::StackTop)),
            ("alloca", [d, size, align @ ..]) if align.len() < 2 => {
                let align = match align {
                    [Operand::Literal(ast::Literal::Integer(align))]
                        if align.is_power_of_two() && *align <= 1 << 23 =>
                    {
                        *align as u32
                    }
                    [] => FRAME_ALIGN,
                    _ => return Err(self.invalid("the alignment must be a constant power of two")),
                };
                let margin = if self.program.red_zones == RedZones::On { alloca_red_zone(align) } else { 0 };
                let size = Term { value: read(self, size)?, width: Width::B64 };
                // A size that would wrap round has to overflow the stack all the same.
                let size = if margin > 0 { self.b.min_unsigned(size, u64::from(u32::MAX)) } else { size };
                let size = self.b.add(size, 2 * margin).value;
                let start = self.b.define(Width::B64, |dst| Op::Alloca { dst, size, align: align.max(FRAME_ALIGN) });
                (d, self.b.add(start, margin))
            }
            _ => return Err(inst.wrong_operand_count()),
        };
        let address = self.b.resize(address, ty.width, false);
        self.write(d, address)
    }

    pub fn access_at(&mut self, base: Term, offset: i64, form: Form) -> Access {
        let Form { space, semantics, proxy, count, ty: ScalarType { width, .. } } = form;
        let site = SiteId(self.program.output.site_count);
        self.program.output.site_count += 1;
        let Term { value: base, width: base_width } = base;
        Access {
            space,
            semantics,
            proxy,
            is_async: false,
            is_widened: false,
            is_probe: false,
            guard: ptxkit_ir::Guard::None,
            width,
            count,
            base,
            base_width,
            offset,
            site,
        }
    }

    /// An address operand as one 64-bit number, and the space that it is in.
    pub fn whole_address(&mut self, operand: &'a Operand, space: Space) -> Result<(Term, Space)> {
        let form = Form::plain(space, Width::B8);
        let Access { base, base_width, offset, space, .. } = self.access(self.address(operand)?, form)?;
        let sum = self.b.add(Term { value: base, width: base_width }, offset as u64);
        Ok((self.b.resize(sum, Width::B64, false), space))
    }

    pub fn access(&mut self, address: &'a ast::Address, form: Form) -> Result<Access> {
        let Some(name) = address.base.as_deref() else {
            return Ok(self.access_at(Term::constant(0, Width::B64), address.offset, form));
        };
        let Location { address: base, space } = match self.register(name)?.map(|reg| self.b.term(reg)) {
            Some(base) if base.width >= Width::B32 => {
                Location { address: base, space: self.where_parameters_are(form.space) }
            }
            Some(_) => return Err(self.invalid(format!("`{name}` is too narrow for an address"))),
            None => {
                let location = self.locate(name)?;
                if form.space != Space::Generic && self.where_parameters_are(form.space) != location.space {
                    return Err(self.invalid(format!("`{name}` is in another state space")));
                }
                location
            }
        };
        Ok(self.access_at(base, address.offset, Form { space, ..form }))
    }

    /// The address of a device function's parameter is that of a copy on the stack.
    fn where_parameters_are(&self, space: Space) -> Space {
        if space == Space::Param && !self.is_kernel { Space::Local } else { space }
    }
}
