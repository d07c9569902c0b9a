// The practice's settings. Which there are is declared in the rules.

import { attempt, button, el, fill, inBackground, select, sentence } from "../shared/dom.js";
import { curvePlot } from "./curves.js";
import { draft, editOf } from "./draft.js";
import { heading, stateTag } from "./lists.js";
import { trial } from "./trial.js";
import { field, iconButton, linkTo, listOf, question } from "./widgets.js";

const NOTATIONS = [
  ["fdi", "FDI", "46"],
  ["universal", "Universal", "30"],
  ["palmer", "Palmer", "LR6"],
];

const drugsIn = (choice) => choice.toLowerCase().split(/ ?[,+] ?| (?:with|and|plus) /);
const cautionsOn = (drug) =>
  draft.entries("rule").filter(({ fields }) => listOf(fields.avoid).flatMap(drugsIn).includes(drug));

export function settingsView() {
  const node = el("div", { class: "stack settings" });
  const plots = new Map();

  function plotOf({ name, terms, finding, unit }) {
    const curves = () => {
      const { entry } = draft.rules.settings.find((setting) => setting.name === name);
      return Object.fromEntries(terms.map((term) => [term, draft.entry(entry).fields.terms[term]]));
    };
    if (plots.has(name)) inBackground(plots.get(name).draw);
    else plots.set(name, curvePlot(curves, draft.word(finding).range, unit));
    return plots.get(name).node;
  }

  function numberSetting(setting) {
    const { name, label, help, unit, finding, value, terms, entry } = setting;
    async function onchange({ target }) {
      const typed = (target.defaultValue = target.value);
      try {
        await draft.change(() => ({ setting: [name, typed] }));
      } catch (error) {
        target.value = target.defaultValue = value;
        throw new Error(`${label} ${typed}: ${error.problems?.[0].text ?? error.message}`);
      }
      showPatientBetween(finding, value, draft.rules.settings.find((each) => each.name === name).value);
    }
    const input = el("input", {
      id: `setting-${name}`,
      class: "number",
      autocomplete: "off",
      value,
      onchange: (event) => attempt(() => onchange(event)),
    });
    return el(
      "div",
      { class: "setting" },
      el("div", {}, el("label", { for: input.id }, label), " ", stateTag(entry), el("p", { class: "muted" }, help)),
      el("div", { class: "amount" }, input, el("span", {}, unit)),
      terms.length > 0 && plotOf(setting),
    );
  }

  function update() {
    const { settings, notation, files, outdated } = draft.rules;
    const [numbers, lists] = [false, true].map((kind) => settings.filter(({ value }) => Array.isArray(value) === kind));
    const choose = (name) =>
      attempt(() =>
        draft.change(() => ({
          change: [
            {
              file: files.vocabulary,
              path: ["notation"],
              before: draft.rules.notation || null,
              after: name === draft.rules.notation ? null : name,
            },
          ],
        })),
      );
    const option = ([name, title, example]) =>
      button([title, " ", el("small", {}, example)], () => choose(name), {
        id: `notation-${name}`,
        "aria-pressed": name === notation,
      });
    fill(
      node,
      heading(
        "Practice settings",
        "What practices most often do differently. Nothing takes effect until you review and save it.",
      ),
      outdated &&
        el(
          "p",
          { class: "message" },
          "Newer rules came with this dss. ",
          el("a", { href: "#view=history" }, "See what they would change."),
        ),
      numbers.length > 0 &&
        el(
          "section",
          { class: "stack" },
          el("h3", {}, "Limits"),
          el("div", { class: "panel rowed" }, numbers.map(numberSetting)),
        ),
      el(
        "section",
        { class: "stack" },
        el("h3", {}, "Teeth"),
        el(
          "div",
          { class: "panel rowed" },
          el(
            "div",
            { class: "setting" },
            el(
              "div",
              {},
              el("b", {}, "Tooth notation"),
              " ",
              stateTag(`${files.vocabulary}/notation`),
              el(
                "p",
                { class: "muted" },
                notation
                  ? "A bare tooth number is read in this notation, and reports use it."
                  : "Until you choose, reports use FDI, and a number that could be two teeth is refused.",
              ),
            ),
            el("div", { class: "switch", role: "group", "aria-label": "Tooth notation" }, NOTATIONS.map(option)),
          ),
        ),
      ),
      lists.length > 0 &&
        el(
          "section",
          { class: "stack" },
          el("h3", {}, "Formulary"),
          el("p", { class: "muted" }, "A report offers the first two that the patient's history allows."),
          el("div", { class: "pair" }, lists.map(drugSetting)),
        ),
    );
  }

  return { node, update };
}

/** Show a patient whose number lies between the old limit and the new. */
function showPatientBetween(finding, old, now) {
  const chart = trial.caseWith(finding);
  if (!chart) return;
  delete chart.general[finding];
  chart.teeth[0].values[finding] = Number(((old + now) / 2).toPrecision(4));
  trial.load(chart);
}

function drugSetting({ name, label, value, entry }) {
  const set = (drugs, change = []) => draft.change(() => ({ change, setting: [name, drugs] }));
  const item = (drug, index) =>
    el(
      "li",
      {},
      el("span", { class: "grow" }, sentence(drug)),
      iconButton(
        "↑",
        `Prefer ${drug}`,
        () => attempt(() => set(value.toSpliced(index - 1, 2, drug, value[index - 1]))),
        { id: `${name}-up-${drug}`, disabled: index === 0 },
      ),
      iconButton("×", `Remove ${drug}`, () => attempt(() => set(value.toSpliced(index, 1))), {
        disabled: value.length === 1,
      }),
    );
  const input = el("input", {
    id: `${name}-add`,
    class: "grow",
    placeholder: "Add a drug…",
    "aria-label": `Add to ${label}`,
    required: true,
    autocomplete: "off",
  });
  async function add() {
    const choice = input.value.trim().toLowerCase();
    const change = await cautionsFor(
      drugsIn(choice).filter((drug) => !cautionsOn(drug).length && !value.flatMap(drugsIn).includes(drug)),
    );
    input.value = "";
    if (change) await set([...new Set([...value, choice])], change);
  }
  return el(
    "form",
    { class: "panel stack drugs", onsubmit: (event) => (event.preventDefault(), attempt(add)) },
    el("div", { class: "row" }, el("a", { href: linkTo(entry) }, label), stateTag(entry)),
    el("ol", { class: "plain" }, value.map(item)),
    el("div", { class: "row" }, input, el("button", {}, "Add")),
  );
}

/** The edits that give new drugs the cautions of known ones, so that none is offered to a patient who must not have it. */
async function cautionsFor(drugs) {
  const known = [
    ...new Set(draft.entries("rule").flatMap(({ fields }) => listOf(fields.avoid).flatMap(drugsIn))),
  ].sort();
  const avoided = new Map();
  for (const drug of drugs) {
    const like = select(
      [["", "Choose…"], ...known.map((name) => [name, sentence(name)]), ["-", "No drug: it needs none"]],
      "",
      { id: "like", required: true },
    );
    const body = [
      el("p", {}, `No caution names ${drug} yet, so it would be offered whatever the patient's history.`),
      field("Give it the cautions of", like),
    ];
    if (!(await question(`Who must not have ${drug}?`, body, ["Add the drug"]))) return null;
    for (const rule of cautionsOn(like.value))
      avoided.set(rule, [...(avoided.get(rule) ?? listOf(rule.fields.avoid)), drug]);
  }
  return [...avoided].map(([rule, avoid]) => editOf(rule, { ...rule.fields, avoid }));
}
