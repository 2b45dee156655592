def split_bill(cents: int, shares: list[int]) -> list[int]:
    whole = sum(shares)
    parts = [cents * share // whole for share in shares]
    by_loss = sorted(range(len(shares)), key=lambda person: -(cents * shares[person] % whole))
    for person in by_loss[: cents - sum(parts)]:
        parts[person] += 1
    return parts
