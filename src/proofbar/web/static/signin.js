import { attempt } from "./forms.js";
import { call, page } from "./server.js";

const form = document.querySelector("#signin");

function signIn(key) {
  return attempt(form, async () => {
    await call("POST", "/signin", { key });
    // Every page shows this form to a visitor who is signed out, so the page they wanted is this one.
    if (location.pathname === `${page.base}/signin`) location.replace(`${page.base}/`);
    else location.reload();
  });
}

function signInByLink() {
  const token = location.hash.slice(1);
  if (!token || location.pathname !== `${page.base}/signin`) return;
  history.replaceState(null, "", location.pathname);
  signIn(token);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(form.elements.key.value);
});
addEventListener("hashchange", signInByLink);
signInByLink();
