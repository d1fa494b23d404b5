// What every page does: forms, copying, live parts, the language switch and the chosen companion.

import { holdDrafts, keepDraft, moveTo, restoreDrafts } from "./drafts.js";
import { report, resume, submit, unfoldTo } from "./forms.js";
import { refresh } from "./merge.js";
import { Problem, call, page } from "./server.js";
import { erase, inBrowser } from "./storage.js";
import "./taps.js";

const LETTER_PX = 10;
const A_YEAR = 365 * 24 * 3600;

function remember(name, value) {
  document.cookie = `proofbar_${name}=${value}; path=${page.base || "/"}; max-age=${A_YEAR}; samesite=lax`;
}

/** Makes this the companion that the navigation leads to. */
function favour(agentId) {
  for (const link of document.querySelectorAll(".dock a")) link.href = link.href.replace(page.agent, agentId);
  page.agent = agentId;
  remember("agent", agentId);
  inBrowser.set(`bar.${agentId}`, page.base);
}

/** A companion may have been removed on another device. Another bar at this origin keeps its own. */
async function eraseRemovedCompanions() {
  for (const name of inBrowser.names("bar.")) {
    const agentId = name.slice("bar.".length);
    if (inBrowser.get(name) !== page.base || page.agents.includes(agentId)) continue;
    const { items } = await call("GET", `/api/agents?name=${agentId}`, undefined, { background: true });
    if (!items.length) erase(agentId);
  }
}

async function copy(button) {
  const text = button.closest(".paste").querySelector("pre");
  getSelection().selectAllChildren(text);
  // Browsers keep the clipboard API from plain-HTTP pages, which is how a phone reaches a home server.
  if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
  else if (!document.execCommand("copy")) return;
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.copy;
  setTimeout(() => (button.textContent = label), 1600);
}

/** A live part that cannot be fetched again says why it may be out of date. */
async function update(element) {
  if (document.hidden) return;
  try {
    await refresh(element);
    delete element.dataset.stale;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    element.dataset.stale = error.message;
  }
}

function keepFresh(element) {
  if (element.dataset.seconds) setInterval(update, element.dataset.seconds * 1000, element);
  document.addEventListener("visibilitychange", () => update(element));
}

/** A field shows one line, and a phone's is too short for most addresses. */
function spellOut(field) {
  const line = field.closest(".field")?.querySelector(".whole-address");
  if (line) line.textContent = field.value.length > field.clientWidth / LETTER_PX ? field.value : "";
}

const edits = (form) => /^(PATCH|PUT) /.test(form.dataset.call);

function prepare(form) {
  // The browser's own restoring changes what a field shows and tells no script.
  form.setAttribute("autocomplete", "off");
  const restored = restoreDrafts(form);
  restored.filter((field) => field.type !== "hidden").forEach(unfoldTo);
  if (!restored.length || !edits(form)) return;
  const discard = Object.assign(document.createElement("button"), { type: "button", className: "bare" });
  discard.append(page.discard);
  discard.addEventListener("click", () => {
    holdDrafts(form)();
    location.reload();
  });
  report(form, page.unsaved, { pending: true }).append(discard);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !(form.dataset.call || event.submitter?.dataset.call)) return;
  event.preventDefault();
  submit(form, event.submitter);
});

document.addEventListener("done", ({ target: form }) => {
  if ("erases" in form.dataset) erase(form.dataset.erases);
  const chosen = form.querySelector("[name=agentId]:checked");
  if (chosen) favour(chosen.value);
  // A form that leaves the page as it is may have changed the list in its own fold.
  if (!form.dataset.then) form.closest("details")?.querySelectorAll("[data-live]").forEach(update);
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
  keepDraft(target);
  spellOut(target);
  const output = target.closest(".slider")?.querySelector("output");
  if (output) output.value = target.value;
  // "Saved" is no longer true of what the form shows.
  target.form?.querySelector(".outcome:not(.pending)")?.replaceChildren();
});

// By now the page's own scripts are listening.
document.addEventListener("DOMContentLoaded", () => {
  resume();
  [...document.forms].forEach(prepare);
  document.querySelectorAll("[inputmode=url]").forEach(spellOut);
});

// A page brought back from the browser's memory shows what was true when it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

document.querySelectorAll("[data-live]").forEach(keepFresh);
for (const field of document.querySelectorAll("[data-time-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
for (const { dataset } of document.querySelectorAll("[data-address]")) moveTo(page.base + dataset.address);
if (page.agent) favour(page.agent);
// With no connection, the next page tries again.
if (page.csrf) eraseRemovedCompanions().catch(() => {});
