"""The groups `buttons` and `keyboard`."""

import pytest

from tests.support.tools import run_wsbe

GROUPS = "buttons,keyboard"


def verdicts(probes):
    return {name: probe["verdict"] for name, probe in probes.items()}


def test_each_fault_is_named_and_its_trace_crashes_the_os(kernel, check, tmp_path):
    words = "movable panics clicks drags extended-keys lock-keys"
    status, probes = check(words, "--report", tmp_path, only=GROUPS)
    assert (status, verdicts(probes)) == (1, dict.fromkeys(words.split()[2:], "bug"))
    assert "A click of the right button" in probes["clicks"]["sent"]
    assert "past the left edge" in probes["drags"]["sent"]
    assert "pagedown: E0 51, E0 D1" in probes["extended-keys"]["sent"]
    assert "invalid opcode" in probes["extended-keys"]["saw"]
    assert "Caps Lock" in probes["lock-keys"]["sent"]
    options = ["--append", words, "--replay", probes["drags"]["trace"]]
    replay = run_wsbe("boot", kernel, *options, cwd=tmp_path)
    assert replay.returncode == 1 and "invalid opcode" in replay.stderr


def test_a_drag_that_sticks_is_a_bug_and_a_halt_after_a_click_is_not(check):
    status, probes = check("movable stuck-drag", only="drags")
    assert status == 1 and "went on following" in probes["drags"]["saw"]
    status, probes = check("shuts-down", only="clicks")
    assert (status, verdicts(probes)) == (0, {"clicks": "advice"})


@pytest.mark.full
@pytest.mark.parametrize(
    "style", ["", "clock hover", "acceleration", "polling corner", "text", "lag", "arrow-key"]
)
def test_a_healthy_style_raises_no_alarm(check, style):
    assert check(f"movable {style}", only=GROUPS) == (0, {})


@pytest.mark.full
@pytest.mark.parametrize("fault", ["extended-keys", "lock-keys"])
@pytest.mark.parametrize("style", ["no-cursor", "no-cursor enabled", "panic-idles"])
def test_keys_are_probed_without_a_cursor(check, fault, style):
    status, probes = check(f"{fault} {style}", "--ready-after", "0.3", only="keyboard")
    assert (status, verdicts(probes)) == (1, {fault: "bug"})
