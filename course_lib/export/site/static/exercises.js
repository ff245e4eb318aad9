// The exercises' editors and buttons, and the playground's.

import { editorIn } from "./editor.js";
import { all, element, lessons, one, words } from "./page.js";
import { run } from "./python.js";
import { noteVerdict, read, showProgress, write } from "./store.js";

const course = await lessons();
const lesson = course.find((each) => each.number === document.body.dataset.lesson);
/** @type {{value: string}[]} The editors of the answers so far. */
const answers = [];

for (const box of all(document, ".exercise, .playground")) setUp(box);

/** @param {HTMLElement} box */
function setUp(box) {
  const exercise = lesson?.exercises.find((each) => each.id === box.dataset.exercise);
  const key = exercise ? `answer/${exercise.id}` : `playground/${document.documentElement.lang}`;
  const starter = one(box, ".answer").textContent ?? "";
  const first = (exercise && carriedOver(exercise)) ?? starter;
  const answer = editorIn(one(box, ".answer"), read(key) ?? first, (code) => write(key, code));
  const trials = all(box, ".trial").map((place) => editorIn(place, place.textContent ?? ""));
  const earlier = [...answers];
  answers.push(answer);
  const before = () => [lesson?.setup ?? "", ...earlier.map((each) => each.value)];

  for (const type of ["storage", "answers-loaded"]) {
    addEventListener(type, () => answer.setOptions({ value: read(key) ?? answer.value }));
  }
  /** @type {Record<string, () => unknown>} */
  const actions = {
    try: () => show(box, { before: before(), sources: [answer, ...trials].map((each) => each.value) }),
    async check() {
      if (answer.value !== starter) write(key, answer.value);
      const code = await show(box, { before: before(), sources: [answer.value], exercise });
      if (exercise && code) noteVerdict(exercise.id, code);
    },
    hint() {
      one(box, ".hints [hidden]")?.removeAttribute("hidden");
      one(box, ".hints").scrollIntoView({ block: "nearest" });
      one(box, "[name=hint]").ariaDisabled = `${!one(box, ".hints [hidden]")}`;
    },
    reset() {
      if (answer.value === starter || !confirm(words.reset)) return;
      answer.setOptions({ value: starter });
      write(key, starter);
      one(box, ".result").replaceChildren();
      if (exercise) write(`verdict/${exercise.id}`, "");
      showProgress();
    },
  };
  for (const button of box.querySelectorAll("button")) button.onclick = actions[button.name];
}

/**
 * A stage of `my_agent` starts from the student's own previous stage, if that has passed.
 * @param {import("./page.js").Exercise} exercise
 */
function carriedOver(exercise) {
  const stage = Object.keys(exercise.checks).findLast((id) => id < exercise.id);
  return stage && read(`verdict/${stage}`) === "passed" ? read(`answer/${stage}`) : undefined;
}

/**
 * Runs the job, shows how it went, and returns the verdict's code.
 * @param {HTMLElement} box
 * @param {import("./python.js").Job} job
 */
async function show(box, job) {
  const place = one(box, ".result");
  if (place.ariaBusy === "true") return "";
  place.ariaBusy = "true";
  const running = run(job, (status) => place.replaceChildren(element("p", {}, status)));
  place.scrollIntoView({ block: "nearest" });
  const result = await running;
  const { top, bottom } = place.getBoundingClientRect();
  const shown = result.outputs.filter((each) => each.html || each.text?.trim());
  // The HTML comes from the course's views, which escape what they are given.
  const parts = shown.map(({ html, text }) =>
    element("div", { className: "output", ...(html && { innerHTML: html }) }, text ? element("pre", {}, text) : ""),
  );
  const className = result.code === "passed" ? "verdict passed" : "verdict failed";
  place.replaceChildren(...parts, result.message ? element("pre", { className }, result.message) : "");
  for (const part of parts) part.scrollTop = part.scrollHeight;
  if (!place.children.length) place.append(element("p", {}, words.silent));
  if (shown.length) one(box, ".trace")?.removeAttribute("open");
  if (bottom > 0 && top < innerHeight) place.scrollIntoView({ block: "nearest" }); // unless the student has moved on
  place.dataset.code = result.code;
  place.ariaBusy = "false";
  return result.code;
}
