import { type ReactNode, useEffect, useRef } from "react";
import { storage } from "../lib/storage";
import { createStore, useStore } from "../lib/store";
import { Button } from "../ui/Button";
import type { Mark } from "./marks";

export interface EditorProps {
  title: string;
  value: string;
  language: string;
  onChange: (value: string) => void;
  marks?: Mark[];
  tools?: ReactNode;
}

const monacoStore = createStore<typeof import("./Monaco") | null>(null);

function loadMonaco(): void {
  import("./Monaco").then(monacoStore.set, (error) => console.warn("The rich editor did not load", error));
}

// Monaco does not support touch screens.
const usual = matchMedia("(pointer: coarse)").matches ? "plain" : "rich";
const plainStore = createStore((storage.read("editor") ?? usual) === "plain");

function choosePlain(plain: boolean): void {
  storage.write("editor", plain ? "plain" : "rich");
  plainStore.set(plain);
}

/** Monaco. A textarea stands in while it loads, if it cannot load, and for those who prefer one. */
export function Editor(props: EditorProps) {
  const plain = useStore(plainStore);
  const loaded = useStore(monacoStore);
  const Monaco = !plain && loaded?.default;
  useEffect(() => {
    if (!plain) loadMonaco();
  }, [plain]);
  // Whoever has begun in the textarea goes on in Monaco when it arrives.
  const hadFocus = useRef(false);
  const textarea = (
    <textarea
      className="editor-body"
      aria-label={props.title}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value)}
      onFocus={() => (hadFocus.current = true)}
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      wrap="off"
    />
  );
  return (
    <div className="panel">
      <div className="panel-head">
        {props.title}
        {props.tools}
      </div>
      {Monaco ? <Monaco {...props} hadFocus={hadFocus} /> : textarea}
      <div className="editor-foot">
        {Monaco && <p>Tab indents. To leave the editor, press Esc and then Tab.</p>}
        <Button look="quiet compact" onClick={() => choosePlain(!plain)}>
          {plain ? "Rich editor" : "Plain editor"}
        </Button>
      </div>
    </div>
  );
}
