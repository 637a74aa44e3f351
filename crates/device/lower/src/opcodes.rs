//! The table of opcodes: for each instruction its forms, its oldest architecture and PTX version, and its lowering.
//!
//! `table.rs` says what a row's parts mean. Architectures are listed only for matrix instructions and from sm_72 on,
//! and versions only after [`ptxkit_target::IsaVersion::PORTABLE`]. Programs reach those by inline PTX, past the
//! compiler's own check.

use ptxkit_ir::{BitOp, FloatOp, IntOp};

use crate::builder::Builder;
use crate::table::Condition::{self, Has, Test};
use crate::table::{ALWAYS, Row, Spelling, row};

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

const DENSE: &str = "sync ?aligned row col";
const SPARSE: &str = "sync ?aligned sp|sp::ordered_metadata row col";
const WMMA: &str = "sync ?aligned mma";
const WMMA_FACTOR: &str = "sync ?aligned load ?global|shared|shared::cta";
const WMMA_SUM: &str = "sync ?aligned load|store c|d ?global|shared|shared::cta row|col";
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
    row("add|sub|mul").with(SMALL_FLOAT)
        .forms(&[&["?rn ?ftz ?sat", F16], &["?rn", BF16]])
        .archs(&[(90, Has(BF16))])
        .versions(&[((8, 6), Has("f32 f16|bf16"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("fma").with(SMALL_FLOAT)
        .forms(&[&["rn ?ftz ?sat|relu", F16], &["rn ?relu", BF16]])
        .archs(&[(80, Has("bf16|bf16x2|relu"))])
        .versions(&[((8, 1), Has("oob")), ((8, 6), Has("f32 f16|bf16"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("neg|abs").with(SMALL_FLOAT)
        .forms(&[&["?ftz", F16], &[BF16]])
        .archs(&[(80, Has(BF16))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("min|max").with(SMALL_FLOAT)
        .forms(&[&["?ftz ?NaN", F16], &["?ftz ?NaN xorsign abs", F16], &["?NaN", BF16], &["?NaN xorsign abs", BF16]])
        .archs(&[(80, ALWAYS), (86, Has("xorsign"))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("tanh").with(SMALL_FLOAT)
        .forms(&[&["approx", F16], &["approx", BF16]])
        .archs(&[(75, ALWAYS), (90, Has(BF16))])
        .lower(|l, i| l.half_arithmetic(i)),
    row("ex2").with(SMALL_FLOAT)
        .forms(&[&["approx", F16], &["approx ftz", BF16]])
        .archs(&[(75, ALWAYS), (90, Has(BF16))])
        .lower(|l, i| l.half_arithmetic(i)),

    // Floating-Point Instructions.
    row("add|sub|mul").with(FLOAT)
        .forms(&[&[MAY_ROUND, "?ftz ?sat f32"], &[MAY_ROUND, "f64"]])
        .versions(&[((8, 6), Has("f32x2"))])
        .lower(|l, i| {
            let op = i.by_mnemonic(&[("add", FloatOp::Add), ("sub", FloatOp::Sub), ("mul", FloatOp::Mul)])?;
            l.float_arithmetic(i, op)
        }),
    row("mad").with(FLOAT)
        .forms(&[&[ROUND, "?ftz ?sat f32"], &[ROUND, "f64"]])
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Fma)),
    row("fma")
        .forms(&[&[ROUND, "?ftz ?sat f32"], &[ROUND, "f64"]])
        .versions(&[((8, 6), Has("f32x2"))])
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Fma)),
    row("div").with("approx f32|f64").forms(&[&["approx ?ftz f32"]]).lower(|l, i| l.approximate_division(i)),
    row("div").with(FLOAT)
        .forms(&[&["full|rn|rz|rm|rp ?ftz f32"], &[ROUND, "f64"]])
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Div)),
    row("neg").with(FLOAT).forms(&[&["?ftz f32"], &["f64"]]).lower(|l, i| l.float_arithmetic(i, FloatOp::Neg)),
    row("abs").with(FLOAT).forms(&[&["?ftz f32"], &["f64"]]).lower(|l, i| l.float_arithmetic(i, FloatOp::Abs)),
    row("min|max").with(FLOAT)
        .forms(&[&["?ftz ?NaN ?abs f32"], &["?ftz ?NaN xorsign abs f32"], &["f64"]])
        .archs(&[(80, Has("NaN")), (86, Has("xorsign"))])
        .versions(&[((8, 8), Test(|it| it.operand_count == 4))])
        .lower(|l, i| {
            let op = i.by_mnemonic(&[("min", FloatOp::Min), ("max", FloatOp::Max)])?;
            l.float_extreme(i, op)
        }),
    row("sqrt")
        .forms(&[&["approx|rn|rz|rm|rp ?ftz f32"], &[ROUND, "f64"]])
        .lower(|l, i| l.float_arithmetic(i, FloatOp::Sqrt)),
    row("rcp")
        .forms(&[&["approx|rn|rz|rm|rp ?ftz f32"], &[ROUND, "?ftz f64"], &["approx ftz f64"]])
        .lower(|l, i| l.reciprocal(i)),
    row("rsqrt").forms(&[&["approx ?ftz f32|f64"]]).lower(|l, i| l.reciprocal(i)),
    row("sin").forms(&[&["approx ?ftz f32"]]).lower(|l, i| l.float_arithmetic(i, FloatOp::Sin)),
    row("cos").forms(&[&["approx ?ftz f32"]]).lower(|l, i| l.float_arithmetic(i, FloatOp::Cos)),
    row("tanh").forms(&[&["approx f32"]]).archs(&[(75, ALWAYS)]).lower(|l, i| l.float_arithmetic(i, FloatOp::Tanh)),
    row("lg2").forms(&[&["approx ?ftz f32"]]).lower(|l, i| l.approximate(i, Builder::log2)),
    row("ex2").forms(&[&["approx ?ftz f32"]]).lower(|l, i| l.approximate(i, Builder::exp2)),
    row("copysign").lower(|l, i| l.copysign(i)),
    row("testp").lower(|l, i| l.testp(i)),

    // Integer Arithmetic Instructions, and Extended-Precision ones.
    row("add").forms(&[&[INT], &["sat s32"], &["cc", WORD]]).lower(|l, i| l.add_or_sub(i, IntOp::Add)),
    row("sub").forms(&[&[INT], &["sat s32"], &["cc", WORD]]).lower(|l, i| l.add_or_sub(i, IntOp::Sub)),
    row("addc").forms(&[&[INT], &["cc", WORD]]).lower(|l, i| l.add_or_sub(i, IntOp::Add)),
    row("subc").forms(&[&[INT], &["cc", WORD]]).lower(|l, i| l.add_or_sub(i, IntOp::Sub)),
    row("mul").forms(&[&["lo|hi|wide", INT]]).lower(|l, i| l.multiply(i)),
    row("mad").forms(&[&["lo|hi|wide", INT], &["hi sat s32"], &["lo|hi cc", WORD]]).lower(|l, i| l.multiply(i)),
    row("madc").forms(&[&["lo|hi ?cc", WORD]]).lower(|l, i| l.multiply(i)),
    row("mul24").forms(&[&["lo|hi u32|s32"]]).lower(|l, i| l.multiply(i)),
    row("mad24").forms(&[&["lo|hi u32|s32"], &["hi sat s32"]]).lower(|l, i| l.multiply(i)),
    row("div").forms(&[&[INT]]).lower(|l, i| l.binary(i, |signed| IntOp::Div { signed })),
    row("rem").forms(&[&[INT]]).lower(|l, i| l.binary(i, |signed| IntOp::Rem { signed })),
    row("min").forms(&[&[INT], &["relu s32"]]).lower(|l, i| l.binary(i, |signed| IntOp::Min { signed })),
    row("max").forms(&[&[INT], &["relu s32"]]).lower(|l, i| l.binary(i, |signed| IntOp::Max { signed })),
    row("neg|abs").forms(&[&["s16|s32|s64"]]).lower(|l, i| l.unary(i)),
    row("sad").forms(&[&[INT]]).lower(|l, i| l.sad(i)),
    row("dp4a|dp2a").forms(&[&["?lo|hi u32|s32 u32|s32"]]).lower(|l, i| l.dot_product(i)),
    row("popc").forms(&[&["b32|b64"]]).lower(|l, i| l.scan_bits(i, BitOp::CountOnes)),
    row("clz").forms(&[&["b32|b64"]]).lower(|l, i| l.scan_bits(i, BitOp::LeadingZeros)),
    row("brev").forms(&[&["b32|b64"]]).lower(|l, i| l.scan_bits(i, BitOp::Reverse)),
    row("bfind").forms(&[&["?shiftamt", WORD]]).lower(|l, i| l.bfind(i)),
    row("fns").lower(|l, i| l.fns(i)),
    row("bfe").forms(&[&[WORD]]).lower(|l, i| l.bfe(i)),
    row("bfi").forms(&[&["b32|b64"]]).lower(|l, i| l.bfi(i)),
    row("bmsk").forms(&[&["clamp|wrap b32"]]).lower(|l, i| l.bmsk_or_szext(i)),
    row("szext").forms(&[&["clamp|wrap u32|s32"]]).lower(|l, i| l.bmsk_or_szext(i)),

    // Video Instructions.
    row("vadd|vsub|vabsdiff|vmin|vmax").lower(|l, i| l.scalar_video(i)),
    row("vshl|vshr").forms(&[&[VIDEO, VIDEO, "u32 ?sat clamp|wrap", SECONDARY]]).lower(|l, i| l.scalar_video(i)),
    row("vset").forms(&[&[VIDEO, VIDEO, SIGNED_ORDER, SECONDARY]]).lower(|l, i| l.scalar_video(i)),
    row("vmad").lower(|l, i| l.vmad(i)),
    row("vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4")
        .forms(&[&[VIDEO, VIDEO, VIDEO, "?sat|add"]])
        .lower(|l, i| l.simd_video(i)),
    row("vset2|vset4").forms(&[&[VIDEO, VIDEO, SIGNED_ORDER, "?add"]]).lower(|l, i| l.simd_video(i)),

    // Logic and Shift Instructions.
    row("and").forms(&[&[BITS], &["pred"]]).lower(|l, i| l.binary(i, |_| IntOp::And)),
    row("or").forms(&[&[BITS], &["pred"]]).lower(|l, i| l.binary(i, |_| IntOp::Or)),
    row("xor").forms(&[&[BITS], &["pred"]]).lower(|l, i| l.binary(i, |_| IntOp::Xor)),
    row("not").forms(&[&[BITS], &["pred"]]).lower(|l, i| l.unary(i)),
    row("cnot").forms(&[&[BITS]]).lower(|l, i| l.unary(i)),
    row("lop3").versions(&[((8, 2), Has("or|and"))]).lower(|l, i| l.lop3(i)),
    row("shl").forms(&[&[BITS]]).lower(|l, i| l.shift(i)),
    row("shr").forms(&[&[BITS], &[INT]]).lower(|l, i| l.shift(i)),
    row("shf").lower(|l, i| l.funnel_shift(i)),

    // Comparison and Selection Instructions.
    row("set")
        .forms(&[
            &["eq|ne", COMBINE, TRUTH, BITS], &[SIGNED_ORDER, COMBINE, TRUTH, INT],
            &[UNSIGNED_ORDER, COMBINE, TRUTH, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", TRUTH, "f32"], &[FLOAT_ORDER, COMBINE, TRUTH, "f64"],
            &[SIGNED_ORDER, COMBINE, HALF, ANY], &[FLOAT_ORDER, COMBINE, "?ftz", HALF, "f16|f32|f64"],
            &[FLOAT_ORDER, COMBINE, "?ftz u16|s16|u32|s32 f16"], &[FLOAT_ORDER, COMBINE, "u16|s16|u32|s32 bf16"],
            &[FLOAT_ORDER, COMBINE, "?ftz f16x2|u32|s32 f16x2"], &[FLOAT_ORDER, COMBINE, "bf16x2|u32|s32 bf16x2"],
        ])
        .archs(&[(90, Has(BF16))])
        .lower(|l, i| l.set(i)),
    row("setp")
        .forms(&[
            &["eq|ne", COMBINE, BITS], &[SIGNED_ORDER, COMBINE, INT], &[UNSIGNED_ORDER, COMBINE, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz f32|f16|f16x2"], &[FLOAT_ORDER, COMBINE, "f64|bf16|bf16x2"],
        ])
        .archs(&[(90, Has(BF16))])
        .lower(|l, i| l.set(i)),
    row("selp").forms(&[&[ANY]]).lower(|l, i| l.selp(i)),
    row("slct").forms(&[&[ANY, "s32"], &["?ftz", ANY, "f32"]]).lower(|l, i| l.slct(i)),

    // Data Movement and Conversion Instructions.
    row("mov").versions(&[((8, 3), Has("b128"))]).lower(|l, i| l.mov(i)),
    row("prmt").lower(|l, i| l.prmt(i)),
    row("shfl").lower(|l, i| l.shfl(i)),
    row("cvt").with("e2m1x2|e3m2x2|e2m3x2|ue8m0x2|s2f6x2|rs").versions(&[
        ((8, 6), ALWAYS), ((8, 7), Has("rs")), ((9, 1), Has("s2f6x2")),
        ((9, 1), Test(|it| it.has("e2m1x2|e2m3x2|e3m2x2") && it.ends_with("f16x2|bf16x2"))),
    ]),
    row("cvt").with(SMALL_FLOAT)
        .forms(&[
            &[ROUND, "?sat", HALF, ANY_INT], &[TO_INT, "?sat", ANY_INT, HALF], &[MAY_TO_INT, "?sat", HALF, HALF],
            &[MAY_ROUND, "?ftz ?sat", HALF, "f32|f64|f16|bf16"],
            &["rn|rz ?relu ?satfinite f16|f16x2|bf16|bf16x2|tf32 f32"], &["rna ?satfinite tf32 f32"],
            &["rn satfinite ?relu", FP8X2, "f32|f16x2"], &["rn ?relu f16x2", FP8X2],
        ])
        .archs(&[
            (80, Has("bf16|bf16x2|tf32|f16x2|relu")), (89, Has(FP8X2)),
            (90, Has("bf16|bf16x2 !f32")), (90, Has("tf32 !rna")),
        ])
        .versions(&[
            ((8, 1), Has("satfinite f16|bf16|f16x2|bf16x2|tf32 f32")),
            ((8, 1), Test(|it| it.has(FP8X2) && it.target.number() < 90)),
            ((8, 6), Has("satfinite tf32 rn|rz")),
            ((9, 1), Test(|it| it.has(FP8X2) && it.ends_with("bf16x2"))),
        ])
        .lower(|l, i| l.cvt_small(i)),
    row("cvt").with("pack")
        .forms(&[&["pack sat u16|s16 s32"], &["pack sat u2|s2|u4|s4|u8|s8 s32 b32"]])
        .archs(&[(72, ALWAYS), (75, Has("u2|s2|u4|s4"))])
        .lower(|l, i| l.cvt_pack(i)),
    row("cvt")
        .forms(&[
            &["?sat", ANY_INT, ANY_INT],
            &[ROUND, "?ftz ?sat f32", ANY_INT], &[ROUND, "?sat f64", ANY_INT],
            &[TO_INT, "?ftz ?sat", ANY_INT, "f32"], &[TO_INT, "?sat", ANY_INT, "f64"],
            &[MAY_TO_INT, "?ftz ?sat f32 f32"], &[MAY_TO_INT, "?sat f64 f64"],
            &[MAY_ROUND, "?ftz ?sat f32|f64 f32|f64"],
        ])
        .lower(|l, i| l.cvt(i)),
    row("ld|ldu")
        .forms_where(|it| it.has("!release|acq_rel|wb|wt") && has_scope_if_ordered(it))
        .versions(ACCESS_VERSIONS)
        .lower(|l, i| l.ld(i)),
    row("st|red").with("async").versions(&[((8, 1), ALWAYS), ((8, 7), Has("mmio|release|global"))]),
    row("st").with("bulk").versions(&[((8, 6), ALWAYS)]),
    row("st")
        .forms_where(|it| it.has("!const|acquire|acq_rel|nc|ca|lu|cv") && has_scope_if_ordered(it))
        .versions(ACCESS_VERSIONS)
        .lower(|l, i| l.st(i)),
    row("cvta").versions(&[((8, 3), Has("param::entry|param::func"))]).lower(|l, i| l.cvta(i)),
    row("isspacep").versions(&[((8, 3), Has("param::entry|param::func"))]).lower(|l, i| l.isspacep(i)),
    row("createpolicy").archs(&[(80, ALWAYS)]).lower(|l, i| l.createpolicy(i)),
    row("prefetch|prefetchu").lower(|_, i| i.ignore()),
    row("applypriority|discard").archs(&[(80, ALWAYS)]).lower(|_, i| i.ignore()),
    row("mapa|getctarank"),
    row("multimem").versions(&[
        ((8, 1), ALWAYS), ((8, 2), Has("acc::f32")), ((8, 6), Has("acc::f16|e5m2|e5m2x2|e5m2x4|e4m3|e4m3x2|e4m3x4")),
        ((9, 1), Has("cp")),
    ]),
    row("cp").with("bulk").versions(&[
        ((8, 6), Has("cp_mask|cta_group::1|cta_group::2|tile::scatter4|tile::gather4|im2col::w|im2col::w::128")),
        ((8, 6), Test(copies_to_own_shared_memory)),
    ]),
    row("cp").archs(&[(80, ALWAYS)]).lower(|l, i| l.cp(i)),
    row("tensormap").versions(&[((8, 3), ALWAYS), ((8, 6), Has("swizzle_atomicity"))]),

    // Texture and Surface Instructions.
    row("tex|tld4").lower(|l, i| l.tex(i)),
    row("txq|suq").lower(|l, i| l.texture_query(i)),
    row("istypep").lower(|l, i| l.istypep(i)),
    row("suld|sust").lower(|l, i| l.surface_access(i)),
    row("sured").versions(&[((8, 1), Has("min|max u64|s64"))]).lower(|l, i| l.surface_access(i)),

    // Control Flow and Stack Manipulation Instructions.
    row("bra").lower(|l, i| l.bra(i)),
    row("brx").lower(|l, i| l.brx(i)),
    row("call").lower(|l, i| l.call(i)),
    row("ret").lower(|l, i| l.ret(i)),
    row("exit").lower(|l, _| l.exit()),
    row("alloca|stacksave|stackrestore").lower(|l, i| l.stack(i)),

    // Parallel Synchronization and Communication Instructions.
    row("bar|barrier").lower(|l, i| l.barrier(i)),
    row("membar|fence")
        .versions(&[
            ((8, 3), Has("tensormap::generic")), ((8, 6), Has("acquire|release !proxy|mbarrier_init")),
            ((8, 6), Has("sync_restrict::shared::cta|sync_restrict::shared::cluster")),
        ])
        .lower(|l, i| l.fence(i)),
    row("atom|red")
        .forms_where(is_atomic_form)
        .archs(&[(90, Has("v2|v4|v8|bf16|bf16x2"))])
        .versions(&[((8, 1), Has("v2|v4|v8")), ((8, 3), Has("b128")), ((8, 4), Has("b128 sys"))])
        .lower(|l, i| l.atom(i)),
    row("vote").lower(|l, i| l.vote(i)),
    row("match").lower(|l, i| l.match_values(i)),
    row("activemask").lower(|l, i| l.activemask(i)),
    row("redux").archs(&[(80, ALWAYS)]).versions(&[((8, 6), Has("f32"))]).lower(|l, i| l.redux(i)),
    row("griddepcontrol").archs(&[(90, ALWAYS)]).lower(|_, i| i.ignore()),
    row("elect").archs(&[(90, ALWAYS)]).lower(|l, i| l.elect(i)),
    row("mbarrier")
        .archs(&[(80, ALWAYS), (90, Has("try_wait"))])
        .versions(&[((8, 6), Has("relaxed !expect_tx|complete_tx")), ((8, 6), Has("relaxed arrive|arrive_drop"))])
        .lower(|l, i| l.mbarrier(i)),
    row("clusterlaunchcontrol").versions(&[((8, 6), ALWAYS)]),

    // Matrix Instructions.
    row("wmma")
        .forms(&[
            &[WMMA, LAYOUT, LAYOUT, K16, SUM, SUM], &[WMMA, LAYOUT, LAYOUT, K16, "f32 bf16 bf16 f32"],
            &[WMMA, LAYOUT, LAYOUT, K16, BYTES], &[WMMA, LAYOUT, LAYOUT, "m16n16k8 f32 tf32 tf32 f32"],
            &[WMMA, LAYOUT, LAYOUT, "m8n8k4", MAY_ROUND, "f64 f64 f64 f64"],
            &[WMMA, "row col m8n8k32", NIBBLES], &[WMMA, "row col m8n8k128", SINGLE_BITS],
            &[WMMA_FACTOR, "a|b", LAYOUT, K16, "f16|bf16|s8|u8"], &[WMMA_FACTOR, "a|b", LAYOUT, "m16n16k8 tf32"],
            &[WMMA_FACTOR, "a|b", LAYOUT, "m8n8k4 f64"],
            &[WMMA_FACTOR, "a row m8n8k32 s4|u4"], &[WMMA_FACTOR, "b col m8n8k32 s4|u4"],
            &[WMMA_FACTOR, "a row m8n8k128 b1"], &[WMMA_FACTOR, "b col m8n8k128 b1"],
            &[WMMA_SUM, K16, "f16|f32|s32"], &[WMMA_SUM, "m16n16k8 f32"], &[WMMA_SUM, "m8n8k4 f64"],
            &[WMMA_SUM, "m8n8k32|m8n8k128 s32"],
        ])
        .archs(&[(70, ALWAYS), (72, Has("s8|u8|s32")), (75, Has("m8n8k32|m8n8k128")), (80, Has("bf16|tf32|f64|and"))])
        .lower_listed_forms(|l, i| l.wmma(i)),
    row("mma")
        .forms(&[
            &["sync ?aligned", LAYOUT, LAYOUT, "m8n8k4", SUM, "f16 f16", SUM],
            &[DENSE, "m16n8k8|m16n8k16", SUM, "f16 f16", SUM], &[DENSE, "m16n8k8|m16n8k16 f32 bf16 bf16 f32"],
            &[DENSE, "m16n8k4|m16n8k8 f32 tf32 tf32 f32"], &[DENSE, "m16n8k16|m16n8k32", SUM, FP8S, SUM],
            &[DENSE, "m8n8k4|m16n8k4|m16n8k8|m16n8k16", MAY_ROUND, "f64 f64 f64 f64"],
            &[DENSE, "m8n8k16|m16n8k16|m16n8k32", BYTES], &[DENSE, "m8n8k32|m16n8k32|m16n8k64", NIBBLES],
            &[DENSE, "m8n8k128|m16n8k128|m16n8k256", SINGLE_BITS],
            &[SPARSE, "m16n8k16|m16n8k32", SUM, "f16 f16", SUM], &[SPARSE, "m16n8k16|m16n8k32 f32 bf16 bf16 f32"],
            &[SPARSE, "m16n8k8|m16n8k16 f32 tf32 tf32 f32"], &[SPARSE, "m16n8k64 f32", FP8S, "f32"],
            &[SPARSE, "m16n8k32|m16n8k64", BYTES], &[SPARSE, "m16n8k64|m16n8k128", NIBBLES],
        ])
        .archs(&[
            (70, ALWAYS), (75, Has("!m8n8k4")), (80, Has("!m8n8k4|m16n8k8|m8n8k16|m8n8k32|m8n8k128")),
            (80, Has("bf16|tf32|f64|and|sp|sp::ordered_metadata")), (89, Has("e4m3|e5m2")), (90, Has("f64 !m8n8k4")),
        ])
        .versions(&[
            ((8, 4), Has("e4m3|e5m2")), ((8, 5), Has("sp::ordered_metadata")), ((8, 7), Has("e4m3|e5m2 f16|m16n8k16")),
            ((8, 7), Has("e3m2|e2m3|e2m1|kind::f8f6f4|block_scale")),
            ((9, 1), Has("kind::mxf4nvf4 scale_vec::4X ue8m0")),
        ])
        .lower_listed_forms(|l, i| l.mma(i)),
    row("ldmatrix|stmatrix")
        .archs(&[(75, ALWAYS), (90, Test(|it| it.mnemonic == "stmatrix"))])
        .versions(&[((8, 6), Has("m16n16|m8n16|m16n8|b8|b8x16"))])
        .lower(|l, i| l.matrix_rows(i)),
    row("movmatrix").archs(&[(75, ALWAYS)]).lower(|l, i| l.movmatrix(i)),
    row("wgmma").versions(&[((8, 2), Has("sp")), ((8, 4), Has("u8 s8"))]),
    row("tcgen05").versions(&[
        ((8, 6), ALWAYS), ((8, 7), Has("kind::mxf4nvf4|scale_vec::4X")), ((8, 8), Has("block16|block32|red")),
    ]),

    // Miscellaneous Instructions. With no debugger, a breakpoint ends the kernel.
    row("trap|brkpt").lower(|l, _| l.trap()),
    row("nanosleep").lower(|l, i| l.nanosleep(i)),
    row("pmevent").lower(|_, i| i.ignore()),
    row("setmaxnreg"),
];

#[rustfmt::skip]
const ACCESS_VERSIONS: &[((u8, u8), Condition)] = &[
    ((8, 2), Has("mmio")), ((8, 3), Has("b128|param::entry|param::func")), ((8, 4), Has("b128 sys")),
    ((8, 8), Has("v8 b32|u32|s32|f32")), ((8, 8), Has("v4 b64|u64|s64|f64")), ((9, 1), Has("volatile local")),
];

fn has_scope_if_ordered(access: &Spelling<'_>) -> bool {
    access.has("!relaxed|acquire|release") || access.has("cta|cluster|gpu|sys !local|const")
}

fn copies_to_own_shared_memory(copy: &Spelling<'_>) -> bool {
    copy.has("!reduce") && copy.place_of("shared::cta").zip(copy.place_of("global")).is_some_and(|(to, from)| to < from)
}

fn is_atomic_form(atomic: &Spelling<'_>) -> bool {
    let types = match () {
        _ if atomic.has("cas") => BITS,
        _ if atomic.has("and|or|xor|exch") => "b32|b64",
        _ if atomic.has("inc|dec") => "u32",
        _ if atomic.has("noftz") => "f16|f16x2|bf16|bf16x2",
        _ if atomic.has("add") => "u32|s32|u64|f32|f64",
        _ => WORD,
    };
    atomic.has(types)
        && atomic.has("!const|local|param|weak|volatile")
        && (atomic.mnemonic == "atom" || atomic.has("!cas|exch|acquire|acq_rel"))
}
