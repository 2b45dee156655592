function parseDuration(text: string): number {
  const match = /^(?:(\d{1,5})h)?(?:(\d{1,5})m)?(?:(\d{1,5})s)?$/.exec(text);
  if (!text || !match) return -1;
  return match.slice(1).reduce((total, count) => 60 * total + Number(count ?? 0), 0);
}
