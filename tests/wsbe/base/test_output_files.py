"""Which files an output may replace."""

from contextlib import suppress

import pytest

from wsbe import InputError
from wsbe.base.output_files import Kind, refuse_to_lose, writing_log

HASHES = b"settle 12.5\nignore 1,2,3,4\nqemu 7.2.22\n5b1f03c2\nkey 9a04e1d7\nend 0c77f2be\n"


@pytest.mark.parametrize(
    "content",
    [
        b"00100000 T _start\n00100020 T kmain\n",
        b"00100000\n00100020 T kmain\n",
        b"0x00100000\n",
        b"# Notes\n\n# More notes\n",
        b"deadbeef\nignore the rest\n",
        HASHES + b"5b1f03c2\n" * 2000 + b"Checked by hand up to here.\n",
    ],
    ids=range(6),
)
def test_hashes_replace_no_file_that_only_starts_like_them(content, tmp_path):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(InputError, match="not a hash file"):
        refuse_to_lose(tmp_path / "mine", Kind.HASHES, force=False)


def is_replaceable(path, kind):
    with suppress(InputError):
        refuse_to_lose(path, kind, force=False)
        return True
    return False


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"# The drag.\n\n"])
@pytest.mark.parametrize("ending", [b"\n", b" \r\n"])
def test_hashes_replace_hashes_however_they_were_saved(start, ending, tmp_path):
    (tmp_path / "old").write_bytes(start + HASHES.replace(b"\n", ending).rstrip())
    assert is_replaceable(tmp_path / "old", Kind.HASHES)


def write_log(path, content, force=False):
    with writing_log(path, force) as log:
        log.write(content)


@pytest.mark.parametrize("name", ["CMakeLists.txt", "mouse.log", "serial"])
def test_a_log_replaces_only_a_log_that_is_as_wsbe_left_it(name, tmp_path):
    path = tmp_path / name
    for content in (b"first run\n", b"second\n"):
        write_log(path, content)
        assert path.read_bytes() == content
    path.write_bytes(b"mouse: 08 05 00\n")
    with pytest.raises(InputError, match="--force"):
        write_log(path, b"")
    assert path.read_bytes() == b"mouse: 08 05 00\n"
    write_log(path, b"forced\n", force=True)
    assert is_replaceable(path, Kind.LOG)


def test_the_log_of_a_failed_run_is_kept_and_can_be_replaced(tmp_path):
    with pytest.raises(InputError), writing_log(tmp_path / "log") as log:
        log.write(b"panic\n")
        raise InputError("the OS never became ready")
    assert (tmp_path / "log").read_bytes() == b"panic\n"
    assert is_replaceable(tmp_path / "log", Kind.LOG)
