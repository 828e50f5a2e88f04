"""The counts are held to those that the test OS keeps of itself."""

import numpy as np
import pytest
from PIL import Image

from tests.support.tools import run_wsbe

EXACT = ("bytes_written", "bytes_read", "pixels_changed", "pixels_flickered")
FRAME = 320 * 200 * 4
full = pytest.mark.full


def column(events, *keys):
    return [[event[key] for key in keys] for event in events]


@pytest.mark.parametrize(
    "words", ["no-timer", "24-bit polls", "flips", pytest.param("16-bit", marks=full)]
)
def test_bytes_and_pixels_equal_the_oss_own(profiled, words):
    run = profiled(words)
    assert column(run.events, "kind") == [["move"]] * 3 + [["press"], ["key"], ["key"]]
    assert column(run.events, *EXACT) == column(run.own, *EXACT)
    assert all(event["pixels_changed"] and event["bytes_read"] for event in run.events)
    assert all(event["pixels_flickered"] for event in run.events) == (words != "flips")


@pytest.mark.parametrize("words", ["no-timer", "24-bit polls"])
def test_instructions_follow_the_time_stamp_counter(profiled, words):
    """The OS times only its drawing. The rest is the same for each packet, but for its timer."""
    run = profiled(words)
    pairs = zip(run.events[1:4], run.own[1:4], strict=True)
    rest = [event["instructions"] - own["instructions"] for event, own in pairs]
    assert len({own["instructions"] for own in run.own}) == 6
    assert max(rest) - min(rest) <= (0 if words == "no-timer" else 500)


def test_the_loop_in_which_an_os_polls_is_named_and_not_counted(profiled):
    run = profiled("24-bit polls")
    (finding,) = (finding for finding in run.findings if finding["name"] == "polls")
    assert finding["function"]["name"] == "wait_for_event"
    waiting = [f["instructions"] for f in run.functions if f["name"] == "wait_for_event"]
    assert sum(waiting) < 1000
    assert run.rest["instructions"] < 1000


@full
def test_a_loop_that_the_os_enters_only_later_is_not_counted_either(profiled):
    one, two = profiled("24-bit polls"), profiled("24-bit polls second-loop")
    for event, other in zip(one.events, two.events, strict=True):
        assert other["instructions"] == pytest.approx(event["instructions"], rel=0.01)


def test_an_os_that_never_stops_drawing_is_told_so(profiled):
    run = profiled("restless")
    finding, busy = run.findings
    assert busy["name"] == "busy"
    assert (finding["name"], finding["function"]["name"]) == ("restless", "present")
    assert "100% of the screen" in finding["saw"]
    assert run.rest["bytes_written"] > 10 * FRAME
    assert all(event["bytes_written"] and event["instructions"] for event in run.events)


def test_the_caller_of_a_copy_routine_is_named_across_task_switches(profiled):
    run = profiled("tasks repaints", "--report", "report", "--settle", 2)
    first = run.functions[0]
    assert (first["name"], first["through"]) == ("present", "memcpy")
    assert first["file"].endswith("os.c")
    stacks = (run.folder / "report" / "bytes-written.folded").read_text().splitlines()
    assert stacks == [
        f"{kind};os_main;repaint;present;memcpy {count * FRAME}"
        for kind, count in (("key", 2), ("move", 3), ("press", 1))
    ]
    assert run.findings[0]["saw"].startswith("A move writes 64,000 times the pixels that change")

    # One pixel has changed, and all others were written once in vain.
    picture = np.asarray(Image.open(run.folder / "report" / "overdraw.png"))[:200, :320]
    strongest = picture.argmax(axis=2)
    assert np.argwhere(strongest != 2).tolist() == [[0, 1]]
    assert strongest[0, 1] == 1


@full
def test_text_mode_gets_bytes_and_changed_pixels(profiled):
    run = profiled("text")
    assert column(run.events, "bytes_written", "pixels_flickered") == [[1, None]] * 6
    assert all(0 < event["pixels_changed"] <= 9 * 16 for event in run.events)


@full
@pytest.mark.parametrize("words", ["no-timer", "24-bit polls", "restless", "tasks repaints"])
def test_every_run_gives_the_same(profiled, words):
    assert profiled(words).result.stdout == profiled(words, "--force").result.stdout


@pytest.mark.parametrize("words", ["flips", pytest.param("polls", marks=full)])
def test_the_os_runs_as_it_does_without_the_profiler(profiled, counting_os, words, tmp_path):
    """Its log tells of its pixels and its clock. One that polls is paused more often, and each
    pause takes 100 ns from it."""
    options = ["--append", words, "--ready-on", "ready", "--settle", 40, "--serial", "os.log"]
    trace = counting_os.with_name("input.wsbe")
    result = run_wsbe("boot", counting_os, *options, "--replay", trace, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    plain, watched = (
        [line.split()[1:] if words == "polls" else line for line in log.read_text().splitlines()]
        for log in (tmp_path / "os.log", profiled(words).folder / "os.log")
    )
    assert plain == watched
