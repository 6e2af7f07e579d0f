// Wiring the tabs and forms to the two views.

import { compareDocuments, readDocument } from "./documents.js";
import { element } from "./dom.js";
import { DOCUMENTS, PAIRS } from "./examples.js";
import { comparePair } from "./pair.js";
import { ask, setToken } from "./service.js";

const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll("[role=tab]")];
const tokenForm = byId("token-form");
let service;

// The loaded models and the limits. They are asked for until the service has given them.
async function connect() {
  if (!service) {
    service = await ask("models");
    byId("model-choice").hidden = service.models.length < 2;
    byId("model-choice").control.replaceChildren(...service.models.map(({ name }) => new Option(name)));
  }
  return service;
}

function report(error) {
  byId("problem").textContent = error?.message ?? "";
  if (error) byId("problem").scrollIntoView({ block: "nearest" });
  if (error?.status === 401) askForToken();
}

function askForToken() {
  tokenForm.hidden = false;
  byId("token").focus();
}

function wireView(id, compare, examples) {
  const form = byId(id).querySelector("form");
  const result = byId(id).querySelector(".result");
  let latest;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    latest?.abort();
    const { signal } = (latest = new AbortController());
    result.setAttribute("aria-busy", "true");
    byId("status").textContent = "Comparing…";
    report(null);
    let outcome;
    try {
      const names = (await connect()).models.map(({ name }) => name);
      outcome = await compare(Object.fromEntries(new FormData(form)), names, signal);
    } catch (error) {
      outcome = { error, nodes: [], summary: "" };
    }
    if (signal.aborted) return;
    result.replaceChildren(...outcome.nodes);
    result.setAttribute("aria-busy", "false");
    byId("status").textContent = outcome.summary;
    report(outcome.error);
    // On a small screen the result may be out of sight.
    if (!outcome.error && result.getBoundingClientRect().top > innerHeight - 80) result.scrollIntoView();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  for (const [name, texts] of Object.entries(examples)) {
    const button = element("button", { type: "button" }, name);
    button.addEventListener("click", () => {
      [form.elements.a.value, form.elements.b.value] = texts;
      form.requestSubmit();
    });
    form.querySelector(".examples").append(button);
  }
  // Until now a click would have sent the form the browser's way, with the texts in the address.
  form.querySelector(".primary").disabled = false;
}

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  chosen.focus();
  report(null);
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    if (target !== undefined) select(tabs.at(target % tabs.length));
  });
});

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", async () => {
    if (!input.files.length) return;
    try {
      const { limits } = await connect();
      input.form.elements[input.dataset.side].value = await readDocument(input.files[0], limits.body_bytes);
      report(null);
    } catch (error) {
      input.value = "";
      report(error);
    }
  });
}

tokenForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  service = undefined;
  try {
    await connect();
    tokenForm.hidden = true;
    report(null);
    document.querySelector("[role=tabpanel]:not([hidden]) textarea").focus();
  } catch (error) {
    report(error.status === 401 ? { status: 401, message: "The service refused that token." } : error);
  }
});

wireView("pair", comparePair, PAIRS);
wireView("documents", compareDocuments, DOCUMENTS);
connect().catch((error) => (error.status === 401 ? askForToken() : report(error)));
