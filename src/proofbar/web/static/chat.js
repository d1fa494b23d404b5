// Try it. The chat is kept in this browser and nowhere else.

import { partsOf, styled } from "./asides.js";
import { attempt, confirmed } from "./forms.js";
import { reply } from "./gateway.js";
import { refresh } from "./merge.js";
import { keepModel, model, suggestModels } from "./models.js";
import { Problem, call, page } from "./server.js";

const STORED = `proofbar.chat.${page.agent}`;
const LOOK_AGAIN_MS = 30_000;

const form = document.querySelector("#composer");
const draft = form.elements.message;
const log = document.querySelector("#chat");
const options = document.querySelector("#options");
const persona = document.querySelector("#persona");
const again = document.querySelector("#again");
const stop = document.querySelector("#stop");
const problem = form.querySelector(".problem");
const remedy = document.querySelector("#remedy");
const words = log.dataset;

const newChat = () => ({ id: crypto.getRandomValues(new Uint32Array(2)).join("-"), turns: [] });
let chat = JSON.parse(localStorage.getItem(STORED)) ?? newChat();
let stopping = new AbortController();

const spoken = () => chat.turns.filter((turn) => turn.role !== "cup");
const messages = () => spoken().map(({ role, content }) => ({ role, content }));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawPart({ aside, text }) {
  if (!aside) return element("p", "said", ...styled(text));
  const fold = element("details", "aside", element("summary", "", words.asideLabel), element("p", "", text));
  return Object.assign(fold, { open: true });
}

function drawTurn(turn) {
  const parts = turn.role === "assistant" ? partsOf(turn.content, words.voice) : [{ text: turn.content }];
  return element("li", `turn ${turn.role}`, ...parts.map(drawPart));
}

function draw() {
  log.replaceChildren(...chat.turns.map(drawTurn));
  again.hidden = chat.turns.at(-1)?.role !== "assistant";
}

function save() {
  chat.persona = persona.value;
  localStorage.setItem(STORED, JSON.stringify(chat));
}

function scrollToEnd() {
  scrollTo(0, document.documentElement.scrollHeight);
}

async function dimUnseen() {
  const asked = spoken();
  if (!asked.length) return;
  const body = { messages: messages(), conversationId: chat.id };
  const { hidden } = await call("POST", `/api/agents/${page.agent}/unseen`, body);
  const unseen = new Set(hidden.map((index) => asked[index]));
  chat.turns.forEach((turn, index) => {
    const item = log.children[index];
    item?.classList.toggle("unseen", unseen.has(turn));
    item?.querySelector(".lost")?.remove();
    if (unseen.has(turn) && turn.role === "assistant") item?.append(element("p", "lost", words.unseen));
  });
}

const catchUp = () => Promise.all([dimUnseen(), refresh(document.querySelector("#mood"))]);

function blameProvider(error) {
  remedy.hidden = error.code === "offline";
  throw error;
}

/** Streams a reply onto the end of the chat. If nothing of it arrives, the chat is as it was. */
async function listen() {
  const asked = {
    style: words.style,
    model: model.value,
    system: persona.value.trim(),
    messages: messages(),
  };
  const turn = { role: "assistant", content: "" };
  log.append(drawTurn(turn));
  scrollToEnd();
  stopping = new AbortController();
  remedy.hidden = true;
  try {
    for await (const text of reply({ ...asked, conversation: chat.id, signal: stopping.signal })) {
      turn.content += text;
      const following = innerHeight + scrollY > document.documentElement.scrollHeight - 80;
      log.lastChild.replaceWith(drawTurn(turn));
      if (following) scrollToEnd();
    }
    document.querySelector("#heard").textContent = log.lastChild.innerText;
    if (!turn.content.trim()) throw new Problem({ message: words.silent });
  } catch (error) {
    if (error.name !== "AbortError") blameProvider(error);
  } finally {
    if (turn.content.trim()) chat.turns.push(turn);
  }
}

/** Makes `turns` the chat and asks for a reply; `undo` runs if none comes. */
async function converse(turns, undo) {
  keepModel();
  if (!model.value) {
    options.open = true;
    model.focus();
    undo?.();
    throw new Problem({ message: words.noModel });
  }
  const before = chat.turns;
  chat.turns = turns;
  if (turns.length < before.length) log.lastChild.remove();
  else log.append(drawTurn(turns.at(-1)));
  try {
    await listen();
  } finally {
    if (chat.turns.at(-1).role !== "assistant") {
      chat.turns = before;
      undo?.();
    }
    save();
    draw();
    await catchUp();
    scrollToEnd();
  }
}

function send() {
  const content = draft.value.trim();
  draft.value = "";
  return converse([...chat.turns, { role: "user", content }], () => (draft.value ||= content));
}

async function hand(button) {
  await call("POST", `/api/agents/${page.agent}/offers`, { drinkId: button.value });
  chat.turns.push({ role: "cup", content: button.dataset.handed });
  log.append(drawTurn(chat.turns.at(-1)));
  again.hidden = true;
  save();
  draft.value ||= words.offer;
  await catchUp();
  scrollToEnd();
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
again.addEventListener("click", () => attempt(form, () => converse(chat.turns.slice(0, -1))));
stop.addEventListener("click", () => stopping.abort());
persona.addEventListener("change", save);
document.querySelector("#clear").addEventListener("click", async () => {
  if (form.ariaBusy === "true" || !(await confirmed(words.clear))) return;
  chat = newChat();
  save();
  draw();
});

async function lookAgain() {
  if (document.hidden || form.ariaBusy === "true") return;
  await dimUnseen();
  if (spoken().length && problem.textContent === page.offline) problem.textContent = "";
}

function showProblem(error) {
  if (!(error instanceof Problem)) throw error;
  problem.textContent = error.message;
}

persona.value = chat.persona ?? persona.value;
draw();
if (chat.turns.length) scrollToEnd();
lookAgain().catch(showProblem);
setInterval(() => lookAgain().catch(showProblem), LOOK_AGAIN_MS);
suggestModels()
  .catch(blameProvider)
  .catch(showProblem)
  .then(() => (options.open ||= !model.value));
