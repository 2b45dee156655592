import { Code, Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { Editor } from "../../code/Editor";
import { entryName, type Language, languageOptions, LANGUAGES } from "../../lib/languages";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Select } from "../../ui/Fields";
import type { Values } from "../../ui/Form";
import type { ChallengeRecord } from "../authoring/record";
import { modelChoice, ModelFields, providerOf } from "./ModelFields";

export type Challenge = Schemas["Challenge"];

export const recordOf = (challenge: Challenge) => challenge.definition as unknown as ChallengeRecord;

/** Those with code of their own come first. Cases can be answered in any language. */
function languagesOf(challenge: Challenge): Language[] {
  const own = LANGUAGES.filter((language) => recordOf(challenge).languages?.[language]);
  return [...new Set([...own, ...(challenge.kind === "cases" ? LANGUAGES : challenge.languages)])];
}

export function RunModels({ challenge }: { challenge: Challenge }) {
  const navigate = useNavigate();
  /** One model makes a submission, and several make a suite run that compares them. */
  async function run(values: Values): Promise<string> {
    const { models, api_keys, ...how } = modelChoice(values);
    const language = values.text<Language>("language");
    const [model = "", second] = models;
    if (second) {
      const body = {
        ...how,
        models,
        api_keys,
        name: challenge.title,
        challenge_ids: [challenge.id],
        languages: [language],
      };
      return `/suite-runs/${(await api.post("/api/suite-runs", { body })).id}`;
    }
    const body = { ...how, model, language, challenge_id: challenge.id, api_key: api_keys[providerOf(model)] };
    return `/submissions/${(await api.post("/api/submissions", { body })).id}`;
  }
  return (
    <FormDialog
      wide
      title="Run models"
      trigger={
        <Button look="primary" icon={Play}>
          Run models
        </Button>
      }
      submit="Run"
      action={run}
      onDone={(to) => navigate(to)}
    >
      <Select label="Language" name="language" options={languageOptions(languagesOf(challenge))} />
      <ModelFields />
    </FormDialog>
  );
}

export function SubmitCode({ challenge }: { challenge: Challenge }) {
  const navigate = useNavigate();
  const languages = languagesOf(challenge);
  const [language, setLanguage] = useState(languages[0] ?? "python");
  const [written, setWritten] = useState<Partial<Record<Language, string>>>({});
  const sources = recordOf(challenge).languages?.[language];
  const code = written[language] ?? sources?.starter ?? sources?.prefix ?? "";
  return (
    <FormDialog
      wide
      title="Test your own code"
      trigger={<Button icon={Code}>Test my code</Button>}
      submit="Run the tests"
      action={() => api.post("/api/submissions", { body: { challenge_id: challenge.id, language, code } })}
      onDone={({ id }) => navigate(`/submissions/${id}`)}
    >
      <Select
        label="Language"
        options={languageOptions(languages)}
        value={language}
        onChange={({ target }) => setLanguage(target.value as Language)}
      />
      <Editor
        title={entryName(language)}
        language={language}
        value={code}
        onChange={(typed) => setWritten({ ...written, [language]: typed })}
      />
    </FormDialog>
  );
}
