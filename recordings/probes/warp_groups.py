"""`wgmma`: where its descriptors point, which thread has which element, and how it rounds.

The H100's results follow these rules:
- The address of an element is the one in the manual's canonical layouts, added to the start. A swizzle of S bytes then
  xors the number of its 16-byte chunk with `((address >> 7) - base) % (S / 16)`.
- The registers of A and D are as for `mma`, with 16 rows for each warp.
- A dense sum of floats is one group of `mma`'s rule, which keeps 25 bits. With 8-bit factors it keeps 13, and so does
  an `f32` sum.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from probe import POISON, Launch, Probe, kernel, pack, spellings, vector

from .matrices import bits_of, elements, metadata, move, own_addresses, shape_of, trials, types_of

THREADS = 128
SWIZZLES = {0: 0, 128: 1, 64: 2, 32: 3}
ONE = 0x3C00
# The least normal `f16`. In a probe of a layout, the element at byte 2n of shared memory has these bits plus n.
FIRST = 0x400


@dataclass(frozen=True)
class Descriptor:
    """In bytes. `start` counts from the start of the tile, which is aligned to 1024."""

    start: int
    leading: int = 128
    stride: int = 256
    swizzle: int = 0
    base: int = 0

    def into(self, register: str) -> str:
        fields = self.start >> 4 | self.leading >> 4 << 16 | self.stride >> 4 << 32
        return f"add.u64 {register}, %l0, {fields | self.base << 49 | SWIZZLES[self.swizzle] << 62:#x};\n"

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in vars(self).items())


def wgmma(
    name: str, opcode: str, a: Descriptor | None, b: Descriptor, rest: str, blocks: Sequence[tuple[bytes, bytes]]
) -> Probe:
    """Each block has its shared memory, and its registers: four of A, then those of D, then one of metadata."""
    d, shared_bytes = types_of(opcode)[0], len(blocks[0][0])
    count = shape_of(opcode)[1] * bits_of(d) // 64
    body = f""".reg .b32 %a<4>, %d<{count}>;
{own_addresses(sum(map(len, blocks[0])), 4 * THREADS * count, 4)}
mov.u32 %r1, tile; mad.lo.u32 %r2, %thread, 4, %r1; add.u32 %r3, %r1, {shared_bytes};
fill: ld.global.b32 %r4, [%in]; st.shared.b32 [%r2], %r4; add.u64 %in, %in, 512; add.u32 %r2, %r2, 512;
setp.lt.u32 %p0, %r2, %r3; @%p0 bra fill;
{move("%a", 4, 32, THREADS, 0)}{move("%d", count, 32, THREADS, 2048)}
{move("%r", ".sp" in opcode, 32, THREADS, 2048 + 512 * count)}
and.b32 %r1, %r1, 0x3ffff; shr.u32 %r1, %r1, 4; cvt.u64.u32 %l0, %r1;
{a.into("%l1") if a else ""}{b.into("%l2")}
fence.proxy.async.shared::cta; bar.sync 0;
wgmma.fence.sync.aligned;
{opcode} {vector("%d", count)}, {"%l1" if a else vector("%a", 4)}, %l2, {rest};
wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
{move("%d", count, 32, THREADS, 0, stores=True)}"""
    ptx = kernel(body, f".shared .align 1024 .b8 tile[{shared_bytes}];", target="sm_90a")
    launch, output = Launch((THREADS, 1, 1), (len(blocks), 1, 1)), POISON * 4 * THREADS * count * len(blocks)
    return Probe(name, ptx, launch, b"".join(itertools.chain(*blocks)), output, element_bytes=bits_of(d) // 8)


def layouts() -> Iterator[Probe]:
    """The other factor is an identity, so each element of D says where in shared memory it came from."""
    counting = pack(range(FIRST, FIRST + 12288), 16)
    shared = counting + pack([ONE * (n // 128 * 8 + n // 8 % 8 == n // 64 % 2 * 8 + n % 8) for n in range(256)], 16)
    places = itertools.product(range(4), range(THREADS), range(2))
    registers = pack(
        [ONE * (at % 2 * 8 + lane % 32 // 4 == at // 2 * 8 + lane % 4 * 2 + half) for at, lane, half in places], 16
    )
    for swizzle, is_transposed in itertools.product(SWIZZLES, (0, 1)):
        span = 8 * (swizzle or 16)
        leading, stride = (2 * span, span) if is_transposed else (16, span) if swizzle else (128, 256)
        if is_transposed and not swizzle:
            leading, stride = 128, 256
        descriptors = [
            Descriptor(0, leading, stride, swizzle),
            Descriptor(1024, leading + 1024, stride + 1024, swizzle),
        ]
        # A step along a row, strides and starts that are no multiple of the pattern, and base offsets.
        descriptors += [Descriptor(32, leading, stride, swizzle), Descriptor(0, leading + 144, stride + 144, swizzle)]
        descriptors += [
            Descriptor(start, leading, stride, swizzle, base) for start, base in ((384, 0), (384, 3), (0, 5))
        ]
        for descriptor in descriptors:
            name, opcode = (
                f"transposed={is_transposed} {descriptor}",
                "wgmma.mma_async.sync.aligned.m64n{}k16.f16.f16.f16",
            )
            block = [(shared, registers + bytes(8192))]
            yield wgmma(f"wgmma B {name}", opcode.format(64), None, descriptor, f"0, 1, 1, {is_transposed}", block)
            identity, rest = Descriptor(len(counting)), f"0, 1, 1, {is_transposed}, 0"
            yield wgmma(f"wgmma A {name}", opcode.format(16), descriptor, identity, rest, block)


def product(form: str, rounds: int, a: Descriptor | None, b: Descriptor, rest: str, kinds: Sequence[str] = ()) -> Probe:
    """`rest` has the operands after B, up to the transposes."""
    opcode, name = f"wgmma.mma_async.{form}", f"wgmma.{form} {'shared' if a else 'registers'} {b}, {rest}"
    random, (d, left, right), columns = Random(name), types_of(opcode), shape_of(opcode)[1]
    if bits_of(left) == 16:
        rest += ", 0, 0" if a else ", 0"

    def block(trial: str) -> tuple[bytes, bytes]:
        shared = elements(random, left, trial, b.start, "a") + elements(
            random, right, trial, -(-columns * b.stride // 4096) * 512, "b"
        )
        registers = elements(random, left, trial, 2048, "a") + elements(random, d, trial, 8 * columns * bits_of(d), "c")
        return shared, registers + metadata(random, left, THREADS)

    return wgmma(name, opcode, a, b, rest, [block(trial) for trial in kinds or trials(left, rounds)])


def probes(rounds: int) -> Iterator[Probe]:
    yield from layouts()
    floats = "k<16.f32.f16.f16/16.f16.f16.f16/16.f32.bf16.bf16/8.f32.tf32.tf32/"
    floats += "32.f32.e4m3.e4m3/32.f32.e5m2.e5m2/32.f16.e4m3.e5m2>"
    integers = "k<32.s32.s8.s8/32.satfinite.s32.u8.s8/256.s32.b1.b1.and.popc>"
    swizzled, once = (Descriptor(0, 16, 256, 32), Descriptor(2048, 16, 512, 64)), ["ordinary"]
    for pattern, plain, other in (floats, "1, 1, 1", "0, -1, 1"), (integers, "1", "0"):
        for form in spellings("sync.aligned.m64n8" + pattern):
            yield product(form, rounds, None, Descriptor(0), plain)
            yield product(form, rounds, *swizzled, other, once)
    for form in spellings("sync.aligned.m64n<24k16.f32.f16.f16/256k16.f16.f16.f16/128k8.f32.tf32.tf32>"):
        yield product(form, rounds, None, Descriptor(0, 16, 1024, 128), "1, -1, -1", ["zeros"])
    sparse = "sp.sync.aligned.m64n8k<32.f32.f16.f16/32.f32.bf16.bf16/16.f32.tf32.tf32/64.f32.e4m3.e4m3/64.s32.s8.s8>"
    for form in spellings(sparse):
        rest = f"%r0, {int('k64' not in form)}, 1" + ("" if "s8" in form else ", 1, 1")
        yield product(form, rounds, None, Descriptor(0, 128, 512), rest, ["ordinary", "spread"])
        yield product(form, rounds, *swizzled, rest, once)
