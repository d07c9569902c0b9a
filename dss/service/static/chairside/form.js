// The form of findings, made from the vocabulary.

import { button, byId, el, fill, say, select, sentence } from "../shared/dom.js";

const TYPING_MS = 350;

export class FindingsForm {
  /** What is recorded, as the keys and values of a symptoms file. */
  values = {};
  #fields = new Map();
  #typing = 0;

  constructor(onChange) {
    this.onChange = onChange;
    byId("find").oninput = () => this.#filter();
  }

  build(sections) {
    this.#fields.clear();
    const notes = el("textarea", { id: "notes", rows: 2, oninput: (event) => this.#type("notes", event.target.value) });
    fill(
      byId("form"),
      sections.map(({ title, keys }) =>
        el(
          "section",
          {},
          el("h3", {}, title),
          keys.map((key) => this.#field(key)),
        ),
      ),
      el("label", {}, el("span", {}, "Notes ", el("small", {}, "shown in the report, never interpreted")), notes),
    );
    fill(
      byId("jumps"),
      sections.map(({ title, keys }) => button(title, () => this.goTo(keys[0].name, "start"), { class: "quiet" })),
    );
    this.load(this.values);
    this.#filter();
  }

  load(values) {
    this.values = { ...values };
    byId("notes").value = values.notes ?? "";
    for (const name of this.#fields.keys()) this.#show(name);
  }

  /** Drop and name what is recorded under keys that the vocabulary no longer has. */
  dropUnknown() {
    const unknown = Object.keys(this.values).filter((name) => name !== "notes" && !this.#fields.has(name));
    for (const name of unknown) delete this.values[name];
    return unknown;
  }

  key = (name) => this.#fields.get(name)?.key;

  set(name, value) {
    this.#store(name, value);
    this.#show(name);
    this.onChange();
  }

  /** Flag the fields that the answer asks for ("wanted") or that could not be read ("wrong"). */
  flag(kind, test) {
    for (const [name, { row }] of this.#fields) row.classList.toggle(kind, test(name));
  }

  goTo(name, block = "center") {
    byId("find").value = "";
    this.#filter();
    const { row } = this.#fields.get(name);
    row.scrollIntoView({ block });
    row.querySelector("select, input, button").focus({ preventScroll: true });
  }

  #store(name, value) {
    if (value.trim()) this.values[name] = value;
    else delete this.values[name];
    this.#fields.get(name)?.row.classList.toggle("recorded", name in this.values);
  }

  #type(name, value) {
    this.#store(name, value);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(this.onChange, TYPING_MS);
  }

  #show(name) {
    const { row, control } = this.#fields.get(name);
    const value = String(this.values[name] ?? "");
    row.classList.toggle("recorded", Boolean(value));
    control.value = value;
    for (const choice of control.querySelectorAll("button"))
      choice.setAttribute("aria-pressed", choice.value === value);
  }

  #field(key) {
    const id = `key-${key.name}`;
    const control = this.#control(key, {
      id,
      "aria-labelledby": `${id}-label`,
      "aria-describedby": `${id}-blank hint`,
    });
    const hint = (text) => () => say(byId("hint"), text);
    const row = el(
      "div",
      { class: "field", onfocusin: hint(key.help), onfocusout: hint(null) },
      el(
        "div",
        {},
        el("label", { id: `${id}-label`, for: id, title: key.help }, sentence(key.label)),
        el(
          "small",
          { class: "blank" },
          el("span", { id: `${id}-blank` }, key.blank),
          el("span", { class: "tag warn" }, "next"),
        ),
      ),
      control,
    );
    this.#fields.set(key.name, { key, row, control });
    return row;
  }

  #control({ name, values, range }, attributes) {
    if (range) {
      const oninput = (event) => this.#type(name, event.target.value);
      return el("input", { ...attributes, inputmode: "decimal", autocomplete: "off", oninput });
    }
    if (values.join() !== "no,yes") {
      return select([["", "–"], ...values], "", {
        ...attributes,
        onchange: (event) => this.set(name, event.target.value),
      });
    }
    const toggle = (value) => this.set(name, this.values[name] === value ? "" : value);
    return el(
      "div",
      { ...attributes, class: "pair", role: "group" },
      values.map((value) => button(sentence(value), () => toggle(value), { value })),
    );
  }

  #filter() {
    const wanted = byId("find").value.trim().toLowerCase();
    for (const { key, row } of this.#fields.values())
      row.hidden = !`${key.label} ${key.name}`.toLowerCase().includes(wanted);
  }
}
