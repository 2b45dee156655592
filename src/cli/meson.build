cli_sources = files(
  'check.c',
  'compare.c',
  'doctor.c',
  'eval.c',
  'grade.c',
  'models.c',
  'progress.c',
  'report.c',
  'result_text.c',
  'score_text.c',
)
