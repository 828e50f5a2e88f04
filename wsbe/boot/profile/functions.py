"""Turns sites into chains of functions, and picks the function that is responsible for each."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsbe.base.symbols import calls_by_address, short_name
from wsbe.boot.profile.plugin import INTERRUPT, Counts, Measure, Plugin

_COPY_ROUTINE = re.compile(
    r"""
    mem_?(cpy|copy|move|set|fill|zero|cmp) | ^b(copy|zero)$ | (movs|stos)[bwdlq]$
    | (^|::)_*(fast_?|sse2?_?)?(copy|fill)_?(bytes|words|dwords|\d+|fast|sse2?)?$
    | (put|set|get|draw|plot|write|read)_?(pix(el)?|px|point)(_\w+)?$
    | (^|::|_)(put|plot|pixel)$
    | (blend|mix)_?(colou?r|pixel)$ | ^<?(core|std|volatile)::
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""The names of functions that only move the bytes, or the one pixel, that their caller asks for."""


class StackFrame(NamedTuple):
    """A place in a function. One without symbols is named by the address of its start."""

    name: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.name} ({Path(self.file).name}:{self.line})" if self.file else self.name


IN_AN_INTERRUPT = StackFrame("[interrupt]")
UNKNOWN = StackFrame("[unknown]")
Stack = tuple[StackFrame, ...]
"""The outermost function comes first."""


class Blame(NamedTuple):
    frame: StackFrame
    through: str | None
    """The copy routine that does the work for it, if any."""
    callers: Stack

    @classmethod
    def of(cls, stack: Stack) -> "Blame":
        at = len(stack) - 1
        while at and _COPY_ROUTINE.search(stack[at].name) and stack[at - 1] != IN_AN_INTERRUPT:
            at -= 1
        return cls(stack[at], stack[at + 1].name if stack[at + 1 :] else None, stack[:at])


@dataclass(frozen=True)
class Function:
    blame: Blame
    """The chain of calls by which it costs most."""
    counts: list[int]
    """A count for each measure."""

    @property
    def name(self) -> str:
        return self.blame.frame.name


class Functions:
    def __init__(self, plugin: Plugin, program: Path) -> None:
        self._plugin = plugin
        self._calls = calls_by_address(program, plugin.sites["address"][INTERRUPT + 1 :].tolist())
        self._stacks: dict[int, Stack] = {}

    @property
    def has_symbols(self) -> bool:
        return bool(self._calls)

    def ranked(self, counts: Counts, measure: Measure) -> list[Function]:
        """The functions that have any count, with the greatest in this measure first."""
        sums: dict[str, Counts] = defaultdict(lambda: np.zeros(len(Measure), np.int64))
        ways: dict[str, Counter[Blame]] = defaultdict(Counter)
        for stack, row in self.by_stack(counts).items():
            blame = Blame.of(stack)
            sums[blame.frame.name] += row
            ways[blame.frame.name][blame] += int(row[measure])
        functions = [
            Function(ways[name].most_common(1)[0][0], sums[name].tolist()) for name in sums
        ]
        return sorted(functions, key=lambda f: (f.counts[measure], f.counts, f.name), reverse=True)

    def by_stack(self, counts: Counts) -> dict[Stack, Counts]:
        sums: dict[Stack, Counts] = {}
        for site in np.flatnonzero(counts.any(axis=1)).tolist():
            stack = self._stack(site)
            sums[stack] = sums.get(stack, 0) + counts[site]
        return sums

    def _stack(self, site: int) -> Stack:
        if site == INTERRUPT:
            return (IN_AN_INTERRUPT,)
        if site not in self._stacks:
            *callers, _ = self._plugin.chain(site) or [site]
            frames = self._frames(site)
            if not callers:
                self._stacks[site] = frames or (UNKNOWN,)
            else:
                *_, call, entry = callers
                unnamed = StackFrame(f"{self._plugin.address(entry):#x}")
                called = self._frames(entry)[:1] or (unnamed,)
                # A function may end with a jump to another, which leaves no call to be seen.
                has_jumped = not frames or frames[0].name != called[0].name
                self._stacks[site] = self._stack(call) + (called if has_jumped else ()) + frames
        return self._stacks[site]

    def _frames(self, site: int) -> Stack:
        """The function at a site, and then those that were inlined there."""
        calls = self._calls.get(self._plugin.address(site), [])
        return tuple(
            StackFrame(short_name(name), file, line) if line else StackFrame(short_name(name))
            for file, line, name in reversed(calls)
            if not name.startswith(".L")  # Some assemblers keep the compiler's own labels.
        )
