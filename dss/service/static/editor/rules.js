// The rules of one block: filtered, paged, and changed one or many at a time.

import { button, byId, count, el, fill, select, sentence, words } from "../shared/dom.js";
import { same } from "./draft.js";
import { blankRule, ruleRow } from "./rows.js";

const PAGE = 50;

export class RulesView {
  ticked = new Set();
  #filters = {};
  #text = "";
  #changedOnly = false;
  #page = 0;
  /** The ids that the filters gave. A rule stays in sight while it is changed, until the filters are. */
  #matching = [];

  constructor(draft, name, linked) {
    Object.assign(this, { draft, name, linked });
  }

  get #block() {
    return this.draft.base.blocks.find(({ name }) => name === this.name);
  }

  show(view) {
    const { columns, says } = this.#block;
    const search = el("input", {
      id: "search",
      type: "search",
      value: this.#text,
      placeholder: "Rule or word",
      "aria-label": "Find rules",
    });
    const changedOnly = el("input", { id: "changed-only", type: "checkbox", checked: this.#changedOnly });
    search.oninput = changedOnly.onchange = () => {
      [this.#text, this.#changedOnly] = [search.value, changedOnly.checked];
      this.#filter();
    };
    fill(
      view,
      el(
        "div",
        { class: "row" },
        el("h2", {}, sentence(words(this.name))),
        el("label", {}, changedOnly, " Changed only"),
        search,
        button(says ? "Add one" : "Add a rule", () => this.#add(), { id: "add" }),
      ),
      el("div", { id: "rows", class: "scroll" }, el("table", {}, this.#head(columns), el("tbody", { id: "rules" }))),
      el("div", { id: "bulk", class: "row", hidden: true }),
      el("div", { id: "pager", class: "row" }),
      columns.length === 0 && this.#wordList(),
    );
    this.#matching = this.#matches();
    if (this.#matching.includes(this.linked)) this.#page = Math.floor(this.#matching.indexOf(this.linked) / PAGE);
    this.redraw();
    byId(`rule-${this.linked}`)?.scrollIntoView({ block: "center" });
  }

  redraw() {
    const existing = new Set(this.draft.ids(this.name));
    this.#matching = this.#matching.filter((rule) => existing.has(rule));
    this.ticked = new Set(this.#matching.filter((rule) => this.ticked.has(rule)));
    const total = this.#matching.length;
    this.#page = Math.max(0, Math.min(this.#page, Math.ceil(total / PAGE) - 1));
    const [first, last] = [this.#page * PAGE, Math.min(total, (this.#page + 1) * PAGE)];
    fill(
      byId("rules"),
      this.#matching.slice(first, last).map((rule) => ruleRow(this.#block, rule, this.draft, this)),
    );
    const turn = (text, step, disabled) =>
      total > PAGE && button(text, () => this.#turnTo(this.#page + step), { id: text, disabled });
    const shown = total > PAGE ? `${first + 1} to ${last} of ` : "";
    fill(
      byId("pager"),
      el(
        "span",
        { id: "count", class: "muted grow", role: "status" },
        shown,
        count(total, "rule"),
        total < existing.size && `, filtered from ${existing.size}`,
      ),
      turn("Previous", -1, first === 0),
      turn("Next", 1, last === total),
    );
    this.showTicked();
  }

  /** The bar that changes all the selected rules. */
  showTicked() {
    const { columns } = this.#block;
    const size = this.ticked.size;
    byId("tick-all").checked = size > 0 && size === this.#matching.length;
    byId("bulk").hidden = size === 0;
    const settings = columns.map(({ name, label, choices }) =>
      el(
        "optgroup",
        { label: sentence(label) },
        choices.map((choice) => el("option", { value: `${name}=${choice}` }, `${sentence(label)}: ${words(choice)}`)),
      ),
    );
    const setting = el(
      "select",
      { id: "bulk-setting", "aria-label": "What to set" },
      el("option", { value: "" }, "Set…"),
      settings,
    );
    const apply = () => {
      const [name, value] = setting.value.split("=");
      if (name) this.#changeTicked((cells) => (cells && name in cells ? { ...cells, [name]: value } : cells));
    };
    fill(
      byId("bulk"),
      el("b", {}, `${count(size, "rule")} selected`),
      columns.length > 0 && [setting, button("Apply to all", apply, { id: "bulk-apply", class: "primary" })],
      el("span", { class: "grow" }),
      button("Undo their changes", () => this.#changeTicked((cells, saved) => saved), { id: "bulk-undo" }),
      button("Remove them", () => this.#changeTicked(() => null), { id: "bulk-remove" }),
    );
  }

  #changeTicked(change) {
    const places = [...this.ticked].map((rule) => ({ block: this.name, rule }));
    this.draft.setAll(places.map((place) => [place, change(this.draft.now(place), this.draft.saved(place))]));
    this.redraw();
  }

  #head(columns) {
    const tickAll = ({ target }) => {
      this.ticked = new Set(target.checked ? this.#matching : []);
      this.redraw();
    };
    const filter = ({ name, label, choices, output }) => {
      const onchange = ({ target }) => {
        this.#filters[name] = target.value;
        target.classList.toggle("active", Boolean(target.value));
        this.#filter();
      };
      const attributes = {
        id: `filter-${name}`,
        class: this.#filters[name] && "active",
        "aria-label": `Filter by ${label}`,
        onchange,
      };
      return el(
        "th",
        { class: output && "output" },
        sentence(label),
        select([["", "all"], ...choices], this.#filters[name] ?? "", attributes),
      );
    };
    const outputs = columns.filter((column) => column.output).length;
    return el(
      "thead",
      {},
      columns.length > 0 &&
        el(
          "tr",
          { class: "sides" },
          el("th", { colspan: 2 }),
          el("th", { colspan: columns.length - outputs }, "If"),
          el("th", { colspan: outputs, class: "output" }, "Then"),
        ),
      el(
        "tr",
        {},
        el(
          "th",
          { class: "tick" },
          el("input", { id: "tick-all", type: "checkbox", "aria-label": "Select all that match", onchange: tickAll }),
        ),
        el("th", {}, "Rule"),
        columns.length ? columns.map(filter) : el("th", {}),
        el("th", {}),
      ),
    );
  }

  #matches() {
    const wanted = words(this.#text).trim().toLowerCase();
    return this.draft.ids(this.name).filter((rule) => {
      const place = { block: this.name, rule };
      const [saved, now] = [this.draft.saved(place), this.draft.now(place)];
      const cells = now ?? saved;
      return (
        words([rule, ...Object.values(cells)].join(" "))
          .toLowerCase()
          .includes(wanted) &&
        Object.entries(this.#filters).every(
          ([name, value]) => !value || cells[name]?.split(/\s+or\s+/).includes(value),
        ) &&
        !(this.#changedOnly && same(saved, now))
      );
    });
  }

  #filter() {
    this.#matching = this.#matches();
    this.#turnTo(0);
  }

  #turnTo(page) {
    this.#page = page;
    this.redraw();
    byId("rows").scrollTop = 0;
  }

  #add() {
    const typed = this.#block.columns.length
      ? this.draft.nextNumber(this.name)
      : prompt("A short name for it, such as “refer children”:");
    const rule = typed
      ?.trim()
      .toLowerCase()
      .replace(/[\s_-]+/g, "_");
    if (!rule) return;
    const filtered = Object.entries(this.#filters).filter(([, value]) => value);
    if (this.draft.ids(this.name).includes(rule)) alert(`There is a rule “${words(rule)}” already.`);
    else this.draft.set({ block: this.name, rule }, { ...blankRule(this.#block), ...Object.fromEntries(filtered) });
    if (!this.#matching.includes(rule)) this.#matching.push(rule);
    this.#turnTo(Math.floor(this.#matching.indexOf(rule) / PAGE));
    byId(`rule-${rule}`).querySelector("select, textarea").focus();
  }

  #wordList() {
    const entries = Object.entries(this.draft.base.words).sort();
    const how = (values) =>
      values.length === 0
        ? " is above, below, at least or at most a number"
        : values.includes("yes") && values.length < 3
          ? ""
          : ` is ${values.join(", ")}`;
    return el(
      "details",
      {},
      el("summary", {}, "Words that a rule can use, joined by and, or, not and brackets"),
      el(
        "ul",
        { class: "plain words", tabindex: 0 },
        entries.map(([name, values]) => el("li", {}, el("code", {}, name), how(values))),
      ),
    );
  }
}
