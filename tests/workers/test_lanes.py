from monitor.storage.workers.lanes import Lanes


def test_a_lane_goes_to_whoever_has_waited_longest():
    lanes = Lanes(2)
    assert [lanes.ask().result(0), lanes.ask().result(0)] == [0, 1]
    small = lanes.ask()
    assert not small.done()
    lanes.give_back(1)
    big = lanes.ask()
    assert (small.result(0), big.done()) == (1, False)
    lanes.give_back(0)
    lanes.give_back(1)
    assert (big.result(0), lanes.ask().result(0)) == (0, 1)
