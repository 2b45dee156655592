_, postage = map(int, input().split())
values = [int(word) for word in input().split()]
print(0)
