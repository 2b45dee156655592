title: The commonest words
tags: [strings, sorting]
kind: cases
checker: tokens
weights:
  hidden/*: 2
