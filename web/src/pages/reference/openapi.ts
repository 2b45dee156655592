/** As much of OpenAPI 3.1 as the reference shows. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  allOf?: Schema[];
  oneOf?: Schema[];
  anyOf?: Schema[];
}

export interface Message {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

export interface Operation {
  method: string;
  path: string;
  tags?: string[];
  summary?: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Message;
  responses?: Record<string, Message>;
}

export interface Document {
  info: { title: string; version: string; description?: string };
  paths: Record<string, Record<string, unknown> & { parameters?: Parameter[] }>;
}

const METHODS = ["get", "post", "put", "patch", "delete"];

export function resolve<T extends { $ref?: string }>(document: Document, value: T): T {
  const { $ref, ...own } = value;
  if (!$ref) return value;
  const target = $ref
    .split("/")
    .slice(1)
    .reduce<unknown>((at, key) => (at as Record<string, unknown> | undefined)?.[key], document);
  return { ...resolve(document, (target ?? {}) as T), ...own };
}

export function operationsOf(document: Document): Operation[] {
  return Object.entries(document.paths).flatMap(([path, item]) =>
    METHODS.filter((method) => method in item).map((method) => {
      const operation = item[method] as Operation;
      const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])];
      return { ...operation, method, path, parameters: parameters.map((parameter) => resolve(document, parameter)) };
    }),
  );
}

export function typeName(schema: Schema): string {
  const parts = schema.oneOf ?? schema.anyOf ?? schema.allOf;
  if (schema.$ref) return schema.$ref.split("/").at(-1) ?? "";
  if (parts && !schema.type) return parts.map(typeName).join(schema.allOf ? " & " : " | ");
  const names = [schema.type ?? "any"].flat();
  return names.map((name) => (name === "array" ? `${typeName(schema.items ?? {})}[]` : name)).join(" | ");
}

export interface Field {
  name: string;
  schema: Schema;
  required: boolean;
}

/** The fields of an object, or of what a list, a map or a union holds. */
export function fieldsOf(document: Document, given: Schema): Field[] {
  const schema = resolve(document, given);
  const inner = [schema.allOf, schema.oneOf, schema.anyOf, schema.items, schema.additionalProperties].flat();
  const own = Object.entries(schema.properties ?? {}).map(([name, field]) => ({
    name,
    schema: field,
    required: schema.required?.includes(name) ?? false,
  }));
  return [...inner.flatMap((part) => (typeof part === "object" ? fieldsOf(document, part) : [])), ...own];
}

export function constraintsOf(schema: Schema): string[] {
  const rules = {
    "one of": schema.enum?.map(String).join(", "),
    always: schema.const,
    format: schema.format,
    "at least": schema.minimum,
    "at most": schema.maximum,
    shortest: schema.minLength,
    longest: schema.maxLength ?? schema.maxItems,
    default: JSON.stringify(schema.default),
  };
  return Object.entries(rules).flatMap(([name, value]) => (value === undefined ? [] : `${name} ${String(value)}`));
}

/** The least that a schema requires, as a start for a request. */
export function exampleOf(document: Document, given: Schema, depth = 0): unknown {
  const schema = resolve(document, given);
  const inner = (part: Schema = {}) => (depth < 5 ? exampleOf(document, part, depth + 1) : null);
  const required = fieldsOf(document, schema).filter((field) => field.required);
  const byType: Record<string, () => unknown> = {
    array: () => [inner(schema.items)],
    object: () => Object.fromEntries(required.map((field) => [field.name, inner(field.schema)])),
    integer: () => schema.minimum ?? 0,
    number: () => schema.minimum ?? 0,
    boolean: () => false,
  };
  const [type = required.length ? "object" : "string"] = [schema.type].flat();
  return schema.default ?? schema.enum?.[0] ?? byType[type]?.() ?? "";
}
