"""The released versions of ptxkit, each built once from this repository's history."""

import subprocess
import sys
from pathlib import Path

import harness

# Add each release's commit here.
COMMITS = ["c231cb8"]
HOME = harness.WORK / "released"


def extract(commit: str, folder: Path, *paths: str) -> None:
    """Writes the files of `commit` into `folder`: those under `paths`, or all."""
    tree = subprocess.run(["git", "archive", commit, *paths], cwd=harness.HERE.parent, stdout=subprocess.PIPE)
    if tree.returncode != 0:
        sys.exit(f"this checkout lacks the commit {commit}; `git fetch --unshallow` gets the whole history")
    subprocess.run(["tar", "-x"], cwd=folder, input=tree.stdout, check=True)


def ptxkit_of(commit: str) -> Path:
    """The `ptxkit` program as it was at `commit`. Only the program is kept, and not its build tree."""
    home = HOME / commit
    if not home.exists():
        with harness.making(home) as new, harness.scratch() as sources:
            extract(commit, sources)
            build = ["nice", "cargo", "build", "--quiet", "--release", "--locked", "--package=ptxkit"]
            subprocess.run([*build, "--target-dir=target"], cwd=sources, check=True)
            subprocess.run(["install", "-t", new, "target/release/ptxkit"], cwd=sources, check=True)
    return home / "ptxkit"
