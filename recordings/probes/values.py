"""Edge values and seeded random ones, as bits, for each type of operand."""

import functools
import itertools
import math
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Float:
    exponent_bits: int
    fraction_bits: int

    @functools.cached_property
    def sign(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @functools.cached_property
    def least_normal(self) -> int:
        return 1 << self.fraction_bits

    @functools.cached_property
    def infinity(self) -> int:
        return self.sign - self.least_normal

    @functools.cached_property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    def power(self, exponent: int) -> int:
        """The nearest power of two that is zero or normal."""
        return min(max(exponent + self.bias, 0), 2 * self.bias) << self.fraction_bits

    def of(self, number: float) -> int:
        """Cut off, for a number of ordinary size."""
        fraction, exponent = math.frexp(abs(number))
        size = number and self.power(exponent - 1) + int((2 * fraction - 1) * self.least_normal)
        return int(size) | (self.sign if number < 0 else 0)

    def number(self, bits: int) -> float:
        exponent, fraction = divmod(bits & self.sign - 1, self.least_normal)
        if exponent > 2 * self.bias:
            size = math.nan if fraction else math.inf
        else:
            size = math.ldexp(fraction / self.least_normal + (exponent > 0), max(exponent, 1) - self.bias)
        return -size if bits & self.sign else size

    def between(self, random: Random, low: int, high: int) -> int:
        """With any sign and fraction, and an exponent from `low` to `high`."""
        size = self.power(random.randint(low, high)) | random.getrandbits(self.fraction_bits)
        return size | self.sign * random.getrandbits(1)

    def edges(self) -> list[int]:
        """The most telling come first."""
        one, sign, least, infinity = self.power(0), self.sign, self.least_normal, self.infinity
        quiet = infinity | least >> 1
        first = [0, sign, quiet | least >> 3 | 1, sign | infinity | least >> 2 | 1, infinity, sign | one, least - 1]
        first += [one - 1, least, sign | infinity, one - 2, least + 1, sign | 1, infinity - 1, one + 1, sign | quiet]
        powers = [self.power(n) for n in (-127, -126, -25, -24, -14, -1, 7, 8, 15, 16, 31, 32, 63, 64, 126, 127)]
        sizes = [1, least >> 1, infinity | 1, quiet, sign - 1, one, *powers, *(max(n - 1, 0) for n in powers)]
        sizes += map(self.of, (1.5, 2.5, 448, 464, 57344, 61440, 65504, 65520))
        return list(dict.fromkeys(first + [size | flip for size in first + sizes for flip in (0, sign)]))

    def draw(self, random: Random) -> int:
        kind, sign = random.getrandbits(3), self.sign * random.getrandbits(1)
        if kind == 0:
            return random.getrandbits(self.sign.bit_length())
        if kind <= 2:
            return sign | random.choice([self.power(0), self.least_normal]) + random.randint(-2, 2)
        if kind == 3:
            # Half way between two numbers of a narrower format, or next to that.
            half = 1 << random.randrange(self.fraction_bits)
            return (self.between(random, -26, 17) & -half | half) + random.randint(-1, 1)
        return random.choice(edges_of(self)) if kind == 4 else self.between(random, -3, 7)


@dataclass(frozen=True)
class Integer:
    bits: int

    def edges(self) -> list[int]:
        top = 1 << self.bits - 1
        values = [0, -1, top, 1, top - 1, 0x89ABCDEF12F45678, 2, -7, 0x80, 0x7F7F, 0x800000, top + 1]
        values += [
            sign * (1 << n) + step for n in (7, 8, 15, 16, 24, 31, 32, 53) for sign in (1, -1) for step in (-1, 0, 1)
        ]
        return list(dict.fromkeys(value % (2 * top) for value in values))

    def draw(self, random: Random) -> int:
        value = random.getrandbits(random.choice([self.bits, random.randint(1, self.bits)]))
        return random.choice([value, -value]) % (1 << self.bits)


@dataclass(frozen=True)
class Choice:
    """The telling values of an operand such as a shift's amount, and the limit of its random ones."""

    values: tuple[int, ...]
    limit: int

    def edges(self) -> list[int]:
        return list(self.values)

    def draw(self, random: Random) -> int:
        return random.randrange(self.limit)


@dataclass(frozen=True)
class Pair:
    half: Float

    def edges(self) -> list[int]:
        halves = edges_of(self.half)
        return [low | high * 2 * self.half.sign for low, high in zip(halves, halves[:7][::-1] + halves[7:])]

    def draw(self, random: Random) -> int:
        return self.half.draw(random) | self.half.draw(random) * 2 * self.half.sign


Kind = Float | Integer | Choice | Pair
FLOATS = {"f16": Float(5, 10), "bf16": Float(8, 7), "f32": Float(8, 23), "f64": Float(11, 52)}
FLOATS |= {"tf32": FLOATS["f32"], "e4m3": Float(4, 3), "e5m2": Float(5, 2)}
# By the name of a type, its width and its values.
TYPES: dict[str, tuple[int, Kind]] = {
    **{name: (kind.sign.bit_length(), kind) for name, kind in FLOATS.items()},
    **{name + "x2": (2 * kind.sign.bit_length(), Pair(kind)) for name, kind in FLOATS.items()},
    **{f"{letter}{bits}": (max(bits, 16), Integer(max(bits, 16))) for letter in "bus" for bits in (8, 16, 32, 64)},
    "u16x2": (32, Integer(32)),
    "s16x2": (32, Integer(32)),
    "fp8s": (16, Choice(tuple(byte | (255 - byte) << 8 for byte in range(256)), 1 << 16)),
    "amount": (32, Choice((0, 1, 31, 32, 64, 257, 0xFFFFFFFF, 8, 15, 16, 33, 63, 65, 255, 256, 1 << 31), 70)),
    "lane": (32, Choice((0, 1, 31, 5, 16, 30, 17), 32)),
    "offset": (32, Choice((0, 1, 0xFFFFFFFF, 2, 0xFFFFFFFD, 32, 33, 1 << 31), 12)),
    "segment": (32, Choice((0, 31, 0x1800, 0x181F, 0x0A0F, 0x1007, 0xFFFFFFFF), 1 << 13)),
    "limits": (32, Choice(tuple(FLOATS["f32"].of(n / 4) for n in [*range(-608, -496), *range(504, 516)]), 1 << 32)),
    # The first is what a tensor copy fills in as a NaN.
    "filled": (16, Choice((0x7FF7, 0xFFF7, 0x7FFF, 0x3C00, 0x7FF6, 0xBC00, 0), 1 << 16)),
    # These give results that round to the least normal `f32`, or nearly do.
    "below_one": (32, Choice(tuple(range(0x3F7FFFFC, 0x3F800001)), 1 << 32)),
    "below_normal": (64, Choice(tuple(sign << 63 | (897 << 52) - (n << 26) for sign in (0, 1) for n in range(20)), 1)),
    "few": (32, Choice((0, 1, 2, 3), 4)),
}


@functools.cache
def edges_of(kind: Kind) -> list[int]:
    return kind.edges()


@functools.cache
def rows(types: tuple[str, ...], rounds: int) -> list[tuple[int, ...]]:
    """Whole warps of operands: every combination of the most telling edge values, and then random ones."""
    kinds, random = [TYPES[name][1] for name in types], Random(" ".join(types))
    each = {1: None, 2: 16, 3: 7, 4: 4}[len(kinds)]
    chosen = list(itertools.product(*(edges_of(kind)[:each] for kind in kinds)))
    count = -len(chosen) % 32 + 64 * rounds
    return chosen + [tuple(kind.draw(random) for kind in kinds) for _ in range(count)]
