title: Build order
tags: [graphs]
kind: cases
checker: program
