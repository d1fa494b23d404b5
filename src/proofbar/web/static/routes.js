// Removing and testing a companion's further providers.

import { setValue } from "./shared/drafts.js";
import { attempt, confirmed, report, submit, valuesOf } from "./shared/forms.js";
import { call, page } from "./shared/server.js";

const form = document.querySelector("#routes");

form?.addEventListener("click", async ({ target }) => {
  const { remove, reached } = target.dataset;
  if (remove && (await confirmed(remove))) {
    // A row left blank is no route.
    for (const field of target.closest("details").querySelectorAll("[name]")) setValue(field, "");
    await submit(form);
  } else if (reached) {
    await attempt(form, async () => {
      await call("POST", `/agents/${page.agent}/test-routes`, valuesOf(form));
      report(form, reached);
    });
  }
});
