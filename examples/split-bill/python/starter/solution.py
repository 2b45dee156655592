def split_bill(cents: int, shares: list[int]) -> list[int]:
    raise NotImplementedError
