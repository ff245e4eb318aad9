// The stepper and the other viewers that page through frames, which `course build` has saved.

import { element, words } from "./page.js";

/** @param {HTMLElement} output */
export async function setUpFrames(output) {
  const packed = Uint8Array.from(atob(output.dataset.frames ?? ""), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  /** @type {string[]} */
  const frames = await new Response(stream).json();
  const slider = element("input", { type: "range", min: "1", max: String(frames.length), ariaLabel: words.frame });
  const place = element("output", {});
  const frame = element("div", { className: "frame" });

  /** @param {number} number */
  function turnTo(number) {
    slider.valueAsNumber = number;
    place.value = `${slider.value} / ${frames.length}`;
    frame.innerHTML = frames[slider.valueAsNumber - 1];
  }

  const back = element("button", { onclick: () => turnTo(slider.valueAsNumber - 1) }, words.back);
  const next = element("button", { onclick: () => turnTo(slider.valueAsNumber + 1) }, words.next);
  slider.oninput = () => turnTo(slider.valueAsNumber);
  output.replaceChildren(element("p", { className: "controls" }, back, next, slider, place), frame);
  turnTo(1);
}
