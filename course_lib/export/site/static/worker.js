// Loads Pyodide and the course's bundle, and hands each job to runner.py.

import { loadPyodide } from "../packages/pyodide/pyodide.mjs";

/** @type {{run: (job: string) => string} | undefined} */
let runner;

/** @param {string} language */
async function start(language) {
  const bundle = fetch(`../${language}/python.json`).then((response) => response.json());
  const [python, files] = await Promise.all([loadPyodide(), bundle]);
  for (const [path, text] of Object.entries(files)) {
    python.FS.mkdirTree(`/course/${path}`.replace(/[^/]*$/, ""));
    python.FS.writeFile(`/course/${path}`, text);
  }
  python.setStdin({ error: true });
  python.runPython("import sys; sys.path.insert(0, '/course'); sys.dont_write_bytecode = True");
  return python.pyimport("course_lib.export.site.runner").Runner(language, () => postMessage({}));
}

self.onmessage = async ({ data }) => {
  try {
    runner ??= await start(data.language);
    postMessage({ started: true });
    postMessage({ result: JSON.parse(runner?.run(JSON.stringify(data.job)) ?? "") });
  } catch (error) {
    postMessage({ error: String(error).trim().split("\n").at(-1) });
  }
};
