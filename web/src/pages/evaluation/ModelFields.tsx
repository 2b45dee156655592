import { Plus } from "lucide-react";
import { useId, useState } from "react";
import type { Reply, Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { count } from "../../lib/format";
import { Button } from "../../ui/Button";
import { Check, Choices, Select, TextArea, TextField } from "../../ui/Fields";
import type { Values } from "../../ui/Form";
import { Disclosure } from "../../ui/Page";
import { Loaded } from "../../ui/States";

type Providers = Reply<"get", "/api/providers">;

export const providerOf = (model: string): string => model.split("/", 1)[0]?.toLowerCase() ?? "";

function AddModel({ providers, onAdd }: Pick<Providers, "providers"> & { onAdd: (model: string) => void }) {
  const others = providers.filter(({ name }) => name !== "demo");
  const [provider, setProvider] = useState(others[0]?.name ?? "");
  const [name, setName] = useState("");
  const [asked, setAsked] = useState(false);
  const enabled = asked && others.some((one) => one.name === provider && one.is_configured);
  const known = useGet("/api/providers/{id}/models", { id: provider }, { enabled }).data?.models ?? [];
  const listId = useId();
  const model = name.trim() && `${provider}/${name.trim()}`;
  function add(): void {
    if (model) onAdd(model);
    setName("");
  }
  return (
    <div className="add-model">
      <Select
        label="Provider"
        options={others.map((one) => one.name)}
        value={provider}
        onChange={({ target }) => setProvider(target.value)}
      />
      <TextField
        label="Another model"
        placeholder="Its name at the provider"
        list={listId}
        value={name}
        onFocus={() => setAsked(true)}
        onChange={({ target }) => setName(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          add();
        }}
      />
      <datalist id={listId}>
        {known.map((one) => (
          <option key={one}>{one.slice(provider.length + 1)}</option>
        ))}
      </datalist>
      {/* A name that was typed and not yet added is meant too. */}
      {model && <input type="hidden" name="model" value={model} />}
      <Button icon={Plus} onClick={add}>
        Add
      </Button>
    </div>
  );
}

function Picker({ providers, model_quota }: Providers) {
  const demos = useGet("/api/providers/{id}/models", { id: "demo" }).data?.models ?? [];
  const [added, setAdded] = useState<string[]>([]);
  const keyed = providers.filter(
    ({ name, takes_key }) => takes_key && added.some((model) => providerOf(model) === name),
  );
  const quota = model_quota === null ? "" : ` You have ${count(model_quota, "request")} left on it.`;
  return (
    <>
      <Choices long legend="Models">
        {demos.map((model) => (
          <Check key={model} name="model" value={model} label={model} hint="A stand-in that needs no key" />
        ))}
        {added.map((model) => (
          <Check key={model} name="model" value={model} label={model} defaultChecked />
        ))}
      </Choices>
      <AddModel providers={providers} onAdd={(model) => setAdded([...new Set([...added, model])])} />
      {keyed.map(({ name, is_configured }) => (
        <TextField
          key={name}
          type="password"
          autoComplete="off"
          name={`key:${name}`}
          label={`Your ${name} key`}
          hint={`It is used for this run and never stored.${is_configured ? ` Leave it empty to use the server's.${quota}` : ""}`}
        />
      ))}
    </>
  );
}

/** Which models to ask, and how. */
export function ModelFields() {
  return (
    <>
      <Loaded query={useGet("/api/providers")}>{(providers) => <Picker {...providers} />}</Loaded>
      <Disclosure summary="Repair and sampling">
        <div className="columns narrow">
          <TextField
            label="Attempts"
            name="attempts"
            type="number"
            min={1}
            max={5}
            placeholder="1"
            hint="Later ones see the failures."
          />
          <TextField label="Temperature" name="temperature" type="number" min={0} max={2} step="any" />
          <TextField label="Top p" name="top_p" type="number" min={0} max={1} step="any" />
          <TextField label="Most tokens" name="max_tokens" type="number" min={1} />
          <TextField label="Seed" name="seed" type="number" min={0} />
          <TextField label="Reasoning effort" name="reasoning_effort" maxLength={40} />
        </div>
        <TextArea label="System prompt" name="system_prompt" maxLength={20_000} />
      </Disclosure>
    </>
  );
}

export function modelChoice(values: Values) {
  const models = [...new Set(values.all("model"))];
  if (models.length === 0) throw new Error("Choose at least one model.");
  const options: Schemas["ModelOptions"] = {
    ...Object.fromEntries(["temperature", "top_p", "max_tokens", "seed"].map((name) => [name, values.number(name)])),
    reasoning_effort: values.optional("reasoning_effort"),
    system_prompt: values.optional("system_prompt"),
  };
  const keys = models.map(providerOf).map((provider) => [provider, values.text(`key:${provider}`)] as const);
  return {
    models,
    options,
    max_attempts: values.number("attempts"),
    api_keys: Object.fromEntries(keys.filter(([, key]) => key)),
  };
}
