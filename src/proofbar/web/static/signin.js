import { submit } from "./shared/forms.js";
import { page } from "./shared/server.js";
import { erase, inBrowser } from "./shared/storage.js";

const form = document.querySelector("#signin");
const isOwnAddress = location.pathname === `${page.base}/signin`;

/** The token goes into the field, so that the button can try again if the connection drops. */
function signInByLink() {
  const token = location.hash.slice(1);
  if (!token || !isOwnAddress) return;
  history.replaceState(null, "", location.pathname);
  form.elements.key.value = token;
  submit(form);
}

form.addEventListener("done", (event) => {
  event.preventDefault();
  // Every page shows this form to a visitor who is signed out, so the page they wanted is this one.
  if (isOwnAddress) location.replace(`${page.base}/`);
  else location.reload();
});
if ("revoked" in page && inBrowser.names().length) erase("");
addEventListener("hashchange", signInByLink);
signInByLink();
