"""The stand-in for QEMU, which catches the flags of an author's command."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from fakeos.errors import InputError
from tests.support.kernels import need_qemu
from tests.support.xvfb import eventually
from wsbe.boot.qemu.stand_in import Call, calling_qemu

IDLE = "-S -nodefaults -nic none -display none"
"""A real QEMU with these flags waits for ever, and touches nothing."""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    need_qemu()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def has_ended(pid_file):
    try:
        return psutil.Process(int(Path(pid_file).read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_flags_and_the_folder_are_caught_and_the_command_waits(folder, capfd):
    script = """echo building; echo once >>runs; mkdir 'a b'; cd 'a b'; touch image
        qemu-system-i386 -append 'one two
' '' -name help || echo failed; rm image"""
    with calling_qemu(script) as call:
        words = "-append", "one two\n", "", "-name", "help"
        assert call == Call(folder / "a b", "qemu-system-i386", words)
        assert Path("a b/image").exists()
    assert not Path("a b/image").exists()
    assert Path("runs").read_text() == "once\n"
    assert capfd.readouterr() == ("", "building\n")


def test_qemus_own_command_is_not_run(folder):
    with calling_qemu(["/no/such/qemu-system-x86_64", "-m", "1"]) as call:
        assert call == Call(folder, "qemu-system-x86_64", ("-m", "1"))
    with calling_qemu("/no/such/qemu-system-x86_64 -m $((1 + 1))") as call:
        assert call.words == ("-m", "2")


def test_questions_are_answered_by_the_real_qemu():
    questions = "qemu-system-i386 --version && qemu-system-x86_64 -m 1 -accel help"
    with calling_qemu(f"({questions}) >answers && qemu-system-x86_64 os.img") as call:
        assert call.words == ("os.img",)
    assert "QEMU emulator version" in Path("answers").read_text()
    assert "tcg" in Path("answers").read_text()


def test_a_qemu_in_the_background_is_caught():
    with calling_qemu("(sleep 0.2; qemu-system-x86_64 os.img) &") as call:
        assert call.words == ("os.img",)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("exit 3", "failed with status 3"),
        ("true", "ended without calling qemu-system-x86_64"),
        (["no-such-program"], "no-such-program: the command cannot be run"),
        (["qemu-system-riscv64"], "boots only"),
        (["sudo", "qemu-system-x86_64"], "by sudo"),
        ("ln -s /bin/sh sudo; ./sudo -c 'sleep 60; :' qemu-system-x86_64", "by sudo"),
        ("kill -TTIN 0", "waits for the terminal"),
    ],
)
def test_commands_that_never_call_it_are_told_apart(command, words):
    with pytest.raises(InputError, match=words), calling_qemu(command):
        pass


@pytest.mark.parametrize("ending", ["", "-daemonize"])
def test_a_qemu_by_its_full_path_is_named_and_ended(ending, folder):
    command = f"true; {shutil.which('qemu-system-x86_64')} {IDLE} -name {folder} {ending}"
    with pytest.raises(InputError, match="by its full path"), calling_qemu(command):
        pass
    eventually(
        lambda: (
            not any(
                str(folder) in (process.info["cmdline"] or ())
                for process in psutil.process_iter(["cmdline"])
            )
        )
    )


def test_nothing_outlives_a_killed_wsbe():
    command = "sleep 60 & echo $! >helper; qemu-system-x86_64 & echo $! >qemu; wait"
    program = f"""from wsbe.boot.qemu.stand_in import calling_qemu
with calling_qemu({command!r}):
    input("ready")"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as wsbe:
        assert wsbe.stdout.read(5) == b"ready"
        assert not has_ended("helper")
        wsbe.kill()
    eventually(lambda: has_ended("helper") and has_ended("qemu"))
