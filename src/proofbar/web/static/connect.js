// Shows one app's settings. The key is made when first needed and lives only in this page.

import { attempt } from "./forms.js";
import { call, page, show } from "./server.js";

const form = document.querySelector("#apps");
const place = form.querySelector("[data-answer]");
let key = "";

async function showChosen() {
  const app = form.querySelector(":checked");
  if (app.dataset.route !== "connector") key ||= (await call("POST", `/api/agents/${page.agent}/keys`)).key;
  const steps = await call("POST", `/agents/${page.agent}/connect`, { app: app.value, key });
  // Arrow keys can move through the apps faster than the server answers.
  if (!app.checked) return showChosen();
  show(place, steps);
  if (!app.matches(":focus-visible")) place.scrollIntoView();
}

form.addEventListener("change", () => attempt(form, showChosen));
