title: Free slots in a calendar
tags: [intervals, sorting]
kind: unit
