title: Expiring cache
tags: [data-structures]
kind: unit
weights:
  test_expired_entries_make_room_first: 3
  expiredEntriesMakeRoomFirst: 3
