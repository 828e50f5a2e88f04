import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.guests import DESKTOP, UPDATES, dots, picture, run_guest, trace
from tests.support.tools import ROOT, assert_refused, need, run_wsbe

EARLIER = b"\x89PNG\r\n\x1a\nearlier"
OLD_HEADER = """#include <inttypes.h>
uint32_t *fake_os_getActiveVesaBuffer(uint16_t *, uint16_t *);
int in_every_file;
"""
OLD_MAIN = """#include "../fake_lib/fake_os.h"
void main() {
    uint16_t width, height;
    *fake_os_getActiveVesaBuffer(&width, &height) = never_declared((char)0xFF);
}
"""
OLD_HELPER = """#include "../fake_lib/fake_os.h"
int never_declared(int minus_one) { return minus_one == -1 ? 0x030201 : 0; }
"""


@pytest.mark.parametrize("cc", ["gcc", "clang -pipe"])
def test_old_code_builds_from_a_glob_in_a_folder_with_spaces(cc, monkeypatch):
    need(cc.split()[0], package=cc.split()[0])
    monkeypatch.setenv("CC", cc)
    files = {
        "my os/fake_lib/fake_os.h": OLD_HEADER,
        "my os/fake_lib/fake_os.c": "#include <emscripten.h>\n",
        "my os/6&7 part/same.c": OLD_MAIN,
        "my os/other/same.c": OLD_HELPER,
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    result = run_wsbe("guest", *files, *list(files)[-1:], "--screenshot", "it.png")
    assert result.returncode == 0, result.stderr
    assert "fake_os.c: left out" in result.stderr
    assert tuple(picture("it.png")[0, 0]) == (1, 2, 3)


def test_cc_and_cflags_are_honoured(monkeypatch):
    monkeypatch.setenv("CC", "cc -DHALF=0x40")
    run_guest("draws.c", "--screenshot", "it.png", cflags="-O2 '-DINK=(HALF + 2)' -lm")
    assert np.array_equal(picture("it.png"), dots([(3, 2, 0)], red=0x42))


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc")
    assert_refused(run_guest("draws.c", "--json"), "no-such-cc")


@pytest.mark.parametrize(
    ("code", "words"),
    [("int main(void) { return oops; }", "gui.c:1:25: error"), ("int x;", "main")],
)
def test_the_compilers_errors_come_through_and_nothing_is_lost(code, words):
    Path("gui.c").write_text(code)
    Path("it.png").write_bytes(EARLIER)
    result = run_wsbe("guest", "gui.c", "--screenshot", "it.png")
    assert result.returncode == 2
    assert words in result.stderr and "Traceback" not in result.stderr
    assert Path("it.png").read_bytes() == EARLIER


@pytest.mark.full
def test_the_users_own_file_of_the_kernel_replaces_ours():
    shutil.copytree(ROOT / "native" / "kernel", "kernel")
    with Path("kernel/layers.c").open("a") as layers:
        layers.write("int puts(const char *);\n")
        layers.write('__attribute__((constructor)) void f(void) { puts("mine"); }\n')
    result = run_wsbe("guest", DESKTOP, "kernel/layers.c", "--json")
    assert (json.loads(result.stdout)["failure"], result.stderr) == (None, "mine\n")


def test_a_cache_that_cannot_be_written_is_done_without(monkeypatch):
    Path("a file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("a file").absolute()))
    assert run_guest("callback.c", "--replay", trace(), "--screenshot", "it.png").returncode == 0
    assert np.array_equal(picture("it.png"), dots(UPDATES))


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_runtime_compiles_without_a_warning(cc):
    need(cc, package=cc)
    strict = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{DESKTOP.parent}"]
    assert subprocess.call([cc, *strict, *(ROOT / "native" / "hosted").glob("*.c")]) == 0


def test_cplusplus_gets_its_library():
    need("g++", package="g++")
    Path("gui.cpp").write_text(
        '#include "fake_os.h"\nstruct Ink { virtual int color() { return 0x030201; } };\n'
        "int main() { uint16_t w, h; *fake_os_getActiveVesaBuffer(&w, &h) = (new Ink)->color(); }"
    )
    assert run_wsbe("guest", "gui.cpp", "--screenshot", "it.png").returncode == 0
    assert tuple(picture("it.png")[0, 0]) == (1, 2, 3)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_variable_that_two_files_define_links_and_is_still_watched(cc, monkeypatch):
    need(cc, package=cc)
    monkeypatch.setenv("CC", cc)
    shared = "int shared[4], step;\n"
    Path("a.c").write_text(shared + "int f(void); int main() { shared[1] = 7; return f(); }")
    Path("b.c").write_text(
        shared
        + "int step = 3; int f(void) { int *p = shared; return p[1] == 7 ? p[step + 1] : 9; }"
    )
    result = run_wsbe("guest", "a.c", "b.c", "--sanitize", "--screenshot", "it.png")
    assert result.returncode == 1 and "global-buffer-overflow" in result.stderr


NEW_COMPILER = """
case "$*" in *gui.c*)
    case "$*" in *-std=gnu17*) ;; *) echo "gui.c: error: too many arguments"; exit 1; esac
esac
exec gcc -Werror=implicit-int -Werror=return-type "$@"
"""
"""As strict as gcc 15, on a host that may have none."""


def test_old_c_builds_on_a_strict_compiler(monkeypatch):
    Path("cc.sh").write_text(NEW_COMPILER)
    monkeypatch.setenv("CC", "sh cc.sh")
    Path("gui.c").write_text(
        "static count; int f(); void g(void) { return 1; } int h(void) { return; }\n"
        "main() { return f(count); } int f(int n) { return n; }"
    )
    result = run_wsbe("guest", "gui.c", "--screenshot", "it.png")
    assert result.returncode == 0 and "error" not in result.stderr, result.stderr
