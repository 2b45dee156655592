async def limited_map(items, limit, work):
    return [await work(item) for item in items]
