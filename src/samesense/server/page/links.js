// Drawing the links between the words of two texts.

import { element, markOf, marksOf, spanOf, stepper } from "./dom.js";

const LINES = { agrees: "same meaning", near: "near in meaning", odds: "in conflict" };
const NEAR = ["similar", "broader", "narrower", "related", "ambiguous value", "opposite", "contrast", "different value"];
// More lines than this are a tangle, so the links of a long text are drawn in parts.
const LINKS_A_PART = 60;
const SIDES = ["a", "b"];
const PUNCTUATION = /^[\p{P}\s]+$/u;

export function linksView(explanation) {
  const links = explanation.links.filter((link) => !SIDES.every((side) => PUNCTUATION.test(link[side].text)));
  if (!links.length) return element("p", { class: "quiet" }, "No word has a counterpart.");
  const chips = Object.fromEntries(SIDES.map((side) => [side, chipsOf(explanation, links, side)]));
  const draw = (part) => diagram(part, chips, explanation.differences);
  return [links.length > LINKS_A_PART ? inParts(links, draw) : draw(links), legend(), table(links)];
}

function inParts(links, draw) {
  const drawn = element("div");
  const count = Math.ceil(links.length / LINKS_A_PART);
  const controls = stepper("part", count, (index) => {
    const part = links.slice(index * LINKS_A_PART, (index + 1) * LINKS_A_PART);
    drawn.replaceChildren(draw(part));
    return `Links ${index * LINKS_A_PART + 1}–${index * LINKS_A_PART + part.length} of ${links.length}`;
  });
  controls.go(0);
  return [controls.node, drawn];
}

const overlap = (one, other) => one.start < other.end && other.start < one.end;

// A text in pieces: each linked span, and the words between them. Spaces play no part, since some
// scripts have none. A piece is drawn along with its `anchor`, the start of the linked span at or before it.
function chipsOf(explanation, links, side) {
  const points = Array.from(explanation[side]);
  const marks = marksOf(spanOf(explanation[side]), explanation.differences, side);
  const linked = new Array(points.length);
  const spans = links.map((link) => link[side]).sort((one, other) => one.start - other.start);
  for (const { start, end } of spans) linked.fill(start, start, end);
  const chips = [];
  let anchor = spans[0].start;
  for (let start = 0, end = 1; end <= points.length; end++) {
    const isLinked = linked[start] !== undefined;
    if (end < points.length && linked[end] === linked[start] && (isLinked || marks[end] === marks[start])) continue;
    const text = points.slice(start, end).join("").trim();
    const mark = marks.slice(start, end).find(Boolean);
    anchor = linked[start] ?? anchor;
    if (text) chips.push({ start, anchor, text, style: mark ? markOf(mark.kind) : isLinked ? "linked" : undefined });
    start = end;
  }
  return chips;
}

// The pieces that go with these links, by their starts, with an ellipsis wherever others are left out.
function nodesOf(chips, links, side) {
  const anchors = new Set(links.map((link) => link[side].start));
  const nodes = new Map();
  chips.forEach(({ start, anchor, text, style }, index) => {
    if (anchors.has(anchor)) nodes.set(start, element("span", { class: style }, text));
    else if (!index || anchors.has(chips[index - 1].anchor)) nodes.set(start, element("span", {}, "…"));
  });
  return nodes;
}

function diagram(links, chips, differences) {
  const nodes = Object.fromEntries(SIDES.map((side) => [side, nodesOf(chips[side], links, side)]));
  const rows = SIDES.map((side) => element("div", { dir: "auto" }, [...nodes[side].values()]));
  const canvas = element("svg");
  const box = element("div", { class: "diagram", "aria-hidden": "true" }, rows, canvas);
  const lines = links.map((link) => ({
    ends: SIDES.map((side) => nodes[side].get(link[side].start)),
    style: lineOf(link, differences),
  }));
  let drawnWidth;
  new ResizeObserver(() => {
    if (box.clientWidth === drawnWidth) return;
    drawnWidth = box.clientWidth;
    // Changing the layout while sizes are being reported is an error.
    requestAnimationFrame(() => {
      box.classList.remove("upright");
      const upright = rows.some((row) => row.scrollWidth > row.clientWidth);
      box.classList.toggle("upright", upright);
      canvas.replaceChildren(...lines.map((line) => curve(line, box, upright)));
    });
  }).observe(box);
  return box;
}

function lineOf(link, differences) {
  const inConflict = differences.some(
    (each) => each.kind !== "detail" && SIDES.every((side) => each[side].some((span) => overlap(span, link[side]))),
  );
  return inConflict ? "odds" : NEAR.includes(link.relation) ? "near" : "agrees";
}

function curve({ ends, style }, box, upright) {
  const origin = box.getBoundingClientRect();
  const [a, b] = ends.map((node) => node.getBoundingClientRect());
  const point = (x, y) => `${x - origin.x} ${y - origin.y}`;
  const across = (rectangle) => (upright ? rectangle.y + rectangle.height / 2 : rectangle.x + rectangle.width / 2);
  const at = (along, rectangle) => (upright ? point(along, across(rectangle)) : point(across(rectangle), along));
  const [from, to] = upright ? [a.right, b.left] : [a.bottom, b.top];
  const middle = (from + to) / 2;
  return element("path", { class: style, d: `M${at(from, a)}C${at(middle, a)} ${at(middle, b)} ${at(to, b)}` });
}

function legend() {
  const entries = Object.entries(LINES).map(([style, meaning]) =>
    element("span", {}, element("svg", { viewBox: "0 0 30 10" }, element("path", { class: style, d: "M0 5H30" })), meaning),
  );
  return element("p", { class: "legend quiet", "aria-hidden": "true" }, entries);
}

function table(links) {
  const row = (tag, cells) => element("tr", {}, cells.map((text) => element(tag, {}, element("bdi", {}, text))));
  return element(
    "details",
    {},
    element("summary", {}, `The links as a table (${links.length})`),
    element(
      "table",
      {},
      element("thead", {}, row("th", ["In A", "In B", "Relation", "Similarity"])),
      element("tbody", {}, links.map((link) => row("td", [link.a.text, link.b.text, link.relation, link.similarity.toFixed(2)]))),
    ),
  );
}
