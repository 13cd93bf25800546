import pytest

from tests.history.year import live_a_year


def test_two_months_have_no_false_loss_and_miss_none(tmp_path):
    false, missed, planted, _ = live_a_year(tmp_path, seed=0, tables=5, days=60)
    assert (false, missed, planted > 3) == ([], [], True)


@pytest.mark.clusters
@pytest.mark.parametrize(("seed", "may_grow"), [(1, False), (2, True), (3, True)])
def test_a_year_has_no_false_loss_and_misses_none_and_its_file_levels_off(tmp_path, seed, may_grow):
    """A table with no retention keeps growing, and its rows in history with it."""
    false, missed, planted, sizes = live_a_year(tmp_path, seed, tables=15, may_grow=may_grow)
    print(f"{planted} losses; KiB at each sixth: {[size >> 10 for size in sizes[:: (len(sizes) - 1) // 6]]}")
    assert (false[:3], missed, planted > 25) == ([], [], True)
    assert may_grow or sizes[-1] < 1.15 * sizes[len(sizes) // 2]
