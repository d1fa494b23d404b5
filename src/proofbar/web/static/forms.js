// Forms are sent by script and never reloaded on a mistake, so whatever was typed stays.
//
//   data-call="PATCH /api/…"  where the fields go, as JSON; dots in a name nest
//   data-confirm="…"          a question to ask first
//   data-then="/path"         where to go next ("." reloads); else the answer's `next`
//   data-done="…"             what to say when there is nowhere to go
//   [data-answer]             receives an answer that is HTML

import { Problem, call, page, show } from "./server.js";

export function valuesOf(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.disabled || field.tagName === "BUTTON") continue;
    if (field.type === "radio" && !field.checked) continue;
    if ("optional" in field.dataset && !field.value.trim()) continue;
    const path = field.name.split(".");
    const name = path.pop();
    path.reduce((inner, part) => (inner[part] ??= {}), values)[name] = valueOf(field);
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

/** Runs `work` once at a time, and shows its Problem beside the field at fault. */
export async function attempt(form, work) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  for (const line of form.querySelectorAll(".problem, .outcome")) line.textContent = "";
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    complain(form, error);
  } finally {
    form.ariaBusy = "false";
  }
}

function complain(form, { message: said, field: name }) {
  // A fault deep inside a field of JSON is told in that field's own words, not by its path.
  const around = [...form.elements].find((element) => name?.startsWith(`${element.name}.`));
  const message = around?.dataset.json ?? said;
  const field = [...form.elements].find((element) => name && element.name === name);
  const beside = field?.closest(".field")?.querySelector(".problem");
  const line = beside ?? [...form.querySelectorAll(".problem")].at(-1);
  // Beside its field, a message need not begin with the field's name in the API.
  line.textContent = beside && message.startsWith(name) ? message.slice(name.length + 1) : message;
  line.closest("details")?.setAttribute("open", "");
  line.scrollIntoView({ block: "nearest" });
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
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
  if (plan.confirm && !(await confirmed(plan.confirm))) return;
  await attempt(form, async () => {
    const [method, path] = plan.call.split(" ");
    const pressed = button?.name ? { [button.name]: button.value } : {};
    const answer = await call(method, path, { ...valuesOf(form), ...pressed, ...more });
    const place = form.querySelector("[data-answer]");
    form.dispatchEvent(new Event("done"));
    if (plan.then === ".") location.reload();
    else if (plan.then) location.assign(page.base + plan.then);
    else if (answer.next) location.assign(answer.next);
    else if (plan.done) form.querySelector(".outcome").textContent = plan.done;
    else if (place) {
      show(place, answer);
      place.scrollIntoView({ block: "nearest" });
    }
  });
}
