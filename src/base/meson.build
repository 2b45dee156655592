base_sources = files(
  'bytes.c',
  'digest.c',
  'error.c',
  'file.c',
  'folder.c',
  'json.c',
  'paths.c',
  'pattern.c',
  'process.c',
  'settings.c',
  'settings_table.c',
  'terminal.c',
)
