function freeSlots(length, meetings) {
  throw new Error(`no answer for ${meetings.length} meetings in ${length} minutes`);
}

module.exports = { freeSlots };
