// The model for the test and for Try it. Each app names its own, so the server keeps none.

import { call, page } from "./shared/server.js";
import { inBrowser } from "./shared/storage.js";

const STORED = `model.${page.agent}`;

export const model = document.querySelector("#model");

export function keepModel() {
  model.value = model.value.trim();
  inBrowser.set(STORED, model.value);
}

export const offerModels = (models) => model.list.replaceChildren(...models.map((name) => new Option(name)));

export async function suggestModels() {
  const { models, usual } = await call("POST", `/agents/${page.agent}/models`);
  offerModels(models);
  model.value ||= usual;
  keepModel();
}

model.value = inBrowser.get(STORED) ?? "";
