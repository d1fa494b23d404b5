// The Try it chat as this browser keeps it. Each turn is stored by itself, so two tabs never overwrite
// each other, and the turns' ids sort into the order of the chat.

import { page } from "./shared/server.js";
import { inBrowser, randomId } from "./shared/storage.js";

const CHAT = `chat.${page.agent}`;
const TURN = `turn.${page.agent}.`;

export const conversationId = () => inBrowser.get(CHAT)?.id;
export const turns = () =>
  inBrowser
    .names(TURN)
    .map((name) => inBrowser.get(name))
    .filter(Boolean);
export const drop = (turn) => inBrowser.remove(TURN + turn.id);

/** A turn of a chat that has since been erased stays erased. */
export function keep(turn) {
  if (turn.conversation === conversationId()) inBrowser.set(TURN + turn.id, turn);
}

export function add(role, content) {
  const last = parseInt(inBrowser.names(TURN).at(-1)?.slice(TURN.length) ?? 0);
  const id = `${Math.max(Date.now(), last + 1)}-${randomId()}`;
  const turn = { id, conversation: conversationId(), role, content };
  keep(turn);
  return turn;
}

/** It stands right after the message, whatever another tab adds, and replaces an earlier reply. */
export const replyTo = (message) => ({
  ...message,
  id: `${message.id}-reply`,
  role: "assistant",
  content: "",
});

export function startAfresh() {
  turns().forEach(drop);
  inBrowser.set(CHAT, { ...inBrowser.get(CHAT), id: randomId() });
}

/** The owner's own wording, or else `usual`, under the companion's present name. */
export function persona(usual, name) {
  const { persona: own, name: then } = inBrowser.get(CHAT) ?? {};
  const [opening, rest] = usual.split("{name}");
  if (own === undefined || (own.startsWith(opening) && own.endsWith(rest) && !then))
    return opening + name + rest;
  return own.startsWith(opening + then) ? opening + name + own.slice((opening + then).length) : own;
}

export const keepPersona = (persona, name) => inBrowser.set(CHAT, { ...inBrowser.get(CHAT), persona, name });

// Version 0.1 stored the turns inside the chat.
const { turns: inside = [], ...chat } = inBrowser.get(CHAT) ?? { id: randomId() };
inBrowser.set(CHAT, chat);
for (const { role, content } of inside) {
  if (role === "assistant") keep({ ...replyTo(turns().at(-1)), content });
  else add(role, content);
}
