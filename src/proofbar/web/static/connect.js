// Shows one app's settings. A key is made only when asked for, and lives only in this page.

import { attempt } from "./shared/forms.js";
import { show } from "./shared/merge.js";
import { call, change, page } from "./shared/server.js";

const form = document.querySelector("#apps");
const place = form.querySelector("[data-answer]");
// Each app gets a key of its own, so that it can be revoked alone.
const keys = {};

async function showChosen() {
  const app = form.querySelector(":checked");
  const steps = await call("POST", `/agents/${page.agent}/connect`, {
    app: app.value,
    key: keys[app.value] ?? "",
  });
  // Arrow keys can move through the apps faster than the server answers.
  if (!app.checked) return showChosen();
  show(place, steps);
}

form.addEventListener("change", ({ target }) =>
  attempt(form, async () => {
    await showChosen();
    if (!target.matches(":focus-visible")) place.scrollIntoView();
  }),
);
form.addEventListener("submit", (event) => event.preventDefault());
place.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-make-key]")?.closest("[tabindex]");
  if (!step) return;
  attempt(form, async () => {
    const { value, labels } = form.querySelector(":checked");
    keys[value] ??= (
      await change("POST", `/api/agents/${page.agent}/keys`, { name: labels[0].textContent })
    ).key;
    await showChosen();
    step.focus();
  });
});
