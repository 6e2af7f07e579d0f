// Drawing the links between the words of two texts.

import { element, markOf, spansOf } from "./dom.js";

const LINES = { agrees: "same meaning", near: "near in meaning", odds: "in conflict" };
const NEAR = ["similar", "broader", "narrower", "related", "ambiguous value", "opposite", "contrast", "different value"];
// Past this many links a drawing shows nothing, and the table remains.
const MOST_DRAWN = 120;
const SIDES = ["a", "b"];

export function linksView(explanation) {
  const { links } = explanation;
  if (!links.length) return element("p", { class: "quiet" }, "No word has a counterpart.");
  if (links.length > MOST_DRAWN) return table(links);
  return [diagram(explanation), legend(), table(links)];
}

const overlap = (one, other) => one.start < other.end && other.start < one.end;

function diagram(explanation) {
  const chips = Object.fromEntries(SIDES.map((side) => [side, chipsOf(explanation, side)]));
  const rows = SIDES.map((side) => element("div", {}, chips[side].map((chip) => chip.node)));
  const canvas = element("svg");
  const box = element("div", { class: "diagram", "aria-hidden": "true" }, rows, canvas);
  const lines = explanation.links.map((link) => ({
    ends: SIDES.map((side) => chips[side].find((chip) => overlap(chip, link[side])).node),
    style: lineOf(link, explanation.differences),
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

// A text in pieces: each linked span, and the words between them.
function chipsOf(explanation, side) {
  const points = Array.from(explanation[side]);
  const linked = explanation.links.map((link) => link[side]);
  const differing = spansOf(explanation.differences, side);
  const inner = differing.flatMap(({ start, end }) => [start, end]);
  const cuts = [
    0,
    points.length,
    ...linked.flatMap(({ start, end }) => [start, end]),
    ...inner.filter((cut) => !linked.some(({ start, end }) => start < cut && cut < end)),
  ].sort((one, other) => one - other);
  return cuts.slice(1).flatMap((end, index) => {
    const chip = { start: cuts[index], end };
    const text = points.slice(chip.start, end).join("").trim();
    if (!text) return [];
    const difference = differing.find((span) => overlap(span, chip));
    const isLinked = linked.some((span) => overlap(span, chip));
    const style = difference ? markOf(difference.kind) : isLinked ? "linked" : undefined;
    return [{ ...chip, node: element("span", { class: style, dir: "auto" }, text) }];
  });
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
  const row = (tag, cells) => element("tr", {}, cells.map((text) => element(tag, { class: "words" }, text)));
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
