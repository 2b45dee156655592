dispatch_sources = files(
  'local.c',
  'runner_process.c',
)
