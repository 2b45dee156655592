title: Cloud Architecture Challenge
tags: [assessment, parsing]
contract: solve
weights:
  visible/*: 5
  hidden/relaxed-look-alikes: 5
  hidden/missing-tag: 5
  hidden/*: 15
