// The real gateway, reached as any chat app reaches it: with an agent's key and no cookie.

import { Problem, call, page, problemIn, reach } from "./server.js";

// The key lasts two hours.
const RENEW_AFTER_MS = 60 * 60 * 1000;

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

let pass = { until: 0 };

/** Yields the reply's text as it arrives. */
export async function* reply({ style: name, model, system, messages, conversation, signal }) {
  if (Date.now() > pass.until) {
    const { key } = await call("POST", `/api/agents/${page.agent}/pass`);
    pass = { key, until: Date.now() + RENEW_AFTER_MS };
  }
  const style = STYLES[name];
  const response = await reach(`/v1${style.path}`, {
    method: "POST",
    credentials: "omit",
    signal,
    body: JSON.stringify({ model, stream: true, ...style.body(system, messages) }),
    headers: {
      ...style.headers,
      Authorization: `Bearer ${pass.key}`,
      "Content-Type": "application/json",
      "X-Proof-Conversation-Id": conversation,
    },
  });
  if (!response.ok) {
    pass.until = 0;
    throw await problemIn(response);
  }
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
      throw error.name === "AbortError" ? error : new Problem({ message: page.offline });
    });
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (/^data: ?\{/.test(line)) yield JSON.parse(line.slice("data:".length));
    }
  }
}
