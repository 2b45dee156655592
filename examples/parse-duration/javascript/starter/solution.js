function parseDuration(_text) {
  return -1;
}
