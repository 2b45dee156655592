import asyncio
from collections.abc import Awaitable, Callable


async def limited_map(items: list, limit: int, work: Callable[..., Awaitable]) -> list:
    places = asyncio.Semaphore(limit)

    async def in_turn(item: object) -> object:
        async with places:
            return await work(item)

    return await asyncio.gather(*map(in_turn, items))
