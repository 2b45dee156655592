import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import type { EditorProps } from "./Editor";
import type { Mark } from "./marks";
import { monaco } from "./monaco-setup";

type CodeEditor = monaco.editor.IStandaloneCodeEditor;

const options: monaco.editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,

  editContext: false,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 13,
  lineHeight: 21,
  lineNumbersMinChars: 3,
  renderFinalNewline: "on",
  minimap: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  fixedOverflowWidgets: true,
  acceptSuggestionOnEnter: "off",
  padding: { top: 10, bottom: 10 },
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false },
};

function letEscapeFreeTab(editor: CodeEditor): void {
  editor.onKeyDown(({ keyCode }) => {
    if (keyCode !== monaco.KeyCode.Tab && keyCode !== monaco.KeyCode.Shift)
      editor.updateOptions({ tabFocusMode: keyCode === monaco.KeyCode.Escape });
  });
  editor.onDidBlurEditorText(() => editor.updateOptions({ tabFocusMode: false }));
}

function toMarker(model: monaco.editor.ITextModel, mark: Mark): monaco.editor.IMarkerData {
  const line = Math.max(1, Math.min(mark.from, model.getLineCount()));
  return {
    severity: mark.tone === "bad" ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message: mark.note ?? "See the compiler's output",
    startLineNumber: line,
    endLineNumber: line,
    startColumn: mark.column ?? model.getLineFirstNonWhitespaceColumn(line),
    endColumn: model.getLineMaxColumn(line),
  };
}

export default function Monaco({
  title,
  value,
  language,
  marks,
  onChange,
  hadFocus,
}: EditorProps & { hadFocus: RefObject<boolean> }) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<CodeEditor>(null);
  // `value` can lag behind fast edits. Those that it has yet to echo must not be undone by it.
  const unechoed = useRef(new Set<string>());
  const isApplying = useRef(false);
  const changed = useEffectEvent((text: string) => {
    if (isApplying.current) return;
    unechoed.current.add(text);
    onChange(text);
  });
  const create = useEffectEvent((element: HTMLElement) =>
    monaco.editor.create(element, { ...options, value, language, ariaLabel: title }),
  );

  useEffect(() => {
    if (!host.current) return;
    const made = create(host.current);
    made.onDidChangeModelContent(() => changed(made.getValue()));
    letEscapeFreeTab(made);
    if (hadFocus.current && document.activeElement === document.body) made.focus();
    editor.current = made;
    return () => made.dispose();
  }, [hadFocus]);

  useEffect(() => {
    const model = editor.current?.getModel();
    if (!model) return;
    monaco.editor.setModelLanguage(model, language);
    editor.current?.updateOptions({ ariaLabel: title });
    if (model.getValue() === value || unechoed.current.has(value)) return;
    // As an edit, so that it can be undone.
    isApplying.current = true;
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text: value }], () => null);
    isApplying.current = false;
  }, [value, language, title]);

  useEffect(() => {
    if (editor.current?.getValue() === value) unechoed.current.clear();
  });

  useEffect(() => {
    const model = editor.current?.getModel();
    if (model)
      monaco.editor.setModelMarkers(
        model,
        "compiler",
        (marks ?? []).map((mark) => toMarker(model, mark)),
      );
    if (marks?.[0]) editor.current?.revealLineInCenterIfOutsideViewport(marks[0].from);
  }, [marks]);

  return <div className="editor-body" ref={host} />;
}
