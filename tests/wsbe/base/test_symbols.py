import subprocess

import pytest

from tests.support.tools import need
from wsbe.base.symbols import locate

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
