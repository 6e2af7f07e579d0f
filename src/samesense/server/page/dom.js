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
  const items = differences.map((each) => element("li", { class: "words" }, each.message));
  return items.length > 0 && element("ul", { class: "differences" }, items);
}

// Rounded down, so that 100% means all of it.
export function percent(share) {
  return `${Math.floor(Math.round(share * 1e6) / 1e3) / 10}%`;
}

export function markOf(kind) {
  return kind === "detail" ? "detail" : "conflict";
}

// One side's spans, in order, each with the kind of its difference.
export function spansOf(differences, side) {
  return differences
    .flatMap(({ kind, [side]: spans }) => spans.map((span) => ({ ...span, kind })))
    .sort((one, other) => one.start - other.start || one.end - other.end);
}

// The service counts code points. JavaScript's own indexes count an emoji as two.
export function marked({ start: offset, text }, differences, side, { named = false } = {}) {
  const points = Array.from(text);
  const slice = (from, to) => points.slice(from - offset, to - offset).join("");
  const pieces = [];
  let position = offset;
  for (const { start, end, kind } of spansOf(differences, side)) {
    if (end <= position) continue;
    const name = named && kind !== "detail" ? kind : undefined;
    const words = slice(Math.max(start, position), end);
    pieces.push(slice(position, start));
    pieces.push(element("mark", { class: markOf(kind), "data-kind": name }, words));
    position = end;
  }
  return element("span", { class: "words", dir: "auto" }, pieces, slice(position, Infinity));
}
