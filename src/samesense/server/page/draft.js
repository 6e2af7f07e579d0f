// What a form's fields hold. It is kept over a reload, and whatever replaces it can be undone.

import { keep, kept } from "./storage.js";

export class Draft {
  #form;
  #fields;
  #key;
  #examples;
  // The user's own drafts that were replaced, the latest last.
  #replaced;

  constructor(form, key, examples) {
    this.#form = form;
    this.#fields = [...form.querySelectorAll(".sides [name]")];
    this.#key = key;
    this.#examples = examples;
    this.#replaced = kept(`${key}.replaced`) ?? [];
    form.addEventListener("input", () => this.#save());
    form.querySelector(".undo").addEventListener("click", () => this.#undo());
    // Someone may have begun to type before the script ran.
    this.#fill(this.#isOwn() ? this.values : (kept(key) ?? {}));
  }

  get values() {
    return Object.fromEntries(this.#fields.map(({ name, value }) => [name, value]));
  }

  // Fields that `values` leaves out are emptied.
  replace(values) {
    if (this.#isOwn()) this.#replaced.push(this.values);
    this.#fill(values);
  }

  #undo() {
    const earlier = this.#replaced.pop();
    // What was typed since is the user's too, so it comes round again.
    if (this.#isOwn()) this.#replaced.unshift(this.values);
    this.#fill(earlier);
    this.#form.querySelector(".primary").focus();
  }

  #isOwn() {
    const holds = (values) => this.#fields.every(({ name, value }) => value === (values[name] ?? ""));
    return ![{}, ...this.#examples].some(holds);
  }

  #fill(values) {
    for (const field of this.#fields) field.value = values[field.name] ?? "";
    this.#form.querySelector(".undo").hidden = !this.#replaced.length;
    keep(`${this.#key}.replaced`, this.#replaced);
    this.#form.dispatchEvent(new Event("input"));
  }

  #save() {
    this.#form.parentNode.querySelector(".unkept").hidden = keep(this.#key, this.values);
  }
}
