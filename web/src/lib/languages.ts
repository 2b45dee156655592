const languages = {
  python: { title: "Python", entry: "solution.py" },
  javascript: { title: "JavaScript", entry: "solution.js" },
  typescript: { title: "TypeScript", entry: "solution.ts" },
  java: { title: "Java", entry: "Solution.java" },
  go: { title: "Go", entry: "solution.go" },
  c: { title: "C", entry: "solution.c" },
  cpp: { title: "C++", entry: "solution.cpp" },
};

export type Language = keyof typeof languages;

export const LANGUAGES = Object.keys(languages) as Language[];

const isLanguage = (name: string): name is Language => Object.hasOwn(languages, name);

export const languageTitle = (name: string): string => (isLanguage(name) ? languages[name].title : name);
export const entryName = (name: string): string => (isLanguage(name) ? languages[name].entry : "solution");
export const languageOptions = (names: readonly string[] = LANGUAGES) =>
  names.map((value) => ({ value, label: languageTitle(value) }));
export const languagesText = (names: readonly string[]): string =>
  names.length % LANGUAGES.length === 0 ? "Any language" : names.map(languageTitle).join(", ");
