// Opening files as documents. Plain text goes into its box, to be edited. Any other file is held in
// hidden fields, as the service takes it, and stands in for the box until it is removed.

import { describe } from "./service.js";

// For text that doesn't declare its own. These are what Windows saves.
const ENCODINGS = {
  Unicode: "",
  Western: "cp1252",
  "Central European": "cp1250",
  Cyrillic: "cp1251",
  Greek: "cp1253",
  Turkish: "cp1254",
  Hebrew: "cp1255",
  Arabic: "cp1256",
  Japanese: "cp932",
  "Chinese, simplified": "gb18030",
  "Chinese, traditional": "cp950",
  Korean: "cp949",
};
const BASE64_GROWTH = 4 / 3;
const fieldsOf = (side, { name = "", data = "", encoding = "" }) => ({ [`${side}-name`]: name, [`${side}-data`]: data, [`${side}-encoding`]: encoding });

// Both documents as /v1/diff takes them.
export function documentsOf(fields, limits) {
  const [a, b] = ["a", "b"].map((side) => {
    const [name, data, encoding] = Object.keys(fieldsOf(side, {})).map((key) => fields[key]);
    return name ? { name, data, encoding: encoding || undefined } : fields[side];
  });
  if (new Blob([JSON.stringify({ a, b })]).size > limits.body_bytes) throw tooLarge("The two documents are", limits);
  return { a, b };
}

export function offerEncodings(form) {
  for (const choice of form.querySelectorAll(".held select")) {
    choice.append(...Object.entries(ENCODINGS).map(([name, code]) => new Option(name, code)));
  }
}

export function wireFiles(form, draft, report) {
  for (const area of form.querySelectorAll("[data-side]")) {
    const { side } = area.dataset;
    const [box, chooser, held] = ["textarea", "[type=file]", ".held"].map((each) => area.querySelector(each));

    function show() {
      const name = form.elements[`${side}-name`].value;
      held.querySelector("bdi").textContent = name;
      held.querySelector("label").hidden = /\.(docx|pdf)$/i.test(name);
      held.hidden = !name;
      box.hidden = !(box.required = !name);
    }

    function hold(file) {
      for (const [name, value] of Object.entries(fieldsOf(side, file))) form.elements[name].value = value;
      form.dispatchEvent(new Event("input"));
    }

    async function open(file) {
      try {
        const { limits } = await describe();
        if (file.size * BASE64_GROWTH > limits.body_bytes) throw tooLarge(`${file.name} is`, limits);
        const text = await plainText(file, limits);
        if (text && box.value && text !== box.value) draft.replace({ ...draft.values, [side]: text });
        else if (text) box.value = text;
        hold(text ? {} : { name: file.name, data: await base64(file) });
        report(null);
      } catch (error) {
        report(error);
      }
    }

    form.addEventListener("input", show);
    chooser.addEventListener("change", () => {
      const [file] = chooser.files;
      // Or choosing the same file again, after it has changed, would be no event.
      chooser.value = "";
      if (file) open(file);
    });
    area.addEventListener("dragover", (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
    area.addEventListener("drop", (event) => {
      const [file] = event.dataTransfer.files;
      if (!file) return;
      event.preventDefault();
      open(file);
    });
    held.querySelector("button").addEventListener("click", () => {
      hold({});
      box.focus();
    });
    show();
  }
}

function tooLarge(subject, limits) {
  const megabytes = Math.floor(limits.body_bytes / BASE64_GROWTH / 1e5) / 10;
  return new Error(`${subject} too large for this service, which takes ${megabytes} MB in all. Use the command samesense diff.`);
}

// Nothing unless it is a .txt file in UTF-8 that a box can take. Reading the rest is the service's job.
async function plainText(file, limits) {
  if (!/\.txt$/i.test(file.name) || file.size > limits.text_characters) return "";
  const text = await file.text();
  return /[\0\ufffd]/.test(text) ? "" : text;
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} can't be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}
