// Choosing what a new ingredient is most like fills in the rest of the form, except what was set by hand.

import { setValue } from "./shared/drafts.js";
import { attempt } from "./shared/forms.js";
import { call } from "./shared/server.js";

const form = document.querySelector("#ingredient");
const { like } = form.elements;
const byHand = new Set(["like", "name"]);

async function follow() {
  const chosen = like.value;
  const html = await call("GET", `/ingredients?${new URLSearchParams({ like: chosen })}`);
  // Arrow keys can move through the list faster than the server answers.
  if (chosen !== like.value) return follow();
  const model = new DOMParser().parseFromString(html, "text/html").querySelector("#ingredient");
  for (const { name, value } of model.querySelectorAll("input")) {
    if (!byHand.has(name)) setValue(form.elements[name], value);
  }
}

form.addEventListener("input", ({ target, isTrusted }) => isTrusted && byHand.add(target.name));
// Not sooner: a restored draft changes the list too, and is no new choice.
addEventListener("DOMContentLoaded", () => like?.addEventListener("change", () => attempt(form, follow)));
