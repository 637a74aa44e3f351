"""Reads the `{ dg-NAME ... }` directives in a GCC test, which say how to build it and what to expect of it."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

DIRECTIVE = re.compile(r"\{[ \t]+dg-[-a-z]+[ \t].*[ \t]\}")
QUOTED_WORD = re.compile(r'"((?:\\.|[^"\\])*)"')
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Target:
    """What selectors are matched against."""

    triple: str
    keywords: Set[str]

    def matches(self, selector: str) -> bool:
        match list(words(selector)):
            case ["!", operand]:
                return not self.matches(operand)
            case [_, "&&", *_] as terms:
                return all(map(self.matches, terms[::2]))
            case [_, "||", *_] as terms:
                return any(map(self.matches, terms[::2]))
            case [word] if word == selector.strip():
                return word in self.keywords or fnmatchcase(self.triple, word)
            case alternatives:
                return any(map(self.matches, alternatives))

    def chooses(self, clause: Sequence[str]) -> bool:
        """For the optional `{ target SELECTOR }` that ends a directive. What is marked `xfail` is not chosen."""
        parts = re.split(r"\b(target|xfail)\s", "".join(clause))
        return all(self.matches(selector) == (kind == "target") for kind, selector in zip(parts[1::2], parts[2::2]))


@dataclass
class Plan:
    action: str = "run"
    flags: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    should_fail: bool = False
    # A regular expression that the merged standard output and error must contain.
    output: str = ""
    why_skipped: str | None = None


def read(source: Path, target: Target, flags: Sequence[str]) -> Plan:
    """`flags` are those that every test gets. Directives about diagnostics and dumps are ignored."""
    plan = Plan(flags=list(flags), sources=[source])

    def holds(selector: str, wanted: str = "*", unwanted: str = "") -> bool:
        def are_given(groups: str) -> bool:
            given = [[any(fnmatchcase(f, glob) for f in plan.flags) for glob in g.split()] for g in words(groups)]
            return any(group and all(group) for group in given)

        return target.matches(selector) and are_given(wanted) and not are_given(unwanted)

    for found in DIRECTIVE.findall(source.read_text(errors="replace")):
        match list(words(next(words(found)))):
            case ["dg-do", action, *clause]:
                plan.action = action
                if not target.chooses(clause):
                    plan.why_skipped = "for another target"
            case ["dg-require-effective-target", keyword] if not target.matches(keyword):
                plan.why_skipped = f"needs {keyword}"
            case ["dg-skip-if", _, *condition] if holds(*condition):
                plan.why_skipped = "for another target"
            case ["dg-xfail-run-if", _, *condition] if holds(*condition):
                plan.why_skipped = "GCC expects it to fail"
            case ["dg-options" | "dg-additional-options", options, *clause] if target.chooses(clause):
                plan.flags += options.split()
            case ["dg-additional-sources", names, *clause] if target.chooses(clause):
                plan.sources += [source.parent / name for name in names.split()]
            case ["dg-set-target-env-var", name, value]:
                plan.environment[name] = value
            case ["dg-shouldfail", _, *condition] if not condition or holds(*condition):
                plan.should_fail = True
            case ["dg-output", pattern, *clause] if target.chooses(clause):
                plan.output += pattern
    return plan


def words(text: str) -> Iterator[str]:
    """The items of a Tcl list."""
    while text := text.lstrip():
        if text.startswith("{"):
            end = closing_brace(text) + 1
            yield text[1 : end - 1]
        elif quoted := QUOTED_WORD.match(text):
            end = quoted.end()
            yield re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), quoted[1])
        else:
            word = text.split(maxsplit=1)[0]
            end = len(word)
            yield word
        text = text[end:]


def closing_brace(text: str) -> int:
    depth = 0
    for mark in re.finditer(r"\\.|[{}]", text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0:
            return mark.start()
    raise ValueError(f"a brace is not closed in: {text}")
