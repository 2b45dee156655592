def split_bill(cents: int, shares: list[int]) -> list[int]:
    return [round(cents * share / sum(shares)) for share in shares]
