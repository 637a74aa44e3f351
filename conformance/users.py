"""A new user's account: an empty home folder, only this shell's settings for the network, and no root."""

import os
import pwd
import re
from collections.abc import Sequence
from pathlib import Path

import harness
from harness import Failure, Word

EXAMPLES = harness.HERE.parent / "examples"
SECONDS = 3600
FOR_THE_NETWORK = r"(?i)_proxy$|^SSL_CERT_|_CA_BUNDLE$"
# A program of each kind among the examples, and a part of what it prints.
PROGRAMS = [
    (["saxpy.cu"], "y[999999] = 1999999"),
    (["--check", "saxpy.cu"], "y[999999] = 1999999"),
    (["-fopenmp", "heat.c"], "the centre is at"),
    (["hello.c"], "hello, device"),
]


class User:
    def __init__(self, home: Path, path: str, folder: Path) -> None:
        """Gives the user the folder above `home`, with all that is in it now. Commands run in `folder`."""
        self.folder = folder
        self.start: list[Word] = ["env", "-i", f"HOME={home}", f"PATH={path}", "PTXKIT_DEVICE=cpu", "PTXKIT_VERIFY=1"]
        self.start += [f"{name}={value}" for name, value in os.environ.items() if re.search(FOR_THE_NETWORK, name)]
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            harness.succeed(["chown", "-hR", f"{nobody.pw_uid}:{nobody.pw_gid}", home.parent], home, SECONDS)
            self.start[:0] = ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]

    def expect(self, command: Sequence[str], text: str) -> None:
        if text not in harness.succeed([*self.start, *command], self.folder, SECONDS).stdout:
            raise Failure(f"`{' '.join(command)}` did not print `{text}`")

    def run_examples(self) -> None:
        self.expect(["ptxkit", "doctor"], "it builds a program")
        for words, text in PROGRAMS:
            self.expect(["ptxkit", "run", *words], text)
