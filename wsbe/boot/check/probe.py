"""What a probe is: a few texts, and a function that tries one fault on the OS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from fakeos.geometry import Rect
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.trials import Input, Send, Trials
from wsbe.boot.screen.vectors import RIGHT, Vector


class Verdict(StrEnum):
    OK = "ok"
    BUG = "bug"
    ADVICE = "advice"
    SKIPPED = "skipped"
    UNKNOWN = "unknown"


class CannotTell(Exception):
    """A judge raises this for the verdict `unknown`. The message says why."""


class DoesNotApply(Exception):
    """A judge raises this for the verdict `skipped`. The message says why."""


@dataclass(frozen=True)
class Subject:
    """The OS, as a judge gets it."""

    cursor: Cursor
    ready: Trials
    """Its runs start before the OS has had any packet, and suit the mouse as the OS set it up."""
    was_enabled: bool
    padding: int
    """The extra bytes that it took to bring the driver into step."""
    failed: frozenset[str] = frozenset()
    """The earlier probes that have found a fault."""

    @property
    def trials(self) -> Trials:
        return self.cursor.trials

    @property
    def three_moves(self) -> list[Send]:
        """Small ones to the right, which most probes send after whatever they try."""
        return [self.cursor.move(RIGHT)] * 3

    def with_other_timing(self) -> "Subject":
        trials, ready = (replace(t, has_other_timing=True) for t in (self.trials, self.ready))
        return replace(self, cursor=replace(self.cursor, trials=trials), ready=ready)

    def step(self, way: Vector = RIGHT) -> Vector:
        """The pixels of a small move."""
        if way not in self.cursor.steps:
            raise CannotTell("the cursor does not follow the moves that this needs")
        return self.cursor.steps[way]


@dataclass(frozen=True)
class Fault:
    """What a judge has seen go wrong, and the run that shows it."""

    sent: str
    saw: str
    trials: Trials
    sends: Input
    marks: Mapping[str, Rect | None] = field(default_factory=dict)
    """Places to point out in the picture: "start", "expected" and "wrong"."""
    cause: str = ""
    fix: str = ""
    """These replace the probe's own, if the judge can tell better."""


@dataclass(frozen=True)
class Probe:
    name: str
    claim: str
    """What is true of an OS that passes."""
    severity: Verdict
    judge: Callable[[Subject], Fault | None]
    cause: str
    fix: str
    hidden_by: tuple[str, ...] = ()
    """Earlier probes whose faults would make this one fail too."""
    is_repeated: bool = True
    """Whether a fault must show twice. That is needless if the judge looks at no picture."""


def hexadecimal(sends: Input) -> str:
    return " ".join(send.data.hex(" ").upper() for send in sends if send.data)


def went(cursor: Cursor, place: Rect | None) -> str:
    """Such as "went 96 px right"."""
    if not place:
        return "went out of sight"
    motion = Vector.between(cursor.home, place)
    return f"went {motion}" if motion.length else "did not move"


def compare(subject: Subject, sent: str, sends: Input, reference: Input) -> Fault | None:
    """It is a fault unless the input leaves the cursor where the reference does."""
    cursor = subject.cursor
    subject.step()
    is_alike = cursor.ends_alike(sends, reference)
    if is_alike is None:
        raise CannotTell("the cursor could not be made out afterwards")
    if is_alike:
        return None
    place, expected = cursor.place(sends), cursor.place(reference)
    assert expected
    saw = f"The cursor {went(cursor, place)}. It should have gone "
    saw += f"{Vector.between(cursor.home, expected)}."
    marks = {"start": cursor.home, "expected": expected, "wrong": place}
    return Fault(sent, saw, cursor.trials, sends, marks)
