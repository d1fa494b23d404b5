// Talking to Proofbar as the signed-in owner.

import { erase, inTab, randomId } from "./storage.js";

export const page = document.body.dataset;

const UNANSWERED = "unanswered";
// After this long, the same request again is a new wish and no longer a second try.
const SECOND_TRY_MS = 10 * 60_000;

/** The sign-in dialog's outcome, while it is open. Every request that finds the session ended waits for it. */
let asking = null;

/** A failure that has words for the owner. `field` names the input at fault. */
export class Problem extends Error {
  constructor({ message, code, field }) {
    super(message);
    Object.assign(this, { code, field });
  }
}

/** For `catch` on anything that waits for the network. */
export function lostConnection(error) {
  throw error.name === "AbortError" ? error : new Problem({ message: page.offline, code: "offline" });
}

export const reach = (path, options) => fetch(page.base + path, options).catch(lostConnection);

/** A proxy in front of Proofbar answers its own errors in HTML. */
async function problemIn(response) {
  const { error } = await response.json().catch(() => ({}));
  return new Problem(error?.message ? error : { message: `${page.failed} (HTTP ${response.status})` });
}

async function request(method, path, body, headers) {
  const response = await reach(path, {
    method,
    body: JSON.stringify(body),
    headers: {
      Accept: "application/json",
      "Accept-Language": document.documentElement.lang,
      "Content-Type": "application/json",
      "X-CSRF-Token": page.csrf,
      ...headers,
    },
  });
  if (!response.ok) throw await problemIn(response);
  const text = await response.text().catch(lostConnection);
  return text && response.headers.get("content-type").includes("json") ? JSON.parse(text) : text;
}

/**
 * Resolves to parsed JSON, or to the text of an HTML fragment. If the session has ended, the owner signs
 * in on the spot and the request goes again. A `background` request fails instead of asking.
 */
export async function call(method, path, body, { background = false, headers } = {}) {
  try {
    return await request(method, path, body, headers);
  } catch (error) {
    if (!["unauthorized", "forbidden"].includes(error.code) || path === "/signin") throw error;
    if (!(await isSignedIn()) && (background || !(await (asking ??= askToSignIn())))) {
      throw new Problem({ message: page.signedOut, code: "unauthorized" });
    }
    return request(method, path, body, headers);
  }
}

/** A `call` that changes something. Tried again after its answer was lost, it still happens once. */
export async function change(method, path, body) {
  const asked = fingerprint(JSON.stringify([method, path, body]));
  const earlier = inTab.get(UNANSWERED);
  const isSecondTry = earlier?.asked === asked && Date.now() - earlier.at < SECOND_TRY_MS;
  const key = isSecondTry ? earlier.key : randomId();
  const remember = () => inTab.set(UNANSWERED, { asked, key, at: Date.now() });
  remember();
  try {
    const answer = await call(method, path, body, { headers: { "Idempotency-Key": key } });
    inTab.remove(UNANSWERED);
    return answer;
  } catch (error) {
    // Signing in on the way was a change too. A refusal leaves no receipt, so its key can serve again.
    remember();
    throw error;
  }
}

/** The request itself may hold a provider's key, which must not be stored. */
const fingerprint = (text) =>
  [...text].reduce((sum, char) => (Math.imul(sum, 31) + char.codePointAt(0)) | 0, 0);

/** Also picks up a session that began in another tab, and leaves if this device was signed out from elsewhere. */
async function isSignedIn() {
  const { csrf, revoked } = await request("GET", "/session");
  if (revoked) {
    erase("");
    await reload();
  }
  if (csrf) page.csrf = csrf;
  return Boolean(csrf);
}

/** It never resolves, so whatever waits for it does nothing more on this page. */
export function reload() {
  location.reload();
  return new Promise(() => {});
}

async function askToSignIn() {
  const dialog = document.querySelector("#signin-again").content.firstElementChild.cloneNode(true);
  const listening = new AbortController();
  const close = () => dialog.close();
  const signedIn = (event) => {
    event.preventDefault();
    close();
  };
  dialog.addEventListener("done", signedIn, listening);
  // A sign-in link opens in a tab of its own.
  addEventListener(
    "focus",
    () =>
      isSignedIn().then(
        (yes) => yes && close(),
        () => {},
      ),
    listening,
  );
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, listening));
  listening.abort();
  dialog.remove();
  asking = null;
  return isSignedIn();
}
