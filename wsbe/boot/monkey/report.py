"""The findings of a hunt: in words, as JSON, and as the files of `--report`."""

from pathlib import Path
from typing import Any

from wsbe.base.terminal import counted
from wsbe.boot import reports
from wsbe.boot.health import FROZEN
from wsbe.boot.monkey.shrinking import Finding
from wsbe.boot.screen.picture import as_image
from wsbe.boot.system import TRACES_PACE
from wsbe.traces.formats.chunk import Header

SIGNATURE = "# Made by wsbe monkey"
"""Only a trace that starts so is replaced without --force."""
HEADER = Header(settle=TRACES_PACE)
"""The OS must get each event at the same moment again, however busy it is."""
MOST_ACTIONS, SERIAL_LINES = 12, 3
IF_FROZEN = "The OS may have hidden its cursor on purpose. If not, it hangs or has lost the cursor."
IF_SHUT_DOWN = 'No exception came first, so this may be the OS\'s own "Shut down", or a panic.'


def verdict(finding: Finding) -> str:
    return "bug" if finding.fault.is_a_bug else "advice"


def details(finding: Finding) -> list[tuple[str, str]]:
    """What there is to say of a finding."""
    fault, actions = finding.fault, [str(action) for action in finding.actions]
    if len(actions) > MOST_ACTIONS:
        actions[: 1 - MOST_ACTIONS] = [counted(len(actions) + 1 - MOST_ACTIONS, "action")]
    sent = f"{counted(fault.length, 'event')}{'' if finding.is_shrunk else ', not yet shrunk'}"
    rows = [("Saw", f"The OS {fault.failed.cause}{fault.failed.place}.")]
    rows += [("Sent", f"{sent}, out of: {'; '.join(actions)}." if actions else "Nothing.")]
    rows += [("Serial", line) for line in fault.failed.serial[-SERIAL_LINES:]]
    if not fault.is_a_bug:
        rows += [("Note", IF_FROZEN if fault.symptom == FROZEN else IF_SHUT_DOWN)]
    return rows


def print_finding(finding: Finding, trace: str | None) -> None:
    heading = f"{verdict(finding)}, in {counted(finding.rounds, 'round')}"
    style = reports.BUG_STYLE if finding.fault.is_a_bug else reports.ADVICE_STYLE
    reports.print_finding(heading, style, details(finding) + ([("Trace", trace)] if trace else []))


def tally(findings: list[Finding], events: int, seed: int) -> str:
    bugs = sum(finding.fault.is_a_bug for finding in findings)
    advice = f" and {counted(len(findings) - bugs, 'piece')} of advice" * (len(findings) > bugs)
    found = counted(bugs, "bug") if bugs else "No bug"
    return f"{found}{advice} in {counted(events, 'event')}, with seed {seed}."


def as_json(finding: Finding) -> dict[str, Any]:
    failed = finding.fault.failed.summary()
    del failed["packet"]
    return failed | {
        "verdict": verdict(finding),
        "events": finding.fault.length,
        "actions": [str(action) for action in finding.actions],
        "shrunk": finding.is_shrunk,
        "rounds": finding.rounds,
    }


def prepare(folder: Path, seed: int, inputs: list[Path], force: bool) -> None:
    """The number of findings is not known yet, so any file of this seed may be replaced."""
    found = [*folder.glob(f"seed-{seed}-*.png"), *folder.glob(f"seed-{seed}-*.wsbe")]
    reports.prepare_folder(folder, (path.name for path in found), SIGNATURE, inputs, force)


def save(finding: Finding, folder: Path, seed: int, number: int) -> dict[str, str]:
    """Write a finding's files, and return their paths."""
    stem, image = folder / f"seed-{seed}-{number}", as_image(finding.fault.screen)
    heading = f"{SIGNATURE} --seed {seed}"
    return reports.save_finding(stem, image, heading, details(finding), HEADER, finding.fault.trace)
