// The mixing counter. The server tastes every change; nothing about a drink is worked out here.

import { keepDraft, moveTo } from "./shared/drafts.js";
import { causeOf, submit } from "./shared/forms.js";
import { show } from "./shared/merge.js";
import { Problem, call } from "./shared/server.js";

const form = document.querySelector("#recipe");
const keeping = document.querySelector("#keep");
const preview = document.querySelector("#preview");
const measures = document.querySelector("#measures");
const shelf = document.querySelector("#shelf");
const search = shelf.querySelector("input");
const problem = form.querySelector(".problem");

const amountIn = (measure) => measure.querySelector("[data-ml]");
const recipe = () =>
  [...measures.children].map((measure) => ({ ingredient: measure.dataset.id, ml: amountIn(measure).value }));

// One request at a time, and always one more after the last change.
let tasting = false;
let changed = false;
let settled = false;
/** Whether the character's sliders were moved by hand. */
let shaped = false;

/** The forms below the counter send what is on it. The one that saves also holds its draft. */
function fillForms(pour) {
  for (const [name, value] of Object.entries({ recipe: JSON.stringify(pour.recipe), method: pour.method })) {
    for (const field of document.querySelectorAll(`[type=hidden][name=${name}]`)) field.value = value;
    keepDraft(keeping.elements[name]);
  }
}

/** Until it is shaped by hand, a mix has the character that its ingredients bring. */
function followCharacter() {
  if (shaped || !("inherits" in keeping.dataset)) return;
  for (const [axis, push] of Object.entries(
    JSON.parse(preview.querySelector("[data-character]").dataset.character),
  )) {
    const slider = keeping.elements[`effects.${axis}`];
    slider.value = push;
    slider.nextElementSibling.value = slider.value;
  }
}

async function taste() {
  const pour = { recipe: recipe(), method: form.elements.method.value };
  fillForms(pour);
  changed = tasting;
  if (tasting) return;
  tasting = true;
  try {
    show(preview, await call("POST", "/mix", pour, { background: true }));
    followCharacter();
    problem.textContent = "";
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const unreadable = error.field?.endsWith(".ml") && document.querySelector("[name=recipe]").dataset.json;
    problem.textContent = pour.recipe.length ? unreadable || causeOf(error) : form.dataset.empty;
  } finally {
    tasting = false;
  }
  if (changed) await taste();
  else if (settled && !problem.textContent && !("edits" in keeping.dataset)) keepInAddress(pour);
}

/** So that a mix which is not on the menu can be bookmarked. */
function keepInAddress({ recipe, method }) {
  const lines = recipe.map(({ ingredient, ml }) => ["with", `${ingredient}:${ml}`]);
  moveTo(`?${new URLSearchParams([...lines, ["method", method]])}`);
  settled = false;
}

/** Not on every step of a slider: Safari limits how often the address may change. */
function tasteAndKeep() {
  settled = true;
  taste();
}

function measureOf({ id, name, ml, colour, ice }) {
  let measure = [...measures.children].find((each) => each.dataset.id === id);
  if (!measure) {
    measure = document.querySelector(ice ? "#ice" : "#measure").content.firstElementChild.cloneNode(true);
    measure.dataset.id = id;
    measure.querySelector("circle").setAttribute("fill", colour);
    measure.querySelector("[data-name]").textContent = name;
    for (const control of measure.querySelectorAll("[aria-label]")) control.ariaLabel += name;
    for (const field of measure.querySelectorAll("input")) field.value = ml;
    measures.append(measure);
  }
  return measure;
}

function add(bottle) {
  const measure = measureOf(bottle);
  shelf.close();
  measure.querySelector("[type=range]")?.focus();
  tasteAndKeep();
}

function restoreRecipe(lines) {
  const bottles = [...shelf.querySelectorAll("[data-id]")].map((bottle) => bottle.dataset);
  measures.replaceChildren();
  for (const { ingredient, ml } of lines) {
    const bottle = bottles.find(({ id }) => id === ingredient);
    if (bottle) measureOf({ ...bottle, ml });
  }
}

function narrowShelf() {
  const wanted = search.value.normalize("NFKC").trim().toLowerCase();
  for (const bottle of shelf.querySelectorAll("[data-id]"))
    bottle.hidden = !bottle.dataset.names.includes(wanted);
  for (const group of shelf.querySelectorAll("section"))
    group.hidden = !group.querySelector("[data-id]:not([hidden])");
  shelf.querySelector("#none").hidden = Boolean(shelf.querySelector("section:not([hidden])"));
}

form.addEventListener("input", ({ target }) => {
  const measure = target.closest(".measure");
  for (const field of measure?.querySelectorAll("input") ?? []) {
    if (field !== target) field.value = parseFloat(target.value.normalize("NFKC")) || field.value;
  }
  taste();
});
keeping.addEventListener("input", ({ target }) => {
  shaped ||= target.name.startsWith("effects.");
  // These two are hidden, so only a draft that comes back changes them.
  if (target.name === "recipe") restoreRecipe(JSON.parse(target.value));
  if (target.name === "method") form.elements.method.value = target.value;
  if (target.type === "hidden") setTimeout(taste);
});
keeping.addEventListener("submit", (event) => {
  event.preventDefault();
  // The sliders show a character only roughly. Left alone, it is the server's to work out.
  submit(keeping, event.submitter, shaped ? {} : { effects: undefined });
});
form.addEventListener("change", tasteAndKeep);
form.addEventListener("submit", (event) => event.preventDefault());
measures.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  target.closest(".measure").remove();
  document.querySelector("#add").focus();
  tasteAndKeep();
});
document.querySelector("#add").addEventListener("click", () => {
  search.value = "";
  narrowShelf();
  shelf.showModal();
});
search.addEventListener("input", narrowShelf);
shelf.addEventListener("click", ({ target }) => {
  const bottle = target.closest("[data-id]");
  if (bottle) add(bottle.dataset);
  else if (target === shelf || target.closest("#close")) shelf.close();
});
