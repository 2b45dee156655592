import { Plus, Trash2 } from "lucide-react";
import { Button, IconButton } from "../../ui/Button";
import { Check, TextArea, TextField } from "../../ui/Fields";
import { Card } from "../../ui/Page";
import type { Case } from "./record";

export const numberOrNothing = (input: HTMLInputElement): number | undefined =>
  input.value ? input.valueAsNumber : undefined;

export function CasesEditor({ cases, onChange }: { cases: Case[]; onChange: (cases: Case[]) => void }) {
  return (
    <>
      {cases.map((one, index) => {
        const title = `Case ${index + 1}`;
        const edit = (change: Partial<Case>) => onChange(cases.with(index, { ...one, ...change }));
        const remove = (
          <IconButton
            icon={Trash2}
            label={`Remove case ${index + 1}`}
            onClick={() => onChange(cases.toSpliced(index, 1))}
          />
        );
        return (
          <Card key={index} title={title} actions={remove}>
            <fieldset className="stack" aria-label={title}>
              <div className="columns">
                <TextArea
                  mono
                  label="Input"
                  value={one.input}
                  onChange={({ target }) => edit({ input: target.value })}
                />
                <TextArea
                  mono
                  label="Expected output"
                  value={one.output}
                  onChange={({ target }) => edit({ output: target.value })}
                />
              </div>
              <div className="columns narrow">
                <TextField
                  label="Name"
                  placeholder="Optional"
                  value={one.name ?? ""}
                  onChange={({ target }) => edit({ name: target.value })}
                />
                <TextField
                  label="Weight"
                  type="number"
                  min={0}
                  step="any"
                  placeholder="1"
                  value={one.weight ?? ""}
                  onChange={({ target }) => edit({ weight: numberOrNothing(target) })}
                />
              </div>
              <Check
                label="Hidden from solvers"
                checked={one.hidden ?? false}
                onChange={({ target }) => edit({ hidden: target.checked })}
              />
            </fieldset>
          </Card>
        );
      })}
      <div className="row">
        <Button
          icon={Plus}
          onClick={() => onChange([...cases, { input: "", output: "", hidden: cases.at(-1)?.hidden }])}
        >
          Add a case
        </Button>
      </div>
    </>
  );
}
