title: Parse a duration
tags: [parsing]
kind: script
limits:
  time: 5
