from collections.abc import Callable


class ExpiringCache:
    def __init__(self, capacity: int, lifetime: int, clock: Callable[[], int]) -> None:
        if capacity < 1:
            raise ValueError("capacity must be at least 1")
        self._capacity, self._lifetime, self._clock = capacity, lifetime, clock
        self._entries: dict[str, tuple[str, int]] = {}  # least recently used first

    def put(self, key: str, value: str) -> None:
        now = self._clock()
        self._entries.pop(key, None)
        self._entries = {name: entry for name, entry in self._entries.items() if entry[1] > now}
        if len(self._entries) == self._capacity:
            del self._entries[next(iter(self._entries))]
        self._entries[key] = (value, now + self._lifetime)

    def get(self, key: str) -> str | None:
        entry = self._entries.pop(key)
        if entry[1] <= self._clock():
            return None
        self._entries[key] = entry
        return entry[0]
