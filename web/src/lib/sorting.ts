export type SortKeys<Row> = Record<string, (row: Row) => string | number | null>;

/** Sorts by "NAME" or "-NAME". Rows without a value come last in both directions; an unknown name changes nothing. */
export function sorted<Row>(rows: readonly Row[], keys: SortKeys<Row>, order: string): readonly Row[] {
  const name = order.replace(/^-/, "");
  const keyOf = Object.hasOwn(keys, name) && keys[name];
  if (!keyOf) return rows;
  const direction = order.startsWith("-") ? -1 : 1;
  return rows.toSorted((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (typeof a === "number" ? a - Number(b) : a.localeCompare(String(b)));
  });
}
