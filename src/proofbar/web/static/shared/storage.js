// What this browser keeps, and erasing it in every tab. A name that belongs to a companion holds its id.

// Under a sub-path, other programs may keep things at this origin too.
const PREFIX = "proofbar.";
const otherTabs = new BroadcastChannel("proofbar");
let erased = null;

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function shelf(storage) {
  return {
    get(name) {
      const text = storage.getItem(PREFIX + name);
      try {
        return JSON.parse(text);
      } catch {
        // Version 0.1 stored a model's name as it was.
        return text;
      }
    },
    set(name, value) {
      // Work that is still under way must not write back what was just erased.
      if (erased === null || !name.includes(erased)) storage.setItem(PREFIX + name, JSON.stringify(value));
    },
    remove: (name) => storage.removeItem(PREFIX + name),
    names: (start = "") =>
      Object.keys(storage)
        .filter((name) => name.startsWith(PREFIX + start))
        .map((name) => name.slice(PREFIX.length))
        .sort(),
  };
}

/** Shared by every tab, until the owner signs out. */
export const inBrowser = shelf(localStorage);

// A tab that is asleep, closed or on another site does not hear of a sign-out. So what it keeps bears the
// browser's stamp, which signing out erases, and it erases its own when it finds the stamp gone.
const STAMP = "stamp";
const tab = shelf(sessionStorage);

/** Lasts as long as this tab, through reloads and visits to other pages, until the owner signs out. */
export const inTab = {
  ...tab,
  set(name, value) {
    if (!inBrowser.get(STAMP)) inBrowser.set(STAMP, randomId());
    if (!tab.get(STAMP)) tab.set(STAMP, inBrowser.get(STAMP));
    tab.set(name, value);
  },
};

if (tab.get(STAMP) !== inBrowser.get(STAMP)) tab.names().forEach(tab.remove);

function eraseHere(agentId) {
  erased = agentId;
  for (const place of [inTab, inBrowser]) {
    for (const name of place.names()) if (name.includes(agentId)) place.remove(name);
  }
}

/** Erases what is kept of one companion, or with "" of them all. */
export function erase(agentId) {
  eraseHere(agentId);
  otherTabs.postMessage(agentId);
}

otherTabs.addEventListener("message", ({ data: agentId }) => {
  eraseHere(agentId);
  const shown = document.body.dataset.agent;
  if (shown?.includes(agentId)) location.reload();
});
