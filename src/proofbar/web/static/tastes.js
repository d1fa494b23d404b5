// A companion's tastes. Every change is tried on a sample evening before it is saved.

import { setValue } from "./shared/drafts.js";
import { causeOf, valuesOf } from "./shared/forms.js";
import { show } from "./shared/merge.js";
import { Problem, call } from "./shared/server.js";

const SEPARATORS = /[,，、;；]/;

const form = document.querySelector("#tastes");
const sample = document.querySelector("#sample");
const wordsIn = (field) =>
  field.value
    .split(SEPARATORS)
    .map((word) => word.trim())
    .filter(Boolean);

let latest = 0;

async function tryOut() {
  const mine = ++latest;
  const answer = await call("POST", form.dataset.sample, valuesOf(form), { background: true }).catch(
    (error) => error,
  );
  if (mine !== latest) return;
  for (const line of form.querySelectorAll(".problem")) line.textContent = "";
  sample.classList.toggle("outdated", answer instanceof Problem);
  if (answer instanceof Problem) {
    const beside = form.elements[answer.field?.split(".")[0]]?.closest?.(".field")?.querySelector(".problem");
    (beside ?? [...form.querySelectorAll(".problem")].at(-1)).textContent = causeOf(answer);
  } else if (answer instanceof Error) throw answer;
  else show(sample, answer);
}

function markChips() {
  for (const chip of form.querySelectorAll("[data-for]"))
    chip.ariaPressed = wordsIn(form.elements[chip.dataset.for]).includes(chip.textContent);
}

/** A word is liked, disliked or neither, so putting it in one list takes it out of the other. */
function toggle(chip) {
  const [word, wasIn] = [chip.textContent, chip.ariaPressed === "true"];
  const own = form.elements[chip.dataset.for];
  const other = own === form.elements.likes ? form.elements.dislikes : form.elements.likes;
  for (const field of [other, own]) {
    const others = wordsIn(field).filter((each) => each !== word);
    const added = field === own && !wasIn ? [word] : [];
    setValue(field, [...others, ...added].join(form.dataset.comma));
  }
}

form.addEventListener("input", markChips);
form.addEventListener("change", tryOut);
form.addEventListener("click", ({ target }) => target.matches("[data-for]") && toggle(target));
markChips();
