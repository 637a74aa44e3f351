"""A probe is one small kernel, its seeded input and its launch. An outcome is what a device made of it."""

import hashlib
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Triple = tuple[int, int, int]
# Whether a result is close enough, given the index of the element, the recorded bits and the device's.
Tolerance = Callable[[int, int, int], bool]

OK = "ok"
# What output holds before the kernel runs, unless the probe says otherwise.
POISON = b"\xcd"


@dataclass(frozen=True)
class Texture:
    """A texture or surface object over an array. The numbers are those of the driver API."""

    size: Triple
    format: int
    channels: int
    levels: tuple[bytes, ...]
    array_flags: int = 0
    address_mode: int = 1
    filter: int = 0
    flags: int = 0
    level_filter: int = 0
    level_bias: float = 0.0
    border: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class TensorMap:
    """The arguments of cuTensorMapEncodeTiled, or with `corners` those of cuTensorMapEncodeIm2col."""

    type: int
    size: tuple[int, ...]
    strides: tuple[int, ...]
    box: tuple[int, ...]  # For im2col, the channels of a pixel and the pixels of a column.
    steps: tuple[int, ...] = (1,) * 6
    interleave: int = 0
    swizzle: int = 0
    promotion: int = 0
    fill: int = 0
    corners: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    offset: int = 0
    is_of_output: bool = False


@dataclass(frozen=True)
class Launch:
    block: Triple
    grid: Triple = (1, 1, 1)
    cluster: Triple | None = None
    allows_large_clusters: bool = False


@dataclass(frozen=True)
class Probe:
    """The kernel's parameters are the addresses of the input and the output, and then the resource."""

    name: str
    ptx: str
    launch: Launch
    input: bytes
    output: bytes  # Before the launch.
    resource: Texture | TensorMap | None = None
    # The rest only says how to compare. The output has one equal part for each name in `parts`.
    parts: Sequence[str] = ("",)
    element_bytes: int = 4
    operands: Sequence[tuple[int, ...]] = ()  # Those of each element of a part, for messages.
    tolerance: Tolerance | None = field(default=None, compare=False)

    def digest(self) -> str:
        """Changes with anything that a device sees, so that a stale recording is noticed."""
        described = repr((self.ptx.split(), self.launch, self.resource)).encode()
        return hashlib.sha256(described + self.input + self.output).hexdigest()[:12]


@dataclass(frozen=True)
class Outcome:
    status: str  # `ok`, or the call that failed and its code.
    output: bytes = b""
    message: str = ""  # The first line that the driver printed. It is not recorded.


def kernel(body: str, declarations: str = "", parameter: str = "", directives: str = "", target: str = "sm_90") -> str:
    """A module in which `%in` and `%out` are the two addresses, and `%id` numbers the threads along x."""
    return f""".version 8.7
.target {target}
.address_size 64
{declarations}
.visible .entry probe(.param .u64 input, .param .u64 output{parameter and ", " + parameter}) {directives}
{{
.reg .pred %p<4>; .reg .b16 %h<8>; .reg .b32 %r<16>, %id, %thread, %block; .reg .b64 %l<8>, %in, %out;
ld.param.u64 %in, [input]; cvta.to.global.u64 %in, %in;
ld.param.u64 %out, [output]; cvta.to.global.u64 %out, %out;
mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %id, %ntid.x; mad.lo.u32 %id, %id, %block, %thread;
{body}
ret;
}}
"""


def spellings(pattern: str) -> list[str]:
    """Every way to choose one alternative from each `<a/b/c>`."""
    pieces = re.split("[<>]", pattern)
    choices = [piece.split("/") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    return ["".join(chosen) for chosen in itertools.product(*choices)]


def vector(prefix: str, count: int) -> str:
    return "{" + ", ".join(f"{prefix}{index}" for index in range(count)) + "}"


def pack(values: Sequence[int], bits: int) -> bytes:
    mask = (1 << bits) - 1
    return b"".join((value & mask).to_bytes(bits // 8, "little") for value in values)


def unpack(data: bytes, size: int) -> list[int]:
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
