"""`wsbe monkey`: random input for the user's OS, and a short trace of each failure."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from wsbe.base.terminal import counted, printable, warn
from wsbe.boot import startup
from wsbe.boot.monkey import report as reporting
from wsbe.boot.monkey.hunt import Hunt
from wsbe.boot.options import BootOptions
from wsbe.boot.ready.repeatability import why_unrepeatable
from wsbe.cli import FAILED, booting, options
from wsbe.cli.steps import StepsBar

app = typer.Typer()

Seed = Annotated[
    int, Option(metavar="N", min=0, help="Choose other input. The same seed gives the same result.")
]
Events = Annotated[
    int, Option(metavar="N", min=1, help="How many packets, key presses and releases to play.")
]


@app.command(epilog="Example: wsbe monkey myos.iso --symbols kernel.elf --report findings")
@options.grouped(machine_options=booting.boot_options)
def monkey(
    machine_options: BootOptions,
    seed: Seed = 0,
    events: Events = 20_000,
    report: options.Report = None,
    json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Click, drag and type at random in your own OS, and shrink each crash to a short trace."""
    hunt = Hunt(seed, events)
    with startup.powered_on(machine_options) as started:
        if report:
            reporting.prepare(report, seed, booting.files_in_use(started), force)
        system, machine = booting.boot_with_progress(started), started.machine
        if why := why_unrepeatable(machine, system.halts):
            warn(f"the same seed may give another result: {why}")
        try:
            with StepsBar(Path(machine.description.name).name, events) as bar:
                hunt.run(system, lambda: bar.show(_doing(hunt), hunt.spent))
        finally:  # What was found is kept after Ctrl+C too.
            if hunt.spent or hunt.findings:
                _hand_over(hunt, machine_options, report, json)
    raise typer.Exit(FAILED if any(finding.fault.is_a_bug for finding in hunt.findings) else 0)


def _doing(hunt: Hunt) -> str:
    words = counted(len(hunt.findings), "finding")
    return words if all(finding.is_shrunk for finding in hunt.findings) else f"{words}, shrinking"


def _hand_over(hunt: Hunt, machine: BootOptions, folder: Path | None, json: bool) -> None:
    findings = sorted(hunt.findings, key=lambda finding: not finding.fault.is_a_bug)
    files = [
        reporting.save(finding, folder, hunt.seed, number) if folder else {}
        for number, finding in enumerate(findings, 1)
    ]
    if json:
        entries = [reporting.as_json(f) | paths for f, paths in zip(findings, files, strict=True)]
        print(dumps({"seed": hunt.seed, "events": hunt.events, "findings": entries}))
        return
    for finding, paths in zip(findings, files, strict=True):
        reporting.print_finding(finding, paths.get("trace"))
    print(reporting.tally(findings, hunt.events, hunt.seed))
    if findings and folder:
        command = booting.boot_command(machine, "--replay", files[0]["trace"], "--paused")
        print("To step through one:", printable(command))
    elif findings:
        print("--report DIR saves a trace and a picture of each finding.")
