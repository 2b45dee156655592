title: Spreadsheet column names
tags: [arithmetic, strings]
kind: script
