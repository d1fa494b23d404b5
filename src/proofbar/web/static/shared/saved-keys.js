// A saved key is never sent to another host, so saving a new address without a new key erases it.
// Such a field says which address it was saved for in `data-saved-for`, and stands beside that address.

function hasMoved(key) {
  const saved = new URL(key.dataset.savedFor);
  const typed = key.form.elements[key.name.replace(/\w+$/, "url")].value.normalize("NFKC").trim();
  const address = typed.includes("://") ? typed : `${saved.protocol}//${typed}`;
  return Boolean(typed) && !`${address.toLowerCase()}/`.startsWith(`${saved.origin}/`);
}

const savedKeys = (form) => [...form.querySelectorAll("[data-saved-for]")];

export const wouldEraseKey = (form) => savedKeys(form).some((key) => !key.value.trim() && hasMoved(key));

document.addEventListener("input", ({ target }) => {
  for (const key of target.form ? savedKeys(target.form) : []) {
    key.dataset.kept ??= key.placeholder;
    key.placeholder = hasMoved(key) ? "" : key.dataset.kept;
  }
});
