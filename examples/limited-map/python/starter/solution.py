from collections.abc import Awaitable, Callable


async def limited_map(items: list, limit: int, work: Callable[..., Awaitable]) -> list:
    raise NotImplementedError
