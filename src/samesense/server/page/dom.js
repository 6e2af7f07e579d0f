// Building elements. Users' text only ever becomes a text node, never markup.

const SVG = "http://www.w3.org/2000/svg";

export function element(tag, attributes = {}, ...children) {
  const isDrawn = tag === "svg" || tag === "path";
  const node = isDrawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

export function badge(state, label = state) {
  return element("span", { class: "badge", "data-state": state }, label);
}

export function warnings(result) {
  return result.warnings.map((each) => element("p", { class: "warning" }, each.message));
}

export function messages(differences) {
  const items = differences.map((each) => element("li", {}, quoting(each)));
  return items.length > 0 && element("ul", { class: "differences" }, items);
}

// A difference's message. Each quotation is isolated, or words that run right to left would take
// the figures and commas around them along.
export function quoting({ message, a, b }) {
  const pieces = [];
  let position = 0;
  for (const { text } of [...a, ...b]) {
    const quoted = text.trim().replace(/\s+/g, " ");
    const start = message.indexOf(quoted, position || message.indexOf(": ") + 1);
    if (start < 0) continue;
    pieces.push(message.slice(position, start), element("bdi", {}, quoted));
    position = start + quoted.length;
  }
  return [pieces, message.slice(position)];
}

// Rounded down, so that 100% means all of it.
export function percent(share) {
  return `${Math.floor(Math.round(share * 1e6) / 1e3) / 10}%`;
}

export function gauge(share, ...label) {
  return element("p", {}, element("b", {}, percent(share)), label, element("meter", { value: share, "aria-hidden": "true" }));
}

// Buttons that go round `count` things. `show(index)` shows one, and gives the words for where we are.
export function stepper(thing, count, show, opening) {
  const where = element("span", { "aria-live": "polite" }, opening);
  let current;
  const go = (index) => (where.textContent = show((current = (index + count) % count)));
  const [previous, next] = ["Previous", "Next"].map((name) => element("button", { type: "button", "aria-label": `${name} ${thing}` }, name));
  const step = (button, index) => {
    go(index);
    // A jump within the page takes the focus away.
    button.focus({ preventScroll: true });
  };
  previous.addEventListener("click", () => step(previous, (current ?? 0) - 1));
  next.addEventListener("click", () => step(next, (current ?? -1) + 1));
  return { node: element("p", { class: "stepper" }, previous, where, next), go };
}

export function markOf(kind) {
  return kind === "detail" ? "detail" : "conflict";
}

// The marked span that each code point of `whole` lies in, if any. Where two overlap, a conflict wins.
export function marksOf(whole, differences, side) {
  const spans = differences.flatMap(({ kind, [side]: own }) => own.map((span) => ({ ...span, kind })));
  const marks = new Array(whole.end - whole.start);
  const rank = ({ kind }) => Number(kind !== "detail");
  for (const span of spans.sort((one, other) => rank(one) - rank(other) || other.start - one.start)) {
    marks.fill(span, Math.max(span.start - whole.start, 0), Math.max(span.end - whole.start, 0));
  }
  return marks;
}

// The service counts code points. JavaScript's own indexes count an emoji as two.
export function spanOf(text) {
  return { start: 0, end: Array.from(text).length, text };
}

export function marked(whole, differences, side, { named = false } = {}) {
  const points = Array.from(whole.text);
  const marks = marksOf(whole, differences, side);
  const pieces = [];
  for (let start = 0, end = 1; end <= points.length; end++) {
    if (end < points.length && marks[end] === marks[start]) continue;
    const words = points.slice(start, end).join("");
    const kind = marks[start]?.kind;
    const name = named && kind !== "detail" ? kind : undefined;
    pieces.push(kind ? element("mark", { class: markOf(kind), "data-kind": name }, words) : words);
    start = end;
  }
  return element("span", { class: "words", dir: "auto" }, pieces);
}
