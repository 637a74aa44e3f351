"""Judges a device's outcomes against recorded ones."""

import collections
import fnmatch
from pathlib import Path

from probe import OK, Outcome, Probe, unpack

NOT_SUPPORTED = "=801"
SHOWN = 4


def wrong_elements(probe: Probe, recorded: bytes, actual: bytes) -> list[str]:
    """Describes each element of one part that is neither the same nor within the probe's tolerance."""
    if recorded == actual:
        return []
    wrong = []
    for index, (theirs, ours) in enumerate(zip(*(unpack(data, probe.element_bytes) for data in (recorded, actual)))):
        if theirs != ours and not (probe.tolerance and probe.tolerance(index, theirs, ours)):
            where = " ".join(f"{bits:x}" for bits in probe.operands[index]) if probe.operands else f"element {index}"
            wrong.append(f"{where}: {ours:x}, not {theirs:x}")
    return wrong


class Judge:
    """The file of exceptions has lines `refuses NAME` and `differs PATTERN`, and comments that say why."""

    def __init__(self, exceptions: Path, is_verbose: bool) -> None:
        lines = [line.split(" ", 1) for line in exceptions.read_text().splitlines() if line and line[0] != "#"]
        self.refused, self.differing = (
            [text for word, text in lines if word == kind] for kind in ("refuses", "differs")
        )
        self.unused = {text for _, text in lines}
        self.counts = collections.Counter[str]()
        self.is_verbose = is_verbose

    def compare(self, probe: Probe, recorded: Outcome, actual: Outcome) -> None:
        if actual.status.endswith(NOT_SUPPORTED) and actual.status != recorded.status:
            named = [name for name in self.refused if name in f"{actual.status} {actual.message}"]
            self.note("refused", named, probe.name, actual.message)
        elif actual.status != recorded.status:
            self.differs(probe.name, f"{actual.status}, not {recorded.status} {actual.message}")
        elif actual.status != OK:
            self.counts["agree"] += 1
        else:
            size = len(probe.output) // len(probe.parts)
            for index, part in enumerate(probe.parts):
                name, share = part or probe.name, slice(index * size, (index + 1) * size)
                if wrong := wrong_elements(probe, recorded.output[share], actual.output[share]):
                    self.differs(name, f"{len(wrong)} of {size // probe.element_bytes}; " + "; ".join(wrong[:SHOWN]))
                else:
                    self.counts["agree"] += 1

    def differs(self, name: str, details: str) -> None:
        self.note("differ as listed", [it for it in self.differing if fnmatch.fnmatchcase(name, it)], name, details)

    def note(self, verdict: str, exceptions: list[str], name: str, details: str) -> None:
        if not exceptions:
            return self.fail(name, details)
        self.unused.difference_update(exceptions)
        self.counts[verdict] += 1
        if self.is_verbose:
            print(f"listed {name}: {details}")

    def fail(self, name: str, details: str) -> None:
        self.counts["fail"] += 1
        print(f"FAILED {name}: {details}")

    def finish(self, is_complete: bool) -> int:
        """Prints the counts and gives the exit status. After a complete run, each exception must have been needed."""
        for exception in sorted(self.unused) if is_complete else []:
            self.fail(exception, "this exception is no longer needed")
        print(", ".join(f"{count} {verdict}" for verdict, count in sorted(self.counts.items())))
        return 1 if self.counts["fail"] or not self.counts else 0
