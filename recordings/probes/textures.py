"""Texture addressing and filtering, and the edges of surfaces."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from probe import POISON, Launch, Probe, Texture, Triple, kernel, pack, spellings

from .bounds import near
from .values import FLOATS

F32 = FLOATS["f32"]
FORMATS = {"u8": 1, "u16": 2, "u32": 3, "s8": 8, "s16": 9, "s32": 10, "f16": 16, "f32": 32}
MODES = "wrap", "clamp", "mirror", "border"
LAYERED, SURFACE, CUBE, GATHER = 1, 2, 4, 8
AS_INTEGER, NORMALIZED, SRGB = 1, 2, 16
BORDER = -8.0, 0.25, 300.0, 0.7


def texture(
    element: str, size: Triple, channels: int = 1, levels: int = 1, kind: str = "random", **rest: Any
) -> Texture:
    """`kind` is `random`, `edges`, or `counting` from level to level."""
    random, counter, bits = Random(element), itertools.count(1), int(element[1:])
    edges = itertools.cycle(FLOATS[element].edges()[:16] if element in FLOATS else [0])

    def draw() -> int:
        if element not in FLOATS:
            return next(counter) if kind == "counting" else random.getrandbits(bits)
        if kind == "random":
            return FLOATS[element].between(random, -3, 3)
        return next(edges) if kind == "edges" else FLOATS[element].of(next(counter))

    counts = [channels * math.prod(max(length >> level, 1) for length in size) for level in range(levels)]
    return Texture(
        size, FORMATS[element], channels, tuple(pack([draw() for _ in range(count)], bits) for count in counts), **rest
    )


def lookup(name: str, resource: Texture, code: str, operands: Sequence[Sequence[int]], results: int = 1) -> Probe:
    """The operands are `%r4` to `%r7`, the results `%r0` to `%r3`, and the object `%l0`."""
    operands = [*operands, *operands[: -len(operands) % 32]]
    body = f"""ld.param.u64 %l0, [object]; mad.wide.u32 %in, %id, 16, %in; mad.wide.u32 %out, %id, {4 * results}, %out;
ld.global.v4.b32 {{%r4, %r5, %r6, %r7}}, [%in];
{code.replace("TEXEL", "{%r0, %r1, %r2, %r3}")};
""" + "".join(f"st.global.b32 [%out+{4 * index}], %r{index};\n" for index in range(results))
    data, launch = (
        pack([value for row in operands for value in [*row, 0, 0, 0][:4]], 32),
        Launch((32, 1, 1), (len(operands) // 32, 1, 1)),
    )
    each = [tuple(row) for row in operands for _ in range(results)]
    return Probe(
        name,
        kernel(body, parameter=".param .u64 object"),
        launch,
        data,
        POISON * 4 * len(each),
        resource,
        operands=each,
    )


def points(ranges: Sequence[tuple[float, float]], count: int) -> list[list[int]]:
    random = Random(str(ranges))
    return [[F32.of(low + (high - low) * random.random()) for low, high in ranges] for _ in range(count)]


def addressing(rounds: int) -> Iterator[Probe]:
    """The texels count from 1, so a result says where it was read, and with which weight."""
    flat = "tex.1d.v4.f32.f32 TEXEL, [%l0, {%r4}]"
    for (mode, name), flags, filter, width in itertools.product(enumerate(MODES), (0, NORMALIZED), (0, 1), (5, 8)):
        scale = width if flags else 1
        resource = texture(
            "f32", (width, 0, 0), kind="counting", address_mode=mode, flags=flags, filter=filter, border=BORDER
        )
        edges = [F32.of(half / 2 / scale) + step for half in range(-6, 2 * width + 6) if half for step in (-1, 0, 1)]
        operands = [[bits] for bits in F32.edges()[:16] + edges] + points([(-9 / scale, 19 / scale)], 64 * rounds)
        yield lookup(f"{name} width={width} normalized={bool(flags)} filter={filter}", resource, flat, operands)
    for mode, filter, width in (
        (0, 0, 30001),
        (0, 1, 30001),
        *((1, 1, n) for n in (1001, 4001, 8191, 8193, 16383, 30001, 65535, 65537, 100001)),
    ):
        resource = texture("f32", (width, 0, 0), kind="counting", address_mode=mode, flags=NORMALIZED, filter=filter)
        name = f"{MODES[mode]} width={width} filter={filter}"
        yield lookup(name, resource, flat, points([(-0.2, 1.2)], 128 * rounds))
    resource = texture("f32", (9001, 7, 0), kind="counting", flags=NORMALIZED, filter=1)
    code, operands = "tex.2d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5}]", points([(0, 1)] * 2, 128 * rounds)
    yield lookup("one long axis", resource, code, operands)
    resource = texture("f32", (4, 0, 0), kind="counting", filter=1)
    yield lookup("weights in 1d", resource, flat, [[F32.of(1.5 + step / 1024)] for step in range(1024)])
    for axes, code in (
        (2, "2d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5}]"),
        (3, "3d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5, %r6, %r6}]"),
    ):
        # Each channel is 1 at one corner, so it gives that corner's weight.
        for first in range(0, 1 << axes, 4):
            corners = pack(
                [F32.of(corner == first + channel) for corner in range(1 << axes) for channel in range(4)], 32
            )
            resource = Texture((2, 2, 2 * (axes == 3)), FORMATS["f32"], 4, (corners,), filter=1)
            yield lookup(
                f"weights in {axes}d from corner {first}",
                resource,
                "tex." + code,
                points([(0.5, 1.5)] * axes, 128 * rounds),
                4,
            )
        for filter in 0, 1:
            resource = texture("f32", (5, 4, 3 * (axes == 3)), filter=filter)
            yield lookup(f"{axes}d filter={filter}", resource, "tex." + code, points([(-1, 6)] * axes, 128 * rounds))
    for mode, name in enumerate(MODES):
        resource = texture("f32", (5, 4, 0), kind="counting", address_mode=mode, border=BORDER)
        operands = [[x, y] for x in range(-2, 8) for y in (-1, 0, 3, 4)]
        yield lookup(f"{name} at integers", resource, "tex.2d.v4.f32.s32 TEXEL, [%l0, {%r4, %r5}]", operands)
        code = "tex.2d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5}], {-2, 1}"
        yield lookup(f"{name} with offsets", resource, code, points([(-1, 6)] * 2, 64))


def formats(rounds: int) -> Iterator[Probe]:
    flat = "tex.1d.v4.{}.f32 TEXEL, [%l0, {{%r4}}]"
    for element in FORMATS:
        is_float = element in FLOATS
        for channels in 1, 2, 4:
            resource = texture(
                element, (8, 0, 0), channels, flags=AS_INTEGER * (not is_float), address_mode=3, border=BORDER
            )
            code = flat.format("f32" if is_float else element[0] + "32")
            yield lookup(f"{element} x{channels} as it is", resource, code, points([(-2, 10)], 32), 4)
        if is_float or element[1:] != "32":
            for filter in 0, 1:
                resource = texture(element, (64, 0, 0), 2, filter=filter, address_mode=3, border=BORDER)
                yield lookup(
                    f"{element} as floats filter={filter}",
                    resource,
                    flat.format("f32"),
                    points([(-2, 66)], 96 * rounds),
                    2,
                )
        if is_float:
            for filter in 0, 1:
                resource, operands = (
                    texture(element, (16, 0, 0), kind="edges", filter=filter),
                    [[F32.of(n / 4)] for n in range(64)],
                )
                yield lookup(f"{element} edge values filter={filter}", resource, flat.format("f32"), operands)
    for element, size in itertools.product(("u8", "s8", "s16", "f16"), ((5, 4, 0), (5, 4, 3))):
        axes = 3 if size[2] else 2
        code = f"tex.{axes}d.v4.f32.f32 TEXEL, [%l0, {{%r4, %r5{', %r6, %r6' * (axes == 3)}}}]"
        yield lookup(
            f"{element} in {axes}d", texture(element, size, filter=1), code, points([(0, 4)] * axes, 64 * rounds)
        )
    for element in "s8", "s16":
        resource = texture(element, (8, 0, 0), 4, flags=AS_INTEGER, address_mode=3, border=(0.1, 0.2, 0.3, 0.9))
        yield lookup(f"{element} border with high bits", resource, flat.format("s32"), [[F32.of(-1)]] * 32, 4)
    for element, flags in ("u8", 0), ("s8", 0), ("u8", SRGB):
        resource, operands = (
            texture(element, (256, 0, 0), kind="counting", flags=flags),
            [[F32.of(n + 0.5)] for n in range(256)],
        )
        yield lookup(f"every {element}{' in sRGB' * bool(flags)}", resource, flat.format("f32"), operands)
    code = "tex.1d.v2.f16x2.f32 {%r0, %r1}, [%l0, {%r4}]"
    yield lookup("f32 as halves", texture("f32", (32, 0, 0), 4), code, points([(0, 32)], 32), 2)


def geometries(rounds: int) -> Iterator[Probe]:
    for channel in "rb":
        code, resource = (
            f"tld4.{channel}.2d.v4.f32.f32 TEXEL, [%l0, {{%r4, %r5}}]",
            texture("f32", (5, 4, 0), 4, 1, "counting", array_flags=GATHER),
        )
        near = [[F32.of(1.5 + step / 1024), F32.of(2)] for step in range(-16, 16)]
        yield lookup(f"tld4.{channel}", resource, code, near + points([(-1, 6)] * 2, 64 * rounds), 4)
    resource = texture("f32", (4, 3, 3), kind="counting", array_flags=LAYERED)
    operands = [
        [layer, *point] for layer in (0, 1, 2, 3, 65536, 65537, -1, 1 << 31) for point in points([(0, 4)] * 2, 4)
    ]
    yield lookup("layers", resource, "tex.a2d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5, %r6, %r6}]", operands)
    ties = [list(map(F32.of, direction)) for direction in itertools.product((-1, 0, 0.5, 1), repeat=3)]
    for filter, mode in (0, 1), (0, 0), (1, 1):
        resource = texture(
            "f32", (4, 4, 6), kind="counting", array_flags=CUBE, filter=filter, flags=NORMALIZED, address_mode=mode
        )
        code = "tex.cube.v4.f32.f32 TEXEL, [%l0, {%r4, %r5, %r6, %r6}]"
        yield lookup(f"cube {MODES[mode]} filter={filter}", resource, code, ties + points([(-1, 1)] * 3, 64 * rounds))
    # Each texel of a level holds that level's number.
    levels = tuple(pack([F32.of(level)] * (16 >> level) ** 2, 32) for level in range(5))
    for blends, bias in (0, 0.0), (1, 0.0), (1, 0.75):
        resource = Texture(
            (16, 16, 0), FORMATS["f32"], 1, levels, flags=NORMALIZED, level_filter=blends, level_bias=bias
        )
        name, place = f"level_filter={blends} bias={bias}", "2d.v4.f32.f32 TEXEL, [%l0, {0.3, 0.6}]"
        halves = [[F32.of(1.5 + step / 1024)] for step in range(-16, 16)]
        yield lookup(f"tex.level {name}", resource, f"tex.level.{place}, %r4", halves + points([(-1, 5)], 96 * rounds))
        yield lookup(
            f"tex.grad {name}",
            resource,
            f"tex.grad.{place}, {{%r4, %r5}}, {{%r6, %r7}}",
            points([(-0.4, 0.4)] * 4, 64 * rounds),
        )
        yield lookup(f"tex.base {name}", resource, f"tex.base.{place}", [[0]] * 32)
    for element, filter in itertools.product(("f32", "u8"), (0, 1)):
        blended = texture(element, (8, 8, 0), levels=4, flags=NORMALIZED, filter=filter, level_filter=1)
        code, operands = (
            "tex.level.2d.v4.f32.f32 TEXEL, [%l0, {%r4, %r5}], %r6",
            points([(0, 1), (0, 1), (0, 3)], 64 * rounds),
        )
        yield lookup(f"{element} between levels filter={filter}", blended, code, operands)
    code = "txq.width.b32 %r0, [%l0]; txq.height.b32 %r1, [%l0]; txq.depth.b32 %r2, [%l0]"
    for size, flags in (
        ((5, 4, 1), 0),
        ((5, 4, 3), LAYERED),
        ((5, 0, 3), LAYERED),
        ((4, 4, 6), CUBE),
        ((4, 4, 12), CUBE | LAYERED),
    ):
        yield lookup(f"size of {size} flags={flags}", texture("f32", size, array_flags=flags), code, [[0]] * 32, 3)
    plain = texture("u16", (5, 4, 3), 2, address_mode=2, filter=1, flags=NORMALIZED)
    queries = "width height depth channel_data_type channel_order normalized_coords array_size num_mipmap_levels"
    for query in [*queries.split(), "filter_mode", "addr_mode_0"]:
        for name, queried in ("3d", plain), ("levels", resource), ("1d", texture("f32", (5, 0, 0))):
            yield lookup(f"txq.{query} of {name}", queried, f"txq.{query}.b32 %r0, [%l0]", [[0]] * 32)
    surface = texture("u32", (5, 3, 0), kind="counting", array_flags=SURFACE)
    for outside, (element, step) in itertools.product(("clamp", "zero"), (("b32 {%r0}", 4), ("v2.b32 {%r0, %r1}", 8))):
        opcode, registers = f"suld.b.2d.{element}".split(" ", 1)
        operands = [[x * step, y] for x in range(-1, 7) for y in (-1, 0, 2, 3)]
        yield lookup(
            f"{opcode}.{outside}", surface, f"{opcode}.{outside} {registers}, [%l0, {{%r4, %r5}}]", operands, step // 4
        )
    for name, x in ("outside", 20), ("not aligned", 2):
        yield lookup(
            f"suld.b.2d.b32.trap {name}", surface, "suld.b.2d.b32.trap {%r0}, [%l0, {%r4, %r5}]", [[x, 0]] * 32
        )
    for query in spellings("<width/height/depth/channel_data_type/channel_order/array_size/memory_layout>"):
        yield lookup(f"suq.{query}", surface, f"suq.{query}.b32 %r0, [%l0]", [[0]] * 32)


def probes(rounds: int) -> Iterator[Probe]:
    for probe in itertools.chain(addressing(rounds), formats(rounds), geometries(rounds)):
        # A GPU has a table for sRGB, and approximates the level that gradients ask for.
        if "sRGB" in probe.name:
            probe = dataclasses.replace(probe, tolerance=near(F32, relative=2**-7))
        elif "tex.grad" in probe.name:
            probe = dataclasses.replace(
                probe, tolerance=near(F32, absolute=1 if "level_filter=0" in probe.name else 1 / 8)
            )
        yield probe
