// Speaks MCP Apps' JSON-RPC to the host. Every word goes in as text, never as markup.
const part = (id) => document.getElementById(id);
const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const HELLO = "hello";

function write(texts) {
  for (const [id, text] of Object.entries(texts)) part(id).textContent = text ?? "";
}

function show({ structuredContent: result, _meta: meta }) {
  const card = meta?.["proofbar/card"] ?? {};
  // With a webhook the reply is shown where it was delivered.
  const messages = result?.status === "dry_run" ? result.batch.messages : [];
  const said = (kind) => messages.find((message) => message.kind === kind)?.text;
  const taste = result?.projection?.flavorDescription;

  document.documentElement.lang = card.language ?? "";
  write({ name: card.name, note: card.note, taste });
  write({ label: card.label ?? "…", aside: said("inner_voice"), reply: said("reply") });
  if (card.picture) part("picture").src = `data:image/svg+xml,${encodeURIComponent(card.picture)}`;
  part("drink").hidden = !taste;
  part("fold").hidden = !said("inner_voice");
  part("answer").hidden = !said("reply");
}

function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  // Claude reads the root's height instead of the notification.
  document.documentElement.style.height = `${height}px`;
  send({ method: "ui/notifications/size-changed", params: { height } });
}

function matchHost(context) {
  // A frame in another colour scheme than its host's gets an opaque background.
  if (context?.theme) document.documentElement.style.colorScheme = context.theme;
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result } = data;
  if (id === HELLO && !method) {
    matchHost(result?.hostContext);
    send({ method: "ui/notifications/initialized" });
    new ResizeObserver(reportHeight).observe(document.body);
  } else if (method === "ui/notifications/tool-result") {
    show(params);
    // A frame that is out of sight or has no height gets no resize events.
    reportHeight();
  } else if (method === "ui/notifications/host-context-changed") {
    matchHost(params);
  } else if (method === "ping" || method === "ui/resource-teardown") {
    send({ id, result: {} });
  } else if (method && id !== undefined) {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
});

const appInfo = { name: "Proofbar", version: "1" };
send({ id: HELLO, method: "ui/initialize", params: { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" } });
