"""Bulk and tensor copies, their reductions, and the arguments that a tensor map may have.

A map's own bytes are opaque, and are never recorded. On the H100, the NaN that fills a box has 0x7ff7 in every
16 bits, a load of `tf32` rounds each element to that, and a box whose first element is not aligned to 16 bytes is an
illegal instruction, as is a store at a negative coordinate.
"""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import Any

from probe import POISON, Launch, Probe, TensorMap, kernel, pack, spellings

from .values import TYPES, rows

# In the order of CUtensorMapDataType.
ELEMENTS = "u8 u16 u32 s32 u64 s64 f16 f32 f64 bf16 f32_ftz tf32 tf32_ftz".split()
ELEMENT_BYTES = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4]
U16 = ELEMENTS.index("u16")
COUNTING = pack(range(1, 32769), 16)
MAP = ".param .align 64 .b8 map[128]"
ON_BARRIER = "mbarrier::complete_tx::bytes"
# It gives up, so that a wrong count of bytes is a result and not a hang.
WAIT = """mov.u32 %r6, 0;
wait: nanosleep.u32 1000; mbarrier.test_wait.parity.shared.b64 %p1, [barrier], 0;
add.u32 %r6, %r6, 1; setp.lt.and.u32 %p2, %r6, 20000, !%p1; @%p2 bra wait;"""


def each_word(label: str, size: int, code: str) -> str:
    """A loop over the tile for one thread. `%r1` is a word's address, and `%l1` its offset."""
    return f"""mov.u32 %r1, tile; mov.u64 %l1, 0;
{label}: {code}; add.u32 %r1, %r1, 4; add.u64 %l1, %l1, 4; setp.lt.u64 %p0, %l1, {size}; @%p0 bra {label};
"""


def module(body: str, size: int, has_map: bool) -> str:
    start = "mov.u64 %l0, map; cvta.param.u64 %l0, %l0;\n" if has_map else ""
    declarations = f".shared .align 1024 .b8 tile[{size}]; .shared .align 8 .b64 barrier;"
    return kernel(start + body, declarations, MAP if has_map else "", target="sm_90a")


def load(
    name: str, tensor: TensorMap | None, copy: str, expected: int, size: int, data: bytes = COUNTING, first: str = ""
) -> Probe:
    """The output is the tile, and then whether the barrier saw `expected` bytes. A whole warp runs `first`."""
    body = first and f"{first}; bar.sync 0; setp.ne.u32 %p0, %thread, 0; @%p0 exit;\n"
    body += f"""{each_word("clear", size, "st.shared.b32 [%r1], 0xeeeeeeee")}
mbarrier.init.shared.b64 [barrier], 1; fence.proxy.async;
mbarrier.arrive.expect_tx.shared.b64 _, [barrier], {expected};
{copy};
{WAIT}
{each_word("dump", size, "ld.shared.b32 %r2, [%r1]; add.u64 %l2, %out, %l1; st.global.b32 [%l2], %r2")}
selp.u32 %r2, 1, 0, %p1; st.global.b32 [%out+{size}], %r2;"""
    return Probe(
        name,
        module(body, size, bool(tensor)),
        Launch((32 if first else 1, 1, 1)),
        data,
        POISON * (size + 4),
        tensor,
        element_bytes=2,
    )


def store(name: str, tensor: TensorMap | None, copy: str, tile: bytes, before: bytes) -> Probe:
    body = each_word("fill", len(tile), "add.u64 %l2, %in, %l1; ld.global.b32 %r2, [%l2]; st.shared.b32 [%r1], %r2")
    body += f"fence.proxy.async;\n{copy};\ncp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
    tensor = tensor and dataclasses.replace(tensor, is_of_output=True)
    return Probe(name, module(body, len(tile), bool(tensor)), Launch((1, 1, 1)), tile, before, tensor, element_bytes=2)


def dense(type: int, size: Sequence[int], box: Sequence[int], **rest: Any) -> TensorMap:
    first = 8 << rest["interleave"] if rest.get("interleave") else ELEMENT_BYTES[type]
    strides = tuple(-(-first * size[0] // 16) * 16 * math.prod(size[1:axis]) for axis in range(1, len(size)))
    return TensorMap(type, tuple(size), strides, tuple(box), **rest)


def describe(tensor: TensorMap) -> str:
    changed = {field.name: getattr(tensor, field.name) for field in dataclasses.fields(tensor)}
    changed = {name: value for name, value in changed.items() if value != getattr(TensorMap, name, ...)}
    return " ".join(f"{name}={value}".replace(" ", "") for name, value in changed.items())


def braces(numbers: Sequence[int]) -> str:
    return "{" + ", ".join(map(str, numbers)) + "}"


def box_bytes(tensor: TensorMap) -> int:
    if tensor.corners:
        return math.prod(tensor.box) * ELEMENT_BYTES[tensor.type]
    steps = tensor.steps if tensor.interleave else (1, *tensor.steps[1:])
    counts = [-(-length // step) for length, step in zip(tensor.box, steps)]
    if tensor.interleave:
        # The first axis counts slices of 16 or 32 bytes, and a box has one slice of channels whatever it asks for.
        return (8 << tensor.interleave) * math.prod(counts) // counts[-2]
    return ELEMENT_BYTES[tensor.type] * math.prod(counts)


def load_box(
    tensor: TensorMap, at: Sequence[int], to: int = 0, offsets: Sequence[int] = (), data: bytes = COUNTING
) -> Probe:
    mode, extra = (".im2col", ", " + braces(offsets)) if tensor.corners else ("", "")
    opcode = f"cp.async.bulk.tensor.{len(at)}d.shared::cluster.global{mode}.{ON_BARRIER}"
    copy = f"{opcode} [tile+{to}], [%l0, {braces(at)}], [barrier]{extra}"
    name = f"load {describe(tensor)} at {braces(at)}{extra} to {to}"
    return load(
        name, tensor, copy, box_bytes(tensor), 4096 if to + box_bytes(tensor) > 256 or tensor.swizzle else 1024, data
    )


def store_box(tensor: TensorMap, at: Sequence[int]) -> Probe:
    mode = ".im2col_no_offs" if tensor.corners else ""
    copy = f"cp.async.bulk.tensor.{len(at)}d.global.shared::cta{mode}.bulk_group [%l0, {braces(at)}], [tile]"
    return store(f"store {describe(tensor)} at {braces(at)}", tensor, copy, COUNTING[:2048], POISON * 8192)


def boxes() -> Iterator[Probe]:
    for rank in range(1, 6):
        tensor = dense(U16, (21, 5, 3, 3, 2)[:rank], (16, 3, 2, 2, 2)[:rank])
        for at in (0, 0, 0, 0, 0), (8, 3, 2, 1, 1), (-8, -1, -1, 0, -1):
            yield load_box(tensor, at[:rank])
        yield store_box(tensor, (8, 3, 2, 1, 1)[:rank])
    for swizzle, width in (1, 16), (2, 32), (3, 64):
        for inner in width, width // 2, *([24] if swizzle > 1 else []):
            tensor = dense(U16, (80, 40), (inner, 12), swizzle=swizzle)
            yield from (load_box(tensor, (8, 1)), store_box(tensor, (8, 1)))
        tensor = dense(U16, (80, 40), (width, 12), swizzle=swizzle)
        yield from (load_box(tensor, (0, 0), 384), load_box(tensor, (72, 35)))
        yield load_box(dense(U16, (80, 8, 4), (width, 3, 3), swizzle=swizzle), (0, 1, 1))
    plain = dense(U16, (40, 20), (16, 4))
    # Wholly outside, and then three that break a rule of alignment or sign.
    yield from (
        load_box(plain, (64, 0)),
        load_box(plain, (3, 0)),
        load_box(plain, (0, 0), 16),
        store_box(plain, (-8, -1)),
    )
    for steps in (1, 2, 1), (1, 3, 2), (2, 1, 1):
        tensor = dense(U16, (40, 12, 5), (16, 7, 4), steps=steps)
        yield from (load_box(tensor, (8, 7, 1)), store_box(tensor, (8, 7, 1)))
    for interleave, swizzle, steps in (
        (1, 0, (1, 1, 1)),
        (1, 0, (2, 1, 1)),
        (1, 1, (1, 1, 1)),
        (1, 3, (1, 1, 1)),
        (2, 1, (1, 1, 1)),
    ):
        tensor = dense(U16, (12, 5, 4), (8, 2, 2), interleave=interleave, swizzle=swizzle, steps=steps)
        yield from (load_box(tensor, (0, 0, 0)), load_box(tensor, (7, 1, 3)))
    yield store_box(dense(U16, (12, 5, 4), (8, 2, 2), interleave=1), (7, 1, 2))
    for rank in 4, 5:
        yield load_box(dense(U16, (12, 5, 4, 3, 3)[:rank], (8, 3, 2, 2, 2)[:rank], interleave=1), (1,) * rank)
    for type, name in enumerate(ELEMENTS):
        if "f" in name:
            bits = 8 * ELEMENT_BYTES[type]
            data = pack([row[0] for row in rows((name.removesuffix("_ftz"),), 1)], bits)
            count = min(len(data) // ELEMENT_BYTES[type], 232) // 8 * 8
            yield load_box(dense(type, (count - 1,), (count + 8,), fill=1), (0,), data=data)
    yield load_box(dense(0, (100, 9), (32, 4)), (80, 7))


def columns() -> Iterator[Probe]:
    """The mode `im2col`."""
    for lower, upper, steps, at, offsets in (
        ((0,), (0,), (1, 1, 1), (0, 2, 0), (0,)),
        ((-1,), (-1,), (1, 2, 1), (8, -1, 1), (2,)),
        ((0, 0), (0, 0), (1, 1, 1, 1), (0, 0, 0, 0), (0, 0)),
        ((-1, -1), (-1, -1), (1, 1, 1, 1), (8, 3, 2, 0), (0, 0)),
        ((-1, -1), (-1, -1), (1, 1, 1, 1), (16, -1, -1, 1), (2, 1)),
        ((0, -1), (-2, 0), (1, 1, 1, 1), (0, 1, 2, 2), (2, 0)),
        ((-1, -1), (-1, -1), (1, 2, 3, 1), (0, 1, -1, 0), (1, 1)),
        ((-1, 0, -1), (0, -1, -1), (1, 1, 2, 1, 1), (0, 2, 0, 1, 0), (1, 0, 2)),
    ):
        size = (24, *(6, 4, 3)[: len(lower)], 3)
        for swizzle in (0, 1) if offsets == (0, 0) else (0,):
            yield load_box(
                dense(U16, size, (16, 20), steps=steps, corners=(lower, upper), swizzle=swizzle), at, 0, offsets
            )
    yield store_box(dense(U16, (24, 6, 4, 3), (16, 20), corners=((0, 0), (-1, -1))), (8, 1, 1, 0))


def reductions() -> Iterator[Probe]:
    """On every pair of edge values."""
    integers = {"u32": "add/min/max/inc/dec", "s32": "add/min/max", "u64": "add/min/max", "s64": "min/max"}
    floats = {"f16": "add/min/max", "bf16": "add/min/max", "f32": "add", "f64": "add"}
    others = {"b32": "and/or/xor", "f32_ftz": "add", "tf32": "add", "tf32_ftz": "add"}
    for name, operations in (integers | floats | others).items():
        element = name.removesuffix("_ftz")
        before, tile = (pack(column[:256], TYPES[element][0])[:2048] for column in zip(*rows((element, element), 2)))
        for operation in operations.split("/"):
            if name in integers | floats or name == "b32":
                exact = ".noftz" if name.endswith("16") and operation == "add" else ""
                opcode = f"cp.reduce.async.bulk.global.shared::cta.bulk_group.{operation}{exact}.{name}"
                yield store(opcode, None, f"{opcode} [%out], [tile], {len(tile)}", tile, before)
            tensor = dense(ELEMENTS.index(name.replace("b32", "u32")), (256,), (256,))
            opcode = f"cp.reduce.async.bulk.tensor.1d.global.shared::cta.{operation}.bulk_group"
            yield store(f"{opcode} {name}", tensor, f"{opcode} [%l0, {{0}}], [tile]", tile, before)


def replacements() -> Iterator[Probe]:
    """A kernel changes one field of a map, through shared memory and the end of the input, and then loads with it."""
    for field, operands, expected in (
        ("global_address.shared::cta.b1024.b64", "%l3", 128),
        ("box_dim.shared::cta.b1024.b32", "1, 2", 64),
        ("global_dim.shared::cta.b1024.b32", "0, 13", 128),
        ("global_stride.shared::cta.b1024.b64", "0, 160", 128),
        ("element_stride.shared::cta.b1024.b32", "1, 2", 64),
        ("elemtype.shared::cta.b1024.b32", "0", 64),
        ("swizzle_mode.shared::cta.b1024.b32", "1", 128),
    ):
        first = f"""mov.u32 %r1, tile; mad.lo.u32 %r1, %thread, 4, %r1; mad.wide.u32 %l2, %thread, 4, %l0;
ld.b32 %r2, [%l2]; st.shared.b32 [%r1], %r2; bar.sync 0;
add.u64 %l3, %in, 256; setp.eq.u32 %p0, %thread, 0; @%p0 tensormap.replace.tile.{field} [tile], {operands}; bar.sync 0;
add.u64 %l4, %in, 32768;
tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%l4], [tile], 128;
cvta.global.u64 %l4, %l4; fence.proxy.tensormap::generic.acquire.gpu [%l4], 128"""
        copy = f"cp.async.bulk.tensor.2d.shared::cluster.global.{ON_BARRIER} [tile], [%l4, {{0, 1}}], [barrier]"
        yield load(f"tensormap.replace.tile.{field}", dense(U16, (40, 20), (16, 4)), copy, expected, 256, first=first)


def encodings() -> Iterator[Probe]:
    """Only the status of the call matters: the kernel does nothing."""
    tiled = TensorMap(U16, (64, 8, 4), (128, 1024), (16, 2, 2))
    im2col = TensorMap(U16, (64, 8, 8, 4), (128, 1024, 8192), (16, 8), corners=((0, 0), (0, 0)))
    common: dict[str, list[Any]] = {
        "type": [0, 12, 13, 14, 15, 16],
        "offset": [8, 16],
        "steps": [(0, 1, 1, 1), (8, 1, 1, 1), (9, 1, 1, 1), (1, 0, 1, 1), (1, 8, 1, 1), (1, 9, 1, 1)],
        "interleave": [1, 2, 3],
        "swizzle": [1, 2, 3, 4, 5, 6, 7],
        "promotion": [3, 4],
        "fill": [1, 2],
    }
    of_tiled: dict[str, list[Any]] = {
        "size": [(), (64,), (0, 8, 4), (64, 0, 4), (1, 1, 1), (1 << 32, 8, 4), ((1 << 32) + 1, 8, 4), (64, 8, 1 << 32)],
        "strides": [(0, 0), (8, 1024), (16, 16), (136, 1024), (1024, 128), (128, (1 << 40) - 16), (128, 1 << 40)],
        "box": [(0, 2, 2), (4, 2, 2), (8, 0, 2), (12, 2, 2), (256, 2, 2), (264, 2, 2), (8, 256, 2), (8, 257, 2)],
    }
    of_tiled["box"] += [(256, 256, 1), (256, 227, 2), (256, 228, 2), (256, 229, 2), (256, 256, 2), (256, 256, 256)]
    of_im2col: dict[str, list[Any]] = {
        "size": [(64, 8), (64, 8, 8)],
        "box": [(0, 8), (4, 8), (256, 8), (264, 8), (16, 0), (16, 1024), (16, 1025), (256, 1024)],
        "corners": [((low, 0), (high, 0)) for low, high in ((-128, 127), (-129, 0), (0, 128), (7, 0), (8, 0), (0, -8))],
    }
    changes: list[tuple[TensorMap, dict[str, Any]]] = [
        (tensor, {name: value})
        for tensor, own in ((tiled, of_tiled), (im2col, of_im2col))
        for name, values in (common | own).items()
        for value in values
    ]
    wide, two = {"interleave": 2, "swizzle": 1}, {"size": (64, 8), "strides": (128,), "box": (16, 2)}
    both: list[dict[str, Any]] = [wide, wide | {"offset": 16}, wide | {"strides": (144, 1152)}, wide | {"swizzle": 2}]
    both += [
        two | {"interleave": 1},
        {"interleave": 1, "box": (3, 2, 2)},
        {"interleave": 1, "swizzle": 1, "box": (64, 2, 2)},
    ]
    both += [{"swizzle": swizzle, "box": ((8 << swizzle) + 8, 2, 2)} for swizzle in (1, 2, 3)]
    both += [{"type": type, "fill": 1} for type in range(5, 13)]
    both += [{"size": (16,) * rank, "strides": (32,) * (rank - 1), "box": (8,) + (1,) * (rank - 1)} for rank in (5, 6)]
    for tensor, change in changes + [(tiled, change) for change in both]:
        tensor = dataclasses.replace(tensor, **change)
        yield Probe(f"encode {describe(tensor)}", kernel("", "", MAP), Launch((1, 1, 1)), bytes(64), POISON * 4, tensor)


def probes(_rounds: int) -> Iterator[Probe]:
    for opcode in spellings(f"cp.async.bulk.shared::<cta/cluster>.global.{ON_BARRIER}"):
        yield load(opcode, None, f"{opcode} [tile+16], [%in+32], 208, [barrier]", 208, 256)
    yield load("a barrier that expects too many bytes", None, f"{opcode} [tile], [%in], 32, [barrier]", 48, 256)
    yield load(
        "a bulk copy from an address that is not aligned", None, f"{opcode} [tile], [%in+8], 32, [barrier]", 32, 256
    )
    opcode = "cp.async.bulk.global.shared::cta.bulk_group"
    yield store(opcode, None, f"{opcode} [%out+16], [tile+32], 208", COUNTING[:256], POISON * 256)
    for family in boxes, columns, reductions, replacements, encodings:
        yield from family()
