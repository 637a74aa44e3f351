"""Instructions that give each thread one result. Operands come from memory, so that no compiler can fold them."""

import functools
from collections.abc import Iterator

from probe import POISON, Launch, Probe, kernel, pack, spellings

from .bounds import tolerance_of
from .values import TYPES, rows

INT = "u16 s16 u32 s32 u64 s64"
WORD = "u32 s32 u64 s64"
ROUND = "<.rn/.rz/.rm/.rp>"
WHOLE = "<.rni/.rzi/.rmi/.rpi>"
ORDER = "<eq/ne/lt/le/gt/ge/equ/neu/ltu/leu/gtu/geu/num/nan>"


@functools.cache
def input_of(types: tuple[str, ...], rounds: int) -> bytes:
    return pack([value for row in rows(types, rounds) for value in row], 64)


def table(rounds: int, *lines: tuple[str, str, str]) -> Iterator[Probe]:
    """Each line has the types that `T` stands for, the types of the result and the operands, and the code.

    In the code `%d` is the result and `%a`, `%b`, `%c` and `%e` are the operands. An opcode alone gets them in that
    order. `%cell` and `%own` are addresses of the thread's own, in global and in shared memory.
    """
    for types, signature, code in lines:
        for name in types.split() or [""]:
            result, *operands = signature.replace("T", name).split()
            yield forms(code.replace("T", name), result, tuple(operands), rounds)


def forms(pattern: str, result: str, operands: tuple[str, ...], rounds: int) -> Probe:
    """One kernel for all the spellings of a pattern."""
    inputs, bits, parts = rows(operands, rounds), TYPES[result][0], spellings(pattern)
    names, part_bytes = ["%a", "%b", "%c", "%e"][: len(operands)], len(inputs) * bits // 8
    lines = [
        f".reg .b{bits} %d; .reg .b64 %cell, %own; mov.u64 %own, cells; mad.wide.u32 %own, %thread, 8, %own;",
        f"mad.wide.u32 %in, %id, {8 * len(operands)}, %in; mad.wide.u32 %cell, %id, {bits // 8}, %out;",
    ]
    for index, (name, operand) in enumerate(zip(names, operands)):
        lines.append(f".reg .b{TYPES[operand][0]} {name}; ld.global.b{TYPES[operand][0]} {name}, [%in+{8 * index}];")
    for part in parts:
        code = part if " " in part else f"{part} %d, {', '.join(names)}"
        lines.append(f"{{ {code}; }} st.global.b{bits} [%cell], %d; add.u64 %cell, %cell, {part_bytes};")
    return Probe(
        pattern,
        kernel("\n".join(lines), ".shared .align 8 .b64 cells[32];"),
        Launch((32, 1, 1), (len(inputs) // 32, 1, 1)),
        input_of(operands, rounds),
        POISON * part_bytes * len(parts),
        parts=parts,
        element_bytes=bits // 8,
        operands=inputs,
        tolerance=tolerance_of(pattern, result, inputs),
    )


def integers(rounds: int) -> Iterator[Probe]:
    carry = "addc.u32 %d, 0, 0"
    return table(
        rounds,
        (INT, "T T T", "<add/sub/mul.lo/mul.hi/min/max>.T"),
        (INT, "T T T", "<div/rem>.T"),
        ("u32 s32 u64 s64", "T T", "<div/rem>.T %d, %a, <0/-1/7>"),
        (INT, "T T T T", "<mad.lo/mad.hi/sad>.T"),
        ("s16 s32 s64", "T T", "<neg/abs>.T"),
        ("s32", "T T T", "<add.sat/sub.sat/min.relu/max.relu>.T"),
        ("s32", "T T T T", "<mad/mad24>.hi.sat.T"),
        ("u32 s32", "T T T", "mul24.<lo/hi>.T"),
        (
            "u32 s32",
            "T T T T",
            "<mad24.lo/mad24.hi/dp4a.u32/dp4a.s32/dp2a.lo.u32/dp2a.lo.s32/dp2a.hi.u32/dp2a.hi.s32>.T",
        ),
        ("u16 s16", "u32 T T u32", "<mul.wide.T %d, %a, %b/mad.wide.T %d, %a, %b, %c>"),
        ("u32 s32", "u64 T T u64", "<mul.wide.T %d, %a, %b/mad.wide.T %d, %a, %b, %c>"),
        ("u16x2 s16x2", "T T T", "<add/min/max>.T"),
        ("s16x2", "T T T", "<min/max>.relu.T"),
        (WORD, "T T T T", "<add/sub>.cc.T %d, %a, %b; <addc/subc>.T %d, %c, %a"),
        (WORD, "T T T T", "mad.<lo/hi>.cc.T %d, %a, %b, %c; madc.<lo/hi>.T %d, %a, %b, %c"),
        (WORD, "u32 T T T", f".reg .T %t; <add/sub>.cc.T %t, %a, %b; <addc/subc>.cc.T %t, %c, %a; {carry}"),
        (WORD, "u32 T T T", f".reg .T %t; add.cc.T %t, %a, %c; madc.<lo/hi>.cc.T %t, %a, %b, %c; {carry}"),
        ("b16 b32 b64", "T T T", "<and/or/xor>.T"),
        ("b16 b32 b64", "T T", "<not/cnot>.T"),
        ("b32", "T T T T", "lop3.T %d, %a, %b, %c, <0x1e/0x96/0xca/0xe8>"),
        ("b16 b32 b64", "T T amount", "<shl/shr>.T"),
        (INT, "T T amount", "shr.T"),
        ("b32", "T T T amount", "shf.<l/r>.<clamp/wrap>.T"),
        ("b32 b64", "u32 T", "<popc/clz>.T"),
        ("b32 b64", "T T", "brev.T"),
        (WORD, "u32 T", "bfind</.shiftamt>.T"),
        ("b32", "T T lane offset", "fns.T"),
        (WORD, "T T amount amount", "bfe.T"),
        ("b32 b64", "T T T amount amount", "bfi.T"),
        ("b32", "T amount amount", "bmsk.<clamp/wrap>.T"),
        ("u32 s32", "T T amount", "szext.<clamp/wrap>.T"),
        ("b32", "T T T T", "prmt.T</.f4e/.b4e/.rc8/.ecl/.ecr/.rc16>"),
        (INT, "u32 T T", "set.<eq/ne/lt/le/gt/ge>.u32.T"),
        ("u32", "u32 T T", "set.<lo/ls/hi/hs>.<s32/f32>.T"),
        ("s32", "u16 T T", "set.lt.<f16/bf16>.T"),
        ("s32", "u32 T T few", "setp.ne.u32 %p0, %c, 0; set.lt.<and/or/xor>.u32.T %d, %a, %b, </!>%p0"),
    )


def video(rounds: int) -> Iterator[Probe]:
    signs, basic = "<u32/s32>.<u32.u32/s32.s32/u32.s32>", "vadd vsub vabsdiff vmin vmax"
    two, three, shift = "u32 u32 u32", "u32 u32 u32 u32", "u32 u32 amount u32"
    return table(
        rounds,
        (basic, two, f"T.{signs}</.sat>"),
        (basic, two, "T.<u32/s32>.s32.u32.sat %d, %a.b2, %b.h1"),
        ("vadd vsub vabsdiff vmax", three, "T.<u32/s32>.<u32.u32/s32.s32></.sat><.add/.min/.max>"),
        ("vadd vsub vmin", three, "T.<u32/s32>.<u32.u32/s32.s32></.sat> %d<.b1/.h0/.h1>, %a, %b, %c"),
        ("vshl vshr", shift, "T.<u32/s32>.<u32/s32>.u32</.sat>.<clamp/wrap> %d, %a, %b"),
        ("vshl vshr", shift, "T.<u32.u32/s32.s32>.u32</.sat>.clamp<.add/.min/.max>"),
        ("vshl vshr", shift, "T.<u32.u32/s32.s32>.u32</.sat>.wrap %d.h1, %a.h0, %b.b0, %c"),
        ("", two, "vset.<u32/s32>.<u32/s32>.<eq/lt/ge>"),
        ("", three, "vset.s32.u32.<ne/le/gt><.add/.min/.max>"),
        ("", three, "vset.s32.s32.lt %d.b2, %a.h1, %b.b0, %c"),
        ("u32.u32.u32 s32.s32.s32 s32.u32.s32 s32.u32.u32 u32.s32.s32", three, "vmad.T</.po></.sat></.shr7/.shr15>"),
        ("u32.u32 s32.s32", three, "vmad.s32.T</.sat></.shr15> %d, <-%a, %b, %c/%a, %b, -%c/-%a.h1, -%b.b1, %c>"),
        (basic + " vavrg", three, "T<2/4>.<u32.u32.u32/s32.s32.s32/u32.s32.u32></.sat/.add>"),
        ("vadd vavrg", three, "T2.s32.u32.s32<.sat/.add> %d<.h0/.h1>, %a.h21, %b.h03, %c"),
        ("vsub vmax", three, "T4.s32.u32.s32<.sat/.add> %d<.b20/.b31>, %a.b7250, %b.b1634, %c"),
        ("", three, "vset<2/4>.<u32.u32/s32.u32>.<eq/lt></.add>"),
    )


def floats(rounds: int) -> Iterator[Probe]:
    halves, brains = "f16 f16x2", "bf16 bf16x2"
    return table(
        rounds,
        *(("f32", "T T T", f"{name}{ROUND}</.ftz/.sat/.ftz.sat>.T") for name in ("add", "sub", "mul")),
        ("f32", "T T T T", f"fma{ROUND}</.ftz/.sat/.ftz.sat>.T"),
        ("f32 f64", "T T T T", "mad.rn.T"),
        ("f32", "T f32 below_one", f"mul{ROUND}.ftz.T %d, %b, %a"),
        ("f32", "T f32 below_one", f"fma{ROUND}.ftz.T %d, %a, %b, 0f80000000"),
        ("f32", "T T T", f"div{ROUND}</.ftz>.T"),
        ("f32", "T T", f"<sqrt/rcp>{ROUND}</.ftz>.T"),
        *(("f64", "T T T", f"{name}{ROUND}.T") for name in ("add", "sub", "mul", "div")),
        ("f64", "T T T T", f"fma{ROUND}.T"),
        ("f64", "T T", f"<sqrt/rcp>{ROUND}.T"),
        # The same operations with their operands in another order, which shows what decides between two NaNs.
        ("f64", "T T T", "<add/mul/min>.T %d, %b, %a"),
        ("f64", "T T T T", "fma.rn.T %d, <%b, %a, %c/%c, %b, %a>"),
        ("f32 f64", "T T", "<add/mul>.rn.T %d, %a, <1.0/-0.0>"),
        ("f32 f64", "T T T", "<neg/abs>.T %d, %a; add.rn.T %d, %d, %b"),
        ("f32 f64 f16", "T T T T", "mul.T %d, %a, %b; add.T %d, %d, %c"),
        (f"f32 {halves}", "T T", "<neg/abs></.ftz>.T"),
        (f"f64 {brains}", "T T", "<neg/abs>.T"),
        (f"f32 {halves}", "T T T", "<min/max></.ftz></.NaN></.xorsign.abs>.T"),
        (brains, "T T T", "<min/max></.NaN></.xorsign.abs>.T"),
        ("f64", "T T T", "<min/max>.T"),
        ("f32 f64", "T T T", "copysign.T"),
        (
            "f32 f64",
            "u16 T",
            "testp.<finite/infinite/number/notanumber/normal/subnormal>.T %p0, %a; selp.u16 %d, 1, 0, %p0",
        ),
        (halves, "T T T", "<add/sub/mul></.ftz></.sat>.T"),
        (halves, "T T T T", "fma.rn</.ftz></.sat/.relu>.T"),
        (brains, "T T T", "<add/sub/mul>.T"),
        (brains, "T T T T", "fma.rn</.relu>.T"),
        ("f16 bf16", "T filled filled filled", "fma.rn.oob</.relu>.T"),
        ("f32 f64 f16 bf16", "u16 T T", f"setp.{ORDER}.T %p0, %a, %b; selp.u16 %d, 1, 0, %p0"),
        (f"f32 {halves}", "u32 T T", "set.<eq/ltu></.ftz>.<u32/s32>.T"),
        ("f32", "u32 T T", "set.<ne/geu></.ftz>.f32.T"),
        ("f16 f32", "u16 T T", "set.<eq/ltu></.ftz>.f16.T"),
        ("f16 f32 f64", "u16 T T", "set.<eq/ltu>.bf16.T"),
        ("f16x2 bf16x2", "u32 T T", "set.<eq/ltu>.<u32/T>.T"),
        ("f16x2 bf16x2", "u16 T T", "setp.<eq/ltu>.T %p0|%p1, %a, %b; selp.u16 %d, 1, 0, <%p0/%p1>"),
        ("f32", "T T T T", "slct</.ftz>.<f32/b32>.T"),
        ("f32 f64", "T T T few", "slct.T.s32"),
        ("f32 f64", "T T T few", "setp.ne.u32 %p0, %c, 0; selp.T %d, %a, %b, %p0"),
    )


def approximations(rounds: int) -> Iterator[Probe]:
    return table(
        rounds,
        ("sin cos ex2 lg2 rcp rsqrt sqrt", "f32 f32", "T.approx.f32"),
        ("sin cos ex2 lg2 rcp rsqrt sqrt", "f32 f32", "T.approx.ftz.f32"),
        ("approx approx.ftz", "f32 limits", "ex2.T.f32 %d, %a"),
        ("approx approx.ftz full full.ftz", "f32 f32 f32", "div.T.f32"),
        ("rcp.approx.ftz rsqrt.approx rsqrt.approx.ftz", "f64 f64", "T.f64"),
        ("f32 f16 f16x2 bf16 bf16x2", "T T", "tanh.approx.T"),
        ("f16 f16x2", "T T", "ex2.approx.T"),
        ("bf16 bf16x2", "T T", "ex2.approx.ftz.T"),
    )


def conversions(rounds: int) -> Iterator[Probe]:
    ints = "u8 s8 " + INT

    def fits(source: str, to: str) -> bool:
        return int(source[1:]) - (source[0] == "s") <= int(to[1:]) - (to[0] == "s") and source[0] + to[0] != "su"

    def between_integers(source: str) -> tuple[str, str, str]:
        """In a 64-bit register, so that the result's extension shows."""
        targets = [f".{to}" for to in ints.split()] + [f".sat.{to}" for to in ints.split() if not fits(source, to)]
        return source, "u64 T", f"cvt<{'/'.join(targets)}>.T"

    def to_integers(source: str, modifiers: str) -> Iterator[tuple[str, str, str]]:
        for bits, names in (16, "u8/s8/u16/s16"), (32, "u32/s32"), (64, "u64/s64"):
            yield source, f"u{bits} T", f"cvt{modifiers}.<{names}>.T"

    return table(
        rounds,
        *map(between_integers, ints.split()),
        (ints, "f32 T", "cvt<.rn/.rz/.rm/.rp/.rn.sat>.f32.T"),
        (ints, "f64 T", "cvt<.rn/.rz/.rm/.rp/.rn.sat>.f64.T"),
        (ints, "f16 T", f"cvt{ROUND}<.f16/.sat.f16>.T"),
        (INT, "f16 T", f"cvt{ROUND}.bf16.T"),
        *to_integers("f32", WHOLE + "</.ftz>"),
        *to_integers("f64 f16", WHOLE),
        ("bf16", "u16 T", f"cvt{WHOLE}.<u16/s16>.T"),
        *list(to_integers("bf16", WHOLE))[1:],
        ("f32", "T T", "cvt</.rni/.rzi/.rmi/.rpi></.ftz></.sat>.T.T"),
        ("f64 f16", "T T", "cvt</.rni/.rzi/.rmi/.rpi></.sat>.T.T"),
        ("bf16", "T T", "cvt</.rni/.rzi/.rmi/.rpi>.T.T"),
        ("", "f32 f64", f"cvt{ROUND}</.ftz></.sat>.f32.f64"),
        ("", "f32 below_normal", f"cvt{ROUND}.ftz.f32.f64 %d, %a"),
        ("", "f64 f32", "cvt</.ftz></.sat>.f64.f32"),
        ("", "f16 f32", f"cvt{ROUND}</.ftz></.sat>.f16.f32"),
        ("", "f16 f64", f"cvt{ROUND}</.sat>.f16.f64"),
        ("", "f32 f16", "cvt</.ftz></.sat>.f32.f16"),
        ("", "f64 f16", "cvt</.sat>.f64.f16"),
        ("", "bf16 f32", f"cvt{ROUND}</.ftz>.bf16.f32"),
        ("f64 f16", "bf16 T", f"cvt{ROUND}.bf16.T"),
        ("", "f32 bf16", "cvt</.ftz>.f32.bf16"),
        ("", "f64 bf16", "cvt.f64.bf16"),
        ("", "f16 bf16", f"cvt{ROUND}.f16.bf16"),
        ("f16 bf16", "T f32", "cvt<.rn/.rz><.relu/.satfinite/.relu.satfinite>.T.f32"),
        ("f16x2 bf16x2", "T f32 f32", "cvt<.rn/.rz></.relu></.satfinite>.T.f32"),
        ("", "f32 f32", "cvt<.rna/.rna.satfinite/.rn/.rz/.rn.relu/.rz.relu>.tf32.f32"),
        ("e4m3x2 e5m2x2", "T f32", "cvt.rn.satfinite</.relu>.T.f32 %d, <%a, 1.0/1.0, %a>"),
        ("e4m3x2 e5m2x2", "T f16x2", "cvt.rn.satfinite</.relu>.T.f16x2"),
        ("e4m3x2 e5m2x2", "f16x2 fp8s", "cvt.rn</.relu>.f16x2.T"),
        ("", "u32 s32 s32", "cvt.pack.sat.<u16/s16>.s32"),
        ("", "u32 s32 s32 b32", "cvt.pack.sat.<u2/s2/u4/s4/u8/s8>.s32.b32"),
    )


def atomics(rounds: int) -> Iterator[Probe]:
    """The result is what the instruction leaves in a cell that held `%a`."""

    def in_cell(name: str, space: str, code: str) -> tuple[str, str, str]:
        cell, bits = "[%cell]" if space == "global" else "[%own]", TYPES[name][0]
        code = code.replace("CELL", cell).replace("SPACE", space)
        return name, "T T T", f"st.{space}.b{bits} {cell}, %a; {code}; ld.volatile.{space}.b{bits} %d, {cell}"

    operations = {"u32": "<add/min/max/inc/dec>", "s32": "<add/min/max>", "u64": "<add/min/max>", "s64": "<min/max>"}
    operations |= {"b32": "<and/or/xor>", "b64": "<and/or/xor>", "f32": "add", "f64": "add"}
    operations |= dict.fromkeys(["f16", "f16x2", "bf16", "bf16x2"], "add.noftz")
    lines = []
    for space in "global", "shared":
        for name, operation in operations.items():
            lines.append(in_cell(name, space, f"atom.SPACE.{operation}.T %d, CELL, %b"))
            if "f" in name:
                lines.append(in_cell(name, space, f"red.SPACE.{operation}.T CELL, %b"))
        lines += (in_cell(name, space, "atom.SPACE.cas.T %d, CELL, %b, 5") for name in ("b16", "b32", "b64"))
    lines.append(in_cell("f32x2", "global", "mov.b64 {%r0, %r1}, %b; red.global.add.v2.f32 CELL, {%r0, %r1}"))
    for name in "f16", "bf16":
        code = f"mov.b32 {{%h0, %h1}}, %b; red.global.<add/min/max>.noftz.v2.{name} CELL, {{%h0, %h1}}"
        lines.append(in_cell(name + "x2", "global", code))
    return table(rounds, *lines)


def warps(rounds: int) -> Iterator[Probe]:
    lower = "mov.u32 %d, 7; setp.lt.u32 %p0, %thread, 16"
    some = "mov.u32 %d, 7; and.b32 %r0, %thread, 6; setp.eq.u32 %p0, %r0, 6"
    return table(
        rounds,
        ("", "u32 u32 amount segment", "shfl.sync.<up/down/bfly/idx>.b32 %d, %a, %b, %c, -1"),
        (
            "",
            "u32 u32 amount segment",
            "shfl.sync.<up/down/bfly/idx>.b32 %d|%p0, %a, %b, %c, -1; selp.u32 %d, 1, 0, %p0",
        ),
        # The upper half of the warp is read from, but is switched off, has branched away, or has exited.
        ("", "u32 u32", f"{lower}; @%p0 shfl.sync.down.b32 %d, %a, 8, 31, 0xffff"),
        ("", "u32 u32", f"{lower}; @!%p0 bra past; shfl.sync.down.b32 %d, %a, 8, 31, 0xffff; past: add.u32 %d, %d, %a"),
        ("0xffff -1", "u32 u32", f"{lower}; @!%p0 exit; shfl.sync.down.b32 %d, %a, 8, 31, T"),
        (
            "",
            "u32 few",
            "setp.ne.u32 %p0, %a, 0; vote.sync.<all/any/uni>.pred %p1, </!>%p0, -1; selp.u32 %d, 1, 0, %p1",
        ),
        ("", "u32 few", "setp.ne.u32 %p0, %a, 0; vote.sync.ballot.b32 %d, </!>%p0, -1"),
        ("", "u32 few", f"{lower}; @!%p0 exit; setp.ne.u32 %p1, %a, 0; vote.sync.ballot.b32 %d, %p1, -1"),
        ("b32 b64", "u32 T few few", "match.<any/all>.sync.T %d, %a, -1"),
        (
            "",
            "u32 u32",
            "redux.sync.<add.u32/min.u32/max.u32/add.s32/min.s32/max.s32/and.b32/or.b32/xor.b32> %d, %a, -1",
        ),
        ("", "u32 u32", f"{some}; @%p0 redux.sync.add.u32 %d, %a, 0xc0c0c0c0"),
        ("", "u32 few", "elect.sync %d|%p1, -1; @%p1 add.u32 %d, %d, 100"),
        (
            "",
            "u32 few",
            f"{some}; @!%p0 bra past; elect.sync %d|%p1, 0xc0c0c0c0; @%p1 add.u32 %d, %d, 100; past: not.b32 %d, %d",
        ),
        ("", "u32 few", "mov.u32 %d, <%laneid/%lanemask_eq/%lanemask_lt/%lanemask_le/%lanemask_gt/%lanemask_ge>"),
        ("", "u32 u32", "movmatrix.sync.aligned.m8n8.trans.b16"),
    )
