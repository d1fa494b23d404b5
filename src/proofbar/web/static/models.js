// The model for the test and for Try it. Each app names its own, so the server keeps none.

import { call, page } from "./server.js";
import { inBrowser } from "./storage.js";

// From a longer list the first might be the dearest, or no chat model at all.
const FEW = 4;
const STORED = `model.${page.agent}`;

export const model = document.querySelector("#model");

export function keepModel() {
  model.value = model.value.trim();
  inBrowser.set(STORED, model.value);
}

export async function suggestModels() {
  const { models } = await call("POST", `/agents/${page.agent}/models`);
  model.list.replaceChildren(...models.map((name) => new Option(name)));
  if (models.length <= FEW) model.value ||= models[0] ?? "";
  keepModel();
}

model.value = inBrowser.get(STORED) ?? "";
model.addEventListener("change", keepModel);
