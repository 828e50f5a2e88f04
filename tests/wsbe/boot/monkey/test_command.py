"""The monkey finds the faults that were planted in native/tests/monkey, and no others."""

import json
import os
import shlex
import signal
import subprocess

import pytest

from tests.support.kernels import build_check_os, build_os, need_qemu
from tests.support.toolchains import Build, link
from tests.support.tools import WSBE, assert_refused, run_wsbe
from wsbe.base.native_sources import NATIVE

full = pytest.mark.full


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    need_qemu()
    folder, tests = tmp_path_factory.mktemp("desktop"), NATIVE / "tests"
    sources = [tests / "os" / "pc.c", tests / "monkey" / "desktop.c"]
    objects = Build("i386", "clang", "-O2").compile(sources, folder, "-gdwarf-4")
    return link(objects, folder / "desktop.elf", "-T", NATIVE / "example" / "x86" / "link.ld")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hunt(kernel, words, events, *more, **options):
    arguments = ["--append", words, "--events", events, "--json", "--report", "found", *more]
    result = run_wsbe("monkey", kernel, *arguments, **options)
    return result, json.loads(result.stdout)["findings"]


def replay(kernel, words, finding):
    return run_wsbe("boot", kernel, "--append", words, "--replay", finding["trace"], "--json")


def assert_replays(kernel, words, finding):
    failure = json.loads(replay(kernel, words, finding).stdout)["failure"]
    assert (failure["cause"], failure["function"]) == (finding["cause"], finding["function"])


def test_a_fault_in_a_menu_is_found_shrunk_reported_once_and_replayed(desktop):
    words = "item-faults handler-halts fast"
    result, (finding,) = hunt(desktop, words, 2000)
    assert (result.returncode, finding["verdict"], finding["function"]) == (
        1,
        "bug",
        "on_menu_item",
    )
    assert finding["rounds"] > 1 and finding["events"] < 12
    assert_replays(desktop, words, finding)


@full
def test_two_faults_behind_one_handler_are_told_apart(desktop):
    _, findings = hunt(desktop, "item-faults drag-past-top handler-halts", 5000)
    assert sorted(f["function"] for f in findings) == ["on_lost_window", "on_menu_item"]


def test_a_healthy_os_gets_just_the_events_that_were_asked_for():
    result = run_wsbe("monkey", build_os(), "--append", "+log", "--events", 150, "--seed", 3)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "No bug in 150 events, with seed 3.\n"


def test_a_users_file_is_not_replaced(desktop, tmp_path):
    (tmp_path / "seed-0-1.wsbe").write_text("wsbe-trace 1\n")
    assert_refused(run_wsbe("monkey", desktop, "--report", "."), "seed-0-1.wsbe", "--force")


@full
def test_a_long_run_of_a_key_is_shrunk_to_the_size_of_the_buffer(desktop):
    words = "long-line handler-halts no-mouse"
    result, (finding,) = hunt(desktop, words, 3000, "--ready-after", 0.5)
    assert "only keys are sent" in result.stderr
    assert finding["function"] == "on_long_line" and 256 < finding["events"] < 280


@full
@pytest.mark.parametrize(
    ("words", "cause", "function"),
    [
        ("item-faults handler-returns", "kept returning from its handler", "on_menu_item"),
        ("item-faults handler-prints", "kept returning from its handler", "on_menu_item"),
        ("item-faults handler-idles", "no longer moves its cursor", "on_menu_item"),
        ("item-hangs no-keys", "has left a mouse byte unread", "wait_for_ever"),
    ],
)
def test_each_kind_of_bug_is_reported_once_and_replays(desktop, words, cause, function):
    result, (finding,) = hunt(desktop, words, 3000)
    assert result.returncode == 1
    assert cause in finding["cause"] and finding["function"] == function
    assert finding["events"] < 12
    assert_replays(desktop, words, finding)


@full
@pytest.mark.parametrize(
    ("words", "cause"),
    [("item-powers-off", "turned the machine off"), ("item-hides-cursor", "no longer moves")],
)
def test_a_shutdown_or_a_hidden_cursor_is_only_advice(desktop, words, cause):
    result, (finding,) = hunt(desktop, words, 3000)
    assert (result.returncode, finding["verdict"]) == (0, "advice")
    assert cause in finding["cause"] and finding["events"] < 12


@full
def test_a_halt_that_no_click_or_key_has_asked_for_is_a_bug():
    result, (finding,) = hunt(build_os(), "+panic", 500)
    assert (result.returncode, finding["function"], finding["events"]) == (1, "panic", 5)


@full
@pytest.mark.parametrize("words", ["item-is-slow", "no-keys"])
def test_an_os_that_is_only_busy_or_reads_no_keys_has_no_finding(desktop, words):
    assert hunt(desktop, words, 3000)[1] == []


@full
@pytest.mark.parametrize("words", ["flicker", "acceleration", "with-wheel", "polling"])
def test_other_healthy_styles_have_no_finding(words):
    assert hunt(build_check_os(), words, 600)[1] == []


@full
def test_the_same_seed_gives_the_same_result_on_one_core(desktop, tmp_path):
    def outputs(**options):
        result, _ = hunt(desktop, "item-faults drag-past-top handler-returns", 5000, **options)
        return result.stdout, {
            path.name: path.read_bytes() for path in tmp_path.glob("found/*.wsbe")
        }

    one_core = {min(os.sched_getaffinity(0))}
    assert outputs() == outputs(preexec_fn=lambda: os.sched_setaffinity(0, one_core))


@full
def test_ctrl_c_keeps_what_was_found(desktop, tmp_path):
    words = "drag-past-top handler-halts"
    options = ["--append", words, "--events", "1000000", "--report", "found"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*WSBE, "monkey", desktop, *options], **pipes) as process:
        assert "on_lost_window" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors
    assert "1 bug in" in output
    command = shlex.split(output.splitlines()[-1].removeprefix("To step through one: wsbe "))
    assert "on_lost_window" in run_wsbe(*command[:-1]).stderr


@full
def test_a_crash_at_boot_is_a_finding():
    result, (finding,) = hunt(build_os(), "+early +fault", 100)
    assert (result.returncode, finding["function"], finding["events"]) == (1, "fault_here", 0)


@full
def test_an_os_that_takes_no_input_gets_no_verdict(desktop):
    result = run_wsbe("monkey", desktop, "--append", "no-mouse no-keys", "--ready-after", 0.5)
    assert_refused(result, "neither mouse nor keys")
