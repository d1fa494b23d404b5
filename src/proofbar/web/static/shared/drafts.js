// What was typed into a `<form method="post">` and not yet sent survives a reload, Back and other pages.
// Passwords and keys are the exception: they are never stored.

import { inTab } from "./storage.js";

const here = () => `draft.${location.pathname}${location.search}`;
const read = () => inTab.get(here()) ?? {};
const write = (drafts) => (Object.keys(drafts).length ? inTab.set(here(), drafts) : inTab.remove(here()));

const isKept = (field) =>
  field.name && field.form?.getAttribute("method") === "post" && !["password", "file"].includes(field.type);
const fieldsOf = (form) => [...form.querySelectorAll("input, select, textarea")].filter(isKept);

function keyOf({ form, name, type, value }) {
  return [form.getAttribute("id") ?? form.dataset.call, name, type === "checkbox" ? value : ""].join(" ");
}

function stateOf(field) {
  if (field.type === "radio") return field.form.elements[field.name].value;
  return field.type === "checkbox" ? field.checked : field.value;
}

/** Sets a field as if by hand, so that its draft and the page's listeners follow. */
export function setValue(field, value) {
  field[["checkbox", "radio"].includes(field.type) ? "checked" : "value"] = value;
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
}

export function keepDraft(field) {
  if (isKept(field)) write({ ...read(), [keyOf(field)]: stateOf(field) });
}

/** Call it on sending, and its result on success. Whatever was typed in between stays a draft. */
export function holdDrafts(form) {
  const sent = new Map(fieldsOf(form).map((field) => [keyOf(field), stateOf(field)]));
  return () =>
    write(Object.fromEntries(Object.entries(read()).filter(([key, state]) => sent.get(key) !== state)));
}

/** Fills the form in again, and gives the fields that now differ from what the server sent. */
export function restoreDrafts(form) {
  const drafts = read();
  return fieldsOf(form).filter((field) => {
    const state = drafts[keyOf(field)];
    if (state === undefined || state === stateOf(field)) return false;
    if (field.type === "radio" && field.value !== state) return false;
    setValue(field, field.type === "radio" || state);
    return true;
  });
}

/** Changes the page's address without leaving it. Its drafts move too. */
export function moveTo(address) {
  const drafts = read();
  inTab.remove(here());
  history.replaceState(null, "", address);
  write(drafts);
}
