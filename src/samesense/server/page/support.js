// The view of a claim and its source: each statement, with the passage that decides it.

import { badge, element, gauge, marked, messages, warnings } from "./dom.js";
import { ask } from "./service.js";

const VERDICTS = {
  supported: "The source backs all of it.",
  contradicted: "The source says otherwise.",
  unsupported: "The source doesn't say all of this.",
  unknown: "It can't be judged.",
};

export async function checkSupport({ claim, source, question, model }, _service, signal) {
  const support = await ask("support", { claim, source, question: question.trim() || undefined, model }, signal);
  const { verdict, probability, claims } = support;
  const card = element(
    "div",
    { class: "card" },
    element(
      "div",
      { class: "overview" },
      element("div", { class: "verdict" }, element("h2", {}, badge(verdict)), element("p", {}, VERDICTS[verdict])),
      verdict !== "unknown" && element("div", { class: "coverage" }, gauge(probability, " chance that all of it is supported")),
    ),
    warnings(support),
    claims.length > 0 && element("ol", { class: "claims" }, claims.map(claimView)),
  );
  const reasons = claims.flatMap(({ differences }) => differences.map((each) => each.message));
  return { nodes: [card], summary: [verdict, ...reasons].join(". ") };
}

function claimView({ span, verdict, evidence, differences }) {
  const quotations = evidence.map((each) => element("blockquote", {}, marked(each.span, differences, "b")));
  const caption = !evidence.length ? "Nothing in the source is close." : verdict === "unsupported" ? "The closest in the source" : "In the source";
  return element(
    "li",
    { "data-state": verdict },
    element("div", {}, badge(verdict)),
    element("div", {}, marked(span, differences, "a"), messages(differences)),
    element("div", {}, element("p", { class: "quiet" }, caption), quotations),
  );
}
