import pytest
from solution import ExpiringCache


@pytest.fixture
def cache(clock):
    return ExpiringCache(capacity=2, lifetime=10, clock=clock)


def test_returns_what_was_put(cache):
    cache.put("a", "apple")
    assert cache.get("a") == "apple"
    assert cache.get("b") is None


@pytest.mark.parametrize(("tick", "expected"), [(9, "apple"), (10, None), (11, None)])
def test_entries_expire(cache, clock, tick, expected):
    cache.put("a", "apple")
    clock.now = tick
    assert cache.get("a") == expected


def test_refuses_no_capacity(clock):
    with pytest.raises(ValueError):
        ExpiringCache(0, 10, clock)
