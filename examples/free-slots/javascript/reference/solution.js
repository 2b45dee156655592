function freeSlots(length, meetings) {
  const free = [];
  let busyUntil = 0;
  for (const [start, end] of [...meetings].sort((a, b) => a[0] - b[0])) {
    if (start > busyUntil) free.push([busyUntil, start]);
    busyUntil = Math.max(busyUntil, end);
  }
  if (busyUntil < length) free.push([busyUntil, length]);
  return free;
}

module.exports = { freeSlots };
