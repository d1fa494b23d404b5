// One tap does one thing.

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;

let last = null;

function isSecondTap(event, button) {
  // The browser's own count also knows of a first tap on the page before.
  if (button && event.detail > 1) return true;
  if (!last || event.timeStamp - last.at > DOUBLE_TAP_MS) return false;
  if (button === last.button) return true;
  // The first tap may have put something else under the finger: Stop, a question, the next row.
  const distance = Math.hypot(event.clientX - last.x, event.clientY - last.y);
  const isSameView = scrollY === last.scrollY || button?.form === last.button.form;
  return event.detail > 0 && distance < FINGER_PX && isSameView;
}

function dropSecondTap(event) {
  if (!event.isTrusted && !event.target.closest("button")) return;
  const button = event.target.closest("button");
  if (isSecondTap(event, button)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else last = button && { button, at: event.timeStamp, x: event.clientX, y: event.clientY, scrollY };
}

/** Enter in a field presses a form's first button. Where the buttons are a choice, it must not. */
function keepEnterFromChoosing(event) {
  const { key, target, repeat } = event;
  if (key !== "Enter" || !target.matches("input, select, button")) return;
  const choices = !target.matches("button") && target.form?.querySelector("button[value]:not([type=button])");
  if (repeat || choices) event.preventDefault();
  if (choices && !event.isComposing && matchMedia("(pointer: coarse)").matches) target.blur();
}

addEventListener("click", dropSecondTap, { capture: true });
addEventListener("keydown", keepEnterFromChoosing);
addEventListener("input", ({ isTrusted }) => isTrusted && (last = null));
