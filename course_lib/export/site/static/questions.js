// Quiz questions and predictions, which take an answer before they show one.

import { all, one, words } from "./page.js";
import { read, write } from "./store.js";

/** @param {HTMLFormElement} form */
export function setUpQuestion(form) {
  // The right number may depend on the language, and an answer holds only for the number that it was given to.
  const key = `question/${form.dataset.name}${form.dataset.tolerance && `/${form.dataset.key}`}`;
  const spoilers = "predicts" in form.dataset && read(key) === undefined ? spoilersOf(form) : [];
  const reveal = () => {
    for (const each of spoilers) each.classList.remove("veiled");
    for (const skip of all(form, "[name=skip]")) skip.hidden = true;
  };
  for (const each of spoilers) each.classList.add("veiled");
  spoilers[0]?.setAttribute("data-note", words.veiled);
  const follow = () => spoilers.some((each) => `#${each.closest("section")?.id}` === location.hash) && reveal();
  addEventListener("hashchange", follow);
  follow(); // a link or a search may lead straight to one of them
  if (!spoilers.length) reveal();
  for (const each of [...spoilers, ...all(form, "[name=skip]")]) each.addEventListener("click", reveal);

  form.onsubmit = (event) => {
    event.preventDefault();
    const answer = [...new FormData(form).values()].join("");
    const isRight = form.dataset.tolerance ? isNear(answer, form) : answer === form.dataset.key;
    const verdict = one(form, ".verdict");
    if (isRight === undefined) {
      verdict.textContent = words.notNumber;
      return;
    }
    if (read(key) === undefined) write(key, answer);
    const reason = all(form, ".reason").find((each) => each.dataset.letter === answer);
    verdict.textContent = `${isRight ? words.right : words.wrong} `;
    verdict.className = `verdict ${isRight ? "passed" : "failed"}`;
    if (reason) verdict.append(...reason.cloneNode(true).childNodes);
    else if (!isRight || Number(form.dataset.tolerance)) verdict.append(`${words.answer} ${solution(form)}`);
    reveal();
    if (event.submitter) verdict.scrollIntoView({ block: "nearest" });
  };
  const first = read(key);
  if (first !== undefined) answerAgain(form, first);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} answer
 */
function answerAgain(form, answer) {
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "radio") input.checked = input.value === answer;
    else input.value = answer;
  }
  for (const [index, select] of form.querySelectorAll("select").entries()) select.value = answer[index] ?? "";
  if (form.checkValidity()) form.requestSubmit();
}

/**
 * What gives a prediction away: the next code's output, and the text after it up to a heading or a question.
 * @param {HTMLElement} form
 */
function spoilersOf(form) {
  const spoilers = [];
  let section = form.parentElement?.nextElementSibling;
  for (; section; section = section.nextElementSibling) {
    if (one(section, ".question")) continue;
    if (!section.matches(":has(> :is(.code, .output):first-child)")) break;
    spoilers.push(...all(section, ".output"));
  }
  for (const child of section ? all(section, ":scope > *") : []) {
    if (child.matches("h2, h3")) break;
    spoilers.push(child);
  }
  return spoilers;
}

/**
 * A comma may mark the decimals or the thousands. Undefined if this is no number.
 * @param {string} typed
 * @param {HTMLElement} form
 */
function isNear(typed, form) {
  const text = typed.replace(/[\s$%×]/g, "").replace("−", "-");
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? [text.replaceAll(",", "")] : [];
  const readings = [text.replace(",", "."), ...grouped].map(Number).filter(Number.isFinite);
  if (!text || !readings.length) return undefined;
  return readings.some((each) => Math.abs(each - Number(form.dataset.key)) <= Number(form.dataset.tolerance) + 1e-9);
}

/** @param {HTMLElement} form */
function solution(form) {
  const key = form.dataset.key ?? "";
  return form.dataset.tolerance ? Number(key).toLocaleString(document.documentElement.lang) : [...key].join(", ");
}
