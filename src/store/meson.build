store_sources = files(
  'copy.c',
  'db.c',
  'driver.c',
  'migrate.c',
  'pool.c',
  'postgres.c',
  'query.c',
  'sqlite.c',
  'value.c',
)
