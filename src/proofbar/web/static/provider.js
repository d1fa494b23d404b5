// Choosing a provider, and testing what is typed. A test saves nothing.

import { setValue } from "./shared/drafts.js";
import { attempt, report, submit, valuesOf } from "./shared/forms.js";
import { keepModel, model, offerModels } from "./models.js";
import { call, page } from "./shared/server.js";

const form = document.querySelector("#provider");
const presets = document.querySelector("#presets");
const test = document.querySelector("#test");
const anyway = document.querySelector("#anyway");
const { "upstream.url": url, "upstream.key": key } = form.elements;

const typed = () => JSON.stringify(valuesOf(form));
/** What was typed when a test last passed. */
let proven = null;

async function runTest() {
  const tried = typed();
  try {
    const trial = await call("POST", `/agents/${page.agent}/test`, { ...valuesOf(form), model: model.value });
    if (trial.models.length) offerModels(trial.models);
    model.value = trial.answered ?? "";
    proven = tried;
    report(form, trial.answered ? test.dataset.works : test.dataset.pick, { pending: !trial.answered });
  } catch (error) {
    if (anyway) anyway.hidden = !error.code?.startsWith("upstream_");
    throw error;
  } finally {
    model.closest(".field").hidden = false;
  }
}

function markPreset() {
  const chips = [...presets.querySelectorAll("input")];
  const chip = chips.find(({ value }) => value === url.value.trim()) ?? chips.at(-1);
  chip.checked = true;
  key.required = "needsKey" in chip.dataset;
}

presets.addEventListener("change", ({ target }) => setValue(url, target.value));
url.addEventListener("input", () => {
  markPreset();
  // Another provider has other models.
  model.value = "";
});
form.addEventListener("input", () => anyway && (anyway.hidden = true));
form.addEventListener("done", keepModel);
test.addEventListener("click", () => form.reportValidity() && attempt(form, runTest));

// Set-up goes on only with a provider that works, unless the owner insists.
if (anyway) {
  anyway.addEventListener("click", () => submit(form, anyway));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (proven !== typed()) await attempt(form, runTest);
    if (proven === typed()) submit(form);
  });
}
