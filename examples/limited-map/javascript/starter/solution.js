export async function limitedMap(items, limit, work) {
  return Promise.all(items.slice(0, limit).map((item) => work(item)));
}
