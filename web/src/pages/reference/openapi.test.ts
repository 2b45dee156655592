import { expect, test } from "vitest";
import { constraintsOf, fieldsOf, operationsOf, typeName } from "./openapi";

const thing = { $ref: "#/components/schemas/Thing" };
const document = {
  info: { title: "", version: "" },
  paths: {
    "/things/{id}": {
      parameters: [{ $ref: "#/components/parameters/id", name: "id", in: "path" }],
      get: {},
      delete: {},
    },
  },
  components: {
    parameters: { id: { required: true } },
    schemas: { Thing: { required: ["id"], properties: { id: { type: "string" }, parent: thing } } },
  },
};

test("each method is an operation, with its path's parameters", () => {
  const parameters = [{ name: "id", required: true }];
  expect(operationsOf(document)).toMatchObject([
    { method: "get", parameters },
    { method: "delete", parameters },
  ]);
});

test("fields are found through lists, references and allOf, even of a schema that holds itself", () => {
  const fields = fieldsOf(document, { type: "array", items: { allOf: [thing, { properties: { extra: {} } }] } });
  expect(fields.map(({ name, required }) => [name, required])).toEqual([
    ["id", true],
    ["parent", false],
    ["extra", false],
  ]);
});

test("types and limits are put in words", () => {
  expect(typeName({ type: ["array", "null"], items: thing })).toBe("Thing[] | null");
  expect(constraintsOf({ minimum: 0, default: false })).toEqual(["at least 0", "default false"]);
});
