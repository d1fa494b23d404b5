// The real gateway, reached as any chat app reaches it: with an agent's key and no cookie.

import { Problem, call, lostConnection, page, reach } from "./shared/server.js";

const STYLES = {
  openai: {
    path: () => "/v1/chat/completions",
    body: (model, system, messages) => ({
      model,
      stream: true,
      messages: system ? [{ role: "system", content: system }, ...messages] : messages,
      stream_options: { include_usage: true },
    }),
    textOf: ({ choices }) => (choices?.[0]?.delta ?? choices?.[0]?.message)?.content,
  },
  anthropic: {
    path: () => "/v1/messages",
    headers: { "anthropic-version": "2023-06-01" },
    body: (model, system, messages) => ({
      model,
      stream: true,
      system: system || undefined,
      messages,
      max_tokens: 4096,
    }),
    textOf: (event) => event.delta?.text ?? event.content?.map((block) => block.text ?? "").join(""),
  },
  gemini: {
    path: (model) =>
      `/v1beta/models/${encodeURI(model.replace(/^models\//, ""))}:streamGenerateContent?alt=sse`,
    body: (_model, system, messages) => ({
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      contents: messages.map(({ role, content }) => ({
        role: role === "assistant" ? "model" : role,
        parts: [{ text: content }],
      })),
    }),
    textOf: ({ candidates }) =>
      candidates?.[0]?.content?.parts?.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
  },
};

let pass = null;

/** The key is short-lived, and also ends with the session or when the agent's keys are replaced. */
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
export async function* reply({ model, system, messages, conversation, brokeOff: wording, signal }) {
  const provider = await call("GET", `/agents/${page.agent}/provider?${new URLSearchParams({ model })}`);
  const [style, brokeOff] = [STYLES[provider.style], wording.replace("{host}", provider.host)];
  const response = await send(style.path(model), {
    signal,
    body: JSON.stringify(style.body(model, system, messages)),
    headers: {
      ...style.headers,
      "Content-Type": "application/json",
      "X-Proof-Conversation-Id": conversation,
    },
  });
  if (!response.ok || !response.headers.get("content-type")?.includes("event-stream")) {
    // Some relays answer in one piece, and some call an error a success.
    const answer = await response.json().catch(() => ({}));
    const text = response.ok && style.textOf(answer);
    if (text) return yield text;
    throw new Problem({ message: reasonIn(answer) || `${page.failed} (HTTP ${response.status})` });
  }
  try {
    for await (const event of eventsIn(response)) {
      // Proofbar's own error would only say the same again.
      const said = event.error?.message?.startsWith("Proofbar: ") ? "" : reasonIn(event.error);
      if (event.error) throw new Problem({ message: `${brokeOff} ${said}`.trim() });
      yield style.textOf(event) ?? "";
    }
  } catch (error) {
    if (error.code !== "offline") throw error;
    // The gateway cuts the connection when the provider does. If Proofbar still answers, that was it.
    await reach("/healthz");
    throw new Problem({ message: brokeOff });
  }
}

/** What an error says, wherever the provider put the words. */
function reasonIn(error) {
  if (typeof error !== "object" || !error) return String(error ?? "");
  return reasonIn(
    error[0] ?? error.error?.message ?? error.message ?? error.msg ?? error.error ?? error.detail,
  );
}

async function* eventsIn(response) {
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(lostConnection);
    if (done) return;
    const lines = (rest + decoder.decode(value, { stream: true })).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (/^data: ?\{/.test(line)) yield JSON.parse(line.slice("data:".length));
    }
  }
}
