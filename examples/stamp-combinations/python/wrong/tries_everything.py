def ways(postage, values):
    if not values:
        return int(postage == 0)
    return sum(ways(rest, values[1:]) for rest in range(postage, -1, -values[0]))


_, postage = map(int, input().split())
print(ways(postage, [int(word) for word in input().split()]) % 1_000_000_007)
