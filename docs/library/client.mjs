// One tool call through the official TypeScript SDK, with the answer streamed: node client.mjs URL MODEL
import Anthropic from "@anthropic-ai/sdk";

const [baseURL, model] = process.argv.slice(2);
const client = new Anthropic({ baseURL, apiKey: "dummy" });
const numbers = { a: { type: "number" }, b: { type: "number" } };
const tools = [{ name: "add", description: "Add two numbers.", input_schema: { type: "object", properties: numbers } }];
const messages = [{ role: "user", content: "What is 19 + 23?" }];

const reply = await client.messages.create({ model, max_tokens: 200, tools, messages });
const call = reply.content.find((block) => block.type === "tool_use");
console.log(call.name, JSON.stringify(call.input));

const result = { type: "tool_result", tool_use_id: call.id, content: String(call.input.a + call.input.b) };
messages.push({ role: "assistant", content: reply.content }, { role: "user", content: [result] });
const stream = client.messages.stream({ model, max_tokens: 200, tools, messages });
await stream.on("text", (text) => process.stdout.write(text)).done();
console.log();
