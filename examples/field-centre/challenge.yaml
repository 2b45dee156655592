title: The centre of a field
tags: [geometry]
kind: cases
checker:
  kind: float
  tolerance: 1e-6
