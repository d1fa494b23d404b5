// Choosing a provider, and testing it when asked to.

import { attempt, valuesOf } from "./forms.js";
import { keepModel, model, suggestModels } from "./models.js";
import { call, page } from "./server.js";

const form = document.querySelector("#provider");
const presets = document.querySelector("#presets");
const test = document.querySelector("#test");
const { "upstream.url": url, "upstream.key": key } = form.elements;

async function runTest() {
  await call("PATCH", `/api/agents/${page.agent}`, valuesOf(form));
  await suggestModels();
  model.closest(".field").hidden = false;
  // Some providers list their models for any key, so only a chat proves it.
  if (model.value) await call("POST", `/agents/${page.agent}/hello`, { model: model.value });
  else model.focus();
  form.querySelector(".outcome").textContent = model.value ? test.dataset.works : test.dataset.pick;
}

presets.addEventListener("change", ({ target }) => {
  url.value = target.value;
  key.placeholder = target.dataset.placeholder;
  key.required = "needsKey" in target.dataset;
  model.value = "";
  keepModel();
});
url.addEventListener("input", () => {
  presets.querySelector("[value='']").checked = true;
  key.required = false;
});
test.addEventListener("click", () => form.reportValidity() && attempt(form, runTest));
