from graphlib import CycleError, TopologicalSorter

modules, rules = map(int, input().split())
sorter = TopologicalSorter({module: set[int]() for module in range(1, modules + 1)})
for _ in range(rules):
    first, second = map(int, input().split())
    sorter.add(second, first)
try:
    print(*sorter.static_order())
except CycleError:
    print("cycle")
