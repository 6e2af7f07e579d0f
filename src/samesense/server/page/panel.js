// One tab's form and its result: sending, waiting, and saying when the result is out of date.

import { element } from "./dom.js";
import { Draft } from "./draft.js";
import { describe } from "./service.js";

// A shorter wait needs no message.
const QUIET_SECONDS = 3;
// Enough of a result to hold its verdict and the first of what differs.
const SEEN_PIXELS = 320;

// `compare(fields, service, signal)` gives the result's nodes, and a summary for screen readers.
export function wirePanel(id, compare, examples, report) {
  const panel = document.getElementById(id);
  panel.append(document.getElementById("outcome").content.cloneNode(true));
  const [form, result, waiting, outdated] = ["form", ".result", ".waiting", ".outdated"].map((each) => panel.querySelector(each));
  const draft = new Draft(form, id, Object.values(examples));
  const fields = () => ({ ...draft.values, model: form.elements.model?.value || undefined });
  let request, compared;

  function markOutdated() {
    const changed = Boolean(compared) && Object.entries(fields()).some(([name, value]) => value !== compared[name]);
    result.classList.toggle("stale", changed);
    outdated.hidden = !changed || Boolean(request);
  }

  function startWaiting() {
    request?.abort();
    const { signal } = (request = new AbortController());
    const start = performance.now();
    let ticks = 0;
    const clock = setInterval(() => {
      if (++ticks < QUIET_SECONDS) return;
      waiting.firstElementChild.textContent = `Still waiting for the service, after ${Math.round((performance.now() - start) / 1000)} seconds.`;
      waiting.hidden = false;
      if (ticks === QUIET_SECONDS) waiting.scrollIntoView({ block: "nearest" });
    }, 1000);
    signal.addEventListener("abort", () => clearInterval(clock));
    result.setAttribute("aria-busy", "true");
    waiting.hidden = outdated.hidden = true;
    announce("Comparing…");
    return signal;
  }

  function stopWaiting(summary) {
    request.abort();
    request = undefined;
    result.setAttribute("aria-busy", "false");
    waiting.hidden = true;
    markOutdated();
    announce(summary);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const signal = startWaiting();
    report(null);
    let sent, outcome;
    try {
      const service = await describe(signal);
      offerModels(form, service);
      sent = fields();
      outcome = await compare(sent, service, signal);
    } catch (error) {
      outcome = { error, nodes: [], summary: "" };
    }
    if (signal.aborted) return;
    compared = outcome.error ? undefined : sent;
    result.replaceChildren(...outcome.nodes);
    stopWaiting(outcome.summary);
    report(outcome.error);
    // Not while the user is typing something new.
    if (!outcome.error && outdated.hidden) bringIntoView(result);
  });
  form.addEventListener("input", markOutdated);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  waiting.querySelector("button").addEventListener("click", () => {
    stopWaiting("Cancelled");
    form.querySelector(".primary").focus();
  });
  outdated.querySelector("button").addEventListener("click", () => form.requestSubmit());

  for (const [name, values] of Object.entries(examples)) {
    const button = element("button", { type: "button" }, name);
    button.addEventListener("click", () => {
      draft.replace(values);
      form.requestSubmit();
    });
    form.querySelector(".examples").append(button);
  }
  // Until now a click would have sent the form the browser's way, with the texts in the address.
  form.querySelector(".primary").disabled = false;
  return draft;
}

export function offerModels(form, { models }) {
  const choice = form.elements.model;
  if (!choice || choice.length) return;
  choice.append(...models.map(({ name }) => new Option(name)));
  choice.labels[0].hidden = models.length < 2;
}

function announce(words) {
  document.getElementById("status").textContent = words;
}

// The visual viewport leaves out what a phone's keyboard covers.
function bringIntoView(result) {
  const { top, height } = result.getBoundingClientRect();
  if (top + Math.min(height, SEEN_PIXELS) > visualViewport.offsetTop + visualViewport.height) result.scrollIntoView();
}
