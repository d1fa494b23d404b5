// Forms are sent by script, so a mistake never costs what was typed. On a form, or on one of its buttons:
//
//   data-call="PATCH /api/…"  where the fields go, as JSON
//   data-confirm="…"          a question to ask first
//   data-then="/path"         where to go next ("." reloads); else the answer's `next`
//   data-done="…"             what to say on success
//   data-tries                it only previews, so the form stays a draft
//   data-back="/path"         where Back leads once it has succeeded, if not to the same address
//   [data-answer]             receives an answer that is HTML
//
// On success the form gets a `done` event whose `detail` is the answer. Cancel it to go on by yourself.

import { holdDrafts, moveTo } from "./drafts.js";
import { show } from "./merge.js";
import { wouldEraseKey } from "./saved-keys.js";
import { Problem, change, page, reload } from "./server.js";
import { inTab } from "./storage.js";

const SLOW_MS = 700;
const BEFORE_RELOAD = "before-reload";

/** Dots in a name nest, a number among them counts in a list, and boxes named `list[]` give those ticked. */
export function valuesOf(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.matches(":disabled, button")) continue;
    if (field.type === "radio" && !field.checked) continue;
    if ("optional" in field.dataset && !field.value.trim()) continue;
    const path = field.name.replace(/\[\]$/, "").split(".");
    const nest = (outer, part, index) => (outer[part] ??= /^\d+$/.test(path[index + 1]) ? [] : {});
    const [holder, name] = [path.slice(0, -1).reduce(nest, values), path.at(-1)];
    if (!field.name.endsWith("[]")) holder[name] = valueOf(field);
    else holder[name] = [...(holder[name] ?? []), ...(field.checked ? [field.value] : [])];
  }
  return values;
}

function valueOf(field) {
  if (field.type === "checkbox") {
    const { on = true, off = "on" in field.dataset ? null : false } = field.dataset;
    return field.checked ? on : off;
  }
  // Wording that was left as it came goes on following the pack.
  if (["", field.dataset.default?.trim()].includes(field.value.trim())) return null;
  if (!("json" in field.dataset)) return field.value;
  try {
    return JSON.parse(field.value);
  } catch {
    throw new Problem({ message: field.dataset.json, field: field.name });
  }
}

/** The form's own line for a "problem" or an "outcome", as against those beside its fields. */
function lineOf(form, kind) {
  const line = [...form.querySelectorAll(`.${kind}`)].findLast((each) => !each.closest(".field"));
  const role = kind === "problem" ? "alert" : "status";
  return line ?? form.appendChild(Object.assign(document.createElement("p"), { className: kind, role }));
}

/** Says how the form stands. Only an outcome that is not `pending` looks like a success. */
export function report(form, text, { pending = false } = {}) {
  const line = lineOf(form, "outcome");
  line.textContent = text;
  line.classList.toggle("pending", pending);
  return line;
}

/** Runs `work` once at a time, says so if it is slow, and shows its Problem beside the field at fault. */
export async function attempt(form, work) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  for (const line of form.querySelectorAll(".problem, .outcome")) line.textContent = "";
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  const slow = setTimeout(() => report(form, page.working, { pending: true }), SLOW_MS);
  try {
    await work();
  } catch (error) {
    complain(form, error instanceof Problem ? error : { message: page.failed });
    if (!(error instanceof Problem)) throw error;
  } finally {
    clearTimeout(slow);
    if (form.querySelector(".outcome")?.textContent === page.working) report(form, "");
    form.ariaBusy = "false";
  }
}

/** A message may open with the field's name in the API, which means nothing to the owner. */
export function causeOf({ message, field }) {
  return field && /^[:：]/.test(message.replace(field, ""))
    ? message.slice(field.length + 1).trim()
    : message;
}

function complain(form, error) {
  const name = error.field;
  const isAtFault = (field) => field.name && `${name}.`.startsWith(`${field.name.replace(/\[\]$/, "")}.`);
  const field = [...form.elements].find(isAtFault);
  const beside = field?.closest(".field")?.querySelector(".problem");
  const line = beside ?? lineOf(form, "problem");
  const cause = causeOf(error);
  const label = !beside && cause !== error.message && field?.labels?.[0]?.textContent.trim();
  // Of a field that a script fills in, or a place deep in some JSON, the field has its own words.
  const inOwnWords =
    cause !== error.message && (field?.name !== name || field.type === "hidden") && field?.dataset.json;
  line.textContent = inOwnWords || (label ? `${label}: ${cause}` : cause);
  unfoldTo(line);
  line.scrollIntoView({ block: "nearest" });
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
}

export function unfoldTo(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
}

export function confirmed(question) {
  const dialog = document.querySelector("#confirm");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** The pressed button's data attributes win over the form's. */
export async function submit(form, button, more = {}) {
  const plan = { ...form.dataset, ...button?.dataset };
  const question = wouldEraseKey(form) ? page.eraseKey : plan.confirm;
  if (form.ariaBusy === "true" || (question && !(await confirmed(question)))) return;
  await attempt(form, async () => {
    const [method, path] = plan.call.split(" ");
    const pressed = button?.name ? { [button.name]: button.value } : {};
    const [place, dropDrafts] = [form.querySelector("[data-answer]"), holdDrafts(form)];
    // The last answer would read as this one's.
    place?.replaceChildren();
    const answer = await change(method, path, { ...valuesOf(form), ...pressed, ...more });
    if (!("tries" in plan)) dropDrafts();
    if (plan.back) moveTo(page.base + plan.back);
    if (!form.dispatchEvent(new CustomEvent("done", { detail: answer, bubbles: true, cancelable: true })))
      return;
    // A key typed into another form is no draft, so a reload or another page would lose it.
    const couldStay = plan.then === "." || (plan.then && method === "PATCH");
    if (couldStay && isKeyTypedBeside(form)) report(form, plan.done ?? page.done);
    else if (plan.then === ".") await reloadAfter(form, plan.done);
    else if (plan.then || answer.next) await leaveFor(plan.then ? page.base + plan.then : answer.next);
    else if (plan.done) report(form, plan.done);
    else if (place) {
      show(place, answer);
      place.scrollIntoView({ block: "nearest" });
    }
  });
}

const isKeyTypedBeside = (form) =>
  [...document.querySelectorAll("[type=password]")].some((key) => key.value && key.form !== form);

/** The form stays busy while the next page loads, but not for good: the address may open another app. */
function leaveFor(address) {
  location.assign(address);
  return new Promise((resolve) => setTimeout(resolve, 10_000));
}

const folds = () => [...document.querySelectorAll("details")];
const titleOf = (fold) => fold.querySelector("summary").textContent;
const placeOf = (form) => `${form.dataset.call} ${form.elements[0]?.name}`;

function reloadAfter(form, done) {
  const open = folds().filter((fold) => fold.open && !fold.closest("[data-live]"));
  inTab.set(BEFORE_RELOAD, { open: open.map(titleOf), form: placeOf(form), done });
  return reload();
}

/** After a form has reloaded the page: the same folds are open, and the form says that it is done. */
export function resume() {
  const before = inTab.get(BEFORE_RELOAD);
  if (!before) return;
  inTab.remove(BEFORE_RELOAD);
  for (const fold of folds()) fold.open ||= before.open.includes(titleOf(fold));
  const form = [...document.forms].find((each) => placeOf(each) === before.form);
  if (form && before.done) report(form, before.done);
}
