"""`wsbe check`: what is wrong with the user's OS, in QEMU or on a real PC."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from wsbe.base.terminal import printable, warn
from wsbe.boot import startup
from wsbe.boot.check import evidence
from wsbe.boot.check.checkup import NO_CURSOR, Checkup, Result
from wsbe.boot.check.probe import Verdict
from wsbe.boot.check.probes import GROUPS, MACHINE, probes_named
from wsbe.boot.check.report import as_json, print_finding, print_summary
from wsbe.boot.options import BootOptions
from wsbe.cli import BAD_INPUT, FAILED, booting, options
from wsbe.cli.steps import StepsBar
from wsbe.play.pictures import save_png

app = typer.Typer()

ONLY_HELP = "; ".join(f"{name} ({', '.join(p.name for p in ps)})" for name, ps in GROUPS.items())
Only = Annotated[
    list[str] | None,
    Option(metavar="NAME,…", help=f"Run only these groups or probes: {ONLY_HELP}."),
]


@app.command(epilog="Example: wsbe check myos.iso --report findings")
@options.grouped(machine_options=booting.boot_options)
def check(
    machine_options: BootOptions,
    only: Only = None,
    report: options.Report = None,
    json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Boot your own OS in QEMU, and name its faults with the mouse, keys and real hardware."""
    probes, files = probes_named(only or ()), {}
    with startup.powered_on(machine_options) as started:
        image, in_use = Path(started.machine.description.name), booting.files_in_use(started)
        if report:
            evidence.prepare(report, probes, in_use, force)
        system = booting.boot_with_progress(started)
        screen = system.screen().to_rgb()
        with StepsBar(image.name, len(probes)) as bar:
            checkup = Checkup(system, machine_options, probes, bar.show)
            for result in (result for result in checkup if result.fault):
                files[result.probe] = evidence.save(report, result) if report else {}
                if not json:
                    with bar.hidden():
                        print_finding(result)
    if system.failure:
        system.failure.report()
    results, no_cursor = checkup.results, checkup.no_cursor
    summary: dict[str, object] = {"cursor_found": checkup.has_cursor}
    if no_cursor:
        path = (report or Path()) / f"{image.stem}-no-cursor.png"
        problem = save_png(screen, path, in_use, force)
        summary["screen"] = None if problem else str(path)
        why, *advice = no_cursor
        for line in (f"{NO_CURSOR}: {why}", problem or f"{path} shows its screen", *advice):
            warn(line)
    if json:
        entries = [as_json(result) | files.get(result.probe, {}) for result in results]
        print(dumps(summary | {"probes": entries}))
    elif listed := [result for result in results if not result.cause.startswith(NO_CURSOR)]:
        print_summary(results, listed)
        _print_next_step(results, machine_options, report)
    verdicts = {result.verdict for result in results}
    has_no_verdict = no_cursor or verdicts == {Verdict.UNKNOWN}
    raise typer.Exit(FAILED if Verdict.BUG in verdicts else BAD_INPUT if has_no_verdict else 0)


def _print_next_step(results: list[Result], machine: BootOptions, report: Path | None) -> None:
    findings = sorted((r for r in results if r.fault), key=lambda r: r.verdict is not Verdict.BUG)
    if not findings:
        return
    if not report:
        print("--report DIR saves a picture and a trace of each finding.")
        return
    print(printable(f"{report}/ has a picture and a trace of each finding."))
    if odd := next((r.probe.name for r in findings if r.probe in MACHINE), None):
        print("One of the group machine shows only on its hardware:")
        print(" ", printable(booting.boot_command(machine, "--hardware", odd)))
    if name := next((r.probe.name for r in findings if r.probe not in MACHINE), None):
        print("To step through a trace, with the key Right:")
        trace = str(report / f"{name}.wsbe")
        print(" ", printable(booting.boot_command(machine, "--replay", trace, "--paused")))
