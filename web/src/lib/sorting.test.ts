import { expect, test } from "vitest";
import { sorted } from "./sorting";

const keys = { value: (row: string | number | null) => row };

test("gaps come last in both directions", () => {
  expect(sorted([9, null, 100, 0], keys, "value")).toEqual([0, 9, 100, null]);
  expect(sorted([9, null, 100, 0], keys, "-value")).toEqual([100, 9, 0, null]);
});

test("names sort as in a dictionary", () => expect(sorted(["b", "Z", "Á"], keys, "value")).toEqual(["Á", "b", "Z"]));

test.each(["", "constructor", "-other"])("the order %j leaves rows alone", (order) =>
  expect(sorted([2, 1], keys, order)).toEqual([2, 1]),
);
