from tests.fuzz.traces import fuzz


def test_damaged_files_are_read_or_refused(tmp_path):
    outcomes = fuzz(1, lambda count: count < 80, tmp_path)
    assert len(outcomes) > 8
