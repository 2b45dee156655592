import asyncio
import unittest

from solution import limited_map


class LimitedMapTest(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        self.running = self.most = 0
        self.finished = []

    async def double(self, turns):
        self.running += 1
        self.most = max(self.most, self.running)
        for _ in range(turns):
            await asyncio.sleep(0)
        self.running -= 1
        self.finished.append(turns)
        return 2 * turns

    async def test_keeps_the_order_of_the_items(self):
        self.assertEqual(await limited_map([5, 1, 2], 2, self.double), [10, 2, 4])

    async def test_reaches_the_limit_and_stays_within_it(self):
        await limited_map([4, 5, 6, 4, 5, 6], 3, self.double)
        self.assertEqual(self.most, 3)

    async def test_a_slow_item_holds_up_no_other(self):
        await limited_map([99, 1, 2, 3], 2, self.double)
        self.assertEqual(self.finished, [1, 2, 3, 99])

    async def test_passes_an_error_on(self):
        with self.assertRaises(TypeError):
            await limited_map([None], 1, self.double)
