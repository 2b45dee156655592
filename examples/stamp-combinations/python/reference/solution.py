_, postage = map(int, input().split())
ways = [1] + [0] * postage
for value in map(int, input().split()):
    for total in range(value, postage + 1):
        ways[total] += ways[total - value]
print(ways[postage] % 1_000_000_007)
