function parseDuration(_text: string): number {
  return -1;
}
