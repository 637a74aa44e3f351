//! The table of opcodes: for each instruction its forms, its operands, its oldest architecture and PTX version, and its
//! lowering.
//!
//! `table.rs` says what a row's parts mean. Architectures are listed from sm_50 on, and versions from 4.0 on where the
//! architecture does not imply them. Where ptxas and the manual differ the rows follow ptxas, and
//! `differential/` holds them to it.

use ptxkit_ir::{BitOp, FloatOp, IntOp};

use crate::builder::Builder;
use crate::restrictions::{
    can_saturate_if_asked, copies_to_own_shared_memory, fits_in_128_bits, is_aligned_or_old, is_possible_access,
    is_synchronized_or_old, keeps_type_of_sum,
};
use crate::table::Condition::{Has, Test};
use crate::table::{ALWAYS, Archs, Row, Versions, row};

const INT: &str = "u16|u32|u64|s16|s32|s64";
const WORD: &str = "u32|u64|s32|s64";
const BITS: &str = "b16|b32|b64";
const ANY_INT: &str = "u8|u16|u32|u64|s8|s16|s32|s64";
const ANY: &str = "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64";
const FLOAT: &str = "f32|f64|f32x2";
const SMALL_FLOAT: &str = "f16|f16x2|bf16|bf16x2|e4m3x2|e5m2x2|tf32";
const F16: &str = "f16|f16x2";
const BF16: &str = "bf16|bf16x2";
const HALF: &str = "f16|bf16";
const FP8X2: &str = "e4m3x2|e5m2x2";
const ROUND: &str = "rn|rz|rm|rp";
const MAY_ROUND: &str = "?rn|rz|rm|rp";
const TO_INT: &str = "rni|rzi|rmi|rpi";
const MAY_TO_INT: &str = "?rni|rzi|rmi|rpi";
const COMBINE: &str = "?and|or|xor";
const SIGNED_ORDER: &str = "eq|ne|lt|le|gt|ge";
const UNSIGNED_ORDER: &str = "eq|ne|lt|le|gt|ge|lo|ls|hi|hs";
const FLOAT_ORDER: &str = "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan";
const TRUTH: &str = "u32|s32|f32";
const VIDEO: &str = "u32|s32";
const SECONDARY: &str = "?add|min|max";

const UNARY: &str = "T T";
const BINARY: &str = "T T T";
const TERNARY: &str = "T T T T";
const SCALAR_VIDEO: &str = "u32. u32. u32. ?u32";

const IN_MEMORY: &str = "b8|b16|b32|b64|b128|u8|u16|u32|u64|s8|s16|s32|s64|f32|f64";
const VECTOR: &str = "?v2|v4|v8";
const SPACE: &str = "const|global|local|shared|shared::cta|shared::cluster|param|param::entry";
const PARAMETERS: &str = "param|param::entry";
const LOADABLE: &str = "?const|global|local|shared|shared::cta|shared::cluster|param|param::entry|param::func";
const STORABLE: &str = "?global|local|shared|shared::cta|shared::cluster|param|param::func";
const COHERENT: &str = "?global|shared|shared::cta|shared::cluster";
const OWN_SHARED: &str = "?shared|shared::cta";
const SCOPE: &str = "cta|cluster|gpu|sys";
const ATOMIC: &str = "?relaxed|acquire|release|acq_rel ?cta|cluster|gpu|sys ?global|shared|shared::cta|shared::cluster";
const EVICTION: &str = "?L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate";
const LEVEL_2: &str = "?L2::evict_normal|L2::evict_first|L2::evict_last ?L2::cache_hint";
const HINT: &str = "?L2::cache_hint";
const PREFETCH: &str = "?L2::64B|L2::128B|L2::256B";
const PRIORITIES: &str =
    "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged ?L2::evict_first|L2::evict_unchanged";
const BARRIER: &str = "T@red u32 u32@arrive ?u32@!arrive pred@red";
const ARRIVE: &str = "^arrive|arrive_drop";
const MIPMAP: &str = "?^base|level|grad";
const TEXEL: &str = "v4 u32|s32|f16|f32";
const SURFACE: &str = "1d|2d|3d|a1d|a2d";
const SURFACE_DATA: &str = "?v2|v4 b8|b16|b32|b64";
const OUTSIDE: &str = "trap|clamp|zero";

const DENSE: &str = "sync aligned row col";
const SPARSE: &str = "sp|sp::ordered_metadata sync aligned row col";
const WMMA: &str = "^mma sync ?aligned";
const WMMA_ACCESS: &str = "sync ?aligned ?global|shared|shared::cta";
const MATRIX_ROWS: &str = "sync aligned m8n8 x1|x2|x4 ?trans ?shared|shared::cta b16";
const LAYOUT: &str = "row|col";
const K16: &str = "m16n16k16|m8n32k16|m32n8k16";
const SUM: &str = "f16|f32";
const BYTES: &str = "?satfinite s32 s8|u8 s8|u8 s32";
const NIBBLES: &str = "?satfinite s32 s4|u4 s4|u4 s32";
const SINGLE_BITS: &str = "s32 b1 b1 s32 xor|and popc";
const FP8S: &str = "e4m3|e5m2 e4m3|e5m2";

#[rustfmt::skip]
pub static OPCODES: &[Row] = &[
    // Half Precision Floating-Point Instructions, and Mixed Precision ones.
    row("add|sub|fma").with("f32 f16|bf16").versions(&[((8, 6), ALWAYS)]),
    row("add|sub|mul").with(SMALL_FLOAT)
        .forms(&[&["?rn ?ftz ?sat", F16], &["?rn", BF16]])
        .operands(BINARY)
        .archs(&[(53, ALWAYS), (90, Has(BF16))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("fma").with(SMALL_FLOAT)
        .forms(&[&["rn ?ftz ?sat|relu", F16], &["rn ?relu", BF16]])
        .operands(TERNARY)
        .archs(&[(53, ALWAYS), (80, Has("bf16|bf16x2|relu"))])
        .versions(&[((8, 1), Has("oob"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("neg|abs").with(SMALL_FLOAT)
        .forms(&[&["?ftz", F16], &[BF16]])
        .operands(UNARY)
        .archs(&[(53, ALWAYS), (80, Has(BF16))])
        .versions(&[((6, 0), ALWAYS), ((6, 5), Test(|it| it.mnemonic == "abs"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("min|max").with(SMALL_FLOAT)
        .forms(&[&["?ftz ?NaN", F16], &["?ftz ?NaN xorsign abs", F16], &["?NaN", BF16], &["?NaN xorsign abs", BF16]])
        .operands(BINARY)
        .archs(&[(80, ALWAYS), (86, Has("xorsign"))])
        .versions(&[((7, 2), Has("xorsign"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("tanh").with(SMALL_FLOAT)
        .forms(&[&["approx", F16], &["approx", BF16]])
        .operands(UNARY)
        .archs(&[(75, ALWAYS), (90, Has(BF16))])
        .versions(&[((7, 0), ALWAYS)])
        .lower(|l, i| l.half_arithmetic(i)),
    row("ex2").with(SMALL_FLOAT)
        .forms(&[&["approx", F16], &["approx ftz", BF16]])
        .operands(UNARY)
        .archs(&[(75, ALWAYS), (90, Has(BF16))])
        .versions(&[((7, 0), ALWAYS)])
        .lower(|l, i| l.half_arithmetic(i)),

    // Floating-Point Instructions.
    row("add|sub|mul").with(FLOAT)
        .forms(&[&[MAY_ROUND, "?ftz ?sat f32"], &[MAY_ROUND, "f64"]])
        .operands(BINARY)
        .versions(&[((8, 6), Has("f32x2"))])
        .lower(|l, i| {
            let op = i.by_mnemonic(&[("add", FloatOp::Add), ("sub", FloatOp::Sub), ("mul", FloatOp::Mul)])?;
            l.float_arithmetic(i, op)
        }),
    row("mad").with(FLOAT)
        .forms(&[&[ROUND, "?ftz ?sat f32"], &[ROUND, "f64"]])
        .operands(TERNARY)
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Fma)),
    row("fma")
        .forms(&[&[ROUND, "?ftz ?sat f32"], &[ROUND, "f64"]])
        .operands(TERNARY)
        .versions(&[((8, 6), Has("f32x2"))])
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Fma)),
    row("div").with("approx f32|f64")
        .forms(&[&["approx ?ftz f32"]])
        .operands(BINARY)
        .lower(|l, i| l.approximate_division(i)),
    row("div").with(FLOAT)
        .forms(&[&["full|rn|rz|rm|rp ?ftz f32"], &[ROUND, "f64"]])
        .operands(BINARY)
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Div)),
    row("neg").with(FLOAT)
        .forms(&[&["?ftz f32"], &["f64"]])
        .operands(UNARY)
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Neg)),
    row("abs").with(FLOAT)
        .forms(&[&["?ftz f32"], &["f64"]])
        .operands(UNARY)
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Abs)),
    row("min|max").with(FLOAT)
        .forms(&[&["?ftz ?NaN ?abs f32"], &["?ftz ?NaN xorsign abs f32"], &["f64"]])
        .only_if(|it| if it.operand_count == 4 { it.has("f32 !xorsign") } else { it.has("xorsign") || it.has("!abs") })
        .operands("T T T ?T")
        .archs(&[(80, Has("NaN")), (86, Has("xorsign")), (100, Test(|it| it.operand_count == 4))])
        .versions(&[((7, 2), Has("xorsign")), ((8, 8), Test(|it| it.operand_count == 4))])
        .lower(|l, i| {
            let op = i.by_mnemonic(&[("min", FloatOp::Min), ("max", FloatOp::Max)])?;
            l.float_extreme(i, op)
        }),
    row("sqrt")
        .forms(&[&["approx|rn|rz|rm|rp ?ftz f32"], &[ROUND, "f64"]])
        .operands(UNARY)
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Sqrt)),
    row("rcp")
        .forms(&[&["approx|rn|rz|rm|rp ?ftz f32"], &[ROUND, "?ftz f64"], &["approx ftz f64"]])
        .operands(UNARY)
        .lower(|l, i| l.reciprocal(i)),
    row("rsqrt").forms(&[&["approx ?ftz f32|f64"]]).operands(UNARY).lower(|l, i| l.reciprocal(i)),
    row("sin").forms(&[&["approx ?ftz f32"]]).operands(UNARY).lower(|l, i| l.approximate(i, Builder::sin)),
    row("cos").forms(&[&["approx ?ftz f32"]]).operands(UNARY).lower(|l, i| l.approximate(i, Builder::cos)),
    row("tanh")
        .forms(&[&["approx f32"]])
        .operands(UNARY)
        .archs(&[(75, ALWAYS)])
        .versions(&[((7, 0), ALWAYS)])
        .lower(|l, i| l.approximate(i, Builder::tanh)),
    row("lg2").forms(&[&["approx ?ftz f32"]]).operands(UNARY).lower(|l, i| l.approximate(i, Builder::log2)),
    row("ex2").forms(&[&["approx ?ftz f32"]]).operands(UNARY).lower(|l, i| l.approximate(i, Builder::exp2)),
    row("copysign").forms(&[&["f32|f64"]]).operands(BINARY).lower(|l, i| l.copysign(i)),
    row("testp")
        .forms(&[&["finite|infinite|number|notanumber|normal|subnormal f32|f64"]])
        .operands("pred T")
        .lower(|l, i| l.testp(i)),

    // Integer Arithmetic Instructions, and Extended-Precision ones.
    row("add")
        .forms(&[&[INT], &["sat s32"], &["cc", WORD]])
        .operands(BINARY)
        .versions(LONG_CARRY)
        .lower(|l, i| l.add_or_sub(i, IntOp::Add)),
    row("sub")
        .forms(&[&[INT], &["sat s32"], &["cc", WORD]])
        .operands(BINARY)
        .versions(LONG_CARRY)
        .lower(|l, i| l.add_or_sub(i, IntOp::Sub)),
    row("addc")
        .forms(&[&[INT], &["cc", WORD]])
        .operands(BINARY)
        .versions(LONG_CARRY)
        .lower(|l, i| l.add_or_sub(i, IntOp::Add)),
    row("subc")
        .forms(&[&[INT], &["cc", WORD]])
        .operands(BINARY)
        .versions(LONG_CARRY)
        .lower(|l, i| l.add_or_sub(i, IntOp::Sub)),
    row("mul")
        .forms(&[&["^lo|hi", INT], &["^wide u16|u32|s16|s32"]])
        .operands("T@!wide W@wide T T")
        .lower(|l, i| l.multiply(i)),
    row("mad")
        .forms(&[&["^lo|hi", INT], &["^wide u16|u32|s16|s32"], &["^hi sat s32"], &["^lo|hi cc", WORD]])
        .operands("T@!wide W@wide T T T@!wide W@wide")
        .versions(LONG_CARRY)
        .lower(|l, i| l.multiply(i)),
    row("madc").forms(&[&["^lo|hi ?cc", WORD]]).operands(TERNARY).versions(LONG_CARRY).lower(|l, i| l.multiply(i)),
    row("mul24").forms(&[&["^lo|hi u32|s32"]]).operands(BINARY).lower(|l, i| l.multiply(i)),
    row("mad24").forms(&[&["^lo|hi u32|s32"], &["^hi sat s32"]]).operands(TERNARY).lower(|l, i| l.multiply(i)),
    row("div").forms(&[&[INT]]).operands(BINARY).lower(|l, i| l.binary(i, |signed| IntOp::Div { signed })),
    row("rem").forms(&[&[INT]]).operands(BINARY).lower(|l, i| l.binary(i, |signed| IntOp::Rem { signed })),
    row("min")
        .forms(&[&[INT], &["relu s32"]])
        .operands(BINARY)
        .archs(&[(90, Has("relu"))])
        .versions(&[((8, 0), Has("relu"))])
        .lower(|l, i| l.binary(i, |signed| IntOp::Min { signed })),
    row("max")
        .forms(&[&[INT], &["relu s32"]])
        .operands(BINARY)
        .archs(&[(90, Has("relu"))])
        .versions(&[((8, 0), Has("relu"))])
        .lower(|l, i| l.binary(i, |signed| IntOp::Max { signed })),
    row("neg|abs").forms(&[&["s16|s32|s64"]]).operands(UNARY).lower(|l, i| l.unary(i)),
    row("sad").forms(&[&[INT]]).operands(TERNARY).lower(|l, i| l.sad(i)),
    row("dp4a").forms(&[&[VIDEO, VIDEO]]).operands("u32 T U u32").archs(&[(61, ALWAYS)]).lower(|l, i| l.dot_product(i)),
    row("dp2a")
        .forms(&[&["^lo|hi", VIDEO, VIDEO]])
        .operands("u32 T U u32")
        .archs(&[(61, ALWAYS)])
        .lower(|l, i| l.dot_product(i)),
    row("popc").forms(&[&["b32|b64"]]).operands("u32 T").lower(|l, i| l.scan_bits(i, BitOp::CountOnes)),
    row("clz").forms(&[&["b32|b64"]]).operands("u32 T").lower(|l, i| l.scan_bits(i, BitOp::LeadingZeros)),
    row("brev").forms(&[&["b32|b64"]]).operands(UNARY).lower(|l, i| l.scan_bits(i, BitOp::Reverse)),
    row("bfind").forms(&[&["?shiftamt", WORD]]).operands("u32 T").lower(|l, i| l.bfind(i)),
    row("fns").forms(&[&["b32"]]).operands("T T T T").versions(&[((6, 0), ALWAYS)]).lower(|l, i| l.fns(i)),
    row("bfe").forms(&[&[WORD]]).operands("T T u32 u32").lower(|l, i| l.bfe(i)),
    row("bfi").forms(&[&["b32|b64"]]).operands("T T T u32 u32").lower(|l, i| l.bfi(i)),
    row("bmsk")
        .forms(&[&["clamp|wrap b32"]])
        .operands("u32 u32 u32")
        .archs(&[(70, ALWAYS)])
        .versions(&[((7, 6), ALWAYS)])
        .lower(|l, i| l.bmsk_or_szext(i)),
    row("szext")
        .forms(&[&["clamp|wrap u32|s32"]])
        .operands("T T u32")
        .archs(&[(70, ALWAYS)])
        .versions(&[((7, 6), ALWAYS)])
        .lower(|l, i| l.bmsk_or_szext(i)),

    // Video Instructions.
    row("vadd|vsub|vabsdiff|vmin|vmax")
        .forms(&[&[VIDEO, VIDEO, VIDEO, "?sat", SECONDARY]])
        .operands(SCALAR_VIDEO)
        .lower(|l, i| l.scalar_video(i)),
    row("vshl|vshr")
        .forms(&[&[VIDEO, VIDEO, "u32 ?sat clamp|wrap", SECONDARY]])
        .operands(SCALAR_VIDEO)
        .lower(|l, i| l.scalar_video(i)),
    row("vset")
        .forms(&[&[VIDEO, VIDEO, SIGNED_ORDER, SECONDARY]])
        .operands(SCALAR_VIDEO)
        .lower(|l, i| l.scalar_video(i)),
    row("vmad")
        .forms(&[&[VIDEO, VIDEO, VIDEO, "?po ?sat ?shr7|shr15"]])
        .operands("u32 u32. u32. u32.")
        .lower(|l, i| l.vmad(i)),
    row("vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4")
        .forms(&[&[VIDEO, VIDEO, VIDEO, "?sat|add"]])
        .operands("u32. u32. u32. u32")
        .lower(|l, i| l.simd_video(i)),
    row("vset2|vset4")
        .forms(&[&[VIDEO, VIDEO, SIGNED_ORDER, "?add"]])
        .operands("u32. u32. u32. u32")
        .lower(|l, i| l.simd_video(i)),

    // Logic and Shift Instructions.
    row("and").forms(&[&[BITS], &["pred"]]).operands(BINARY).lower(|l, i| l.binary(i, |_| IntOp::And)),
    row("or").forms(&[&[BITS], &["pred"]]).operands(BINARY).lower(|l, i| l.binary(i, |_| IntOp::Or)),
    row("xor").forms(&[&[BITS], &["pred"]]).operands(BINARY).lower(|l, i| l.binary(i, |_| IntOp::Xor)),
    row("not").forms(&[&[BITS], &["pred"]]).operands(UNARY).lower(|l, i| l.unary(i)),
    row("cnot").forms(&[&[BITS]]).operands(UNARY).lower(|l, i| l.unary(i)),
    row("lop3")
        .forms(&[&["?or|and b32"]])
        .operands("T@!or|and T,,_@or|and T T T #u32 pred@or|and")
        .archs(&[(70, Has("or|and"))])
        .versions(&[((4, 3), ALWAYS), ((8, 2), Has("or|and"))])
        .lower(|l, i| l.lop3(i)),
    row("shl").forms(&[&[BITS]]).operands("T T u32").lower(|l, i| l.shift(i)),
    row("shr").forms(&[&[BITS], &[INT]]).operands("T T u32").lower(|l, i| l.shift(i)),
    row("shf").forms(&[&["^l|r clamp|wrap b32"]]).operands("T T T u32").lower(|l, i| l.funnel_shift(i)),

    // Comparison and Selection Instructions.
    row("set")
        .forms(&[
            &["eq|ne", COMBINE, TRUTH, BITS], &[SIGNED_ORDER, COMBINE, TRUTH, INT],
            &[UNSIGNED_ORDER, COMBINE, TRUTH, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", TRUTH, "f32"], &[FLOAT_ORDER, COMBINE, TRUTH, "f64"],
            &["eq|ne", COMBINE, HALF, BITS], &[SIGNED_ORDER, COMBINE, HALF, INT],
            &[UNSIGNED_ORDER, COMBINE, HALF, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz f16 f16|f32"], &[FLOAT_ORDER, COMBINE, HALF, "f16|f32|f64"],
            &[FLOAT_ORDER, COMBINE, "bf16 bf16"],
            &[FLOAT_ORDER, COMBINE, "?ftz u16|s16|u32|s32 f16"], &[FLOAT_ORDER, COMBINE, "u16|s16|u32|s32 bf16"],
            &[FLOAT_ORDER, COMBINE, "?ftz f16x2|u32|s32 f16x2"], &[FLOAT_ORDER, COMBINE, "bf16x2|u32|s32 bf16x2"],
        ])
        .operands("T@!bf16|bf16x2 T~@bf16|bf16x2 U U pred@and|or|xor")
        .archs(&[(53, Has(F16)), (90, Has(BF16))])
        .versions(&[((6, 5), Test(|it| it.has("u16|s16|u32|s32") && it.ends_with(F16)))])
        .lower(|l, i| l.set(i)),
    row("setp")
        .forms(&[
            &["eq|ne", COMBINE, BITS], &[SIGNED_ORDER, COMBINE, INT], &[UNSIGNED_ORDER, COMBINE, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz f32|f16|f16x2"], &[FLOAT_ORDER, COMBINE, "f64|bf16|bf16x2"],
        ])
        .operands("pred_@f16|bf16 pred,_@!f16|bf16 T T pred@and|or|xor")
        .archs(&[(53, Has(F16)), (90, Has(BF16))])
        .lower(|l, i| l.set(i)),
    row("selp").forms(&[&[ANY]]).operands("T T T pred").lower(|l, i| l.selp(i)),
    row("slct").forms(&[&[ANY, "s32"], &["?ftz", ANY, "f32"]]).operands("T T T U").lower(|l, i| l.slct(i)),

    // Data Movement and Conversion Instructions.
    row("mov")
        .forms(&[&["?v2|v4", ANY], &["pred|b128"]])
        .only_if(fits_in_128_bits)
        .operands("{T/} {T/%&}")
        .lower(|l, i| l.mov(i)),
    row("prmt").forms(&[&["b32 ?f4e|b4e|rc8|ecl|ecr|rc16"]]).operands(TERNARY).lower(|l, i| l.prmt(i)),
    row("shfl")
        .forms(&[&["?sync up|down|bfly|idx b32"]])
        .only_if(is_synchronized_or_old)
        .operands("T, T T T u32@sync")
        .versions(&[((6, 0), Has("sync"))])
        .lower(|l, i| l.shfl(i)),
    row("cvt").with("e2m1x2|e3m2x2|e2m3x2|ue8m0x2|s2f6x2|rs")
        .versions(&[
        ((8, 6), ALWAYS), ((8, 7), Has("rs")), ((9, 1), Has("s2f6x2")),
        ((9, 1), Test(|it| it.has("e2m1x2|e2m3x2|e3m2x2") && it.ends_with("f16x2|bf16x2"))),
    ]),
    row("cvt").with("f16x2|bf16x2|e4m3x2|e5m2x2 f32")
        .forms(&[&["rn|rz ?relu ?satfinite f16x2|bf16x2 f32"], &["rn satfinite ?relu", FP8X2, "f32"]])
        .operands("T+ U+ U+")
        .archs(&[(80, ALWAYS), (89, Has(FP8X2))])
        .versions(&[((8, 1), Test(|it| it.has("satfinite") && (it.target.number() < 90 || !it.has(FP8X2))))])
        .lower(|l, i| l.cvt_small(i)),
    row("cvt").with(SMALL_FLOAT)
        .forms(&[
            &[ROUND, "?sat f16", ANY_INT], &[TO_INT, "?sat", ANY_INT, "f16"], &[MAY_TO_INT, "?sat f16 f16"],
            &[ROUND, "bf16", ANY_INT], &[TO_INT, ANY_INT, "bf16"], &[MAY_TO_INT, "bf16 bf16"],
            &[ROUND, "?ftz ?sat f16 f32"], &[ROUND, "?sat f16 f64"], &["?ftz ?sat f32 f16"], &["?sat f64 f16"],
            &[ROUND, "?ftz bf16 f32"], &[ROUND, "bf16 f64"], &[MAY_ROUND, "?ftz f32 bf16"],
            &[MAY_ROUND, "f64 bf16"], &[MAY_ROUND, "bf16 f16"], &[MAY_ROUND, "f16 bf16"],
            &["rn|rz ?relu ?satfinite f16|bf16|tf32 f32"], &["rna ?satfinite tf32 f32"],
            &["rn satfinite ?relu", FP8X2, "f16x2"], &["rn ?relu f16x2", FP8X2],
        ])
        .operands("T+ U+")
        .archs(&[
            (80, Has("bf16|bf16x2|tf32|f16x2|relu")), (89, Has(FP8X2)),
            (90, Has("bf16|bf16x2 !f32")), (90, Has("tf32 !rna")),
            (70, Has("satfinite")), (100, Has("satfinite tf32 !rna")),
        ])
        .versions(&[
            ((7, 1), Test(|it| it.ends_with("bf16"))),
            ((8, 1), Has("satfinite f32")),
            ((8, 1), Test(|it| it.has(FP8X2) && it.target.number() < 90)),
            ((8, 6), Has("satfinite tf32 rn|rz")),
            ((9, 1), Test(|it| it.has(FP8X2) && it.ends_with("bf16x2"))),
        ])
        .lower(|l, i| l.cvt_small(i)),
    row("cvt").with("pack")
        .forms(&[&["^pack sat u16|s16 s32"], &["^pack sat u2|s2|u4|s4|u8|s8 s32 b32"]])
        .operands("u32+ s32+ s32+ b32+@b32")
        .archs(&[(72, ALWAYS), (75, Has("u2|s2|u4|s4"))])
        .versions(&[((6, 5), ALWAYS)])
        .lower(|l, i| l.cvt_pack(i)),
    // ptxas takes no wider register for this one's result.
    row("cvt").with("rz|rm|rp ftz f32 f64")
        .forms(&[&["rz|rm|rp ftz ?sat f32 f64"]])
        .operands("T U+")
        .lower(|l, i| l.cvt(i)),
    row("cvt")
        .forms(&[
            &["?sat", ANY_INT, ANY_INT],
            &[ROUND, "?ftz ?sat f32", ANY_INT], &[ROUND, "?sat f64", ANY_INT],
            &[TO_INT, "?ftz ?sat", ANY_INT, "f32"], &[TO_INT, "?sat", ANY_INT, "f64"],
            &[MAY_TO_INT, "?ftz ?sat f32 f32"], &[MAY_TO_INT, "?sat f64 f64"],
            &[ROUND, "?ftz ?sat f32 f64"], &["?ftz ?sat f64 f32"],
        ])
        .only_if(can_saturate_if_asked)
        .operands("T+ U+%")
        .lower(|l, i| l.cvt(i)),
    row("ld")
        .forms(&[
            &[LOADABLE, VECTOR, IN_MEMORY],
            &["?weak", LOADABLE, "?ca|cg|cs|lu|cv", LEVEL_2, PREFETCH, VECTOR, IN_MEMORY],
            &["?weak", LOADABLE, EVICTION, LEVEL_2, PREFETCH, VECTOR, IN_MEMORY],
            &["volatile", LOADABLE, PREFETCH, VECTOR, IN_MEMORY],
            &["relaxed|acquire", SCOPE, COHERENT, EVICTION, LEVEL_2, PREFETCH, VECTOR, IN_MEMORY],
            &["mmio relaxed sys ?global", IN_MEMORY],
            &["global ?ca|cg|cs nc", LEVEL_2, PREFETCH, VECTOR, IN_MEMORY],
            &["global nc", EVICTION, LEVEL_2, PREFETCH, VECTOR, IN_MEMORY],
        ])
        .only_if(is_possible_access)
        .operands("{T+} [] u64@L2::cache_hint")
        .archs(ACCESS_ARCHS)
        .versions(ACCESS_VERSIONS)
        .lower(|l, i| l.ld(i)),
    row("ldu")
        .forms(&[&["?global ?v2|v4", IN_MEMORY]])
        .only_if(fits_in_128_bits)
        .operands("{T+} []")
        .lower(|l, i| l.ld(i)),
    row("st|red").with("async").versions(&[((8, 1), ALWAYS), ((8, 7), Has("mmio|release|global"))]),
    row("st").with("bulk").versions(&[((8, 6), ALWAYS)]),
    row("st")
        .forms(&[
            &[STORABLE, VECTOR, IN_MEMORY],
            &["?weak", STORABLE, "?wb|cg|cs|wt", LEVEL_2, VECTOR, IN_MEMORY],
            &["?weak", STORABLE, EVICTION, LEVEL_2, VECTOR, IN_MEMORY],
            &["volatile", STORABLE, VECTOR, IN_MEMORY],
            &["relaxed|release", SCOPE, COHERENT, EVICTION, LEVEL_2, VECTOR, IN_MEMORY],
            &["mmio relaxed sys ?global", IN_MEMORY],
        ])
        .only_if(is_possible_access)
        .operands("[] {T+} u64@L2::cache_hint")
        .archs(ACCESS_ARCHS)
        .versions(ACCESS_VERSIONS)
        .lower(|l, i| l.st(i)),
    row("cvta")
        .forms(&[&["?^to", SPACE, "u64"]])
        .operands("T T@to T&@!to")
        .archs(&[(70, Has(PARAMETERS))])
        .versions(&[((7, 7), Has(PARAMETERS))])
        .lower(|l, i| l.cvta(i)),
    row("isspacep")
        .forms(&[&[SPACE]])
        .operands("pred u64")
        .archs(&[(70, Has(PARAMETERS))])
        .versions(&[((7, 7), Has(PARAMETERS))])
        .lower(|l, i| l.isspacep(i)),
    row("createpolicy")
        .forms(&[&["^range ?global", PRIORITIES, "b64"], &["^fractional", PRIORITIES, "b64"], &["^cvt L2 b64"]])
        .operands("u64 []@range u32@range u32@range ?f32@fractional u64@cvt")
        .archs(&[(80, ALWAYS)])
        .versions(&[((7, 4), ALWAYS)])
        .lower(|l, i| l.createpolicy(i)),
    row("prefetch")
        .forms(&[&["?global|local L1|L2"], &["?global L2::evict_last|L2::evict_normal"], &["?const|param tensormap"]])
        .operands("[]")
        .archs(&[(80, Has("!L1|L2")), (90, Has("tensormap"))])
        .versions(&[((7, 4), Has("!L1|L2")), ((8, 0), Has("tensormap"))])
        .lower(|l, i| l.cache_hint(i)),
    row("prefetchu").forms(&[&["L1"]]).operands("[global]").lower(|l, i| l.cache_hint(i)),
    row("applypriority")
        .forms(&[&["?global L2::evict_normal"]])
        .operands("[] #u32")
        .archs(&[(80, ALWAYS)])
        .versions(&[((7, 4), ALWAYS)])
        .lower(|l, i| l.cache_hint(i)),
    row("discard")
        .forms(&[&["?global L2"]])
        .operands("[] #u32")
        .archs(&[(80, ALWAYS)])
        .versions(&[((7, 4), ALWAYS)])
        .lower(|l, i| l.cache_hint(i)),
    row("mapa|getctarank"),
    row("multimem")
        .versions(&[
        ((8, 1), ALWAYS), ((8, 2), Has("acc::f32")), ((8, 6), Has("acc::f16|e5m2|e5m2x2|e5m2x4|e4m3|e4m3x2|e4m3x4")),
        ((9, 1), Has("cp")),
    ]),
    row("cp").with("bulk")
        .versions(&[
        ((8, 6), Has("cp_mask|cta_group::1|cta_group::2|tile::scatter4|tile::gather4|im2col::w|im2col::w::128")),
        ((8, 6), Test(copies_to_own_shared_memory)),
    ]),
    row("cp").with("ca|cg")
        .forms(&[&["^async ca|cg shared|shared::cta global", HINT, PREFETCH]])
        .operands("[shared] [global] #u32 ?u32* u64@L2::cache_hint")
        .archs(&[(80, ALWAYS)])
        .lower(|l, i| l.cp(i)),
    row("cp")
        .forms(&[
            &["^async ^commit_group|wait_group|wait_all"], &["^async ^mbarrier ^arrive ?noinc", OWN_SHARED, "b64"],
        ])
        .operands("#u32@wait_group []@mbarrier")
        .archs(&[(80, ALWAYS)])
        .lower(|l, i| l.cp(i)),
    row("tensormap").versions(&[((8, 3), ALWAYS), ((8, 6), Has("swizzle_atomicity"))]),

    // Texture and Surface Instructions.
    row("tex")
        .forms(&[
            &[MIPMAP, SURFACE, TEXEL, "s32|f32"], &[MIPMAP, SURFACE, "v2 f16x2 s32|f32"],
            &[MIPMAP, "cube|acube", TEXEL, "f32"], &[MIPMAP, "cube|acube v2 f16x2 f32"],
        ])
        .operands("{T}, [L] L@level {f32!}@grad {f32!}@grad ?{s32}@!cube|acube")
        .archs(&[(53, Has(F16))])
        .versions(&[((4, 3), Has("grad cube|acube"))])
        .lower(|l, i| l.tex(i)),
    row("tld4")
        .forms(&[&["r|g|b|a 2d|a2d|cube|acube v4 u32|s32|f32 f32"]])
        .operands("{T}, [L] ?{s32}@!cube|acube")
        .versions(&[((4, 3), Has("!2d"))])
        .lower(|l, i| l.tex(i)),
    row("txq")
        .forms(&[
            &["?^level width|height|depth b32"], &["channel_data_type|channel_order|normalized_coords b32"],
            &["array_size|num_mipmap_levels|num_samples|memory_layout b32"],
            &["filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32"],
        ])
        .operands("T [] s32~@level")
        .versions(&[
            ((4, 1), Has("array_size|num_mipmap_levels|num_samples")), ((4, 2), Has("memory_layout")),
            ((4, 3), Has("level")),
        ])
        .lower(|l, i| l.texture_query(i)),
    row("suq")
        .forms(&[&["width|height|depth|channel_data_type|channel_order|array_size|memory_layout b32"]])
        .operands("T []")
        .versions(&[((4, 1), Has("array_size")), ((4, 2), Has("memory_layout"))])
        .lower(|l, i| l.texture_query(i)),
    row("istypep").forms(&[&["texref|samplerref|surfref"]]).operands("pred u64").lower(|l, i| l.istypep(i)),
    row("suld")
        .forms(&[&["^b", SURFACE, "?ca|cg|cs|cv", SURFACE_DATA, OUTSIDE]])
        .only_if(fits_in_128_bits)
        .operands("{T+~} [s32]")
        .lower(|l, i| l.surface_access(i)),
    row("sust")
        .forms(&[&["^b", SURFACE, "?wb|cg|cs|wt", SURFACE_DATA, OUTSIDE]])
        .only_if(fits_in_128_bits)
        .operands("[s32] {T+~}")
        .lower(|l, i| l.surface_access(i)),
    row("sured")
        .forms(&[
            &["^b add 1d|2d|3d u32|u64|s32", OUTSIDE], &["^b min|max 1d|2d|3d", WORD, OUTSIDE],
            &["^b and|or 1d|2d|3d b32", OUTSIDE], &["^p add|min|max|and|or 1d|2d|3d b32", OUTSIDE],
            &["^p min|max 1d|2d|3d b64", OUTSIDE],
        ])
        .operands("[s32] T+")
        .versions(&[((8, 1), Has("min|max u64|s64|b64"))])
        .lower(|l, i| l.surface_access(i)),

    // Control Flow and Stack Manipulation Instructions.
    row("bra").forms(&[&["?uni"]]).operands("label").lower(|l, i| l.bra(i)),
    row("brx").forms(&[&["^idx ?uni"]]).operands("u32 targets").versions(&[((6, 0), ALWAYS)]).lower(|l, i| l.brx(i)),
    row("call").forms(&[&["?uni"]]).operands("?results callee ?arguments ?prototype").lower(|l, i| l.call(i)),
    row("ret").forms(&[&["?uni"]]).lower(|l, i| l.ret(i)),
    row("exit").lower(|l, _| l.exit()),
    row("alloca")
        .forms(&[&["u32|u64"]])
        .operands("T T ?#u32")
        .archs(&[(52, ALWAYS)])
        .versions(&[((7, 3), ALWAYS)])
        .lower(|l, i| l.stack(i)),
    row("stacksave|stackrestore")
        .forms(&[&["u32|u64"]])
        .operands("T=")
        .archs(&[(52, ALWAYS)])
        .versions(&[((7, 3), ALWAYS)])
        .lower(|l, i| l.stack(i)),

    // Parallel Synchronization and Communication Instructions.
    row("bar").with("warp")
        .forms(&[&["^warp sync"]])
        .operands("u32")
        .versions(&[((6, 0), ALWAYS)])
        .lower(|l, i| l.barrier(i)),
    row("bar")
        .forms(&[&["?^cta sync"], &["?^cta ^arrive"], &["?^cta ^red popc u32"], &["?^cta ^red and|or pred"]])
        .operands(BARRIER)
        .versions(&[((7, 8), Has("cta"))])
        .lower(|l, i| l.barrier(i)),
    row("barrier")
        .forms(&[
            &["?^cta sync ?aligned"], &["?^cta ^arrive ?aligned"],
            &["?^cta ^red popc ?aligned u32"], &["?^cta ^red and|or ?aligned pred"],
        ])
        .operands(BARRIER)
        .versions(&[((6, 0), ALWAYS), ((7, 8), Has("cta"))])
        .lower(|l, i| l.barrier(i)),
    row("membar")
        .forms(&[&["cta|gl|sys"], &["^proxy alias"]])
        .archs(&[(60, Has("proxy"))])
        .versions(&[((7, 5), Has("proxy"))])
        .lower(|l, i| l.fence(i)),
    row("fence")
        .forms(&[&["?sc|acq_rel|acquire|release", SCOPE], &["^proxy alias"]])
        .archs(&[(70, ALWAYS)])
        .versions(&[
            ((7, 5), Has("proxy")), ((8, 3), Has("tensormap::generic")),
            ((8, 6), Has("sync_restrict::shared::cta|sync_restrict::shared::cluster")),
        ])
        .lower(|l, i| l.fence(i)),
    row("atom").with("cas|exch")
        .forms(&[&[ATOMIC, "cas b16|b32|b64|b128"], &[ATOMIC, "exch", HINT, "b32|b64|b128"]])
        .only_if(is_possible_access)
        .operands("T_ [global|shared] T T@cas u64@L2::cache_hint")
        .archs(ATOMIC_ARCHS)
        .versions(ATOMIC_VERSIONS)
        .lower(|l, i| l.atom(i)),
    row("atom")
        .forms(REDUCTIONS)
        .only_if(is_possible_access)
        .operands("{T_}@!bf16x2 {T}@bf16x2 [global|shared] {T} u64@L2::cache_hint")
        .archs(ATOMIC_ARCHS)
        .versions(ATOMIC_VERSIONS)
        .lower(|l, i| l.atom(i)),
    row("red")
        .forms(REDUCTIONS)
        .only_if(|it| it.has("!acquire|acq_rel") && is_possible_access(it))
        .operands("[global|shared] {T} u64@L2::cache_hint")
        .archs(ATOMIC_ARCHS)
        .versions(ATOMIC_VERSIONS)
        .lower(|l, i| l.atom(i)),
    row("vote")
        .forms(&[&["?sync all|any|uni pred"], &["?sync ballot b32"]])
        .only_if(is_synchronized_or_old)
        .operands("T pred u32@sync")
        .versions(&[((6, 0), Has("sync"))])
        .lower(|l, i| l.vote(i)),
    row("match")
        .forms(&[&["any|all sync b32|b64"]])
        .operands("u32@any u32,_@!any T u32")
        .archs(&[(70, ALWAYS)])
        .lower(|l, i| l.match_values(i)),
    row("activemask").forms(&[&["b32"]]).operands("T").versions(&[((6, 2), ALWAYS)]).lower(|l, i| l.activemask(i)),
    row("redux")
        .forms(&[&["sync add|min|max u32|s32"], &["sync and|or|xor b32"]])
        .operands("u32 u32 u32")
        .archs(&[(80, ALWAYS)])
        .versions(&[((8, 6), Has("f32"))])
        .lower(|l, i| l.redux(i)),
    row("griddepcontrol").forms(&[&["launch_dependents|wait"]]).archs(&[(90, ALWAYS)]).lower(|_, i| i.ignore()),
    row("elect")
        .forms(&[&["sync"]])
        .operands("u32,,_ u32")
        .archs(&[(90, ALWAYS)])
        .versions(&[((8, 0), ALWAYS)])
        .lower(|l, i| l.elect(i)),
    row("mbarrier").with("arrive|arrive_drop")
        .forms(&[
            &[ARRIVE, "?shared|shared::cta|shared::cluster b64"],
            &[ARRIVE, "release|relaxed cta|cluster ?shared|shared::cta|shared::cluster b64"],
            &[ARRIVE, "noComplete", OWN_SHARED, "b64"], &[ARRIVE, "noComplete release cta", OWN_SHARED, "b64"],
        ])
        .operands("u64_ [shared] u32~@noComplete ?u32~@!noComplete")
        .archs(&[(80, ALWAYS), (90, Has("relaxed")), (90, Test(|it| it.operand_count == 3 && it.has("!noComplete")))])
        .versions(&[((8, 0), Has("cta|cluster|shared::cluster")), ((8, 6), Has("relaxed"))])
        .lower(|l, i| l.mbarrier(i)),
    row("mbarrier").with("test_wait|try_wait")
        .forms(&[
            &["^test_wait|try_wait ?^parity", OWN_SHARED, "b64"],
            &["^test_wait|try_wait ?^parity acquire|relaxed cta|cluster", OWN_SHARED, "b64"],
        ])
        .operands("pred [shared] u64@!parity u32@parity ?u32@try_wait")
        .archs(&[(80, ALWAYS), (90, Has("try_wait|relaxed"))])
        .versions(&[((7, 1), Has("parity")), ((8, 0), Has("cta|cluster")), ((8, 6), Has("relaxed"))])
        .lower(|l, i| l.mbarrier(i)),
    row("mbarrier")
        .forms(&[&["^init|inval", OWN_SHARED, "b64"], &["^pending_count b64"]])
        .operands("[shared]@init|inval u32@!inval u64@pending_count")
        .archs(&[(80, ALWAYS)])
        .lower(|l, i| l.mbarrier(i)),
    row("clusterlaunchcontrol").versions(&[((8, 6), ALWAYS)]),

    // Matrix Instructions.
    row("wmma").with("mma")
        .forms(&[
            &[WMMA, LAYOUT, LAYOUT, K16, SUM, SUM], &[WMMA, LAYOUT, LAYOUT, K16, "f32 bf16 bf16 f32"],
            &[WMMA, LAYOUT, LAYOUT, "m16n16k8 f32 tf32 tf32 f32"],
            &[WMMA, LAYOUT, LAYOUT, K16, "?satfinite s32 s8 s8 s32"],
            &[WMMA, LAYOUT, LAYOUT, K16, "?satfinite s32 u8 u8 s32"],
            &[WMMA, LAYOUT, LAYOUT, "m8n8k4", MAY_ROUND, "f64 f64 f64 f64"],
            &[WMMA, "row col m8n8k32 ?satfinite s32 s4 s4 s32"], &[WMMA, "row col m8n8k32 ?satfinite s32 u4 u4 s32"],
            &[WMMA, "row col m8n8k128", SINGLE_BITS],
        ])
        .only_if(is_aligned_or_old)
        .operands("{T} {A} {B} {L}")
        .archs(WMMA_ARCHS)
        .versions(WMMA_VERSIONS)
        .lower_listed_forms(|l, i| l.mma(i)),
    row("wmma")
        .forms(&[
            &["^load ^a|b", WMMA_ACCESS, LAYOUT, K16, "f16|bf16|s8|u8"],
            &["^load ^a|b", WMMA_ACCESS, LAYOUT, "m16n16k8 tf32"], &["^load ^a|b|c", WMMA_ACCESS, LAYOUT, "m8n8k4 f64"],
            &["^load ^a", WMMA_ACCESS, "row m8n8k32 s4|u4"], &["^load ^b", WMMA_ACCESS, "col m8n8k32 s4|u4"],
            &["^load ^a", WMMA_ACCESS, "row m8n8k128 b1"], &["^load ^b", WMMA_ACCESS, "col m8n8k128 b1"],
            &["^load ^c", WMMA_ACCESS, LAYOUT, K16, "f16|f32|s32"], &["^load ^c", WMMA_ACCESS, LAYOUT, "m16n16k8 f32"],
            &["^load ^c", WMMA_ACCESS, LAYOUT, "m8n8k32|m8n8k128 s32"],
            &["^store ^d", WMMA_ACCESS, LAYOUT, K16, "f16|f32|s32"],
            &["^store ^d", WMMA_ACCESS, LAYOUT, "m16n16k8 f32"],
            &["^store ^d", WMMA_ACCESS, LAYOUT, "m8n8k4 f64"],
            &["^store ^d", WMMA_ACCESS, LAYOUT, "m8n8k32|m8n8k128 s32"],
        ])
        .only_if(is_aligned_or_old)
        .operands("[]@store {T} []@load ?u32")
        .archs(WMMA_ARCHS)
        .versions(WMMA_VERSIONS)
        .lower_listed_forms(|l, i| l.wmma_transfer(i)),
    row("mma")
        .forms(&[
            &["sync aligned", LAYOUT, LAYOUT, "m8n8k4", SUM, "f16 f16", SUM],
            &[DENSE, "m16n8k8|m16n8k16", SUM, "f16 f16", SUM], &[DENSE, "m16n8k8|m16n8k16 f32 bf16 bf16 f32"],
            &[DENSE, "m16n8k4|m16n8k8 f32 tf32 tf32 f32"], &[DENSE, "m16n8k16|m16n8k32", SUM, FP8S, SUM],
            &[DENSE, "m8n8k4|m16n8k4|m16n8k8|m16n8k16", MAY_ROUND, "f64 f64 f64 f64"],
            &[DENSE, "m8n8k16|m16n8k16|m16n8k32", BYTES], &[DENSE, "m8n8k32|m16n8k32|m16n8k64", NIBBLES],
            &[DENSE, "m8n8k128|m16n8k128|m16n8k256", SINGLE_BITS],
            &[SPARSE, "m16n8k16|m16n8k32", SUM, "f16 f16", SUM], &[SPARSE, "m16n8k16|m16n8k32 f32 bf16 bf16 f32"],
            &[SPARSE, "m16n8k8|m16n8k16 f32 tf32 tf32 f32"], &[SPARSE, "m16n8k64 f32", FP8S, "f32"],
            &[SPARSE, "m16n8k32|m16n8k64", BYTES], &[SPARSE, "m16n8k64|m16n8k128", NIBBLES],
        ])
        .only_if(keeps_type_of_sum)
        .operands(concat!(
            "{T} {A}@!e4m3|e5m2 {B}@!e4m3|e5m2 {A~}@e4m3|e5m2 {B~}@e4m3|e5m2 {L} ",
            "b32=~@sp|sp::ordered_metadata #u32@sp|sp::ordered_metadata",
        ))
        .archs(&[
            (70, ALWAYS), (75, Has("!m8n8k4")), (80, Has("!m8n8k4|m16n8k8|m8n8k16|m8n8k32|m8n8k128")),
            (80, Has("bf16|tf32|f64|and|sp|sp::ordered_metadata")), (89, Has("e4m3|e5m2")), (90, Has("f64 !m8n8k4")),
        ])
        .versions(&[
            ((6, 4), ALWAYS), ((6, 5), Has("!m8n8k4")), ((7, 0), Has("b1")), ((7, 1), Has("and|sp")),
            ((8, 4), Has("e4m3|e5m2")), ((8, 5), Has("sp::ordered_metadata")), ((8, 7), Has("e4m3|e5m2 f16|m16n8k16")),
            ((8, 7), Has("e3m2|e2m3|e2m1|kind::f8f6f4|block_scale")),
            ((9, 1), Has("kind::mxf4nvf4 scale_vec::4X ue8m0")),
        ])
        .lower_listed_forms(|l, i| l.mma(i)),
    row("ldmatrix")
        .forms(&[&[MATRIX_ROWS]])
        .operands("{b32} []")
        .archs(&[(75, ALWAYS)])
        .versions(&[((6, 5), ALWAYS), ((8, 6), Has("m16n16|m8n16|b8|b8x16"))])
        .lower(|l, i| l.matrix_rows(i)),
    row("stmatrix")
        .forms(&[&[MATRIX_ROWS]])
        .operands("[] {b32}")
        .archs(&[(90, ALWAYS)])
        .versions(&[((8, 6), Has("m16n8|b8"))])
        .lower(|l, i| l.matrix_rows(i)),
    row("movmatrix")
        .forms(&[&["sync aligned m8n8 trans b16"]])
        .operands("b32~ b32=~")
        .archs(&[(75, ALWAYS)])
        .versions(&[((7, 8), ALWAYS)])
        .lower(|l, i| l.movmatrix(i)),
    row("wgmma").versions(&[((8, 2), Has("sp")), ((8, 4), Has("u8 s8"))]),
    row("tcgen05")
        .versions(&[
        ((8, 6), ALWAYS), ((8, 7), Has("kind::mxf4nvf4|scale_vec::4X")), ((8, 8), Has("block16|block32|red")),
    ]),

    // Miscellaneous Instructions. With no debugger, a breakpoint ends the kernel.
    row("trap|brkpt").lower(|l, _| l.trap()),
    row("nanosleep")
        .forms(&[&["u32"]])
        .operands("T")
        .archs(&[(70, ALWAYS)])
        .versions(&[((6, 2), ALWAYS)])
        .lower(|l, i| l.nanosleep(i)),
    row("pmevent").forms(&[&["?mask"]]).operands("#u32").lower(|l, i| l.pmevent(i)),
    row("setmaxnreg"),
];

/// The oldest architectures of modifiers, in any instruction that has them.
#[rustfmt::skip]
pub const MODIFIER_ARCHS: Archs = &[
    (70, Has("weak|relaxed|acquire|release|acq_rel|b128")),
    (70, Has("L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate")),
    (75, Has("L2::64B|L2::128B")), (80, Has("L2::256B|L2::cache_hint")), (90, Has("cluster|shared::cluster")),
];

/// The oldest versions of modifiers, in any instruction that has them.
#[rustfmt::skip]
pub const MODIFIER_VERSIONS: Versions = &[
    ((7, 4), Has("L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate")),
    ((7, 4), Has("L2::64B|L2::128B|L2::256B|L2::cache_hint")), ((8, 2), Has("mmio")),
    ((7, 8), Test(|it| it.has("shared::cta") && (it.mnemonic != "cp" || it.has("mbarrier")))),
    ((8, 3), Has("b128|param::entry|param::func")), ((8, 4), Has("b128 sys")),
];

const LONG_CARRY: Versions = &[((4, 3), Has("cc u64|s64"))];

const ACCESS_ARCHS: Archs = &[(100, Test(|it| !fits_in_128_bits(it)))];
const ACCESS_VERSIONS: Versions = &[((8, 8), Test(|it| !fits_in_128_bits(it))), ((9, 1), Has("volatile local"))];

/// The forms that `atom` and `red` share.
#[rustfmt::skip]
const REDUCTIONS: &[&[&str]] = &[
    &[ATOMIC, "and|or|xor", HINT, "b32|b64"], &[ATOMIC, "inc|dec", HINT, "u32"], &[ATOMIC, "min|max", HINT, WORD],
    &[ATOMIC, "add", HINT, "u32|s32|u64|f32|f64"], &[ATOMIC, "add noftz", HINT, "f16|f16x2|bf16|bf16x2"],
    &["?relaxed|acquire|release|acq_rel ?cta|cluster|gpu|sys ?global add", HINT, "v2|v4 f32"],
];
#[rustfmt::skip]
const ATOMIC_ARCHS: Archs = &[
    (60, Has("f64|f16x2|cta|gpu|sys")), (70, Has("f16|b16")), (90, Has("v2|v4|v8|bf16|bf16x2|b128")),
];
const ATOMIC_VERSIONS: Versions = &[((6, 2), Has("f16x2")), ((6, 3), Has("f16|b16")), ((8, 1), Has("v2|v4|v8"))];

#[rustfmt::skip]
const WMMA_ARCHS: Archs = &[
    (70, ALWAYS), (72, Has("s8|u8|s32")), (75, Has("m8n8k32|m8n8k128")), (80, Has("bf16|m16n16k8|f64|and")),
];
#[rustfmt::skip]
const WMMA_VERSIONS: Versions = &[
    ((6, 1), Has("m8n32k16|m32n8k16")), ((6, 3), Has("s8|u8|s32|aligned")), ((7, 1), Has("and")),
];
