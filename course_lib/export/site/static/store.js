// The student's work, in this browser. Each piece has a key of its own, so two tabs don't undo each other.
// Keys: answer/01.2, verdict/01.2, question/01/quiz-1, playground/en, theme.

import { all, element, words } from "./page.js";

const PREFIX = "agent-course/";
/** @type {Map<string, string>} What the browser refused to keep. */
const unsaved = new Map();

/** @returns {Record<string, string>} */
export function everything() {
  /** @type {[string, string][]} */
  let kept = [];
  try {
    kept = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  } catch {
    // Storage is switched off.
  }
  return Object.fromEntries([...kept.map(([key, value]) => [key.slice(PREFIX.length), value]), ...unsaved]);
}

/**
 * @param {string} key
 * @returns {string | undefined}
 */
export function read(key) {
  return everything()[key];
}

/**
 * @param {string} key
 * @param {string} value
 */
export function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    if (!unsaved.size) document.body.append(element("p", { className: "alert", role: "alert" }, words.unsaved));
    unsaved.set(key, value);
  }
}

/**
 * An exercise that has once passed stays solved, until the student starts it again.
 * @param {string} exercise
 * @param {string} code
 */
export function noteVerdict(exercise, code) {
  if (code !== "not-started" && read(`verdict/${exercise}`) !== "passed") write(`verdict/${exercise}`, code);
  showProgress();
}

export function showProgress() {
  const work = everything();
  for (const mark of all(document, "[data-mark]")) {
    const code = work[`verdict/${mark.dataset.mark}`];
    mark.textContent = code === "passed" ? "✓" : code ? "✗" : "○";
    mark.classList.toggle("passed", code === "passed");
  }
  for (const count of all(document, "#solved")) count.textContent = `${all(document, ".mark.passed").length}`;
}
