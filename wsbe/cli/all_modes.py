"""What `wsbe guest --all-modes` prints and saves."""

import json
from collections.abc import Iterable
from pathlib import Path

from wsbe.base.output_files import Kind, writing
from wsbe.base.terminal import printable
from wsbe.guest.contact_sheet import contact_sheet
from wsbe.guest.modes import Outcome
from wsbe.play.outputs import Outputs
from wsbe.play.pictures import write_png


def report(as_they_come: Iterable[Outcome], path: Path, outputs: Outputs) -> bool:
    """Returns whether every mode passed."""
    outcomes = []
    with writing(path, Kind.PNG, outputs.force) as sheet:
        for outcome in as_they_come:
            outcomes.append(outcome)
            if not outputs.json:
                print(f"{outcome.name:39} {printable(outcome.verdict)}", flush=True)
        write_png(contact_sheet(outcomes), sheet)
    passed = sum(outcome.passed for outcome in outcomes)
    if outputs.json:
        print(json.dumps({"modes": [each.summary() for each in outcomes], "sheet": str(path)}))
    else:
        print(printable(f"{passed} of {len(outcomes)} modes pass; contact sheet: {path}"))
    return passed == len(outcomes)
