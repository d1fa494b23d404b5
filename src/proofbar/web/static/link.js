// The page behind a link. Looking uses nothing up; only the two buttons do.

import { attempt, confirmed } from "./shared/forms.js";
import { show } from "./shared/merge.js";
import { call } from "./shared/server.js";
import { inTab, randomId } from "./shared/storage.js";

const form = document.querySelector("#cup");
const place = form.querySelector("[data-answer]");

// By this the server knows whose the cup was, after a reload or a lost answer.
const visitor = inTab.get("visitor") ?? randomId();
inTab.set("visitor", visitor);

async function answer(action) {
  show(place, await call("POST", "/drink", { action, link: location.hash, visitor }));
  const address = place.querySelector(".paste pre");
  if (address) address.textContent = location.href;
  if (action === "look") return;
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
