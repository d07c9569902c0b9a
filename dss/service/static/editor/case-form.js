// The form for a test case: a chart, and what must or must not be said of it.

import { button, el, fill, select, sentence, words } from "../shared/dom.js";
import { ask } from "./api.js";
import { blankChart, ChartEditor, chartOfCase, stored } from "./charts.js";
import { draft, editOf } from "./draft.js";
import { announce, editFor, Incomplete, openForm } from "./form.js";
import { trial } from "./trial.js";
import { field, iconButton, listOf, nameOf, titleOf } from "./widgets.js";

const MAIN_ANSWERS = ["urgency", "pulpal", "apical"];
const PRIVATE = ["reference", "date", "notes", "images"];

/** One tap on "None" answers a dozen of these, and a blank means the same. */
const isAbsent = (word, value) => value === "no" && word?.role === "sign" && word.belongs_to === "patient";
const answerOf = (part) => draft.rules.answers.find(({ name }) => name === part);

/** Open the chart that the chairside page handed over, with today's answers as the ones to correct. */
export async function openDisagreement() {
  const handed = JSON.parse(localStorage["dss.disagree"] ?? "null");
  localStorage.removeItem("dss.disagree");
  if (!handed) return;
  const chart = JSON.parse(JSON.stringify(handed.symptoms), (key, value) =>
    PRIVATE.includes(key) || isAbsent(draft.word(key), value) ? undefined : value,
  );
  const result = await ask("trial", { ...draft.body, chart });
  if (result.problem) throw new Error(result.problem);
  const intro =
    "This is the chart without its reference, notes or films. Name it, and change the answer that you disagree with. The rules that decided it are listed beside it.";
  openCase({ chart: result.chart, intro, expect: MAIN_ANSWERS.map((part) => [part, result.before.told[part][0]]) });
}

export function openCase({ entry, title = entry ? titleOf(entry) : "", chart, expect = [], intro }) {
  const rowsOf = (kind) =>
    Object.entries(entry?.fields[kind] ?? {}).flatMap(([part, values]) =>
      (listOf(values).length ? listOf(values).map(nameOf) : [""]).map((value) => ({ kind, part, value })),
    );
  const rows = [
    ...rowsOf("expect"),
    ...rowsOf("never"),
    ...expect.map(([part, value]) => ({ kind: "expect", part, value })),
  ];
  const fields = structuredClone(entry?.fields ?? {});
  const name = el("input", { id: "name", required: true, maxlength: 120, autocomplete: "off", value: title });
  const list = el("div", { class: "stack" });
  const verdicts = new Map();
  let told = null;

  const editor = new ChartEditor(
    "case",
    entry ? chartOfCase(entry) : (chart ?? blankChart()),
    () => (writeChart(), trial.update()),
  );

  function writeChart() {
    Object.assign(fields, stored(editor.chart));
    if (!Object.keys(fields.image).length) delete fields.image;
  }

  function writeAnswers() {
    for (const kind of ["expect", "never"]) {
      const parts = {};
      for (const { part, value } of rows.filter((row) => row.kind === kind))
        parts[part] = listOf([...(parts[part] ?? []), value]);
      for (const [part, values] of Object.entries(parts))
        parts[part] = values.length === 1 && !answerOf(part).several ? values[0] : values;
      if (Object.keys(parts).length) fields[kind] = parts;
      else delete fields[kind];
    }
  }

  function holds({ kind, part, value }) {
    if (kind === "never") return !told[part].includes(value);
    if (answerOf(part).several) return value ? told[part].includes(value) : told[part].length === 0;
    return rows.some((row) => row.kind === kind && row.part === part && told[part].includes(row.value));
  }

  function showVerdicts() {
    for (const [row, node] of told ? verdicts : []) {
      const { several, values } = answerOf(row.part);
      const found = values.find(([value]) => value === told[row.part][0])?.[1];
      fill(
        node,
        el(
          "span",
          { class: `tag ${holds(row) ? "good" : "bad"}` },
          holds(row) ? "Holds" : several ? "Fails" : `Fails: ${found}`,
        ),
      );
    }
  }

  function rowNode(row, index) {
    const { several, values } = answerOf(row.part);
    const on =
      (job) =>
      ({ target }) => (job(target.value), writeAnswers(), show());
    const options = (several ? values.toSorted((one, other) => one[1].localeCompare(other[1])) : values).map(
      ([value, text]) => [value, sentence(text)],
    );
    if (row.value && !values.some(([value]) => value === row.value))
      options.unshift([row.value, sentence(words(row.value))]);
    if (several && row.kind === "expect") options.unshift(["", "Nothing at all"]);
    const verbs = several ? ["must include", "must not include"] : ["must be", "must not be"];
    verdicts.set(row, el("span", { class: "verdict" }));
    return el(
      "div",
      { class: "expectation" },
      select(
        draft.rules.answers.map(({ name, label }) => [name, sentence(label)]),
        row.part,
        {
          id: `part-${index}`,
          "aria-label": "Part of the answer",
          onchange: on((part) => Object.assign(row, startOf(part))),
        },
      ),
      select(
        [
          ["expect", verbs[0]],
          ["never", verbs[1]],
        ],
        row.kind,
        {
          id: `kind-${index}`,
          "aria-label": "Must or must not",
          onchange: on((kind) => Object.assign(row, { kind, value: row.value || values[0][0] })),
        },
      ),
      select(options, row.value, {
        id: `value-${index}`,
        "aria-label": `Value for ${answerOf(row.part).label}`,
        onchange: on((value) => (row.value = value)),
      }),
      iconButton(
        "×",
        "Remove this line",
        on(() => rows.splice(index, 1)),
      ),
      verdicts.get(row),
    );
  }

  const startOf = (part) => ({ part, value: told?.[part][0] ?? answerOf(part).values[0]?.[0] ?? "" });

  function show() {
    const next = () => MAIN_ANSWERS.find((part) => !rows.some((row) => row.part === part)) ?? "recommendations";
    const add = () => (rows.push({ kind: "expect", ...startOf(next()) }), writeAnswers(), show());
    verdicts.clear();
    fill(list, rows.map(rowNode), el("div", {}, button("Add a line", add, { id: "add-line", class: "link" })));
    showVerdicts();
  }

  function change() {
    if (!rows.length) throw new Incomplete("expect", "Add a line that says what the answer must be.");
    const path = ["cases", name.value.trim()];
    if (entry && nameOf(name.value) === nameOf(title)) return [editOf(entry, fields)];
    const made = editFor(null, { file: entry?.file ?? draft.rules.files.cases, path }, fields);
    return entry ? [editOf(entry, null), made] : [made];
  }

  if (!entry) (writeChart(), writeAnswers());
  show();
  const sections = [
    el("section", { class: "stack" }, el("h3", {}, "The chart"), editor.node),
    el("section", { class: "stack", "data-field": "expect" }, el("h3", {}, "The right answer"), list),
  ];
  const body = [
    intro && el("p", { class: "message" }, intro),
    field("Name", name, { name: "name", hint: "Say what it shows. Leave out anything that could identify a patient." }),
    intro ? sections.toReversed() : sections,
  ];
  openForm({
    title: entry ? title : "New test case",
    kind: "Test case",
    entry,
    body,
    change,
    chart: () => editor.chart,
    onanswer: (answer) => ((told = answer?.told), showVerdicts()),
    added() {
      trial.load(structuredClone(editor.chart));
      announce(
        told && !rows.every(holds)
          ? "The test case is added, and fails as yet. Change one of the rules that decided it."
          : "The test case is added.",
      );
    },
  });
}
