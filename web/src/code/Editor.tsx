import { Component, lazy, type ReactNode, Suspense, useRef } from "react";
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

const Monaco = lazy(() => import("./Monaco"));

// Monaco does not support touch screens.
const usual = matchMedia("(pointer: coarse)").matches ? "plain" : "rich";
const plainStore = createStore((storage.read("editor") ?? usual) === "plain");

function choosePlain(plain: boolean): void {
  storage.write("editor", plain ? "plain" : "rich");
  plainStore.set(plain);
}

class Fallback extends Component<{ to: ReactNode; children: ReactNode }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render(): ReactNode {
    return this.state.failed ? this.props.to : <Suspense fallback={this.props.to}>{this.props.children}</Suspense>;
  }
}

/** Monaco. A textarea stands in while it loads, if it cannot load, and for those who prefer one. */
export function Editor(props: EditorProps) {
  const plain = useStore(plainStore);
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
        <div className="row">
          {props.tools}
          <Button look="quiet compact" onClick={() => choosePlain(!plain)}>
            {plain ? "Rich editor" : "Plain editor"}
          </Button>
        </div>
      </div>
      {plain ? (
        textarea
      ) : (
        <Fallback to={textarea}>
          <Monaco {...props} hadFocus={hadFocus} />
        </Fallback>
      )}
      {!plain && <p className="editor-foot">Tab indents. To leave the editor, press Esc and then Tab.</p>}
    </div>
  );
}
