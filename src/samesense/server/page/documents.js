// The view of two documents. `samesense diff --html` writes the same markup.

import { badge, element, marked, messages, percent, warnings } from "./dom.js";
import { ask } from "./service.js";

export async function compareDocuments({ a, b, model }, _models, signal) {
  const diff = await ask("diff", { a, b, model }, signal);
  const counts = Object.entries(diff.counts).filter(([, count]) => count);
  const lines = { a: lineNumbers(diff.a), b: lineNumbers(diff.b) };
  const headings = ["Status", "A", "B"].map((name) => element("th", { scope: "col" }, name));
  const card = element(
    "div",
    { class: "card" },
    element(
      "div",
      { class: "overview" },
      element("h2", { class: "verdict" }, badge(diff.verdict)),
      element("div", { class: "coverage" }, coverage(diff.a_covered, "A", "B"), coverage(diff.b_covered, "B", "A")),
    ),
    warnings(diff),
    element(
      "p",
      { class: "tally" },
      counts.map(([status, count]) => badge(status, `${count} ${status}`)),
      element("label", {}, element("input", { type: "checkbox" }), " Hide unchanged"),
    ),
    element(
      "table",
      { class: "segments" },
      element("thead", {}, element("tr", {}, headings)),
      element("tbody", {}, diff.segments.map((segment) => row(segment, lines))),
    ),
  );
  return { nodes: [card], summary: `${diff.verdict}: ${counts.map(([status, count]) => `${count} ${status}`).join(", ")}` };
}

// The text of a file, as an editor would read it.
export async function readDocument(file, mostBytes) {
  if (file.size > mostBytes) throw new Error(`${file.name} is too large for this service. Use the command samesense diff.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  let text;
  try {
    text = new TextDecoder(encoding ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (/\0|^%PDF-|^{\\rtf/.test(text)) throw new Error(`${file.name} isn't a text file. Save it as plain text, or paste it in.`);
  return text;
}

function coverage(share, own, other) {
  const label = [element("b", {}, percent(share)), ` of ${own} is found in ${other}`];
  return element("p", {}, label, element("meter", { value: share, "aria-hidden": "true" }));
}

// The line of each code point. A text box has turned every line ending into "\n".
function lineNumbers(text) {
  let line = 1;
  return Array.from(text, (point) => (point === "\n" ? line++ : line));
}

function row(segment, lines) {
  const { status, score, moved, differences } = segment;
  const notes = [moved && "moved", status !== "same" && score !== null && `score ${score.toFixed(2)}`];
  const cells = ["a", "b"].map((side) => {
    const span = segment[side];
    if (!span) return element("td");
    return element("td", { "data-line": lines[side][span.start] }, marked(span, differences, side), side === "b" && messages(differences));
  });
  return element(
    "tr",
    { "data-state": status, class: moved ? "moved" : undefined },
    element("th", { scope: "row" }, badge(status), element("small", {}, notes.filter(Boolean).join(", "))),
    cells,
  );
}
