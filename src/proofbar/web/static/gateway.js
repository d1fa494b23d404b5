// The real gateway, reached as any chat app reaches it: with an agent's key and no cookie.

import { Problem, call, offline, page, problemIn, reach } from "./server.js";

const STYLES = {
  openai: {
    path: "/chat/completions",
    body: (system, messages) => ({
      messages: system ? [{ role: "system", content: system }, ...messages] : messages,
      stream_options: { include_usage: true },
    }),
    textOf: (event) => event.choices?.[0]?.delta?.content,
  },
  anthropic: {
    path: "/messages",
    headers: { "anthropic-version": "2023-06-01" },
    body: (system, messages) => ({ system: system || undefined, messages, max_tokens: 4096 }),
    textOf: (event) => event.delta?.text,
  },
};

let pass = null;

/** The key is short-lived, and is also dropped when the agent's keys are replaced. */
async function send(path, options) {
  const kept = pass;
  pass ??= (await call("POST", `/api/agents/${page.agent}/pass`)).key;
  const headers = { ...options.headers, Authorization: `Bearer ${pass}` };
  const response = await reach(path, { ...options, headers, method: "POST", credentials: "omit" });
  if (response.status !== 401) return response;
  pass = null;
  return kept ? send(path, options) : response;
}

/** Yields the reply's text as it arrives. */
export async function* reply({ style: name, model, system, messages, conversation, signal }) {
  const style = STYLES[name];
  const response = await send(`/v1${style.path}`, {
    signal,
    body: JSON.stringify({ model, stream: true, ...style.body(system, messages) }),
    headers: {
      ...style.headers,
      "Content-Type": "application/json",
      "X-Proof-Conversation-Id": conversation,
    },
  });
  if (!response.ok) throw await problemIn(response);
  for await (const event of eventsIn(response)) {
    if (event.error) throw new Problem({ message: event.error.message ?? page.failed });
    yield style.textOf(event) ?? "";
  }
}

async function* eventsIn(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch((error) => {
      throw error.name === "AbortError" ? error : offline();
    });
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (/^data: ?\{/.test(line)) yield JSON.parse(line.slice("data:".length));
    }
  }
}
