// Reads the gateway's two ways of showing an aside. Whatever the model wrote stays text.

const unescape = (text) => text.replaceAll("\u2060", "");

// Either may be unfinished while the reply streams.
const FOLDS = {
  details: {
    shown: /<details>\s*<summary>[^<]*<\/summary>\s*(\*[^]*?)(?:<br>\s*<\/details>|$)/,
    words: (body) => body.replaceAll("<br>", "\n").replace(/\\(.)|\*/g, "$1"),
  },
  quote: {
    shown: /(?:^|\n\n)(> \*.*(?:\n>.*)*)/,
    words: (body) => body.replace(/^> ?\*?|\\(.)|\*$/gm, "$1"),
  },
};

/** A reply as a list of `{aside, text}`. A quote is an aside only while that is how the voice is shown. */
export function partsOf(reply, voice) {
  const fold = voice === "quote" && !FOLDS.details.shown.test(reply) ? FOLDS.quote : FOLDS.details;
  return reply
    .split(fold.shown)
    .map((text, index) =>
      index % 2 ? { aside: true, text: unescape(fold.words(text)) } : { text: text.trim() },
    )
    .filter((part) => part.text);
}

/** Text as nodes. A cup poured for the reader is a link, and only ever to this bar. */
export function styled(text) {
  return text.split(/(\[[^[\]\n]+\]\([^\s()#]+#[0-9a-f]{32}\))/).flatMap((piece, index) => {
    if (index % 2 === 0) return withActions(piece);
    const href = `${document.body.dataset.base}/drink${piece.slice(piece.lastIndexOf("#"), -1)}`;
    return Object.assign(document.createElement("a"), {
      href,
      textContent: piece.slice(1, piece.indexOf("]")),
    });
  });
}

/** *Actions* go in italics. The stars in 2*3*4 stay. */
function withActions(text) {
  return text.split(/(?<![\w*])\*{1,2}([^*\s](?:[^*\n]*[^*\s])?)\*{1,2}(?![\w*])/).map((piece, index) => {
    return index % 2 ? Object.assign(document.createElement("em"), { textContent: piece }) : piece;
  });
}
