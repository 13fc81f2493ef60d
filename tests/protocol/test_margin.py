from ggp.protocol.timing import Margin


def test_the_default_is_half_a_second_but_never_most_of_a_short_clock():
    assert [Margin().of(clock) for clock in (60, 1, 0.2)] == [0.5, 0.5, 0.1]


def test_it_can_be_set_but_always_leaves_time_to_think():
    assert [Margin(2).of(clock) for clock in (60, 1)] == [2, 0.9]


def test_it_grows_with_each_sign_and_shrinks_after_quiet_matches():
    margin = Margin()
    seen = []
    margin.grow("late", 10)
    margin.grow("late", 10)
    for _ in range(3):
        margin.end_match()
        seen.append(margin.of(10))
    assert seen == [1, 0.75, 0.625]
