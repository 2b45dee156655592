modules, _ = map(int, input().split())
print(*range(1, modules + 1))
