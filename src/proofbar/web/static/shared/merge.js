// Putting the server's HTML on the page.

import { call } from "./server.js";

/** Changes only what differs, so that a glass fills smoothly and focus stays where it was. */
export function show(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html.trim();
  mergeChildren(element, template.content);
}

export function mergeChildren(parent, fresh) {
  const [olds, news] = [[...parent.childNodes], [...fresh.childNodes]];
  news.forEach((node, index) => (olds[index] ? merge(olds[index], node) : parent.append(node)));
  olds.slice(news.length).forEach((node) => node.remove());
}

export function merge(old, fresh) {
  // A form that is still the same form keeps what was typed into it and what it was told.
  if (old.isEqualNode(fresh) || isSameForm(old, fresh)) return;
  if (!old.tagName || old.tagName !== fresh.tagName || old.tagName === "FORM") return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}

function isSameForm(old, fresh) {
  const outline = (form) =>
    JSON.stringify([
      form.dataset.call,
      [...form.elements].map((control) => [control.name, control.getAttribute("value"), control.textContent]),
    ]);
  return old.tagName === "FORM" && fresh.tagName === "FORM" && outline(old) === outline(fresh);
}

/** Fetches a `data-live` part again. */
export async function refresh(element) {
  show(element, await call("GET", element.dataset.live, undefined, { background: true }));
}
