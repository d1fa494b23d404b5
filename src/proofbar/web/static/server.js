// Talking to Proofbar as the signed-in owner, and putting its answers on the page.

export const page = document.body.dataset;

export class Problem extends Error {
  constructor({ message, code, field }) {
    super(message);
    Object.assign(this, { code, field });
  }
}

export const offline = () => new Problem({ message: page.offline, code: "offline" });

export async function reach(path, options) {
  try {
    return await fetch(page.base + path, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : offline();
  }
}

/** A proxy in front of Proofbar answers its own errors in HTML. */
export async function problemIn(response) {
  const answer = await response.json().catch(() => ({}));
  const error = answer.error?.message
    ? answer.error
    : { message: `${page.failed} (HTTP ${response.status})` };
  return new Problem(error);
}

/** Resolves to parsed JSON, or to the text of an HTML fragment. */
export async function call(method, path, body, signal) {
  const response = await reach(path, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: {
      Accept: "application/json",
      "Accept-Language": document.documentElement.lang,
      "Content-Type": "application/json",
      "X-CSRF-Token": page.csrf,
    },
  });
  if (!response.ok) throw await problemIn(response);
  const text = await response.text();
  return text && response.headers.get("content-type").includes("json") ? JSON.parse(text) : text;
}

/** Changes only what differs, so that a glass fills smoothly and focus stays where it was. */
export function show(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html.trim();
  mergeChildren(element, template.content);
}

function mergeChildren(parent, fresh) {
  const [olds, news] = [[...parent.childNodes], [...fresh.childNodes]];
  news.forEach((node, index) => (olds[index] ? merge(olds[index], node) : parent.append(node)));
  olds.slice(news.length).forEach((node) => node.remove());
}

function merge(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.tagName || old.tagName !== fresh.tagName) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}

export async function refresh(element) {
  show(element, await call("GET", element.dataset.live));
}
