// Runs before a page's own scripts, so that a test can wait until the page has finished what it began.
(() => {
  // A little longer than the pages' own limit, in `shared/taps.js`.
  const DOUBLE_TAP_MS = 550;
  let [requests, isQuestionClosing, tappedAt] = [0, false, -Infinity];

  for (const [owner, name] of [[window, "fetch"], [Response.prototype, "text"], [Response.prototype, "json"]]) {
    const plain = owner[name];
    owner[name] = function (...given) {
      requests++;
      return plain.apply(this, given).finally(() => requests--);
    };
  }

  const on = (kind, listener) => addEventListener(kind, listener, { capture: true });
  // A dialog is gone some time before the page is told which of its buttons was pressed.
  on("submit", ({ target }) => (isQuestionClosing ||= target.getAttribute("method") === "dialog"));
  on("close", () => (isQuestionClosing = false));
  on("click", ({ target }) => target.closest("button") && (tappedAt = performance.now()));
  on("input", ({ isTrusted }) => isTrusted && (tappedAt = -Infinity));

  // A form stays busy until the page that it leads to has replaced this one, or while it asks a question.
  const isWorking = () => document.querySelector("form[aria-busy=true]") && !document.querySelector("dialog[open]");
  window.isAtRest = () => document.readyState === "complete" && !requests && !isQuestionClosing && !isWorking();
  window.takesANewTap = () => isAtRest() && performance.now() - tappedAt > DOUBLE_TAP_MS;
})();
