// Brings to life whatever the page has. The editor and Python load only where they are used.

import { setUpAnswerFile } from "./answer-file.js";
import { setUpFrames } from "./frames.js";
import { all, one } from "./page.js";
import { setUpQuestion } from "./questions.js";
import { showProgress, write } from "./store.js";

one(document, "#theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  write("theme", style.colorScheme);
};

showProgress();
addEventListener("storage", showProgress);
addEventListener("pageshow", showProgress);
for (const form of document.querySelectorAll("form")) if (form.matches(".question")) setUpQuestion(form);
if (one(document, "#download")) setUpAnswerFile();
if (one(document, "#places")) await import("./search.js");
if (one(document, ".answer")) await import("./exercises.js");
await Promise.all(all(document, "[data-frames]").map(setUpFrames));
if (location.hash && !history.state) document.getElementById(location.hash.slice(1))?.scrollIntoView();
history.replaceState("seen", ""); // after a reload, the browser itself restores the place
document.body.dataset.ready = "";
