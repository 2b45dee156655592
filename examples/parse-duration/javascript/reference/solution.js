function parseDuration(text) {
  const match = /^(?:(\d{1,5})h)?(?:(\d{1,5})m)?(?:(\d{1,5})s)?$/.exec(text);
  if (!text || !match) return -1;
  const [, hours = 0, minutes = 0, seconds = 0] = match;
  return 3600 * hours + 60 * minutes + Number(seconds);
}
