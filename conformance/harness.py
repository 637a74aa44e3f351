"""What the outside suites have in common: Debian's packages, a list of known failures, and the report.

A list of known failures has a line `NAME | CAUSE` for each. A suite fails if any other test does, if a listed test
passes, or if too few pass.
"""

import argparse
import fnmatch
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target")).resolve()
WORK = TARGET / "conformance"
PTXKIT = os.environ.get("PTXKIT", str(TARGET / "release/ptxkit"))

# Every program that a suite starts has the CPU device verify its IR.
os.environ["PTXKIT_VERIFY"] = "1"

Word = str | Path


class Failure(Exception):
    """The test failed, for the reason given."""


class Skip(Exception):
    """The test does not apply, for the reason given."""


@dataclass(frozen=True)
class Test:
    name: str
    # Given an empty folder. It passes unless it raises.
    run: Callable[[Path], object]
    # It is run last, with no other test beside it.
    needs_quiet: bool = False


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("only", metavar="PATTERN", nargs="*", help="run only the tests whose names match a glob")
    made.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return made


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ptxkit-conformance-") as folder:
        yield Path(folder)


@contextmanager
def making(folder: Path) -> Iterator[Path]:
    """Gives a folder to fill, which gets its real name only once it is whole."""
    partial = folder.with_name(folder.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    yield partial
    partial.rename(folder)


def apt_get(arguments: Sequence[str], folder: Path) -> None:
    """Runs apt-get in `folder` without root. Its lists are private, and have source packages too."""
    state = WORK / "apt"

    def run(state: Path, arguments: Sequence[str]) -> None:
        places = {"State::Lists": "lists", "Cache": "cache", "Etc::SourceList": "all.list", "Etc::SourceParts": "none"}
        options = [f"-oDir::{name}={state / place}" for name, place in places.items()]
        subprocess.run(["apt-get", "-qq", "-oAPT::Sandbox::User=", *options, *arguments], cwd=folder, check=True)

    if not state.exists():
        with making(state) as new:
            for place in ["lists/partial", "cache", "none"]:
                (new / place).mkdir(parents=True)
            (new / "all.list").write_text(debian_sources())
            run(new, ["update"])
    run(state, arguments)


def debian_sources() -> str:
    """This system's Debian mirrors, for binary and source packages."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"]
    found = subprocess.run([*query, "Created-By: Packages"], capture_output=True, text=True, check=True)
    mirrors = sorted({line for line in found.stdout.splitlines() if "/debian" in line})
    if not mirrors:
        sys.exit("the outside suites come from Debian's packages, and apt lists no Debian mirror")
    return "".join(f"{kind} {mirror}\n" for mirror in mirrors for kind in ["deb", "deb-src"])


def unpacked(name: str, packages: Sequence[str]) -> Path:
    """The folder `name`, with these binary packages unpacked in it."""
    root = WORK / name
    if not root.exists():
        with making(root) as new:
            apt_get(["download", *packages], new)
            for package in list(new.glob("*.deb")):
                subprocess.run(["dpkg", "-x", package, new], check=True)
                package.unlink()
    return root


def debian_clang(version: int) -> Path:
    """A folder with Debian's clang of this version unpacked in it. Its script `clang` runs that with its libraries."""
    packages = ["clang-{}", "libclang-cpp{}", "libclang-common-{}-dev", "libllvm{}"]
    root = unpacked(f"clang-{version}", [package.format(version) for package in packages])
    [libraries] = root.glob("usr/lib/*-linux-gnu")
    program, script = root / f"usr/lib/llvm-{version}/bin/clang", root / "clang"
    # ptxkit tells compilers apart by their files' times, so a new script would make it build everything again.
    if not script.exists():
        variable = f'LD_LIBRARY_PATH={shlex.quote(str(libraries))}"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"'
        script.write_text(f'#!/bin/sh\n{variable} exec {shlex.quote(str(program))} "$@"\n')
    script.chmod(0o755)
    return root


def upstream_sources(package: str) -> Path:
    """The top of a source package's tree as its authors released it."""
    root = WORK / "sources" / package
    if not root.exists():
        # That of the release itself, whose updates come and go on the mirrors.
        release = min((line.split()[2] for line in debian_sources().splitlines()), key=len)
        with making(root) as new, scratch() as downloads:
            apt_get(["source", "--download-only", f"{package}/{release}"], downloads)
            [archive] = (file for file in downloads.glob("*.orig.tar.*") if file.suffix != ".asc")
            subprocess.run(["tar", "xf", archive, "--strip-components=1"], cwd=new, check=True)
    return root


def gcc_sources() -> Path:
    """The top of GCC 12's source tree, with only the test suites that we run."""
    root = WORK / "gcc-suites"
    if not root.exists():
        [archive] = unpacked("gcc-12-source", ["gcc-12-source"]).glob("usr/src/gcc-12/gcc-*.tar.xz")
        wanted = [f"*/gcc/testsuite/{folder}" for folder in ["gcc.c-torture/execute", "gcc.dg", "*/goacc"]]
        wanted += ["*/libgomp/testsuite", "*/include"]
        with making(root) as new:
            extract = ["tar", "xf", str(archive), "--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]
            subprocess.run([*extract, *wanted], cwd=new, check=True)
    return root


def execute(
    command: Sequence[Word], folder: Path, seconds: float, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a step of a test. At the time limit, its children are ended too."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Failure(f"{Path(command[0]).name} did not end in {seconds:.0f} s") from None
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def succeed(
    command: Sequence[Word], folder: Path, seconds: float, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Like `execute`, but any status other than 0 fails the test."""
    result = execute(command, folder, seconds, environment)
    if result.returncode != 0:
        lines = (result.stderr.strip() or result.stdout.strip()).splitlines()
        telling = next((line for line in lines if "error" in line.lower()), " ".join(lines[:2]))
        raise Failure(f"{Path(command[0]).name} gave status {result.returncode}: {telling}")
    return result


def known_failures(suite: str) -> dict[str, str]:
    lines = (HERE / "known-failures" / f"{suite}.txt").read_text().splitlines()
    return dict(line.split(" | ", 1) for line in lines if line and not line.startswith("#"))


def outcome_of(test: Test) -> Failure | Skip | None:
    with scratch() as folder:
        try:
            test.run(folder)
        except (Failure, Skip) as outcome:
            return outcome
    return None


def report(suite: str, tests: Sequence[Test], options: argparse.Namespace, enough: Callable[[int, int], bool]) -> bool:
    """Runs the tests and says whether all is as listed. `enough` is given how many passed, and of how many."""
    known = known_failures(suite)
    surprises = 0 if options.only else len(known.keys() - {test.name for test in tests})
    if surprises:
        print(f"{suite}: {surprises} listed tests do not exist")
    chosen = [test for test in tests if any(fnmatch.fnmatch(test.name, glob) for glob in options.only or ["*"])]
    together, alone = ([test for test in chosen if test.needs_quiet == quiet] for quiet in [False, True])
    passed = skipped = 0
    WORK.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool, (WORK / f"{suite}.log").open("w", buffering=1) as log:
        for test, outcome in zip(together + alone, chain(pool.map(outcome_of, together), map(outcome_of, alone))):
            passed += outcome is None
            skipped += isinstance(outcome, Skip)
            line = f"{test.name} | {type(outcome).__name__}: {outcome}" if outcome else f"{test.name} | Pass"
            print(line, file=log)
            if isinstance(outcome, Failure) != (test.name in known):
                surprises += 1
                print(f"{suite}: unexpected: {line}", flush=True)
    tried = len(chosen) - skipped
    print(f"{suite}: {passed} of {tried} pass, {skipped} do not apply, {surprises} unexpected")
    if not options.only and not enough(passed, tried):
        print(f"{suite}: too few pass")
        return False
    return surprises == 0
