import shutil
import subprocess

import pytest

from tests.support.tools import need
from wsbe.base.symbols import calls_by_address, locate, short_name

SOURCE = "int other(void) { return 1; }\n\nint main(void) { return other(); }\n"


@pytest.mark.parametrize(("flag", "has_lines"), [("-g", True), ("-g0", False)])
def test_an_address_is_named(tmp_path, flag, has_lines):
    need("gcc", package="gcc")
    source, program = tmp_path / "my os: v2.c", tmp_path / "my os.elf"
    source.write_text(SOURCE)
    subprocess.run(["gcc", flag, source, "-o", program], check=True)
    symbols = subprocess.check_output(["nm", program], text=True).splitlines()
    address = next(int(line.split()[0], 16) for line in symbols if line.endswith(" main"))
    assert locate(program, address) == ("main", f"{source}:3" if has_lines else None)
    assert locate(source, address) == (None, None)


MANGLED = {
    "_ZN8Renderer4drawEPFviERK4Rect": "Renderer::draw",
    "_ZNK6WindowclEi": "Window::operator()",
    "_ZN12_GLOBAL__N_15blendEjj.isra.0": "(anonymous namespace)::blend",
    "paint.constprop.0": "paint",
    "_ZN6kernel3gui8draw_all17h0123456789abcdefE": "kernel::gui::draw_all",
    "_ZN47_$LT$os..Screen$u20$as$u20$core..fmt..Write$GT$4draw17h5d2f0c1e9a7b3846E": (
        "<os::Screen as core::fmt::Write>::draw"
    ),
    "_RNvNtCs1234_6kernel3gui5flush": "kernel::gui::flush",
}


@pytest.mark.parametrize("tool", ["addr2line", "llvm-addr2line"])
def test_cpp_and_rust_names_are_readable(tmp_path, monkeypatch, tool):
    need("gcc", package="gcc")
    need(tool, package="binutils llvm")
    source, program = tmp_path / "names.c", tmp_path / "names.elf"
    functions = (
        f'void f{n}(void) asm("{name}"); void f{n}(void) {{}}' for n, name in enumerate(MANGLED)
    )
    source.write_text("\n".join([*functions, "int main(void) {}"]))
    subprocess.run(["gcc", source, "-o", program], check=True)
    symbols = map(str.split, subprocess.check_output(["nm", program], text=True).splitlines())
    expected = {int(row[0], 16): MANGLED[row[-1]] for row in symbols if row[-1] in MANGLED}
    (tmp_path / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(tmp_path))
    found = calls_by_address(program, expected)
    assert {at: short_name(calls[0].function) for at, calls in found.items()} == expected
    assert len(expected) == len(MANGLED)
