// Try it. The chat is kept in this browser and nowhere else.

import { partsOf, styled } from "./asides.js";
import { setValue } from "./shared/drafts.js";
import { attempt, confirmed } from "./shared/forms.js";
import { reply } from "./gateway.js";
import { merge, mergeChildren, refresh } from "./shared/merge.js";
import { keepModel, model, suggestModels } from "./models.js";
import { Problem, call, change, page } from "./shared/server.js";
import * as transcript from "./transcript.js";

const LOOK_AGAIN_MS = 30_000;

const form = document.querySelector("#composer");
const draft = form.elements.message;
const log = document.querySelector("#chat");
const options = document.querySelector("#options");
const persona = document.querySelector("#persona");
const again = document.querySelector("#again");
const problem = form.querySelector(".problem");
const remedy = document.querySelector("#remedy");
const words = log.dataset;

/** The reply that this tab is waiting for, and the way to stop it. */
let coming = null;
/** The ids of the turns that the model cannot see. */
let unseen = new Set();
let isLeaving = false;

const spoken = () => transcript.turns().filter((turn) => turn.role !== "cup");
const asMessages = (turns) => turns.map(({ role, content }) => ({ role, content }));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawPart({ aside, text }) {
  if (!aside) return element("p", "said", ...styled(text));
  const body = element("p", "", text);
  if (words.voice === "quote") return element("div", "aside", body);
  return element("details", "aside", element("summary", "", words.asideLabel), body);
}

function drawTurn({ id, role, content }) {
  const isReply = role === "assistant";
  const parts = isReply ? partsOf(content, words.voice).map(drawPart) : [element("p", "said", content)];
  if (isReply && unseen.has(id)) parts.push(element("p", "lost", words.unseen));
  const item = element("li", `turn ${role}${unseen.has(id) ? " unseen" : ""}`, ...parts);
  return Object.assign(item, { id });
}

function draw() {
  const kept = transcript.turns().filter((turn) => turn.id !== coming?.turn.id);
  const turns = coming ? [...kept, coming.turn].sort((a, b) => (a.id < b.id ? -1 : 1)) : kept;
  mergeChildren(log, element("ol", "", ...turns.map(drawTurn)));
  const last = turns.at(-1)?.role;
  again.hidden = Boolean(coming) || !last || last === "cup";
  again.textContent = last === "user" ? again.dataset.unanswered : again.dataset.answered;
  form.toggleAttribute("data-listening", Boolean(coming));
}

function scrollToEnd() {
  scrollTo(0, document.documentElement.scrollHeight);
}

async function dimUnseen() {
  const asked = spoken();
  if (!asked.length) return;
  const body = { messages: asMessages(asked), conversationId: transcript.conversationId() };
  const { hidden } = await call("POST", `/api/agents/${page.agent}/unseen`, body, { background: true });
  // The chat has moved on, and a later question is on its way.
  if (asked.at(-1).id !== spoken().at(-1)?.id) return;
  unseen = new Set(hidden.map((index) => asked[index].id));
  draw();
}

/** What was just done has happened whether or not this works. So no failure is shown, and no tap waits for it. */
function catchUp() {
  scrollToEnd();
  Promise.allSettled([dimUnseen(), refresh(document.querySelector("#mood"))]).then(scrollToEnd);
}

function blameProvider(error) {
  remedy.hidden = ["offline", "unauthorized"].includes(error.code);
  throw error;
}

function checkModel() {
  keepModel();
  if (model.value) return;
  options.open = true;
  model.focus();
  throw new Problem({ message: words.noModel });
}

/** Streams a reply in after `message`. An earlier reply to it stays until the first word of this one. */
async function answer(message) {
  const [turn, stopping] = [transcript.replyTo(message), new AbortController()];
  const asked = {
    model: model.value,
    system: persona.value.trim(),
    messages: asMessages(spoken().filter(({ id }) => id <= message.id)),
    conversation: message.conversation,
    brokeOff: words.brokeOff,
  };
  coming = { turn, stopping };
  remedy.hidden = true;
  draw();
  scrollToEnd();
  try {
    for await (const text of reply({ ...asked, signal: stopping.signal })) {
      turn.content += text;
      if (turn.content.trim()) transcript.keep(turn);
      const following = innerHeight + scrollY > document.documentElement.scrollHeight - 80;
      merge(document.getElementById(turn.id), drawTurn(turn));
      if (following) scrollToEnd();
    }
    document.querySelector("#heard").textContent = document.getElementById(turn.id).innerText;
    if (!turn.content.trim()) throw new Problem({ message: words.silent });
  } catch (error) {
    if (error.name !== "AbortError") blameProvider(error);
  } finally {
    coming = null;
    draw();
    catchUp();
  }
}

/** The message is kept before it leaves. If no reply comes, it goes back into the box. */
async function send() {
  checkModel();
  const message = transcript.add("user", draft.value.trim());
  setValue(draft, "");
  try {
    await answer(message);
  } finally {
    const isAnswered = spoken().some(({ id }) => id === transcript.replyTo(message).id);
    if (!isAnswered && !isLeaving) {
      setValue(draft, [message.content, draft.value].filter(Boolean).join("\n"));
      transcript.drop(message);
      draw();
    }
  }
}

async function hand(button) {
  await change("POST", `/api/agents/${page.agent}/offers`, { drinkId: button.value });
  transcript.add("cup", button.dataset.handed);
  draw();
  if (!draft.value) setValue(draft, words.offer);
  catchUp();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (draft.value.trim()) attempt(form, send);
});
draft.addEventListener("keydown", (event) => {
  // Enter also confirms a candidate in a Chinese input method, which Safari reports only as code 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  form.requestSubmit();
});
document.querySelector("#tray").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) attempt(form, () => hand(button));
});
again.addEventListener("click", () =>
  attempt(form, () => {
    checkModel();
    return answer(spoken().findLast((turn) => turn.role === "user"));
  }),
);
document.querySelector("#stop").addEventListener("click", () => coming?.stopping.abort());
model.addEventListener("change", keepModel);
persona.addEventListener("input", () => transcript.keepPersona(persona.value, words.name));
document.querySelector("#clear").addEventListener("click", async () => {
  if (!(await confirmed(words.clear))) return;
  coming?.stopping.abort();
  transcript.startAfresh();
  draw();
});
addEventListener("storage", () => {
  persona.value = transcript.persona(words.persona, words.name);
  requestAnimationFrame(draw);
});
// Leaving cuts the request off, which must not take the message out of the chat.
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("pagehide", () => (isLeaving = true));

async function lookAgain() {
  if (document.hidden || form.ariaBusy === "true") return;
  await dimUnseen();
  if (spoken().length && problem.textContent === page.offline) problem.textContent = "";
}

function showProblem(error) {
  if (!(error instanceof Problem)) throw error;
  problem.textContent = error.message;
}

persona.value = transcript.persona(words.persona, words.name);
draw();
if (log.children.length) scrollToEnd();
lookAgain().catch(showProblem);
setInterval(() => lookAgain().catch(showProblem), LOOK_AGAIN_MS);
suggestModels()
  .catch(blameProvider)
  .catch(showProblem)
  .then(() => (options.open ||= !model.value));
