// Wiring the tabs and the token to the three panels.

import { compareDocuments } from "./documents.js";
import { CLAIMS, DOCUMENTS, PAIRS } from "./examples.js";
import { offerEncodings, wireFiles } from "./files.js";
import { comparePair } from "./pair.js";
import { offerModels, wirePanel } from "./panel.js";
import { describe, setToken } from "./service.js";
import { keep, kept } from "./storage.js";
import { checkSupport } from "./support.js";

const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll("[role=tab]")];
const tokenForm = byId("token-form");

async function connect() {
  const service = await describe();
  for (const form of document.forms) offerModels(form, service);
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

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  keep("tab", chosen.id);
  report(null);
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    if (target === undefined) return;
    const chosen = tabs.at(target % tabs.length);
    select(chosen);
    chosen.focus();
  });
});

tokenForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  try {
    await connect();
    tokenForm.hidden = true;
    report(null);
    document.querySelector("[role=tabpanel]:not([hidden]) textarea").focus();
  } catch (error) {
    report(error.status === 401 ? { status: 401, message: "The service refused that token." } : error);
  }
});

wirePanel("pair", comparePair, PAIRS, report);
wirePanel("support", checkSupport, CLAIMS, report);
const documentsForm = byId("documents").querySelector("form");
offerEncodings(documentsForm);
wireFiles(documentsForm, wirePanel("documents", compareDocuments, DOCUMENTS, report), report);
select(tabs.find((tab) => tab.id === kept("tab")) ?? tabs[0]);
connect().catch((error) => (error.status === 401 ? askForToken() : report(error)));
