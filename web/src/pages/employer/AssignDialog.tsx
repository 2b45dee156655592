import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { useWholeList } from "../../api/queries";
import { LANGUAGES, languageTitle } from "../../lib/languages";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Check, Choices, TextField } from "../../ui/Fields";
import type { Values } from "../../ui/Form";
import { Loaded } from "../../ui/States";

const DEFAULT_SLUG = "java-cloud-architecture";

function ChallengeChoice() {
  const library = useWholeList("/api/employer/code-challenges", { query: { limit: 200 } });
  const [ticked, setTicked] = useState<string[]>();
  const chosen = ticked ?? [DEFAULT_SLUG];
  return (
    <Loaded query={library}>
      {(all) => {
        const published = all
          .filter((one) => one.status === "PUBLISHED")
          .toSorted((a, b) => Number(b.slug === DEFAULT_SLUG) - Number(a.slug === DEFAULT_SLUG));
        const picked = published.filter((one) => chosen.includes(one.slug));
        const languages = LANGUAGES.filter((language) => picked.every((one) => one.languages.includes(language)));
        return (
          <>
            <Choices long legend="Challenges, under one clock">
              {published.map(({ id, slug, title, is_private, tags }) => (
                <Check
                  key={id}
                  name="challenge"
                  value={id}
                  label={title}
                  hint={[...(is_private ? ["private"] : []), ...tags].join(", ")}
                  checked={chosen.includes(slug)}
                  // The first choice of one's own replaces the default.
                  onChange={({ target }) =>
                    setTicked(target.checked ? [...(ticked ?? []), slug] : chosen.filter((other) => other !== slug))
                  }
                />
              ))}
            </Choices>
            <Choices legend="Allow only these languages (none ticked allows all)">
              {languages.map((language) => (
                <Check key={language} name="language" value={language} label={languageTitle(language)} />
              ))}
            </Choices>
          </>
        );
      }}
    </Loaded>
  );
}

export function AssignDialog({ application }: { application: Schemas["Application"] }) {
  async function assign(values: Values) {
    const [challenge_ids, languages] = [values.all("challenge"), values.all("language")];
    if (challenge_ids.length === 0) throw new Error("Choose at least one challenge.");
    const body = {
      challenge_ids,
      languages: languages.length ? languages : undefined,
      due_at: values.time("due"),
      duration_minutes: values.number("minutes"),
    };
    return api.post("/api/employer/applications/{id}/code-assessments", { id: application.id, body });
  }
  return (
    <FormDialog
      wide
      title={`Assign to ${application.candidate_name}`}
      trigger={<Button look="compact">Assign</Button>}
      submit="Assign"
      done="Assigned"
      action={assign}
    >
      <ChallengeChoice />
      <div className="columns narrow">
        <TextField label="Due" name="due" type="datetime-local" hint="In seven days, unless you say." />
        <TextField
          label="Minutes on the clock"
          name="minutes"
          type="number"
          min={1}
          max={10_080}
          placeholder="Untimed"
          hint="From when they start."
        />
      </div>
    </FormDialog>
  );
}
