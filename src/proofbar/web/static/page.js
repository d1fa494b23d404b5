// What every page does: forms, copying, live parts and the language switch.

import { submit } from "./forms.js";
import { Problem, page, refresh } from "./server.js";

const A_YEAR = 365 * 24 * 3600;

function remember(name, value) {
  document.cookie = `proofbar_${name}=${value}; path=${page.base || "/"}; max-age=${A_YEAR}; samesite=lax`;
}

async function copy(button) {
  const text = button.closest(".paste").querySelector("pre");
  getSelection().selectAllChildren(text);
  // Browsers keep the clipboard API from plain-HTTP pages, which is how a phone reaches a home server.
  if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
  else document.execCommand("copy");
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.copy;
  setTimeout(() => (button.textContent = label), 1600);
}

function keepFresh(element) {
  const update = async () => {
    if (document.hidden) return;
    try {
      await refresh(element);
      delete element.dataset.stale;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      element.dataset.stale = error.message;
    }
  };
  setInterval(update, element.dataset.seconds * 1000);
  document.addEventListener("visibilitychange", update);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !(form.dataset.call || event.submitter?.dataset.call)) return;
  event.preventDefault();
  submit(form, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (button?.dataset.language) {
    remember("language", button.dataset.language);
    location.reload();
  }
});

document.addEventListener("input", ({ target }) => {
  const output = target.closest(".slider")?.querySelector("output");
  if (output) output.value = target.value;
  // "Saved" is no longer true of what the form shows.
  target.form?.querySelector(".outcome")?.replaceChildren();
});

// Under a sub-path, other programs may keep things at this origin too.
document.querySelector("#signout")?.addEventListener("done", () => {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith("proofbar.")) localStorage.removeItem(name);
  }
});

document.querySelectorAll("[data-live]").forEach(keepFresh);
for (const field of document.querySelectorAll("[data-time-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
if (page.agent) remember("agent", page.agent);
