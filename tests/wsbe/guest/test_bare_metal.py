"""Code for a bare machine is named as such, with the advice to boot it."""

import platform
from pathlib import Path

import pytest

from tests.support.guests import build_for_a_pc
from tests.support.tools import assert_refused, need, run_wsbe

MAIN = "int main(void) { return 0; }"
OUTB = '__asm__ volatile("outb %0, %1" : : "a"((char)1), "Nd"((short)0x64));'
ON_A_PC = platform.machine() == "x86_64"


def run(files):
    for name, text in files.items():
        Path(name).write_text(text)
    return run_wsbe("guest", *files, "--screenshot", "it.png")


def assert_advised(result, words):
    last = result.stderr.splitlines()[-1]
    assert result.returncode == 2 and words in last and "`wsbe boot` runs such code" in last


@pytest.mark.parametrize("bits", [64, 32])
@pytest.mark.parametrize(
    ("code", "words"), [(OUTB, "used an I/O port"), ('__asm__("cli");', "only a kernel may")]
)
def test_an_instruction_that_needs_the_machine(code, words, bits, monkeypatch):
    build_for_a_pc(monkeypatch, bits)
    result = run({"gui.c": f"int main(void) {{ {code} }}"})
    assert result.returncode == 1
    assert words in result.stderr and "`wsbe boot` runs such code" in result.stderr


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("code", ['__asm__("wfi");'] if ON_A_PC else [OUTB, '__asm__("cli");'])
def test_another_processors_inline_assembly(code, cc, monkeypatch):
    need(cc, package=cc)
    monkeypatch.setenv("CC", cc)
    assert_advised(run({"gui.c": f"int main(void) {{ {code} }}"}), "its assembly is not for")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"gui.c": MAIN, "boot.asm": "bits 32\n"}, "NASM"),
        ({"gui.c": MAIN, "boot.s": "[bits 32]\nglobal start\n"}, "GNU's syntax"),
        ({"gui.c": "void outb(int, int); int main(void) { outb(0x64, 1); }"}, "calls outb"),
    ],
)
def test_assembly_in_a_file_of_its_own(files, words):
    assert_advised(run(files), words)


@pytest.mark.parametrize("target", ["i686-elf", "aarch64-linux" if ON_A_PC else "x86_64-linux"])
def test_a_cross_compiler(target, monkeypatch):
    cc = "clang --target=i686-elf" if target == "i686-elf" else f"{target}-gnu-gcc"
    need(cc.split()[0], package="clang" if "clang" in cc else f"gcc-{target.replace('_', '-')}-gnu")
    monkeypatch.setenv("CC", cc)
    assert_refused(run({"gui.c": MAIN}), "`wsbe boot` runs such code")


def test_an_ordinary_error_gets_no_such_advice():
    result = run({"gui.c": "int main(void) { return plasma; }"})
    assert result.returncode == 2 and "wsbe boot" not in result.stderr
