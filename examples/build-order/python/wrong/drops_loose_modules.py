from graphlib import CycleError, TopologicalSorter

modules, rules = map(int, input().split())
sorter = TopologicalSorter()
for _ in range(rules):
    first, second = map(int, input().split())
    sorter.add(second, first)
try:
    print(*sorter.static_order())
except CycleError:
    print("cycle")
