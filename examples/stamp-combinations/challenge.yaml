title: Stamp combinations
tags: [dynamic-programming]
kind: cases
limits:
  time: 1
cases:
  large:
    weight: 3
    limits:
      memory: 512
