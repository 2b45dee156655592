// Only the parts of Monaco that we use: no language servers, and one small worker.
import * as monaco from "monaco-editor/editor/editor.api.js";
import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
import "monaco-editor/features/bracketMatching/register.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/codicon/register.js";
import "monaco-editor/features/comment/register.js";
import "monaco-editor/features/find/register.js";
import "monaco-editor/features/folding/register.js";
import "monaco-editor/features/gotoError/register.js";
import "monaco-editor/features/hover/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/features/multicursor/register.js";
import "monaco-editor/features/suggest/register.js";
import "monaco-editor/features/wordOperations/register.js";
import "monaco-editor/languages/definitions/cpp/register.js";
import "monaco-editor/languages/definitions/go/register.js";
import "monaco-editor/languages/definitions/java/register.js";
import "monaco-editor/languages/definitions/javascript/register.js";
import "monaco-editor/languages/definitions/python/register.js";
import "monaco-editor/languages/definitions/typescript/register.js";
import { palette } from "../lib/palette";
import { themeStore } from "../lib/theme";

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Ctrl+Enter and Ctrl+Shift+Enter belong to the page: they run and submit.
const { CtrlCmd, Shift } = monaco.KeyMod;
monaco.editor.addKeybindingRules(
  [CtrlCmd, CtrlCmd | Shift].map((held) => ({ keybinding: held | monaco.KeyCode.Enter, command: null })),
);

function applyTheme(): void {
  const theme = themeStore.get();
  const colours = palette(theme);
  const colour = (name: string) => colours[name] ?? "";
  monaco.editor.defineTheme(theme, {
    base: theme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: colour("ink") },
      ...["keyword", "string", "number", "type", "comment"].map((token) => ({
        token,
        foreground: colour(`code-${token}`),
      })),
    ],
    colors: {
      "editor.background": colour("surface"),
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, colour("ink")])),
      "editorBracketHighlight.unexpectedBracket.foreground": colour("bad"),
      "editor.foreground": colour("ink"),
      "editor.lineHighlightBackground": colour("page"),
      "editorLineNumber.foreground": colour("muted"),
      "editorLineNumber.activeForeground": colour("accent"),
    },
  });
  monaco.editor.setTheme(theme);
}

applyTheme();
themeStore.subscribe(applyTheme);
document.fonts.addEventListener("loadingdone", () => monaco.editor.remeasureFonts());

export { monaco };
