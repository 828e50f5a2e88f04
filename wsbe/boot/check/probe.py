"""What a probe is: a few texts, and a function that tries one fault on the OS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from fakeos.geometry import Rect
from wsbe.boot.check.boots import Boots
from wsbe.boot.failure import first_exception
from wsbe.boot.health import HALTED, SHUTDOWNS, Failure
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.picture import Picture
from wsbe.boot.screen.trials import Crash, Input, Send, Trials
from wsbe.boot.screen.vectors import RIGHT, Vector

UNKNOWN_CAUSE = "Not known. The report's trace shows it again, and `wsbe boot --break-at` holds it."
WHERE_TO_START = (
    "Start at the place that is named above. --symbols ELF names its function and line."
)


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

    ready: Trials
    """Trials from before the first packet, with the mouse as the OS has set it up."""
    was_enabled: bool
    """False if the OS has not turned the mouse on, so that wsbe has done it."""
    uses_the_bios: bool
    """Whether the BIOS gathers the mouse's bytes into packets for the OS."""
    found_cursor: Cursor | None = None
    padding: int = 0
    """The extra bytes that it took to bring the driver into step."""
    other_boots: Boots | None = None

    @property
    def boots(self) -> Boots:
        if not self.other_boots:
            raise CannotTell("the OS fails on the plain machine too")
        return self.other_boots

    @property
    def cursor(self) -> Cursor:
        if not self.found_cursor:
            raise CannotTell("no cursor was found")
        return self.found_cursor

    @property
    def trials(self) -> Trials:
        """Trials with the cursor near the middle, and with packets that suit the driver."""
        return self.cursor.trials

    @property
    def three_moves(self) -> list[Send]:
        """Small moves to the right, which most probes send after whatever they try."""
        return [self.cursor.move(RIGHT)] * 3

    def step(self, way: Vector = RIGHT) -> Vector:
        """The pixels of a small move."""
        if way not in self.cursor.steps:
            raise CannotTell("the cursor does not follow the moves that this needs")
        return self.cursor.steps[way]

    def with_trials(self, **changes: Any) -> "Subject":
        """The same OS, with these fields of all its `Trials` changed."""
        cursor = self.found_cursor and self.found_cursor.with_trials(**changes)
        return replace(self, ready=replace(self.ready, **changes), found_cursor=cursor)


@dataclass(frozen=True)
class Fault:
    """What a judge has seen go wrong, and the trial that shows it."""

    sent: str
    saw: str
    trials: Trials
    sends: Input
    marks: Mapping[str, Rect | None] = field(default_factory=dict)
    """Places to point out in the picture: "start", "expected" and "wrong"."""
    cause: str = ""
    fix: str = ""
    severity: Verdict | None = None
    """A cause, fix or severity that is given here replaces the probe's own."""
    failure: Failure | None = None
    """How the OS has crashed or hung, if it has. The check then puts that into `saw`."""
    screen: Picture | None = None
    """The picture that shows it. Unless the judge has one, the check takes it after `sends`."""
    beside: Picture | None = None
    """The plain picture, to compare that with."""

    @classmethod
    def of_crash(
        cls, crash: Crash, sent: str, cause: str = UNKNOWN_CAUSE, fix: str = WHERE_TO_START
    ) -> "Fault":
        return cls(sent, "", crash.trials, crash.sends, {}, cause, fix, failure=crash.failure)

    @classmethod
    def of_use(cls, crash: Crash, sent: str, may_halt: bool) -> "Fault":
        """An end that follows a click or a key, with no exception, may be the OS's "Shut down"."""
        trials, failure = crash.trials, crash.failure
        fault = replace(cls.of_crash(crash, sent, "", ""), beside=trials.shots([])[0])
        may_be_meant = failure.cause in SHUTDOWNS and (may_halt or failure.cause != HALTED)
        if may_be_meant and not first_exception(trials.machine, failure):
            cause = 'There was no exception, so this may be the OS\'s own "Shut down".'
            return replace(fault, cause=cause, fix="None, if it is.", severity=Verdict.ADVICE)
        return fault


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
    """Other probes whose faults would make this one fail too."""
    is_repeated: bool = True
    """Whether a fault must show twice. That is needless if the judge looks at no picture."""
    tries_single_bytes: bool = False
    """Whether it probes how bytes are gathered into packets, which the BIOS may do for the OS."""
    is_common: bool = False
    """Whether nearly every OS gets this advice, so that the report keeps it short."""


def hexadecimal(sends: Input) -> str:
    return " ".join(send.data.hex(" ").upper() for send in sends if send.data)


def misplaced(
    cursor: Cursor, sent: str, sends: Input, due: Vector | str, expected: Rect | None = None
) -> Fault:
    """The input has left the cursor at a wrong place. `due` is how it should have gone."""
    place, went = cursor.place(sends), "went out of sight"
    if place:
        motion = Vector.between(cursor.home, place)
        went = f"went {motion}" if motion.length else "did not move"
    saw = f"The cursor {went}. It should have gone {due}."
    marks = {"start": cursor.home, "expected": expected, "wrong": place}
    return Fault(sent, saw, cursor.trials, sends, marks)


def compare(subject: Subject, sent: str, sends: Input, reference: Input) -> Fault | None:
    """It is a fault unless the input leaves the cursor where the reference does."""
    cursor = subject.cursor
    subject.step()
    is_alike = cursor.ends_alike(sends, reference)
    if is_alike is None:
        raise CannotTell("the cursor could not be made out afterwards")
    if is_alike:
        return None
    expected = cursor.place(reference)
    assert expected
    return misplaced(cursor, sent, sends, Vector.between(cursor.home, expected), expected)
