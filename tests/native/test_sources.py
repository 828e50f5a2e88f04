"""The kernel's header suits C++."""

import pytest

from tests.support.toolchains import run
from tests.support.tools import need
from wsbe.base.native_sources import KERNEL, NATIVE


@pytest.mark.parametrize(("compiler", "package"), [("g++", "g++"), ("clang++", "clang")])
def test_cpp_sees_the_headers_with_c_linkage(compiler, package):
    need(compiler, package=package)
    program = """
        #include "wk.h"
        #include "fake_os.h"
        static char memory[WK_SCREEN_BYTES(640, 480, 8)];
        void *use(const wk_surface *framebuffer) {
            fake_os_writeMouseByte(0xF4);
            return wk_screen_init(memory, sizeof memory, framebuffer, 8, 0);
        }
    """
    flags = ["-std=c++11", "-ffreestanding", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    folders = [f"-I{KERNEL}", f"-I{NATIVE / 'example'}"]
    words = run(compiler, *flags, *folders, "-xc++", "-S", "-o-", "-", input=program).split()
    assert {"wk_screen_init", "fake_os_writeMouseByte"} <= {w.removesuffix("@PLT") for w in words}
