// One patient's answer by the rules in force and by the draft, beside whatever is being edited.

import { byId, el, fill, select, sentence, svg, words } from "../shared/dom.js";
import { ask, latest } from "./api.js";
import { blankChart, ChartEditor, chartOfCase, stored } from "./charts.js";
import { draft } from "./draft.js";
import { finder, same, titleOf } from "./widgets.js";

const [SIZE, MARGIN] = [120, 5];
const ruleLink = (rule, ...text) => el("a", { href: `#${new URLSearchParams({ rule })}` }, text);

class Trial {
  /** The open form, if there is one: its unfinished `change()`, and for a test case its `chart()` and `onanswer`. */
  #form = null;
  #across = null;

  start() {
    const finding = draft.rules.settings.find((setting) => setting.finding)?.finding;
    this.editor = new ChartEditor("patient", this.caseWith(finding) ?? blankChart(), this.update);
    const cases = () => draft.entries("test case").map((entry) => ({ label: titleOf(entry), entry }));
    const chooser = finder(cases, ({ entry }) => this.load(chartOfCase(entry)), {
      placeholder: "Take a patient from the test cases…",
    });
    fill(byId("patient"), chooser, this.editor.node);
  }

  /** The chart of a test case that records a finding. */
  caseWith(name) {
    const has = ({ chart }) => chart?.teeth.length === 1 && name in { ...chart.general, ...chart.teeth[0].values };
    const entry = draft.entries("test case").find(has);
    return entry && chartOfCase(entry);
  }

  load(chart) {
    this.editor.load(chart);
    this.update();
  }

  follow(form) {
    this.#form = form;
    byId("patient").hidden = Boolean(form?.chart);
    this.update();
  }

  /** Show the surface of a table, or of none. */
  showTable(block) {
    const inputs = block?.columns.filter((column) => !column.output).map(({ name }) => name) ?? [];
    if (this.#across?.[0] !== block?.name)
      this.#across = inputs.length ? [block.name, inputs.at(-1), inputs[Math.min(2, inputs.length - 1)]] : null;
    this.update();
  }

  /** Until the new answer is there, the old one is faded. */
  update = () => {
    byId("answer").ariaBusy = true;
    return this.#run()
      .catch((error) => fill(byId("answer"), el("p", { class: "message bad" }, error.message)))
      .finally(() => (byId("answer").ariaBusy = false));
  };

  #run = latest(async (stale) => {
    const form = this.#form;
    const chart = stored(form?.chart?.() ?? this.editor.chart);
    const result = await ask("trial", {
      ...draft.body,
      ...chart,
      change: form?.change?.() ?? [],
      across: this.#across,
    });
    if (stale()) return;
    form?.onanswer?.(result.after);
    fill(byId("answer"), result.problem ? el("p", { class: "message bad" }, result.problem) : this.#answer(result));
  });

  #answer({ before, after }) {
    const line = ([name, text]) => {
      const was = before.lines[name];
      const value =
        was === text ? sentence(text) : [el("del", {}, sentence(was ?? "")), " ", el("ins", {}, sentence(text))];
      return (was !== text || text !== "none") && [el("dt", {}, sentence(name)), el("dd", {}, value)];
    };
    const lacks = (answer) => (item) => !answer.said.some(({ text }) => text === item.text);
    const said = (item, tag) =>
      el(
        "li",
        { class: item.kind },
        item.rule && tag !== "del"
          ? ruleLink(item.rule, el(tag, {}, sentence(item.text)))
          : el(tag, {}, sentence(item.text)),
      );
    const differs = !same([before.lines, before.said], [after.lines, after.said]);
    return [
      el(
        "div",
        { class: "row" },
        el("h3", { class: "grow" }, "The answer"),
        el("span", { class: `tag ${differs ? "warn" : ""}` }, differs ? "Changed by your edits" : "Same as now"),
      ),
      el("dl", {}, Object.entries(after.lines).map(line)),
      after.table && this.#table(before.table, after.table),
      el(
        "ul",
        { class: "plain said" },
        after.said.filter(lacks(before)).map((item) => said(item, "ins")),
        before.said.filter(lacks(after)).map((item) => said(item, "del")),
        after.said.filter((item) => !lacks(before)(item)).map((item) => said(item, "span")),
      ),
      after.reasons.length > 0 && [
        el("h3", {}, "The rules that decided it"),
        el(
          "ul",
          { class: "plain said", id: "reasons" },
          after.reasons.map(({ rule, text }) => el("li", {}, ruleLink(rule, sentence(text)))),
        ),
      ],
    ];
  }

  #table(before, after) {
    const { name, columns } = draft.block(this.#across[0]);
    const inputs = columns.filter((column) => !column.output).map((column) => [column.name, column.label]);
    const axis = (index, label) => {
      const onchange = ({ target }) => ((this.#across[index] = target.value), this.update());
      return el(
        "label",
        {},
        el("small", {}, label),
        select(inputs, this.#across[index], { id: `axis-${index}`, onchange }),
      );
    };
    const share = ([row, part]) =>
      ruleLink(`${name}/${row}`, el("span", { class: "tag brand" }, `Row ${words(row)} · ${Math.round(part * 100)}%`));
    return [
      el("h3", {}, "The rows that fire"),
      el(
        "div",
        { class: "chips", id: "fired" },
        after.rows.length
          ? after.rows.map(share)
          : el("p", { class: "muted" }, "The table does not apply to this patient."),
      ),
      el("h3", {}, sentence(columns.at(-1).label)),
      el("div", { class: "pair" }, before && surface(before, "Now"), surface(after, "With your edits")),
      el("div", { class: "pair" }, axis(1, "Across"), axis(2, "Upwards")),
      el(
        "small",
        {},
        "Each side runs from mildest to worst. Blue is below 0.5 and red above. The ring is this patient.",
      ),
    ];
  }
}

function surface({ surface: scores, at, score }, caption) {
  const side = SIZE / scores.length;
  const colour = (value) =>
    value === null
      ? "#eee"
      : `hsl(${value > 0.5 ? "8 70%" : "197 55%"} ${86 - Math.min(Math.abs(value - 0.5), 0.5) * 100}%)`;
  const cell = (value, x, y) =>
    svg("rect", { x: x * side, y: SIZE - (y + 1) * side, width: side + 0.3, height: side + 0.3, fill: colour(value) });
  const place = (share) => MARGIN + share * (SIZE - 2 * MARGIN);
  const scored = score && [...new Set(score.map((end) => end.toFixed(2)))].join(" to ");
  return el(
    "figure",
    { class: "surface" },
    svg(
      "svg",
      { viewBox: `0 0 ${SIZE} ${SIZE}`, role: "img", "aria-label": `${caption}: the score over two inputs` },
      scores.map((row, y) => row.map((value, x) => cell(value, x, y))),
      score && svg("circle", { cx: place(at[0]), cy: place(1 - at[1]), r: 4 }),
    ),
    el("figcaption", {}, caption, " ", el("b", {}, scored)),
  );
}

export const trial = new Trial();
