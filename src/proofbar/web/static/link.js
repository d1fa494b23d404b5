// The page behind a link. Looking uses nothing up; only the two buttons do.

import { attempt, confirmed } from "./forms.js";
import { show } from "./merge.js";
import { call } from "./server.js";

const form = document.querySelector("#cup");
const place = form.querySelector("[data-answer]");

async function answer(action) {
  // The server cannot tell one visitor from the next, so this tab remembers that it was first.
  const stored = `proofbar.link.${location.hash}`;
  const asked = { action, link: location.hash };
  const cup = sessionStorage.getItem(stored) ?? (await call("POST", "/drink", asked));
  show(place, cup);
  const address = place.querySelector(".paste pre");
  if (address) address.textContent = location.href;
  if (action === "look") return;
  sessionStorage.setItem(stored, cup);
  place.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

const look = () => attempt(form, () => answer("look"));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { value, dataset } = event.submitter;
  if (!dataset.confirm || (await confirmed(dataset.confirm))) attempt(form, () => answer(value));
});
addEventListener("hashchange", look);
look();
