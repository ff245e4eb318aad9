// A code editor in the place of a <pre>.

import {
  defaultKeymap,
  editHistory,
  editorCommands,
  setIgnoreTab,
} from "../packages/prism-code-editor/dist/extensions/commands/index.js";
import { createEditor } from "../packages/prism-code-editor/dist/index.js";
import "../packages/prism-code-editor/dist/languages/python.js";
import "../packages/prism-code-editor/dist/prism/languages/python.js";
import { words } from "./page.js";

/**
 * @param {HTMLElement} place
 * @param {string} value
 * @param {(code: string) => void} [onEdit]
 * @returns {{value: string, setOptions: (options: {value: string}) => void}}
 */
export function editorIn(place, value, onEdit) {
  place.replaceChildren();
  const options = { language: "python", value, tabSize: 4 };
  const editor = createEditor(place, options, editorCommands(defaultKeymap, []), editHistory());
  /** @type {HTMLTextAreaElement} */
  const field = editor.textarea;
  field.ariaLabel = field.title = words.answerLabel;
  field.addEventListener("input", () => onEdit?.(field.value));
  field.addEventListener("keydown", (event) => event.key === "Escape" && setIgnoreTab(true));
  field.addEventListener("beforeinput", () => setIgnoreTab(false));
  field.addEventListener("pointerdown", () => setIgnoreTab(false));
  field.addEventListener("blur", () => setIgnoreTab(true)); // so that Tab passes through an editor until one types
  setIgnoreTab(true);
  return editor;
}
