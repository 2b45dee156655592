import { type ReactNode, useState } from "react";
import { Markdown } from "../../ui/Markdown";
import type { Tone } from "../../ui/Stamp";
import {
  constraintsOf,
  type Document,
  type Field,
  fieldsOf,
  type Message,
  type Operation,
  resolve,
  typeName,
} from "./openapi";
import { TryIt } from "./TryIt";

// A stream has no end to wait for, and a file is uploaded from the catalogue.
const canTry = ({ path, requestBody }: Operation): boolean =>
  !path.endsWith("/events") && (!requestBody?.content || "application/json" in requestBody.content);

const methodTones: Record<string, Tone> = { get: "info", post: "good", delete: "bad" };

/** Renders its content only once opened: schemas can hold themselves, and there are many. */
function Unfolding({ id, summary, children }: { id?: string; summary: ReactNode; children: () => ReactNode }) {
  const [open, setOpen] = useState(id !== undefined && location.hash === `#${id}`);
  return (
    <details id={id} className="disclosure" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div className="stack">{children()}</div>}
    </details>
  );
}

function Fields({ document, fields }: { document: Document; fields: Field[] }) {
  return (
    <ul className="fields">
      {fields.map(({ name, schema, required }, index) => {
        const resolved = resolve(document, schema);
        const inner = fieldsOf(document, schema);
        const heading = (
          <span className="grow mono">
            <strong>{name}</strong>{" "}
            <span className="muted">
              {typeName(schema)}
              {required && ", required"}
            </span>
          </span>
        );
        return (
          <li key={index}>
            {inner.length ? (
              <Unfolding summary={heading}>{() => <Fields document={document} fields={inner} />}</Unfolding>
            ) : (
              heading
            )}
            {resolved.description && <Markdown>{resolved.description}</Markdown>}
            <p className="muted">{constraintsOf(resolved).join("; ")}</p>
          </li>
        );
      })}
    </ul>
  );
}

function MessageView({ document, title, message }: { document: Document; title: string; message: Message }) {
  const { description, content = {} } = resolve(document, message);
  const fields = Object.values(content).flatMap(({ schema }) => fieldsOf(document, schema ?? {}));
  return (
    <div className="stack tight">
      <h3>
        {title} <code className="muted">{Object.keys(content).join(", ")}</code>
      </h3>
      {description && <Markdown>{description}</Markdown>}
      {fields.length > 0 && <Fields document={document} fields={fields} />}
    </div>
  );
}

export function OperationView({ document, operation }: { document: Document; operation: Operation }) {
  const { method, path, summary, description, parameters = [], requestBody, responses = {} } = operation;
  const id = `${method}${path}`.replaceAll(/\W+/g, "-");
  const fields = parameters.map(({ name, schema, required = false, description: said }) => ({
    name,
    required,
    schema: { ...schema, description: said ?? schema?.description },
  }));
  const heading = (
    <>
      <span className="stamp method-name" data-tone={methodTones[method] ?? "warn"}>
        {method}
      </span>
      <span className="grow">
        <code>
          <strong>{path}</strong>
        </code>
        <br />
        <span className="muted small">{summary}</span>
      </span>
    </>
  );
  return (
    <Unfolding id={id} summary={heading}>
      {() => (
        <>
          {description && <Markdown>{description}</Markdown>}
          {fields.length > 0 && (
            <div className="stack tight">
              <h3>Parameters</h3>
              <Fields document={document} fields={fields} />
            </div>
          )}
          {requestBody && <MessageView document={document} title="Request" message={requestBody} />}
          {canTry(operation) && (
            <Unfolding summary={<strong>Try it</strong>}>
              {() => <TryIt document={document} operation={operation} />}
            </Unfolding>
          )}
          {Object.entries(responses).map(([status, message]) => (
            <MessageView
              key={status}
              document={document}
              title={status === "default" ? "Any other reply" : `Reply ${status}`}
              message={message}
            />
          ))}
          <a className="small" href={`#${id}`}>
            Link to this operation
          </a>
        </>
      )}
    </Unfolding>
  );
}
