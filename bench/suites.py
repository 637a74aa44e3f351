"""Builds and runs a suite of kernels: a folder whose bench.cu measures them through harness.h."""
import os
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Milliseconds, by kernel.
Times = dict[str, float]


def compile_to(program: Path, *command: str | Path) -> Path:
    subprocess.run([*command, "-std=c++17", "-I", HERE, "-o", program], check=True)
    return program


def build_for_device(suite: Path, program: Path, *flags: str) -> Path:
    ptxkit = os.environ.get("PTXKIT", "ptxkit")
    return compile_to(program, ptxkit, "cc", "-O3", "-arch=sm_80", *flags, suite / "bench.cu")


def times_of(program: Path, *kernels: str, **variables: str) -> Times:
    """Runs the kernels that are named, or else all. A wrong result ends the script."""
    environment = {**os.environ, "PTXKIT_DEVICE": "cpu", **variables}
    output = subprocess.check_output([program, *kernels], env=environment, text=True)
    rows = [line.split() for line in output.splitlines()]
    if wrong := [kernel for kernel, _, verdict in rows if verdict != "ok"]:
        sys.exit(f"{program.name} with {variables} computed wrong results: {', '.join(wrong)}")
    times = {kernel: float(milliseconds) for kernel, milliseconds, _ in rows}
    if unknown := [kernel for kernel in kernels if kernel not in times]:
        sys.exit(f"the suite has no kernel named {', '.join(unknown)}")
    return times


def judge_ratios(ratios: dict[str, float], limit: float) -> int:
    """Prints a summary of ratios that should be small, and returns the script's exit status."""
    worst, mean = max(ratios, key=ratios.__getitem__), statistics.geometric_mean(ratios.values())
    over = sum(ratio > limit for ratio in ratios.values())
    print(f"geometric mean {mean:.2f}x; worst {worst} {ratios[worst]:.2f}x; {over} over the limit of {limit}x")
    return int(over > 0)
