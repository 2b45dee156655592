import { EyeOff } from "lucide-react";
import { CodeView } from "../../code/CodeView";
import { useParam } from "../../lib/address";
import { type Language, languageOptions } from "../../lib/languages";
import { Select } from "../../ui/Fields";
import { Card, Disclosure } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { Example } from "../assessment/TaskView";
import type { Sources, Tests } from "../authoring/record";
import { type Challenge, recordOf } from "./RunDialogs";

const MOST_CASES = 50;

function filesOf({ tests, hidden_tests, prefix, starter }: Sources): [title: string, code: string | undefined][] {
  const named = (title: string, given: Tests = {}) =>
    Object.entries(typeof given === "string" ? { "": given } : given).map(([name, code]): [string, string] => [
      name ? `${title}: ${name}` : title,
      code,
    ]);
  return [
    ...named("Visible tests", tests),
    ...named("Hidden tests", hidden_tests),
    ["Code to complete", prefix],
    ["Starter", starter],
  ];
}

export function ChallengeTests({ challenge }: { challenge: Challenge }) {
  const { cases = [], languages = {} } = recordOf(challenge);
  const names = Object.keys(languages);
  const [language, setLanguage] = useParam("language", names[0]);
  const sources = languages[language as Language] ?? {};
  return (
    <>
      {challenge.has_hidden_tests && !challenge.is_owner && (
        <Notice tone="neutral" icon={EyeOff}>
          It also has hidden tests, which only its owners see.
        </Notice>
      )}
      {cases.length > 0 && (
        <Card>
          {cases.slice(0, MOST_CASES).map((one, index) => (
            <Example key={index} {...one} name={`${one.name ?? `Case ${index + 1}`}${one.hidden ? " (hidden)" : ""}`} />
          ))}
          {cases.length > MOST_CASES && <p className="muted">And {cases.length - MOST_CASES} more.</p>}
        </Card>
      )}
      {names.length > 1 && (
        <div className="filters">
          <Select
            label="Language"
            options={languageOptions(names)}
            value={language}
            onChange={({ target }) => setLanguage(target.value)}
          />
        </div>
      )}
      {filesOf(sources).map(
        ([title, code]) => code && <CodeView key={title} title={title} code={code} language={language} />,
      )}
      {sources.reference && (
        <Card>
          <Disclosure summary="Reference solution">
            <CodeView title="Reference" code={sources.reference} language={language} />
          </Disclosure>
        </Card>
      )}
    </>
  );
}
