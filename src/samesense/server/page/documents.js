// The view of two documents. `samesense diff --html` writes the same markup.

import { badge, element, gauge, marked, messages, quoting, stepper, warnings } from "./dom.js";
import { documentsOf } from "./files.js";
import { ask } from "./service.js";
import { keep, kept } from "./storage.js";

// One box serves every result, so that it stays as the user left it.
const hideUnchanged = element("input", { type: "checkbox" });
hideUnchanged.checked = kept("hide-unchanged");
hideUnchanged.addEventListener("change", () => keep("hide-unchanged", hideUnchanged.checked));

export async function compareDocuments(fields, { limits }, signal) {
  const diff = await ask("diff", { ...documentsOf(fields, limits), model: fields.model }, signal);
  const counts = Object.entries(diff.counts).filter(([, count]) => count);
  const segments = diff.segments.map((segment, index) => ({ ...segment, id: `segment-${index + 1}` }));
  const conflicts = segments.filter(({ status }) => status === "conflict");
  const jumps = conflicts.length > 0 && jumpsTo(conflicts);
  const headings = ["Status", heading("A", fields["a-name"]), heading("B", fields["b-name"])].map((name) => element("th", { scope: "col" }, name));
  const card = element(
    "div",
    { class: "card" },
    element(
      "div",
      { class: "overview" },
      element("h2", { class: "verdict" }, badge(diff.verdict)),
      element("div", { class: "coverage" }, gauge(diff.a_covered, " of A is found in B"), gauge(diff.b_covered, " of B is found in A")),
    ),
    jumps.list,
    warnings(diff),
    element(
      "p",
      { class: "tally" },
      counts.map(([status, count]) => badge(status, `${count} ${status}`)),
      element("label", {}, hideUnchanged, " Hide unchanged"),
    ),
    element(
      "table",
      { class: "segments" },
      element("thead", {}, element("tr", {}, headings)),
      element("tbody", {}, segments.map(row)),
    ),
    jumps.buttons,
  );
  return { nodes: [card], summary: `${diff.verdict}: ${counts.map(([status, count]) => `${count} ${status}`).join(", ")}` };
}

function heading(side, name) {
  return name ? [`${side}: `, element("bdi", {}, name)] : side;
}

// The list of conflicts, and buttons that stay in sight to go from one to the next.
function jumpsTo(conflicts) {
  const title = `${conflicts.length} conflict${conflicts.length > 1 ? "s" : ""}`;
  const jump = (index) => {
    location.replace(`#${conflicts[index].id}`);
    return `Conflict ${index + 1} of ${conflicts.length}`;
  };
  const buttons = stepper("conflict", conflicts.length, jump, title);
  const items = conflicts.map(({ id, b_place: place, differences }, index) => {
    const link = element("a", { href: `#${id}` }, place);
    // After the browser's own jump, from which Back returns to this list.
    link.addEventListener("click", () => setTimeout(buttons.go, 0, index));
    const named = differences.filter(({ kind }) => kind !== "detail").map((each, order) => [order > 0 && "; ", quoting(each)]);
    return element("li", {}, link, " ", element("span", {}, named));
  });
  const list = element("nav", { class: "conflicts" }, element("h2", {}, title), element("ol", {}, items));
  return { list, buttons: conflicts.length > 1 && buttons.node };
}

function row(segment) {
  const { id, status, score, moved, differences } = segment;
  const notes = [moved && "moved", status !== "same" && score !== null && `score ${score.toFixed(2)}`];
  const cells = ["a", "b"].map((side) => {
    const span = segment[side];
    if (!span) return element("td");
    const place = element("small", { class: "place" }, segment[`${side}_place`]);
    return element("td", {}, place, marked(span, differences, side), side === "b" && messages(differences));
  });
  return element(
    "tr",
    { id, "data-state": status, class: moved ? "moved" : undefined },
    element("th", { scope: "row" }, badge(status), element("small", {}, notes.filter(Boolean).join(", "))),
    cells,
  );
}
