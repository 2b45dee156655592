dispatch_sources = files(
  'dispatch.c',
  'judge0/client.c',
  'judge0/remote.c',
  'judge0/translation.c',
  'judge0/wire.c',
  'local.c',
  'redis/connection.c',
  'redis/fleet.c',
  'redis/member.c',
  'redis/protocol.c',
  'redis/roster.c',
  'runner_process.c',
)
