title: Undo history
tags: [data-structures, generics]
kind: unit
