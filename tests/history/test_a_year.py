import pytest

from tests.history.year import live_a_year


def test_two_months_have_no_false_loss_and_miss_none(tmp_path):
    false, missed, planted, _ = live_a_year(tmp_path, seed=0, tables=5, days=60)
    assert (false, missed, planted > 3) == ([], [], True)


@pytest.mark.clusters
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_year_has_no_false_loss_and_misses_none_and_its_file_levels_off(tmp_path, seed):
    false, missed, planted, sizes = live_a_year(tmp_path, seed, tables=15)
    print(f"{planted} losses; KiB at each sixth: {[size >> 10 for size in sizes[:: (len(sizes) - 1) // 6]]}")
    assert (false, missed, planted > 25) == ([], [], True)
    # Tables with no retention keep growing, and history with them.
    third = len(sizes) // 3
    assert sizes[-1] - sizes[-third] < (sizes[third] - sizes[0]) / 2
