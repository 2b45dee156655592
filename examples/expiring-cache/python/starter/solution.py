from collections.abc import Callable


class ExpiringCache:
    def __init__(self, capacity: int, lifetime: int, clock: Callable[[], int]) -> None:
        pass

    def put(self, key: str, value: str) -> None:
        pass

    def get(self, key: str) -> str | None:
        return None
