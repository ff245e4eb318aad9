// The whole contract, in Node with no packages: course stress -- node loop.mjs
const { ANTHROPIC_BASE_URL, STRESS_TASK, STRESS_TOOLS, STRESS_TOOL_URL } = process.env;
const post = async (url, body) => (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
const messages = [{ role: "user", content: STRESS_TASK }];
const request = { model: "any", max_tokens: 1024, tools: JSON.parse(STRESS_TOOLS), messages };
let status = "tool_use", text = "";
for (let step = 0; step < 40 && status === "tool_use"; step++) {
  const { content = [], stop_reason = "api_error" } = await post(`${ANTHROPIC_BASE_URL}/v1/messages`, request);
  status = stop_reason === "end_turn" ? "done" : stop_reason;
  text = content.map((block) => block.text ?? "").join("");
  const results = [];
  for (const { id, name, input } of content.filter((block) => status === "tool_use" && block.type === "tool_use")) {
    const { output, error } = await post(STRESS_TOOL_URL, { name, input });
    results.push({ type: "tool_result", tool_use_id: id, content: JSON.stringify(error ?? output), is_error: !!error });
  }
  messages.push({ role: "assistant", content }, { role: "user", content: results });
}
console.log(JSON.stringify({ status, text }));
