// The view of two texts: the verdict, the score, what differs, and each model's opinion.

import { badge, element, marked, messages, percent, spanOf, warnings } from "./dom.js";
import { linksView } from "./links.js";
import { ask } from "./service.js";

// These speak of closeness alone. Whether two texts are the same is for the verdict to say.
const STEPS = ["Far apart", "One topic", "Some overlap", "Fairly close", "Close", "Very close"];
const VERDICTS = {
  same: "One can stand in for the other.",
  conflict: "They speak of the same thing, and disagree.",
  related: "The topic is the same, or one says more.",
  unrelated: "They speak of different things.",
  unknown: "They can't be judged.",
};

export async function comparePair({ a, b }, service, signal) {
  const models = service.models.map(({ name }) => name);
  const outcomes = await Promise.allSettled(models.map((model) => ask("explain", { a, b, model }, signal)));
  const first = outcomes.findIndex((outcome) => outcome.value);
  if (first < 0) throw outcomes[0].reason;
  const shown = element("div");
  const show = (index) => shown.replaceChildren(explanationView(outcomes[index].value));
  show(first);
  const { verdict, score, differences } = outcomes[first].value;
  const headline = verdict === "unknown" ? verdict : `${verdict}, score ${score.toFixed(2)} of 5`;
  return {
    nodes: models.length > 1 ? [modelsView(models, outcomes, first, show), shown] : [shown],
    summary: [headline, ...differences.map((each) => each.message)].join(". "),
  };
}

function explanationView(explanation) {
  const { verdict, differences } = explanation;
  const isJudged = verdict !== "unknown";
  const texts = ["a", "b"].map((side) =>
    element("p", { class: "text" }, element("b", {}, side.toUpperCase()), marked(spanOf(explanation[side]), differences, side, { named: true })),
  );
  const found = `${percent(explanation.a_covered)} of A is found in B, and ${percent(explanation.b_covered)} of B in A.`;
  return element(
    "div",
    { class: "card explanation" },
    element(
      "div",
      { class: "overview" },
      element("div", { class: "verdict" }, element("h2", {}, badge(verdict)), element("p", {}, VERDICTS[verdict])),
      isJudged && scale(explanation),
    ),
    warnings(explanation),
    (isJudged || differences.length > 0) && [
      element("h2", {}, differences.length ? "What differs" : "No difference to name"),
      texts,
      messages(differences),
    ],
    isJudged && [element("p", { class: "quiet" }, found), element("h2", {}, "How the words link"), linksView(explanation)],
  );
}

function scale({ score, verdict }) {
  const nearest = Math.round(score);
  const fill = element("div", { class: "fill" }, element("b", {}, score.toFixed(2)));
  fill.style.setProperty("--score", score);
  const meter = {
    class: "track",
    role: "meter",
    "aria-label": "Score",
    "aria-valuemin": 0,
    "aria-valuemax": 5,
    "aria-valuenow": score.toFixed(2),
    "aria-valuetext": `${score.toFixed(2)} of 5: ${STEPS[nearest]}`,
  };
  const steps = STEPS.map((name, step) =>
    element("li", { class: step === nearest ? "nearest" : undefined }, element("b", {}, `${step} `), name),
  );
  const caution = verdict === "conflict" && element("p", { class: "quiet" }, "The score says how close they are, not whether they agree.");
  return element("div", { class: "scale" }, element("div", meter, fill), element("ul", { class: "steps" }, steps), caution);
}

function modelsView(models, outcomes, first, show) {
  const cards = outcomes.map(({ value, reason }, index) => {
    const choice = element("input", { type: "radio", name: "shown-model" });
    Object.assign(choice, { checked: index === first, disabled: !value, onchange: () => show(index) });
    const kinds = new Set(value?.differences.map((each) => each.kind));
    const opinion = value && [value.verdict !== "unknown" && element("b", { class: "score" }, value.score.toFixed(2)), badge(value.verdict)];
    const note = value ? [...kinds].join(", ") : reason.message;
    return element("label", {}, choice, element("b", {}, models[index]), element("span", {}, opinion), element("span", { class: "quiet" }, note));
  });
  return element(
    "div",
    { class: "card" },
    element("h2", { id: "models-heading" }, "Models"),
    element("div", { class: "models", role: "radiogroup", "aria-labelledby": "models-heading" }, cards),
  );
}
