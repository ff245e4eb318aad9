// Python in a worker: started on first use, given one job at a time, and ended if it stops answering.

import { words } from "./page.js";

/**
 * @typedef {object} Job
 * @property {string[]} before Code that is run in silence: the setup, and the earlier answers.
 * @property {string[]} sources
 * @property {import("./page.js").Exercise} [exercise] The one to check.
 * @typedef {{code: string, message: string, outputs: {text?: string, html?: string}[]}} Result
 */

const PATIENCE = 14_000; // milliseconds. Python stops a loop by itself, but not one long call, such as a sleep.
/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {Job} job
 * @param {(status: string) => void} report
 */
export function run(job, report) {
  report(worker ? words.running : words.loading);
  const result = queue.then(() => send(job, report));
  queue = result;
  return result;
}

/**
 * @param {Job} job
 * @param {(status: string) => void} report
 * @returns {Promise<Result>}
 */
function send(job, report) {
  worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const current = worker;
  return new Promise((resolve) => {
    let timer = 0;
    /**
     * @param {string} code
     * @param {string} message
     */
    function end(code, message) {
      clearTimeout(timer);
      current.terminate();
      worker = undefined;
      resolve({ code, message, outputs: [] });
    }
    current.onerror = () => end("", words.broken);
    current.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (data.result) resolve(data.result);
      else if (data.error) end("", `${words.broken}\n${data.error}`);
      else timer = setTimeout(() => end("timeout", words.stopped), PATIENCE);
      if (data.started) report(words.running);
    };
    current.postMessage({ job, language: document.documentElement.lang });
  });
}
