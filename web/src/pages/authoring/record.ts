import { type Language, LANGUAGES } from "../../lib/languages";

/** A challenge as docs/suites.md describes it. Keys that the form does not show are carried along untouched. */
export type ChallengeRecord = {
  task_id: string;
  kind: "cases" | "unit" | "script";
  contract?: string;
  title?: string;
  statement?: string;
  tags?: string[];
  limits?: { time?: number; memory?: number };
  checker?: string | { kind?: string };
  cases?: Case[];
  languages?: Partial<Record<Language, Sources>>;
};

export interface Case {
  name?: string;
  input: string;
  output: string;
  hidden?: boolean;
  weight?: number;
}

/** A script's source, or a map from file name to source. */
export type Tests = string | Record<string, string>;

export interface Sources {
  tests?: Tests;
  hidden_tests?: Tests;
  prefix?: string;
  starter?: string;
  reference?: string;
  wrong?: string[];
}

export const blankRecord: ChallengeRecord = {
  task_id: "",
  kind: "cases",
  cases: [
    { input: "", output: "" },
    { input: "", output: "", hidden: true },
  ],
  languages: { python: {} },
};

const unitTestNames: Partial<Record<Language, [visible: string, hidden: string]>> = {
  python: ["test_solution.py", "test_hidden.py"],
  javascript: ["solution.test.js", "hidden.test.js"],
  typescript: ["solution.test.ts", "hidden.test.ts"],
  java: ["SolutionTest.java", "HiddenTest.java"],
  go: ["solution_test.go", "hidden_test.go"],
};

export function languagesFor(kind: ChallengeRecord["kind"]): Language[] {
  return LANGUAGES.filter((language) => kind !== "unit" || language in unitTestNames);
}

/** Tests as files, whichever way they are stored. There is always at least one to type in. */
export function testFiles(tests: Tests | undefined, language: Language, hidden: boolean): Record<string, string> {
  if (typeof tests === "object" && Object.keys(tests).length > 0) return tests;
  return { [unitTestNames[language]?.[hidden ? 1 : 0] ?? "tests"]: typeof tests === "string" ? tests : "" };
}

export const scriptOf = (tests: Tests | undefined): string =>
  typeof tests === "object" ? Object.values(tests).join("\n") : (tests ?? "");

export function slugOf(title: string): string {
  return (
    title
      .normalize("NFKD")
      .replaceAll(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 60) ?? "challenge"
  );
}

function withoutBlanks<T extends object>(value: T): T | undefined {
  const kept = Object.entries(value).filter(
    ([, field]) => field !== undefined && field !== "" && !(Array.isArray(field) && field.length === 0),
  );
  return kept.length > 0 ? (Object.fromEntries(kept) as T) : undefined;
}

/** What to send: without blank fields, and without what the form remembers of another kind of test. */
export function finished(record: ChallengeRecord): ChallengeRecord {
  const { kind } = record;
  const languages = Object.entries(record.languages ?? {}).map(([name, sources]) => {
    const tests = (given: Tests | undefined, hidden: boolean) =>
      ({ cases: undefined, script: scriptOf(given), unit: withoutBlanks(testFiles(given, name as Language, hidden)) })[
        kind
      ];
    const wrong = sources.wrong?.filter((source) => source.trim());
    return [
      name,
      withoutBlanks({
        ...sources,
        wrong,
        tests: tests(sources.tests, false),
        hidden_tests: tests(sources.hidden_tests, true),
      }) ?? {},
    ];
  });
  return withoutBlanks({
    ...record,
    task_id: record.task_id || slugOf(record.title ?? ""),
    tags: record.tags?.map((tag) => tag.trim()).filter(Boolean),
    limits: withoutBlanks(record.limits ?? {}),
    contract: kind === "cases" ? record.contract : undefined,
    checker: kind === "cases" ? record.checker : undefined,
    cases: kind === "cases" ? record.cases?.map((one) => ({ ...one, name: one.name || undefined })) : undefined,
    languages: withoutBlanks(Object.fromEntries(languages)),
  }) as ChallengeRecord;
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value: unknown): boolean => value === undefined || typeof value === "string";
const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  value === undefined || (Array.isArray(value) && value.every(test));
const isMapOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  value === undefined || (isMap(value) && Object.values(value).every(test));

function isSources(value: unknown): boolean {
  if (!isMap(value)) return false;
  const areTests = [value.tests, value.hidden_tests].every((tests) => isText(tests) || isMapOf(tests, isText));
  return areTests && [value.prefix, value.starter, value.reference].every(isText) && isListOf(value.wrong, isText);
}

/** Reads typed JSON, checking only that the form can show it. The server checks the rest. */
export function parseRecord(text: string): ChallengeRecord {
  const value: unknown = JSON.parse(text.trim());
  if (!isMap(value)) throw new Error("A challenge is one JSON object.");
  const shapes = {
    kind: ["cases", "unit", "script"].includes(value.kind as string),
    title: isText(value.title),
    statement: isText(value.statement),
    tags: isListOf(value.tags, isText),
    cases: isListOf(value.cases, (one) => isMap(one) && [one.name, one.input, one.output].every(isText)),
    languages: isMapOf(value.languages, isSources),
  };
  const [wrong] = Object.entries(shapes).find(([, fits]) => !fits) ?? [];
  if (wrong) throw new Error(`"${wrong}" is not as the challenge format describes it.`);
  return value as unknown as ChallengeRecord;
}
