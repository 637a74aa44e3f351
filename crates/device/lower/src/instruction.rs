//! Takes an instruction's opcode apart, and picks what lowers it.
//!
//! Each modifier has to be taken by the code that lowers the instruction. One that is left over is an error, so none
//! is ever ignored by accident.

use ptxkit_ir::{BitOp, FloatOp, Format, IntOp, Op, Terminator, Width};
use ptxkit_ptx::ast::{self, Literal, Operand};
use smallvec::SmallVec;

use crate::builder::Builder;
use crate::forms;
use crate::function::Lowerer;
use crate::half::Packed;
use crate::oldest_arch::oldest_arch;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Instruction<'a> {
    source: &'a ast::Instruction,
    pub mnemonic: &'a str,
    modifiers: SmallVec<[&'a str; 8]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScalarType {
    pub class: Class,
    pub width: Width,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Untyped bits, and predicates.
    Bits,
    Unsigned,
    Signed,
    Float(Format),
}

/// Instructions of the ISA that nothing here lowers.
const UNSUPPORTED: &[&str] =
    &["clusterlaunchcontrol", "getctarank", "mapa", "multimem", "setmaxnreg", "tcgen05", "tensormap", "wgmma"];

impl<'a> Lowerer<'a, '_> {
    pub fn instruction(&mut self, source: &'a ast::Instruction) -> Result<()> {
        let mut parts = source.opcode.split('.');
        let inst = &mut Instruction { source, mnemonic: parts.next().unwrap_or_default(), modifiers: parts.collect() };
        let known = self.program.allowed_opcodes.entry(&source.opcode);
        let is_allowed = *known.or_insert_with(|| forms::is_allowed(inst.mnemonic, &inst.modifiers));
        let is_float = inst.modifiers.last().is_some_and(|ty| matches!(*ty, "f32" | "f64"));
        let is_small = inst.modifiers.iter().any(|&ty| ty == "tf32" || Packed::named(ty).is_some());
        let oldest_arch = oldest_arch(inst);
        match inst.mnemonic {
            // These take the shape of their work from the opcode, so it has to be one that exists.
            "mma" | "wmma" if !is_allowed => Err(inst.unsupported()),
            "mma" => self.mma(inst),
            "wmma" => self.wmma(inst),
            "ldmatrix" | "stmatrix" => self.matrix_rows(inst),
            "movmatrix" => self.movmatrix(inst),

            "add" | "sub" | "mul" | "fma" | "neg" | "abs" | "min" | "max" | "tanh" | "ex2" if is_small => {
                self.half_arithmetic(inst)
            }
            "add" if is_float => self.float_arithmetic(inst, FloatOp::Add),
            "sub" if is_float => self.float_arithmetic(inst, FloatOp::Sub),
            "mul" if is_float => self.float_arithmetic(inst, FloatOp::Mul),
            "div" if is_float && inst.modifiers.contains(&"approx") => self.approximate_division(inst),
            "div" if is_float => self.float_arithmetic(inst, FloatOp::Div),
            "mad" if is_float => self.float_arithmetic(inst, FloatOp::Fma),
            "neg" if is_float => self.float_arithmetic(inst, FloatOp::Neg),
            "abs" if is_float => self.float_arithmetic(inst, FloatOp::Abs),
            "min" if is_float => self.float_extreme(inst, FloatOp::Min),
            "max" if is_float => self.float_extreme(inst, FloatOp::Max),
            "fma" => self.float_arithmetic(inst, FloatOp::Fma),
            "sqrt" => self.float_arithmetic(inst, FloatOp::Sqrt),
            "sin" => self.float_arithmetic(inst, FloatOp::Sin),
            "cos" => self.float_arithmetic(inst, FloatOp::Cos),
            "tanh" => self.float_arithmetic(inst, FloatOp::Tanh),
            "lg2" => self.approximate(inst, Builder::log2),
            "ex2" => self.approximate(inst, Builder::exp2),
            "rcp" | "rsqrt" => self.reciprocal(inst),
            "copysign" => self.copysign(inst),
            "testp" => self.testp(inst),

            "add" | "addc" => self.add_or_sub(inst, IntOp::Add),
            "sub" | "subc" => self.add_or_sub(inst, IntOp::Sub),
            "mul" | "mul24" | "mad" | "mad24" | "madc" => self.multiply(inst),
            "div" => self.binary(inst, |signed| IntOp::Div { signed }),
            "rem" => self.binary(inst, |signed| IntOp::Rem { signed }),
            "min" => self.binary(inst, |signed| IntOp::Min { signed }),
            "max" => self.binary(inst, |signed| IntOp::Max { signed }),
            "neg" | "abs" | "not" | "cnot" => self.unary(inst),
            "sad" => self.sad(inst),
            "dp4a" | "dp2a" => self.dot_product(inst),

            "vadd" | "vsub" | "vabsdiff" | "vmin" | "vmax" | "vshl" | "vshr" | "vset" => self.scalar_video(inst),
            "vmad" => self.vmad(inst),
            "vadd2" | "vsub2" | "vavrg2" | "vabsdiff2" | "vmin2" | "vmax2" | "vset2" => self.simd_video(inst),
            "vadd4" | "vsub4" | "vavrg4" | "vabsdiff4" | "vmin4" | "vmax4" | "vset4" => self.simd_video(inst),

            "and" => self.binary(inst, |_| IntOp::And),
            "or" => self.binary(inst, |_| IntOp::Or),
            "xor" => self.binary(inst, |_| IntOp::Xor),
            "shl" | "shr" => self.shift(inst),
            "shf" => self.funnel_shift(inst),
            "popc" => self.scan_bits(inst, BitOp::CountOnes),
            "clz" => self.scan_bits(inst, BitOp::LeadingZeros),
            "brev" => self.scan_bits(inst, BitOp::Reverse),
            "bfind" => self.bfind(inst),
            "fns" => self.fns(inst),
            "bfe" => self.bfe(inst),
            "bfi" => self.bfi(inst),
            "bmsk" | "szext" => self.bmsk_or_szext(inst),
            "lop3" => self.lop3(inst),
            "prmt" => self.prmt(inst),

            "set" | "setp" => self.set(inst),
            "selp" => self.selp(inst),
            "slct" => self.slct(inst),
            "mov" => self.mov(inst),
            "cvt" if is_small => self.cvt_small(inst),
            "cvt" if inst.has("pack") => self.cvt_pack(inst),
            "cvt" => self.cvt(inst),

            "ld" | "ldu" => self.ld(inst),
            "st" => self.st(inst),
            "atom" | "red" => self.atom(inst),
            "cp" => self.cp(inst),
            "mbarrier" => self.mbarrier(inst),
            "cvta" => self.cvta(inst),
            "isspacep" => self.isspacep(inst),
            "createpolicy" => self.createpolicy(inst),
            "alloca" | "stacksave" | "stackrestore" => self.stack(inst),

            "tex" | "tld4" => self.tex(inst),
            "suld" | "sust" | "sured" => self.surface_access(inst),
            "txq" | "suq" => self.texture_query(inst),
            "istypep" => self.istypep(inst),

            "bar" | "barrier" => self.barrier(inst),
            "membar" | "fence" => self.fence(inst),
            "shfl" => self.shfl(inst),
            "vote" => self.vote(inst),
            "match" => self.match_values(inst),
            "redux" => self.redux(inst),
            "elect" => self.elect(inst),
            "activemask" => self.activemask(inst),

            "bra" => self.bra(inst),
            "brx" => self.brx(inst),
            "call" => self.call(inst),
            _ => self.without_result(inst),
        }?;
        match () {
            _ if !inst.modifiers.is_empty() => Err(inst.unsupported()),
            _ if !is_allowed => Err(self.invalid(format!("PTX has no `{}`", source.opcode))),
            _ if self.program.symbols.module().target.arch.number() < oldest_arch => {
                Err(self.invalid(format!("`{}` needs a `.target` of sm_{oldest_arch} or later", source.opcode)))
            }
            _ => Ok(()),
        }
    }

    fn without_result(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        match inst.mnemonic {
            "ret" => {
                inst.take("uni");
                self.leave_block(Terminator::Return);
            }
            "exit" => self.leave_block(Terminator::Exit),
            // With no debugger, a breakpoint ends the kernel.
            "trap" | "brkpt" => {
                self.b.push(Op::Trap);
                self.leave_block(Terminator::Exit);
            }
            // Any time from zero to twice what was asked is allowed.
            "nanosleep" => {
                inst.require("u32")?;
                self.b.push(Op::Sleep);
            }
            // No program can see the effect of these.
            "prefetch" | "prefetchu" | "applypriority" | "pmevent" | "discard" | "griddepcontrol" => {
                inst.modifiers.clear()
            }
            known if UNSUPPORTED.contains(&known) => return Err(inst.unsupported()),
            unknown => return Err(self.invalid(format!("`{unknown}` is not a PTX instruction"))),
        }
        Ok(())
    }
}

impl<'a> Instruction<'a> {
    pub fn unsupported(&self) -> Error {
        Error::unsupported(format_args!("`{}`", self.source.opcode), self.source.span)
    }

    /// Takes the first modifier to which `decode` gives a meaning.
    pub fn take_with<T>(&mut self, decode: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (index, meaning) =
            self.modifiers.iter().enumerate().find_map(|(index, name)| Some((index, decode(name)?)))?;
        self.modifiers.remove(index);
        Some(meaning)
    }

    /// Whether the opcode has this modifier, taken or not.
    pub fn has(&self, modifier: &str) -> bool {
        self.source.opcode.split('.').skip(1).any(|own| own == modifier)
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.choose(&[(modifier, ())]).is_some()
    }

    pub fn require(&mut self, modifier: &str) -> Result<()> {
        self.require_one(&[(modifier, ())])
    }

    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take_with(|modifier| choices.iter().find(|(name, _)| *name == modifier).map(|&(_, meaning)| meaning))
    }

    pub fn require_one<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        self.choose(choices).ok_or_else(|| self.unsupported())
    }

    /// Takes every modifier that makes no difference on this device.
    pub fn discard(&mut self, is_irrelevant: impl Fn(&str) -> bool) {
        self.modifiers.retain(|modifier| !is_irrelevant(modifier));
    }

    /// Takes the first type.
    pub fn ty(&mut self) -> Result<ScalarType> {
        self.take_with(ScalarType::named).ok_or_else(|| self.unsupported())
    }

    pub fn int_type(&mut self) -> Result<ScalarType> {
        Some(self.ty()?).filter(|ty| ty.format().is_none()).ok_or_else(|| self.unsupported())
    }

    /// Takes an integer type of 32 or 64 bits.
    pub fn word_type(&mut self) -> Result<ScalarType> {
        Some(self.int_type()?).filter(|ty| ty.width >= Width::B32).ok_or_else(|| self.unsupported())
    }

    pub fn format(&mut self) -> Result<Format> {
        self.ty()?.format().ok_or_else(|| self.unsupported())
    }

    pub fn all_operands(&self) -> &'a [Operand] {
        &self.source.operands
    }

    pub fn operands<const N: usize>(&self) -> Result<&'a [Operand; N]> {
        self.all_operands().try_into().map_err(|_| self.wrong_operand_count())
    }

    /// The first `N` operands, and one more that may follow.
    pub fn operands_and_optional<const N: usize>(&self) -> Result<(&'a [Operand; N], Option<&'a Operand>)> {
        match self.all_operands().split_first_chunk() {
            Some((required, optional @ ([] | [_]))) => Ok((required, optional.first())),
            _ => Err(self.wrong_operand_count()),
        }
    }

    pub fn wrong_operand_count(&self) -> Error {
        let ast::Instruction { opcode, operands, span, .. } = self.source;
        Error::invalid(format!("`{opcode}` does not take {} operands", operands.len()), *span)
    }
}

impl ScalarType {
    pub fn named(name: &str) -> Option<Self> {
        Self::of(ast::Type::from_name(name)?)
    }

    pub fn of(ty: ast::Type) -> Option<Self> {
        use ast::Type::*;
        let class = match ty {
            Pred => return Some(Self::bits(Width::Pred)),
            B8 | B16 | B32 | B64 => Class::Bits,
            U8 | U16 | U32 | U64 => Class::Unsigned,
            S8 | S16 | S32 | S64 => Class::Signed,
            F32 => Class::Float(Format::F32),
            F64 => Class::Float(Format::F64),
            _ => return None,
        };
        Some(Self { class, width: Width::holding(ty.size()?) })
    }

    pub fn bits(width: Width) -> Self {
        Self { class: Class::Bits, width }
    }

    pub fn signed(width: Width) -> Self {
        Self { class: Class::Signed, width }
    }

    pub fn float(format: Format) -> Self {
        Self { class: Class::Float(format), width: format.width() }
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn format(self) -> Option<Format> {
        match self.class {
            Class::Float(format) => Some(format),
            _ => None,
        }
    }

    /// What a constant becomes where this type is expected. PTX ISA, "Constants".
    pub fn bits_of(self, literal: Literal) -> Option<u64> {
        match (literal, self.format(), self.width) {
            (Literal::Integer(bits), _, Width::Pred) => Some((bits != 0).into()),
            (Literal::Integer(bits), None, width) => Some(bits & width.mask()),
            (Literal::Integer(bits), Some(format), _) => Some(format.bits_of(bits as i64 as f64)),
            (Literal::F32(bits), _, Width::B32) => Some(bits.into()),
            (Literal::F64(bits), _, Width::B64) => Some(bits),
            (Literal::F32(bits), Some(format), _) => Some(format.bits_of(f32::from_bits(bits).into())),
            (Literal::F64(bits), _, Width::B32) => Some(Format::F32.bits_of(f64::from_bits(bits))),
            _ => None,
        }
    }
}
