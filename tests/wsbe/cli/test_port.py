from tests.support.tools import assert_refused, run_wsbe


def test_export_says_what_to_do_next_and_what_it_kept(tmp_path):
    first = run_wsbe("port", "export", "my os/wk", cwd=tmp_path)
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout.endswith("make -C 'my os/wk/example' run PROGRAM=portable\n")

    (tmp_path / "my os" / "wk" / "wk.h").write_text("mine")
    second = run_wsbe("port", "export", "my os/wk", cwd=tmp_path)
    assert second.returncode == 0
    assert "wrote 0 files" in second.stdout
    assert second.stderr == "wsbe: my os/wk/wk.h: kept, because you have changed it\n"


def test_a_folder_with_the_users_own_files_is_refused_untouched(tmp_path):
    (tmp_path / "LICENSE").write_text("mine")
    assert_refused(run_wsbe("port", "export", tmp_path), "LICENSE", "nothing was written")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("LICENSE", "mine")]


def test_a_file_in_the_place_of_a_folder_is_refused(tmp_path):
    (tmp_path / "example").touch()
    for folder in (tmp_path, tmp_path / "example"):
        assert_refused(run_wsbe("port", "export", folder), "example: not a folder")
    assert len(list(tmp_path.iterdir())) == 1
