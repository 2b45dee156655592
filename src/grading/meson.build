grading_sources = files(
  'audit.c',
  'batch.c',
  'calibration.c',
  'grading.c',
  'result.c',
  'statistics.c',
)
