// All of a student's work as one notebook, which `course check` and `course grade` read, and back again.

import { element, lessons, one, words } from "./page.js";
import { everything, noteVerdict, read, write } from "./store.js";

const VERSION = 1;
const MOST_BYTES = 50 * 2 ** 20;

export function setUpAnswerFile() {
  const status = one(document, "#file-status");
  const field = /** @type {HTMLInputElement} */ (one(document, "#file"));
  one(document, "#download").onclick = async () => status.replaceChildren(await download());
  one(document, "#load").onclick = () => field.click();
  field.onchange = async () => {
    for (const file of field.files ?? []) status.replaceChildren(await load(file));
    field.value = "";
  };
}

/**
 * @param {string} id
 * @param {string} source
 */
function cell(id, source, metadata = {}) {
  return { id: id.replace(".", "-"), cell_type: "code", source, metadata, outputs: [], execution_count: null };
}

/**
 * @param {import("./page.js").Lesson} lesson
 * @param {Record<string, string>} work
 */
function cellsOf({ number, setup, exercises }, work) {
  const begun = exercises.filter(({ id, starter }) => (work[`answer/${id}`] ?? starter) !== starter);
  const answers = begun.flatMap((each) => [
    cell(`answer-${each.id}`, work[`answer/${each.id}`], { exercise: each.id }),
    cell(`check-${each.id}`, `check("${each.id}", ${each.function})`),
  ]);
  const quiz = Object.keys(work).filter((key) => key.startsWith(`question/${number}/quiz-`));
  const letters = quiz.sort().map((key) => `${key.split("-").at(-1)}: ${JSON.stringify(work[key])}`);
  return [
    ...(answers.length ? [cell(`setup-${number}`, setup), ...answers] : []),
    ...(letters.length ? [cell(`quiz-${number}`, `quiz_${number} = {${letters.join(", ")}}`)] : []),
  ];
}

async function download() {
  const work = everything();
  const cells = (await lessons()).flatMap((lesson) => cellsOf(lesson, work));
  if (!cells.length) return words.nothing;
  const progress = Object.fromEntries(Object.entries(work).filter(([key]) => /^(verdict|question)\//.test(key)));
  const kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  const metadata = { kernelspec, course_site: { version: VERSION, progress } };
  const text = JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells }, null, 1);
  element("a", { href: URL.createObjectURL(new Blob([text])), download: "answers.ipynb" }).click();
  return "";
}

/**
 * Adds the file's work to the browser's. An answer is replaced only if the student agrees.
 * @param {File} file
 */
async function load(file) {
  /** @type {Map<string, string>} */
  const answers = new Map();
  let progress;
  try {
    const { metadata, cells } = JSON.parse(file.size > MOST_BYTES ? "" : await file.text());
    if (metadata.course_site.version > VERSION) return words.newer;
    progress = Object.entries(metadata.course_site.progress);
    for (const each of cells) {
      if (each.metadata?.exercise) answers.set(each.metadata.exercise, [each.source].flat().join(""));
    }
  } catch {
    return words.unreadable;
  }
  const exercises = (await lessons()).flatMap((lesson) => lesson.exercises);
  const differing = exercises
    .filter(
      ({ id, starter }) => answers.has(id) && ![undefined, starter, answers.get(id)].includes(read(`answer/${id}`)),
    )
    .map(({ id }) => id);
  if (differing.length && !confirm(`${words.replace}\n${differing.join(", ")}`)) {
    for (const id of differing) answers.delete(id);
  }
  for (const [id, code] of answers) write(`answer/${id}`, code);
  for (const [key, value] of progress) {
    if (key.startsWith("verdict/")) noteVerdict(key.slice("verdict/".length), String(value));
    else if (key.startsWith("question/") && read(key) === undefined) write(key, String(value));
  }
  dispatchEvent(new Event("answers-loaded"));
  return `${words.loaded} ${answers.size}`;
}
