import { useState } from "react";
import { csrfToken } from "../../api/client";
import { Output } from "../../code/Output";
import { TextArea, TextField } from "../../ui/Fields";
import { Form, type Values } from "../../ui/Form";
import { type Document, exampleOf, type Operation, resolve } from "./openapi";

const LONGEST_SHOWN = 100_000;

function readable(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

/** Sends a real request, as the signed-in user or with a token. */
export function TryIt({
  document,
  operation: { method, path, parameters = [], requestBody },
}: {
  document: Document;
  operation: Operation;
}) {
  const [reply, setReply] = useState<{ status: number; text: string }>();
  const schema = requestBody && resolve(document, requestBody).content?.["application/json"]?.schema;

  async function send(values: Values): Promise<void> {
    const filled = path.replaceAll(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(values.text(`path:${name}`)));
    const query = parameters.map(({ name }) => [name, values.text(`query:${name}`)]).filter(([, value]) => value);
    const token = values.optional("token");
    const headers = {
      "Content-Type": "application/json",
      ...(token ? { Authorization: `Bearer ${token}` } : { "X-CSRF-Token": csrfToken.get() }),
    };
    const response = await fetch(`${filled}?${new URLSearchParams(query)}`, {
      method: method.toUpperCase(),
      headers,
      ...(schema && { body: values.raw("body") }),
    });
    setReply({ status: response.status, text: readable(await response.text()).slice(0, LONGEST_SHOWN) });
  }

  return (
    <>
      <Form submit="Send the request" action={send} local>
        <div className="columns narrow">
          {parameters
            .filter((one) => one.in === "path" || one.in === "query")
            .map((one) => (
              <TextField mono key={one.name} label={one.name} name={`${one.in}:${one.name}`} required={one.required} />
            ))}
          <TextField
            label="API token"
            name="token"
            type="password"
            autoComplete="off"
            placeholder="Your sign-in, if empty"
          />
        </div>
        {schema && (
          <TextArea
            mono
            label="Body"
            name="body"
            rows={6}
            defaultValue={JSON.stringify(exampleOf(document, schema), null, 2)}
          />
        )}
      </Form>
      <div role="status">{reply && <Output always title={`Reply ${reply.status}`} text={reply.text} />}</div>
    </>
  );
}
