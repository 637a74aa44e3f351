//! Statements that compute on registers. [`Generator::emit_in`] explains the templates.

use super::values::Tier;
use super::{Generator, Scope};

/// `C` is the class, `N` its width.
const INTEGER: &[&str] = &[
    "<add/sub/mul.lo/mul.hi>.<s/u>N =C, #C, $C",
    "<add/sub/min/max>.<s/u>N =C, $C, #C",
    "mad.<lo/hi>.<s/u>N =C, #C, $C, $C",
    "<div/rem>.<s/u>N =C, $C, <#C/$C/0/-1/3/16>",
    "<abs/neg>.sN =C, #C",
    "<and/or/xor>.bN =C, #C, $C",
    "<not/cnot>.bN =C, #C",
    "<shl.b/shr.u/shr.s>N =C, $C, <$r/1/5/15/16/31/32/63/64>",
    "sad.<s/u>N =C, #C, $C, $C",
    "mov.bN =C, $C",
    "selp.bN =C, $C, $C, #p",
    "slct.bN.<s32 =C, $C, $C, #r/f32 =C, $C, $C, #f>",
    "setp.<eq/ne/lt/le/gt/ge>.<s/u>N =p, #C, $C",
    "setp.<lo/ls/hi/hs>.<and/or/xor>.uN <=p/=p|=p>, #C, $C, </!>#p",
    "set.<eq/lt/ge>.<u32.sN =r/f32.uN =f>, #C, $C",
    "cvt.<s/u>N.<s8/u8/s16/u16> =C, <#h/#r>",
    "cvt.<s/u>N.<s32/u32> =C, <#r/#l>",
    "cvt.<s/u>N.<s64/u64> =C, #l",
    "cvt.sat.<s8/u8>.<s/u>N <=h/=r>, #C",
    "cvt.<rn/rn/rz/rm/rp>.<f32.sN =f/f32.uN =f/f64.sN =d/f64.uN =d>, #C",
    "cvt.<rzi/rzi/rni/rmi/rpi>.<s/u>N.<f32 =C, #f/f64 =C, #d>",
];

/// `C` is the class, `N` its width, and `F` stands where only `f32` can have `.ftz`.
const FLOAT: &[&str] = &[
    "<add/sub/mul></.rn>.fN =C, #C, $C",
    "<add/sub/mul/div>.<rn/rn/rz/rm/rp>F.fN =C, $C, #C",
    "fma.rn.fN =C, #C, $C, $C",
    "<fma/mad>.<rn/rz/rm/rp>F.fN =C, #C, $C, $C",
    "<sqrt/rcp>.<rn/rn/rz/rm/rp>F.fN =C, #C",
    "<abs/neg>F.fN =C, #C",
    "<min/max>F.fN =C, #C, $C",
    "copysign.fN =C, #C, $C",
    "mov.fN =C, $C",
    "selp.fN =C, $C, $C, #p",
    "setp.<eq/ne/lt/le/gt/ge/equ/neu/ltu/leu/gtu/geu/num/nan>F.fN =p, #C, $C",
    "testp.<finite/infinite/number/notanumber/normal/subnormal>.fN =p, #C",
    "cvt.<rni/rzi/rmi/rpi/sat>F.fN.fN =C, #C",
];

const OTHER: &[&str] = &[
    "<and/or/xor>.pred =p, #p, #p",
    "<not.pred =p, #p/mov.pred =p, $p>",
    "mul.wide.<s16 =r, #h, $h/u16 =r, #h, $h/s32 =l, #r, $r/u32 =l, #r, $r>",
    "mad.wide.<s32/u32> =l, #r, $r, $l",
    "<add/sub>.sat.s32 =r, #r, $r",
    "mul24.<lo/hi>.<s32/u32> =r, #r, $r",
    "<popc.b32/clz.b32/brev.b32/bfind.u32/bfind.s32/bfind.shiftamt.u32> =r, #r",
    "<popc.b64 =r/clz.b64 =r/bfind.s64 =r/brev.b64 =l>, #l",
    "bfe.<u32 =r, #r/s32 =r, #r/u64 =l, #l/s64 =l, #l>, <#r/0/5/28>, <#r/0/8/33>",
    "bfi.<b32 =r, #r, $r/b64 =l, #l, $l>, <#r/0/5/28>, <#r/0/8/33>",
    "prmt.b32</.f4e/.rc8> =r, #r, $r, $r",
    "shf.<l/r>.<wrap/clamp>.b32 =r, #r, $r, $r",
    "lop3.b32 =r, #r, #r, $r, <0x96/0xe8/0xca/0x1a>",
    "dp4a.<s32/u32>.<s32/u32> =r, #r, #r, #r",
    "add.cc.u32 =r, #r, $r; addc.cc.u32 =r, #r, $r; addc.u32 =r, #r, 0",
    "sub.cc.u64 =l, #l, $l; subc.u64 =l, #l, $l",
    "mad.lo.cc.u32 =r, #r, $r, #r; madc.hi.u32 =r, #r, $r, #r",
    "cvt.sat.<s32.s64 =r, #l/u32.s64 =r, #l/u32.s32 =r, #r/s16.u32 =h, #r>",
    "mov.<b32 =r, #f/b32 =f, #r/b64 =l, #d/b64 =d, #l>",
    "mov.<b64 =l, {#r, #r}/b64 {=r, =r}, #l/b32 =r, {#h, #h}/b32 {=h, =h}, #r/b64 {=r, _}, #d>",
    "cvt.<f64.f32 =d, #f/rn.f32.f64 =f, #d/rz.f32.f64 =f, #d/rp.ftz.f32.f64 =f, #d>",
    "<add/mul>.sat.f32 =f, #f, $f",
    "<min/max>.NaN.f32 =f, #f, $f",
    "div.<approx/full></.ftz>.f32 =f, $f, #f",
    "<rcp/sqrt/rsqrt/ex2/lg2/sin/cos>.approx</.ftz>.f32 =f, #f",
];

/// What compilers make of subscripts, with constants that put a wrap between two lanes.
const INDEX: &[&str] = &[
    "mov.u32 =r, <%tid.x/%tid.x/%tid.y/%tid.z/%lane/%thread/%id/%id>",
    "mad.lo.s32 =r, <%ctaid_x/%tid_y/#r>, <%ntid_x/^r>, <%tid_x/#r>",
    "mad.lo.s32 =r, ^r, <8/16/32/64>, #r",
    "<add/sub>.s32 =r, #r, <#r/^r>",
    "sub.s32 =r, ^r, #r",
    "add.s32 =r, <#r/%tid_x/%lane>, <-1/-17/0x7fffffef/0x7fffffff/0x80000003/32750/65530>",
    "mul.lo.s32 =r, #r, <^r/^r/0x08000000/0x7fffffff>",
    "<neg.s32/not.b32> =r, #r",
    "shl.b32 =r, #r, <1/2/4/27/31/32>",
    "shr.<u32/s32> =r, #r, <1/2/4/5/5/6/31>",
    "and.b32 =r, #r, <1/7/15/31/31/63/1023/-2/-16/-32/-32/-64/0x7fffffff>",
    "<or/xor>.b32 =r, #r, <1/3/16/31/32/256/0x80000000>",
    "<div/rem>.<u32/s32> =r, #r, <3/16/32/64>",
    "<min/max>.<s32/u32> =r, #r, ^r",
    "setp.<lt/le/gt/ge/eq/ne>.<s32/u32> =p, #r, <#r/^r/0/7/8/15/16/31/32/64>",
    "setp.<lt/ge/eq>.<s64/u64> =p, #l, <#l/^l>",
    "selp.<b32 =r, #r, #r/b32 =r, #r, ^r/b64 =l, #l, #l>, #p",
    "mul.wide.<s32/u32> =l, #r, <1/4/8/-4/^r>",
    "mad.wide.<s32/u32> =l, #r, ^r, #l",
    "cvt.<s64.s32/u64.u32> =l, #r",
    "cvt.<u32.u64 =r, #l/u16.u32 =h, #r/s32.s16 =r, #h/u32.u16 =r, #h/s32.s8 =r, #r/s64.s32 =l, #l>",
    "mul.wide.<s16/u16> =r, #h, ^h",
    "<add/sub/mul.lo>.s16 =h, #h, ^h",
    "<add/sub>.s64 =l, #l, <#l/^l/0xfffffff0>",
    "<mul.lo.s64 =l, #l, ^l/shl.b64 =l, #l, 2/shl.b64 =l, #l, 32/shr.s64 =l, #l, 32/shr.s64 =l, #l, 30>",
    "and.b64 =l, #l, <0xffffffff/-16/-128>",
];

impl Generator {
    pub(super) fn arithmetic(&mut self, scope: &Scope) {
        for _ in 0..self.rng.u32(1..4) {
            let (template, tier) = (self.any_operation(), self.assignable_tier(scope));
            self.perhaps_guarded(tier, &template);
        }
    }

    pub(super) fn index_arithmetic(&mut self, _: &Scope) {
        for _ in 0..self.rng.u32(1..5) {
            let template = self.pick(INDEX);
            self.perhaps_guarded(Tier::Index, template);
        }
    }

    /// Index arithmetic as compilers write it, with a register for each result, and then statements that use those.
    /// The registers that are assigned all over a kernel are seldom linear in the lane.
    pub(super) fn definitions(&mut self, scope: &Scope) {
        let known = self.function.definitions.len();
        self.function.is_defining = true;
        if known == 0 || self.one_in(3) {
            self.initialise_tier(Tier::Uniform);
            self.initialise_tier(Tier::Index);
        }
        for _ in 0..self.rng.u32(2..12) {
            let template = if self.one_in(8) { self.any_operation() } else { self.pick(INDEX).to_owned() };
            self.assign(Tier::Index, &template);
        }
        self.function.is_defining = false;
        self.statements(scope);
        for (_, class, register) in self.function.definitions.split_off(known) {
            if self.one_in(16) {
                self.observe(class, &register);
            }
        }
    }

    /// Moves an index on by a uniform step, perhaps in only some of the lanes.
    pub(super) fn advance(&mut self, _: &Scope) {
        let ((class, bits), tier) =
            (self.pick(&[('r', 32), ('r', 32), ('l', 64)]), self.pick(&[Tier::Uniform, Tier::Index]));
        if let Some(index) = self.definition(class, tier) {
            let guard = self.guard(Tier::Data);
            self.emit(&format!("{guard}add.s{bits} {index}, {index}, <^{class}/32>"));
        }
    }

    fn any_operation(&mut self) -> String {
        let (templates, class, width, ftz) = self.pick(&[
            (INTEGER, "h", "16", ""),
            (INTEGER, "r", "32", ""),
            (INTEGER, "r", "32", ""),
            (INTEGER, "l", "64", ""),
            (FLOAT, "f", "32", "<//.ftz>"),
            (FLOAT, "d", "64", ""),
            (OTHER, "", "N", ""),
            (OTHER, "", "N", ""),
        ]);
        self.pick(templates).replace('C', class).replace('N', width).replace('F', ftz)
    }

    fn perhaps_guarded(&mut self, tier: Tier, template: &str) {
        let guard = self.guard(if tier == Tier::Block { tier } else { Tier::Data });
        self.assign(tier, &format!("{guard}{}", template.replace("; ", &format!("; {guard}"))));
    }
}
