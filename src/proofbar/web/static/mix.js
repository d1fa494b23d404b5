// The mixing counter. The server tastes every change; nothing about a drink is worked out here.

import { moveTo } from "./drafts.js";
import { show } from "./merge.js";
import { Problem, call } from "./server.js";

const form = document.querySelector("#recipe");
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

async function taste() {
  const pour = { recipe: recipe(), method: form.elements.method.value };
  for (const field of document.querySelectorAll("[name=recipe]")) field.value = JSON.stringify(pour.recipe);
  for (const field of document.querySelectorAll("[type=hidden][name=method]")) field.value = pour.method;
  changed = tasting;
  if (tasting) return;
  tasting = true;
  try {
    show(document.querySelector("#preview"), await call("POST", "/mix", pour));
    problem.textContent = "";
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const unreadable = error.field?.endsWith(".ml") && document.querySelector("[name=recipe]").dataset.json;
    problem.textContent = pour.recipe.length ? unreadable || error.message : form.dataset.empty;
  } finally {
    tasting = false;
  }
  if (changed) await taste();
  else if (settled && !problem.textContent) keepInAddress(pour);
}

/** Phones drop a page that is left in the background. The address brings the recipe back. */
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

function add({ id, name, ml, colour, ice }) {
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
  shelf.close();
  measure.querySelector("[type=range]")?.focus();
  tasteAndKeep();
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
