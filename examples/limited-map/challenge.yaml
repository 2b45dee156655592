title: Map with limited concurrency
tags: [async]
kind: unit
limits:
  time: 5
