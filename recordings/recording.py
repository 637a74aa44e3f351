"""The file that holds what one board gave for one family of probes. It is text, compressed with xz:

ptxkit recording 1
board: NVIDIA H100 80GB HBM3       and likewise `architecture`, `driver` and `rounds`
                                   an empty line
DIGEST STATUS NAME                 for each probe
 0000803f0000c07f...               its output in hexadecimal, on lines that start with a space
"""

import lzma
from dataclasses import dataclass
from pathlib import Path

from probe import Outcome

FIRST_LINE = "ptxkit recording 1"
SUFFIX = ".txt.xz"
LINE_BYTES = 512


@dataclass
class Recording:
    header: dict[str, str]
    # By the probe's name, its digest and its outcome.
    entries: dict[str, tuple[str, Outcome]]

    def write(self, path: Path) -> None:
        lines = [FIRST_LINE, *(f"{key}: {value}" for key, value in self.header.items()), ""]
        for name, (digest, outcome) in self.entries.items():
            lines.append(f"{digest} {outcome.status} {name}")
            lines += (
                " " + outcome.output[at : at + LINE_BYTES].hex() for at in range(0, len(outcome.output), LINE_BYTES)
            )
        path.write_bytes(lzma.compress("\n".join([*lines, ""]).encode()))

    @staticmethod
    def read(path: Path) -> "Recording":
        head, body = lzma.decompress(path.read_bytes()).decode().split("\n\n", 1)
        first, *fields = head.splitlines()
        if first != FIRST_LINE:
            raise SystemExit(f"{path} starts with `{first}`, and only `{FIRST_LINE}` can be read")
        entries = {}
        for entry in body.replace("\n ", "\t").splitlines():
            title, _, digits = entry.partition("\t")
            digest, status, name = title.split(" ", 2)
            entries[name] = digest, Outcome(status, bytes.fromhex(digits))
        return Recording(dict(field.split(": ", 1) for field in fields), entries)
