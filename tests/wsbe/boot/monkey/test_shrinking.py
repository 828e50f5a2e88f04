from random import Random

from wsbe.boot.monkey.shrinking import least, leave_out


def test_just_the_needed_items_are_left():
    random = Random(0)
    for _ in range(200):
        items = list(range(random.randint(0, 80)))
        needed = set(random.sample(items, min(len(items), random.randint(0, 4))))
        assert leave_out(items, needed.issubset) == sorted(needed)


def test_the_least_count_is_found():
    for most in range(40):
        for limit in range(most + 1):
            assert least(most, limit.__le__) == limit
