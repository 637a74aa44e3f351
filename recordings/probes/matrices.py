"""`mma`, `wmma`, `ldmatrix` and `stmatrix`. A product has a block of one warp for each kind of numbers."""

import re
from collections.abc import Iterator
from random import Random

from probe import POISON, Launch, Probe, Tolerance, kernel, pack, spellings, vector

from .bounds import any_nan
from .values import FLOATS

# The kinds of numbers. `spread` ones are cut off when aligned, `tiny` ones are or give subnormals, `huge` ones
# overflow, `special` ones have a few infinities and NaNs, `zeros` are mostly zeros, and `signs` make every product -0.
TRIALS = ("ordinary", "spread", "tiny", "huge", "special", "zeros", "signs")


def bits_of(element: str) -> int:
    return FLOATS[element].sign.bit_length() if element in FLOATS else int(element[1:])


def elements(random: Random, element: str, trial: str, size: int, matrix: str) -> bytes:
    """`size` bytes of the matrix `a`, `b` or `c`."""
    is_sum = matrix == "c"
    if element not in FLOATS:
        if is_sum and trial != "ordinary":
            return pack(
                [
                    (1 << 31) + random.randint(-1, 1) * random.getrandbits(random.randint(1, 17))
                    for _ in range(size // 4)
                ],
                32,
            )
        return pack([random.getrandbits(10) for _ in range(size // 4)], 32) if is_sum else random.randbytes(size)
    kind = FLOATS[element]
    # A factor of a wide format has half the range, so that the products reach the limit of the sum's.
    reach = kind.bias if is_sum or kind.bias < 127 else kind.bias // 2 + 4

    def draw() -> int:
        sign = kind.sign * random.getrandbits(1)
        if trial == "signs":
            return sign if is_sum else kind.sign if matrix == "a" else kind.power(0)
        if trial == "spread":
            return kind.between(random, -12, 5)
        if trial == "tiny":
            return kind.between(random, -reach - 4, -reach + 2) if random.getrandbits(2) else sign
        if trial == "huge":
            return kind.between(
                random, *((reach - 3, reach) if is_sum else (3, 7) if reach < 16 else (reach - 8, reach - 4))
            )
        if trial == "special" and random.randrange(40) == 0:
            return sign | random.choice([kind.infinity, kind.infinity, kind.infinity | 1, kind.sign - 1, 0, 1])
        if trial == "zeros":
            return random.choice([kind.power(0), kind.least_normal - 1]) | sign if random.randrange(12) == 0 else sign
        return kind.between(random, -2, 1)

    return pack([draw() for _ in range(size * 8 // bits_of(element))], bits_of(element))


def trials(element: str, rounds: int) -> tuple[str, ...]:
    return (TRIALS if element in FLOATS else ("ordinary", "huge")) * rounds


def metadata(random: Random, element: str, lanes: int, is_ordered: bool = True) -> bytes:
    """Which elements of a sparse matrix are kept."""
    fields = [0b0100, 0b1110] if element == "tf32" else [0b0100, 0b1000, 0b1100, 0b1001, 0b1101, 0b1110]
    if not is_ordered and element != "tf32":
        fields += [0b0001, 0b0110, 0b1011]
    return bytes(random.choice(fields) | random.choice(fields) << 4 for _ in range(4 * lanes))


def tolerance(result: str) -> Tolerance | None:
    """Which of several NaNs a double product gives is left open, as it is for `fma`."""
    return any_nan(FLOATS[result]) if result == "f64" else None


def shape_of(opcode: str) -> tuple[int, int, int]:
    m, n, k = re.findall(r"\.m(\d+)n(\d+)k(\d+)", opcode)[0]
    return int(m), int(n), int(k)


def types_of(opcode: str) -> list[str]:
    return [name for name in opcode.split(".") if name in FLOATS or re.fullmatch(r"[sub]\d+", name)]


def move(prefix: str, count: int, bits: int, lanes: int, offset: int, stores: bool = False) -> str:
    """Loads registers from `%in` or stores them to `%out`, which are the thread's own, `lanes` elements apart."""
    places = [(f"{prefix}{index}", offset + index * lanes * bits // 8) for index in range(count)]
    if stores:
        return "".join(f"st.global.b{bits} [%out+{at}], {name};\n" for name, at in places)
    return "".join(f"ld.global.b{bits} {name}, [%in+{at}];\n" for name, at in places)


def own_addresses(input_bytes: int, output_bytes: int, thread_bytes: int) -> str:
    """Moves `%in` and `%out` to the thread's place in its block's share."""
    return "".join(
        f"mad.wide.u32 {name}, %block, {size}, {name}; mad.wide.u32 {name}, %thread, {thread_bytes}, {name};\n"
        for name, size in (("%in", input_bytes), ("%out", output_bytes))
    )


def mma(opcode: str, rounds: int, selector: int = 0) -> Probe:
    (m, n, k), (d, a, b, c), is_sparse = shape_of(opcode), types_of(opcode), ".sp" in opcode
    products, bits = 4 if a == "f16" and k == 4 else 1, max(bits_of(d), 32)
    counts = {"%a": (a, m * k // (1 + is_sparse)), "%b": (b, n * k), "%c": (c, m * n), "%d": (d, m * n)}
    sizes = {name: products * count * bits_of(element) // 8 for name, (element, count) in counts.items()}
    registers = {name: size // (4 * bits) for name, size in sizes.items()}
    body, offset = f".reg .b{bits} %a<8>, %b<8>, %c<8>, %d<8>;\n", 0
    body += own_addresses(sum(sizes.values()) - sizes["%d"] + 128 * is_sparse, sizes["%d"], bits // 8)
    for name in "%a", "%b", "%c":
        body, offset = body + move(name, registers[name], bits, 32, offset), offset + sizes[name]
    body += move("%r", is_sparse, 32, 32, offset)
    body += f"{opcode} " + ", ".join(vector(name, registers[name]) for name in ("%d", "%a", "%b", "%c"))
    body += f", %r0, {selector};\n" if is_sparse else ";\n"
    body += move("%d", registers["%d"], bits, 32, 0, stores=True)
    random, kinds, data = Random(opcode), trials(a, rounds), b""
    for trial in kinds:
        data += b"".join(elements(random, counts[name][0], trial, sizes[name], name[1]) for name in ("%a", "%b", "%c"))
        data += metadata(random, a, 32, "ordered" in opcode) if is_sparse else b""
    name, launch = f"{opcode} {selector}" if is_sparse else opcode, Launch((32, 1, 1), (len(kinds), 1, 1))
    output, parts = POISON * sizes["%d"] * len(kinds), [f"{name} {kind}" for kind in kinds]
    return Probe(
        name, kernel(body), launch, data, output, parts=parts, element_bytes=bits_of(d) // 8, tolerance=tolerance(d)
    )


def fragment(matrix: str, shape: str, element: str) -> tuple[int, int, int]:
    """The bytes of a matrix of `wmma`, how many registers hold it, and their width."""
    m, n, k = shape_of("." + shape)
    size, bits = {"a": m * k, "b": n * k}.get(matrix, m * n) * bits_of(element) // 8, max(bits_of(element), 32)
    return size, 8 if element == "f16" and matrix in "ab" else size // (4 * bits), bits


def wmma_layout(opcode: str) -> Probe:
    """Which lane has which element. Elements count up, or are random if they are too narrow for that."""
    _, direction, matrix, _, _, _, shape, element = opcode.split(".")
    size, count, bits = fragment(matrix, shape, element)
    body, width = f".reg .b{bits} %a<8>;\n", bits_of(element)
    data = (
        pack(range(size * 8 // width), width)
        if width > 8 or size <= 256 and width == 8
        else Random(opcode).randbytes(size)
    )
    if direction == "load":
        body += f"{opcode} {vector('%a', count)}, [%in];\n" + own_addresses(0, 0, bits // 8)
        body += move("%a", count, bits, 32, 0, stores=True)
    else:
        body += "mov.u64 %l0, %out;\n" + own_addresses(0, 0, bits // 8) + move("%a", count, bits, 32, 0)
        body += f"{opcode} [%l0], {vector('%a', count)};"
    return Probe(
        opcode, kernel(body), Launch((32, 1, 1)), data, POISON * count * 4 * bits, element_bytes=max(width // 8, 1)
    )


def wmma(opcode: str, rounds: int) -> Probe:
    """A product from memory to memory, which does not depend on the fragments' layout."""
    types, shape = types_of(opcode), "m{}n{}k{}".format(*shape_of(opcode))
    d, a, b, c = types if len(types) == 4 else (types[0], "f16", "f16", types[1])
    layouts = dict(zip("abcd", [*re.findall("row|col", opcode), "row", "row"]))
    matrices = {name: (element, *fragment(name, shape, element)) for name, element in zip("abcd", (a, b, c, d))}
    operands = {name: vector("%" + name, count) for name, (_, _, count, _) in matrices.items()}
    size = matrices["d"][1]
    body, offset = f".reg .b{matrices['d'][3]} %a<8>, %b<8>, %c<8>, %d<8>;\n", 0
    body += own_addresses(sum(matrices[name][1] for name in "abc"), size, 0)
    for name in "abc":
        body += f"wmma.load.{name}.sync.aligned.{layouts[name]}.{shape}.{matrices[name][0]} "
        body += f"{operands[name]}, [%in+{offset}];\n"
        offset += matrices[name][1]
    body += f"{opcode} {', '.join(operands[name] for name in 'dabc')};\n"
    body += f"wmma.store.d.sync.aligned.row.{shape}.{d} [%out], {operands['d']};"
    random, kinds = Random(opcode), trials(a, rounds)
    data = b"".join(
        elements(random, matrices[name][0], trial, matrices[name][1], name) for trial in kinds for name in "abc"
    )
    launch = Launch((32, 1, 1), (len(kinds), 1, 1))
    output, parts = POISON * size * len(kinds), [f"{opcode} {kind}" for kind in kinds]
    return Probe(
        opcode, kernel(body), launch, data, output, parts=parts, element_bytes=bits_of(d) // 8, tolerance=tolerance(d)
    )


def matrix_rows(opcode: str) -> Probe:
    """The lanes name the rows out of order."""
    registers = vector("%r", int(re.findall(r"\.x(\d)", opcode)[0]))
    operands = f"{registers}, [%r6]" if opcode.startswith("ld") else f"[%r6], {registers}"
    body = f"""{own_addresses(0, 0, 16)}
mov.u32 %r4, tile; mad.lo.u32 %r5, %thread, 16, %r4;
mad.lo.u32 %r6, %thread, 5, 3; and.b32 %r6, %r6, 31; mad.lo.u32 %r6, %r6, 16, %r4;
ld.global.v4.b32 {vector("%r", 4)}, [%in]; st.shared.v4.b32 [%r5], {vector("%r", 4)}; bar.sync 0;
{opcode} {operands}; bar.sync 0;
st.global.v4.b32 [%out], {vector("%r", 4)};
ld.shared.v4.b32 {vector("%r", 4)}, [%r5]; st.global.v4.b32 [%out+512], {vector("%r", 4)};"""
    ptx = kernel(body, ".shared .align 16 .b8 tile[512];")
    return Probe(opcode, ptx, Launch((32, 1, 1)), pack(range(256), 16), POISON * 1024, element_bytes=2)


def probes(rounds: int) -> Iterator[Probe]:
    def each(prefix: str, *patterns: str) -> list[str]:
        return [opcode for pattern in patterns for opcode in spellings(prefix + pattern)]

    for opcode in each(
        "mma.sync.aligned.",
        "m8n8k4.<row.col/col.row>.<f32.f16.f16.f32/f16.f16.f16.f16>",
        "m8n8k4.row.row.f32.f16.f16.f16",
        "<m16n8k8/m16n8k16>.row.col.<f32.f16.f16.f32/f16.f16.f16.f16/f32.bf16.bf16.f32>",
        "<m16n8k4/m16n8k8>.row.col.f32.tf32.tf32.f32",
        "<m16n8k16/m16n8k32>.row.col.<f32.e4m3.e4m3.f32/f32.e5m2.e5m2.f32/f16.e4m3.e5m2.f16>",
        "m16n8k32.row.col.f32.e5m2.e4m3.f32",
        "m8n8k4.row.col</.rz/.rm/.rp>.f64.f64.f64.f64",
        "<m16n8k4/m16n8k8/m16n8k16>.row.col.f64.f64.f64.f64",
        "<m8n8k16/m16n8k16/m16n8k32>.row.col</.satfinite>.s32.<s8.s8/u8.s8>.s32",
        "<m8n8k32/m16n8k32/m16n8k64>.row.col</.satfinite>.s32.<s4.s4/s4.u4>.s32",
        "<m8n8k128/m16n8k128/m16n8k256>.row.col.s32.b1.b1.s32.<xor/and>.popc",
    ):
        yield mma(opcode, rounds)
    for last_selector, pattern in (
        (3, "m16n8k16.row.col.<f32.f16.f16.f32/f16.f16.f16.f16/f32.bf16.bf16.f32>"),
        (1, "m16n8k32.row.col.<f32.f16.f16.f32/f16.f16.f16.f16/f32.bf16.bf16.f32>"),
        (2, "m16n8k8.row.col.f32.tf32.tf32.f32"),
        (1, "m16n8k16.row.col.f32.tf32.tf32.f32"),
        (0, "m16n8k64.row.col.f32.<e4m3.e4m3/e5m2.e4m3>.f32"),
        (1, "<m16n8k32.row.col.s32.s8.u8/m16n8k64.row.col.s32.u4.s4>.s32"),
        (0, "<m16n8k64.row.col.satfinite.s32.s8.s8/m16n8k128.row.col.satfinite.s32.s4.s4>.s32"),
    ):
        yield from (
            mma(opcode, rounds, last_selector) for opcode in each("mma.sp::ordered_metadata.sync.aligned.", pattern)
        )
    for opcode in each("mma.sp.sync.aligned.m16n8k32.row.col.", "<f32.f16.f16.f32/s32.s8.s8.s32>"):
        yield mma(opcode, rounds)
    k16 = "<m16n16k16/m8n32k16/m32n8k16>"
    for opcode in each(
        "wmma.mma.",
        f"sync.aligned.row.col.{k16}.<f32.f32/s32.s8.s8.s32>",
        "sync.aligned.col.row.m16n16k16.<f16.f16/f16.f32/f32.f16/f32.bf16.bf16.f32/s32.u8.u8.s32.satfinite>",
        "sync.aligned.row.row.<m16n16k8.f32.tf32.tf32.f32/m8n8k4.f64.f64.f64.f64>",
        "sync.aligned.row.col.m8n8k32.s32.s4.s4.s32",
        "<xor/and>.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32",
    ):
        yield wmma(opcode, rounds)
    layouts = each("wmma.load.<a/b>.sync.aligned.<row/col>.", f"{k16}.<f16/bf16/s8>", "m16n16k8.tf32", "m8n8k4.f64")
    layouts += each("wmma.load.<a.sync.aligned.row/b.sync.aligned.col>.", "m8n8k32.s4", "m8n8k128.b1")
    sums = f"{k16}.<f16/f32/s32>", "<m16n16k8.f32/m8n8k4.f64/m8n8k32.s32/m8n8k128.s32>"
    yield from map(wmma_layout, layouts + each("wmma.<load.c/store.d>.sync.aligned.<row/col>.", *sums))
    yield from map(matrix_rows, spellings("<ld/st>matrix.sync.aligned.m8n8.<x1/x2/x4></.trans>.shared.b16"))
