grading_sources = files(
  'audit.c',
  'batch.c',
  'calibration.c',
  'evidence.c',
  'grading.c',
  'result.c',
  'statistics.c',
)
