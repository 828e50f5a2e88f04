"""The findings of a hunt: in words, as JSON, and as the files of `--report`."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from wsbe.base.output_files import Kind, refuse_same, refuse_to_lose, replacing, scratch_file
from wsbe.base.terminal import counted, printable
from wsbe.boot.health import FROZEN
from wsbe.boot.monkey.shrinking import Finding
from wsbe.boot.screen.picture import as_image
from wsbe.boot.system import TRACES_PACE
from wsbe.traces.formats.chunk import Header
from wsbe.traces.formats.writers import write_recording

SIGNATURE = b"# Made by wsbe monkey"
"""Only a trace that starts so is replaced without --force."""
MOST_ACTIONS, SERIAL_LINES = 12, 3
IF_FROZEN = "The OS may have hidden its cursor on purpose. If not, it hangs or has lost the cursor."
IF_SHUT_DOWN = 'No exception came first, so this may be the OS\'s own "Shut down", or a panic.'


def verdict(finding: Finding) -> str:
    return "bug" if finding.fault.is_a_bug else "advice"


def details(finding: Finding) -> list[tuple[str, str]]:
    """What there is to say of a finding, as lines that each have a label or go on from the last."""
    fault, actions = finding.fault, [str(action) for action in finding.actions]
    if len(actions) > MOST_ACTIONS:
        actions[: 1 - MOST_ACTIONS] = [counted(len(actions) + 1 - MOST_ACTIONS, "action")]
    sent = f"{counted(fault.length, 'event')}{'' if finding.is_shrunk else ', not yet shrunk'}"
    lines = [("Saw", f"The OS {fault.failed.cause}{fault.failed.place}.")]
    lines += [("Sent", f"{sent}, out of: {'; '.join(actions)}." if actions else "Nothing.")]
    lines += [("Serial", line) for line in fault.failed.serial[-SERIAL_LINES:]]
    if not fault.is_a_bug:
        lines += [("Note", IF_FROZEN if fault.symptom == FROZEN else IF_SHUT_DOWN)]
    return [(label, printable(text)) for label, text in lines]


def print_finding(finding: Finding, trace: str | None) -> None:
    console = Console(highlight=False, soft_wrap=True)
    style = "bold red" if finding.fault.is_a_bug else "yellow"
    console.print(
        Text.assemble((verdict(finding), style), f", in {counted(finding.rounds, 'round')}")
    )
    above = ""
    for label, text in [*details(finding), *([("Trace", printable(trace))] if trace else [])]:
        console.print(Text.assemble((f"  {'' if label == above else label:8}", "bold"), text))
        above = label
    console.print()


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
    """Make the folder, and refuse at once if any finding's files could destroy something."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch_file(folder, str(folder)).close()  # A hunt must not end in a folder that is read-only.
    for picture in folder.glob(f"seed-{seed}-*.png"):
        refuse_same([picture], inputs)
        refuse_to_lose(picture, Kind.PNG, force)
    for trace in folder.glob(f"seed-{seed}-*.wsbe"):
        refuse_same([trace], inputs)
        with trace.open("rb") as file:
            refuse_to_lose(trace, Kind.TRACE, force or file.read(len(SIGNATURE)) == SIGNATURE)


def save(finding: Finding, folder: Path, seed: int, number: int) -> dict[str, str]:
    """Write a finding's files, and return their paths."""
    picture, trace = (folder / f"seed-{seed}-{number}.{suffix}" for suffix in ("png", "wsbe"))
    with replacing(trace) as file:
        comments = "".join(f"# {label}: {text}\n" for label, text in details(finding))
        file.write(SIGNATURE + f" --seed {seed}\n{comments}".encode())
        # The OS must get each event at the same moment again, however busy it is.
        write_recording(file, Header(settle=TRACES_PACE), finding.fault.trace)
    with replacing(picture) as file:
        as_image(finding.fault.screen).save(file, "PNG")
    return {"trace": str(trace), "picture": str(picture)}
