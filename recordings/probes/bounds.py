"""The results that need not be the recorded bits: approximations, and NaNs that a GPU's compiler chooses."""

import math
from collections.abc import Sequence

from probe import Tolerance

from .values import FLOATS, Float


def ulp(kind: Float, number: float) -> float:
    return math.ldexp(1, max(math.frexp(number)[1] - 1 if number else -kind.bias, 1 - kind.bias) - kind.fraction_bits)


def bound(opcode: str, kind: Float, operand: float, result: float) -> float:
    """The PTX manual's bound on the error."""
    function, size = opcode.split(".")[0], abs(result)
    if kind.fraction_bits < 23:
        is_f16 = kind.fraction_bits == 10
        if function == "tanh":
            return 2**-10.987 if is_f16 else 2**-8
        return max(size * (2**-9.9 if is_f16 else 2**-7), ulp(kind, result))
    if kind.fraction_bits > 23:
        # The forms with `.ftz` compute only the upper word.
        return ulp(kind, result) * (2**32 if ".ftz" in opcode else 2)
    if function in ("sin", "cos"):
        # The GPU uses up nearly all of its bound, so the CPU device's own error of up to 2^-22 is added.
        manual = 2**-20.5 if abs(operand) <= 2 * math.pi else 2**-14.7 if abs(operand) <= 100 * math.pi else 2
        return float(manual + 2**-22)
    if function == "lg2":
        return 2**-22 * (1 if 0.5 < operand < 2 else size)
    relative = {"sqrt": 2**-23, "rsqrt": 2**-22.9, "tanh": 2**-11}.get(function)
    return size * relative if relative else ulp(kind, result) * (1 if function == "rcp" else 2)


def within_bound(opcode: str, result: str, rows: Sequence[tuple[int, ...]]) -> Tolerance:
    """Zeros, infinities and NaNs, as operands or results, and whether a subnormal is flushed, must match exactly."""
    kind = FLOATS[result.removesuffix("x2")]
    shifts = (0, 16) if result.endswith("x2") else (0,)

    def is_close(operands: list[int], theirs: int, ours: int) -> bool:
        numbers, recorded, actual = [kind.number(bits) for bits in operands], kind.number(theirs), kind.number(ours)
        if theirs == ours or not all(numbers) or not all(map(math.isfinite, [*numbers, recorded, actual])):
            return theirs == ours
        # A result of the least subnormal may as well round to zero.
        sizes = [bits % kind.sign for bits in operands] + [bits % kind.sign & ~1 for bits in (theirs, ours)]
        is_tiny = any(0 < size < kind.least_normal for size in sizes)
        if is_tiny and (recorded == 0 or actual == 0):
            return False
        return abs(recorded - actual) <= bound(opcode, kind, numbers[0], recorded)

    def tolerance(index: int, theirs: int, ours: int) -> bool:
        mask = 2 * kind.sign - 1
        return all(
            is_close([bits >> shift & mask for bits in rows[index]], theirs >> shift & mask, ours >> shift & mask)
            for shift in shifts
        )

    return tolerance


def near(kind: Float, relative: float = 0, absolute: float = 0) -> Tolerance:
    return lambda _, theirs, ours: math.isclose(
        kind.number(theirs), kind.number(ours), rel_tol=relative, abs_tol=absolute
    )


def any_nan(kind: Float) -> Tolerance:
    return lambda _, theirs, ours: math.isnan(kind.number(theirs)) and math.isnan(kind.number(ours))


def either_nan_operand(rows: Sequence[tuple[int, ...]], is_atomic: bool) -> Tolerance:
    """In double precision a NaN operand is the result, made quiet.

    Which of several depends on the order that the GPU's compiler gives them. A global atomic does not make it quiet.
    """
    kind = FLOATS["f64"]
    quiet = kind.least_normal >> 1

    def tolerance(index: int, theirs: int, ours: int) -> bool:
        return {theirs | quiet * is_atomic, ours} <= {
            bits | quiet for bits in rows[index] if math.isnan(kind.number(bits))
        }

    return tolerance


def tolerance_of(pattern: str, result: str, rows: Sequence[tuple[int, ...]]) -> Tolerance | None:
    if ".approx" in pattern or ".full" in pattern:
        return within_bound(pattern, result, rows)
    # The manual leaves these NaNs open. The CPU device changes only the sign, which C asks for.
    if pattern.startswith("<neg/abs>") and result in ("f32", "f64"):
        return any_nan(FLOATS[result])
    if result == "f64" and not pattern.startswith(("cvt", "copysign", "slct", "setp")):
        return either_nan_operand(rows, is_atomic=".global.add" in pattern)
    return None
