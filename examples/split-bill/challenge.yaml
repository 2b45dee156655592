title: Split a bill
tags: [arithmetic]
kind: unit
weights:
  test_large_amounts_stay_exact: 2
  TestLargeAmountsStayExact: 2
