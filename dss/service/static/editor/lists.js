// The lists: a subject's rules, the findings, the test cases, and a search of them all.

import { attempt, button, count, el, fill, sentence, words } from "../shared/dom.js";
import { openCase } from "./case-form.js";
import { chartInWords, chartOfCase } from "./charts.js";
import { isYesOrNo } from "./conditions.js";
import { draft } from "./draft.js";
import { openFinding, readersOf } from "./finding-form.js";
import { openRule } from "./rule-form.js";
import { linkTo, marked, matches, titleOf } from "./widgets.js";

const MOST_FOUND = 80;

export const heading = (title, about, ...actions) =>
  el(
    "header",
    { class: "heading" },
    el("div", { class: "grow" }, el("h2", {}, title), el("p", { class: "muted" }, about)),
    el("div", { class: "actions" }, actions),
  );

export const stateTag = (id) => draft.stateOf(id) && el("span", { class: "tag warn" }, sentence(draft.stateOf(id)));
export const keepButton = (id) => button("Keep", () => attempt(() => draft.keep(id)), { id: `keep-${id}` });

function card(entry, tag, ...lines) {
  const removed = draft.stateOf(entry.id) === "removed";
  const head = el(
    "div",
    { class: "row" },
    el("b", { class: "title" }, titleOf(entry)),
    tag,
    stateTag(entry.id),
    removed && keepButton(entry.id),
  );
  return el(
    "li",
    {},
    el(
      removed ? "div" : "a",
      { id: `open-${entry.id}`, class: `card ${removed ? "removed" : ""}`, href: removed ? null : linkTo(entry.id) },
      head,
      lines,
    ),
  );
}

function ruleCard(entry, withSubject) {
  const kind =
    entry.says &&
    el(
      "span",
      { class: `tag ${entry.says === "alerts" ? "bad" : "brand"}` },
      sentence(draft.rules.sayings[entry.says]),
    );
  return card(
    entry,
    [kind, withSubject && el("small", {}, draft.block(entry.block).title)],
    el("p", { class: "clause" }, el("i", {}, "If"), el("span", {}, marked(entry.condition))),
    el(
      "p",
      { class: "clause" },
      el("i", {}, entry.says ? "Say" : "Then"),
      el("span", { class: "outcome" }, entry.says ? entry.outcome : sentence(entry.outcome)),
    ),
  );
}

function findingCard(entry) {
  const word = draft.word(entry.name);
  const kind = !word
    ? ""
    : isYesOrNo(word)
      ? "Yes or no"
      : word.range
        ? `A number from ${word.range.join(" to ")}`
        : sentence(word.values.map(([, text]) => text).join(", "));
  const readers = readersOf(entry.name).length;
  return card(entry, readers > 0 && el("small", {}, count(readers, "rule")), el("p", { class: "muted" }, kind));
}

const fails = (entry) => draft.rules.failing.includes(entry.id) && !draft.stateOf(entry.id);

function caseCard(entry) {
  const clause = (verb, text) =>
    text && el("p", { class: "clause" }, el("i", {}, verb), el("span", { class: "outcome" }, sentence(text)));
  return card(
    entry,
    fails(entry) && el("span", { class: "tag bad" }, "Fails by the rules in force"),
    el("p", { class: "muted" }, chartInWords(chartOfCase(entry))),
    clause("Must", entry.outcome?.expect),
    clause("Never", entry.outcome?.never),
  );
}

const CARDS = { rule: ruleCard, finding: findingCard, "test case": caseCard };
const cards = (entries, ...options) =>
  el(
    "ul",
    { class: "plain cards" },
    entries.map((entry) => CARDS[entry.kind](entry, ...options)),
  );

/** A view is its node, and a function that brings it up to date with the draft. */
function view(content) {
  const node = el("div", { class: "stack" });
  return { node, update: () => fill(node, content()) };
}

export const rulesView = (name) =>
  view(() => {
    const block = draft.block(name);
    const rules = draft
      .withRemoved("rule")
      .filter((entry) => entry.block === name)
      .sort((one, other) => !one.says - !other.says);
    const kinds = [...new Set([block.says, ...rules.map((rule) => rule.says)])].filter(Boolean);
    const add = (text, says, first) =>
      button(text, () => openRule({ block, says }), { id: `add-${says}`, class: first ? "primary" : null });
    const adders = kinds.map((says, index) =>
      add(
        `Add ${says === "alerts" ? "an " : ["difficulty", "conditions"].includes(says) ? "a " : ""}${draft.rules.sayings[says]}`,
        says,
        !index,
      ),
    );
    return [
      heading(
        block.title,
        block.help || count(rules.length, "rule"),
        block.outputs.length > 0 && add("Add a rule", "", !kinds.length),
        adders,
      ),
      block.gate && el("p", { class: "message" }, "These rules apply only if ", marked(block.gate), "."),
      cards(rules),
    ];
  });

export const findingsView = () =>
  view(() => {
    const groups = Map.groupBy(
      draft.withRemoved("finding"),
      ({ name, path }) => draft.word(name)?.group ?? path.at(-2),
    );
    return [
      heading(
        "Findings",
        "What the chairside form asks, and what the rules can read.",
        button("Add a finding", () => openFinding({}), { id: "add", class: "primary" }),
      ),
      [...groups].map(([title, entries]) =>
        el("section", { class: "stack tiles" }, el("h3", {}, words(title)), cards(entries)),
      ),
    ];
  });

export const casesView = () =>
  view(() => [
    heading(
      "Test cases",
      "Patients whose right answer you know. Every change is tried on them before it is saved.",
      button("Add a test case", () => openCase({}), { id: "add", class: "primary" }),
    ),
    cards(
      draft
        .withRemoved("test case")
        .sort(
          (one, other) =>
            Boolean(draft.stateOf(other.id)) - Boolean(draft.stateOf(one.id)) || fails(other) - fails(one),
        ),
    ),
  ]);

export const searchView = (query) =>
  view(() => {
    const textOf = (entry) =>
      [
        titleOf(entry),
        entry.condition,
        entry.kind === "rule" ? entry.outcome : "",
        entry.kind === "finding" ? draft.word(entry.name).also : "",
      ]
        .flat()
        .join(" ");
    const section = (title, kind) => {
      const found = draft
        .entries(kind)
        .filter((entry) => (kind !== "rule" || entry.tree) && matches(query, textOf(entry)));
      return (
        found.length > 0 &&
        el(
          "section",
          { class: "stack" },
          el("h3", {}, `${title} · ${found.length}`),
          cards(found.slice(0, MOST_FOUND), true),
        )
      );
    };
    const settings = draft.rules.settings.filter(({ label, help }) => matches(query, `${label} ${help}`));
    const sections = [
      settings.length > 0 &&
        el(
          "section",
          { class: "stack" },
          el("h3", {}, "Practice settings"),
          settings.map(({ label }) => el("a", { href: "#view=settings" }, label)),
        ),
      section("Findings", "finding"),
      section("Rules", "rule"),
      section("Test cases", "test case"),
    ];
    return [heading(`Search for “${query}”`, sections.some(Boolean) ? "" : "Nothing was found."), sections];
  });
