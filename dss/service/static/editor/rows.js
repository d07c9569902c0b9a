// One rule as a row: drop-downs for a rule of a table, text for a sentence or a recommendation.

import { button, el, select, sentence, words } from "../shared/dom.js";

const PARTS = { if: "If", then: "Then", say: "Say", source: "Source", ask: "Ask for", skip: "Skip", topic: "Topic" };

/** A new rule's cells. */
export function blankRule({ columns, says }) {
  if (columns.length)
    return Object.fromEntries(columns.map(({ name, choices, output }) => [name, output ? choices[0] : "any"]));
  return says ? { if: "", say: "", source: "" } : { if: "", then: "" };
}

/** `view` is the RulesView that the row stands in. */
export function ruleRow(block, rule, draft, view) {
  const place = { block: block.name, rule };
  const [saved, now] = [draft.saved(place), draft.now(place)];
  const cells = now ?? saved;
  const id = (part) => `cell-${rule}-${part}`;
  const changed = (part, value) => saved !== null && (saved[part] ?? "") !== value;
  const control = (part, label) => ({
    id: id(part),
    class: [changed(part, cells[part]) && "changed", cells[part] === "any" && "any"].filter(Boolean).join(" "),
    title: changed(part, cells[part]) && `Was: ${saved[part]}`,
    disabled: !now,
    "aria-label": `Rule ${rule}, ${label}`,
    oninput: ({ target }) => {
      draft.set(place, { ...draft.now(place), [part]: target.value });
      target.classList.toggle("changed", changed(part, target.value));
      target.classList.toggle("any", target.value === "any");
    },
  });
  const tableCells = () =>
    block.columns.map(({ name, label, choices, output }) =>
      el(
        "td",
        { class: output && "output" },
        select([...new Set([...choices, cells[name]])], cells[name], control(name, label)),
      ),
    );
  const sentenceCell = () =>
    el(
      "td",
      { colspan: block.columns.length || 1 },
      el(
        "div",
        { class: "parts" },
        Object.entries(PARTS)
          .filter(([part]) => part in cells)
          .map(([part, label]) =>
            el("label", {}, el("span", {}, label), el("textarea", { rows: 1, ...control(part, label) }, cells[part])),
          ),
      ),
    );
  const tick = ({ target }) => {
    view.ticked[target.checked ? "add" : "delete"](rule);
    view.showTicked();
  };
  const removeOrKeep = () => {
    draft.set(place, now ? null : saved);
    view.redraw();
  };
  const classes = ["if" in cells && "sentence", !saved && "added", !now && "removed", rule === view.linked && "linked"];
  return el(
    "tr",
    { id: `rule-${rule}`, class: classes.filter(Boolean).join(" ") },
    el(
      "td",
      { class: "tick" },
      el("input", {
        type: "checkbox",
        checked: view.ticked.has(rule),
        "aria-label": `Select rule ${rule}`,
        onchange: tick,
      }),
    ),
    el("th", { scope: "row" }, sentence(words(rule)), cells.weight && el("small", {}, ` × ${cells.weight}`)),
    "if" in cells ? sentenceCell() : tableCells(),
    el("td", { class: "end" }, button(now ? "Remove" : "Keep", removeOrKeep, { id: id("remove"), class: "quiet" })),
  );
}
