// What every script needs of the page.

/** @type {Record<string, string>} The page's messages, in its language. */
export const words = JSON.parse(one(document, "#words").textContent ?? "");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function one(parent, selector) {
  return all(parent, selector)[0];
}

/**
 * Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @typedef {{id: string, function: string, starter: string, checks: Record<string, string>}} Exercise
 * @typedef {{number: string, setup: string, exercises: Exercise[]}} Lesson
 * @returns {Promise<Lesson[]>}
 */
export async function lessons() {
  return (await fetch("lessons.json")).json();
}
