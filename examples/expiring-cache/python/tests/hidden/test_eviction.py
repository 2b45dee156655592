from solution import ExpiringCache


def test_get_counts_as_use(clock):
    cache = ExpiringCache(2, 10, clock)
    cache.put("a", "apple")
    cache.put("b", "bean")
    cache.get("a")
    cache.put("c", "corn")
    assert [cache.get(key) for key in "abc"] == ["apple", None, "corn"]


def test_expired_entries_make_room_first(clock):
    cache = ExpiringCache(2, 10, clock)
    cache.put("a", "apple")
    clock.now = 5
    cache.put("b", "bean")
    cache.get("a")
    clock.now = 12
    cache.put("c", "corn")
    assert [cache.get(key) for key in "abc"] == [None, "bean", "corn"]
