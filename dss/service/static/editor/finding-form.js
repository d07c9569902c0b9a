// The form for a finding: what the chairside form asks, and what rules can read.

import { button, el, fill, select, sentence, words } from "../shared/dom.js";
import { rowFor } from "./conditions.js";
import { curveEditor } from "./curves.js";
import { draft } from "./draft.js";
import { announce, editFor, Incomplete, inputFor, openForm, put, selectFor } from "./form.js";
import { openRule } from "./rule-form.js";
import { field, iconButton, linkTo, listOf, nameOf, same, splitList, titleOf } from "./widgets.js";

const KINDS = [
  ["flag", "Yes or no"],
  ["choice", "One of several words"],
  ["number", "A number"],
];
const OWNERS = [
  ["patient", "The patient"],
  ["complaint", "The complaint"],
  ["tooth", "One tooth"],
  ["either", "One tooth, or all"],
];
const ROLES = [
  ["sign", "It is absent"],
  ["supporting", "It was not tested, and does not count"],
  ["deciding", "It is unknown, and dss asks for it"],
];

const reads = (tree, name) => tree && (tree.name === name || tree.parts?.some((part) => reads(part, name)));
export const readersOf = (name) => draft.entries("rule").filter(({ tree }) => reads(tree, name));

/** A new piece of advice, in the first subject that gives advice to anyone. */
function openAdvice(tree) {
  const general = draft.rules.blocks.find((block) => block.says === "recommendations" && !block.gate);
  openRule({ block: general ?? draft.rules.blocks[0], says: "recommendations", tree });
}

export function openFinding({ entry }) {
  const fields = structuredClone(entry?.fields ?? { label: "", belongs_to: "patient" });
  const sections = [
    ...new Set(
      draft
        .entries("finding")
        .filter(({ path }) => path[0] === "keys")
        .map(({ path }) => path[1]),
    ),
  ];
  const section = select(sections, sections.at(-1), { id: "section" });
  const recorded = !entry || entry.path[0] === "keys";
  const values = Array.isArray(fields.values)
    ? fields.values.map((value) => [value, []])
    : Object.entries(fields.values ?? {});
  const details = el("div", { class: "stack", "data-field": "values" });
  let kind = fields.range || fields.terms ? "number" : fields.values ? "choice" : "flag";
  let valuesTouched = false;

  const text = (part, attributes) => inputFor(fields, part, { autocomplete: "off", ...attributes });
  const role = selectFor(fields, "role", ROLES, "sign");

  role.lastChild.disabled = kind === "number" && !fields.try;

  function valueRow(value, index) {
    const on =
      (job) =>
      ({ target }) => ((valuesTouched = true), job(target.value));
    const fixed = entry && draft.word(entry.name).values.some(([term]) => term === value[0]);
    return el(
      "div",
      { class: "value" },
      el("input", {
        id: `value-${index}`,
        "aria-label": `Word ${index + 1}`,
        required: true,
        readonly: fixed,
        value: words(value[0]),
        oninput: on((typed) => (value[0] = nameOf(typed))),
      }),
      el("input", {
        "aria-label": "Other ways of writing it",
        placeholder: "Other ways of writing it",
        value: listOf(value[1]).map(words).join(", "),
        oninput: on((typed) => (value[1] = splitList(typed))),
      }),
      iconButton(
        "×",
        "Remove this word",
        on(() => (values.splice(index, 1), showDetails())),
        { disabled: values.length < 3 },
      ),
    );
  }

  function showDetails() {
    const end = (index, label) =>
      el("input", {
        type: "number",
        step: "any",
        required: true,
        class: "number",
        "aria-label": label,
        value: fields.range[index],
        oninput: ({ target }) => (fields.range[index] = target.value),
      });
    const add = () => (
      values.push(["", []]),
      showDetails(),
      details.querySelector(`#value-${values.length - 1}`).focus()
    );
    fill(
      details,
      kind === "choice" &&
        recorded && [
          el(
            "div",
            { class: "field" },
            el("span", {}, "Its words"),
            el("small", {}, "If a blank means that it is absent, the first word must say so."),
          ),
          values.map(valueRow),
          el("div", {}, button("Add a word", add, { class: "link" })),
        ],
      fields.range && el("div", { class: "row" }, "It can be from", end(0, "Lowest"), "to", end(1, "Highest")),
      fields.terms && [el("h3", {}, "When each word applies"), curveEditor(fields.terms, draft.word(entry.name).range)],
    );
  }

  function setKind({ target }) {
    kind = target.value;
    role.lastChild.disabled = kind === "number";
    put(fields, "range", kind === "number" ? ["0", "100"] : []);
    put(fields, "role", (role.value = kind === "number" ? "supporting" : "sign"), "sign");
    values.splice(
      0,
      values.length,
      ...(kind === "choice"
        ? [
            ["none", []],
            ["", []],
          ]
        : []),
    );
    valuesTouched = true;
    showDetails();
  }

  function change() {
    if (valuesTouched) {
      const [names, mapping] = [values.map(([name]) => name), Object.fromEntries(values)];
      const plain =
        values.every(([, others]) => !listOf(others).length) && (!entry || Array.isArray(entry.fields.values));
      if (new Set(names).size < names.length) throw new Incomplete("values", "Two of its words are the same.");
      // JavaScript would move numbers to the front of the mapping.
      if (!plain && !same(Object.keys(mapping), names))
        throw new Incomplete("values", "Put a word before each number, as in “grade 1”.");
      put(fields, "values", plain ? names : mapping);
    }
    const name = nameOf(fields.label ?? "");
    if (!entry && draft.word(name)) throw new Incomplete("name", "That name is in use. Choose another.");
    return [
      editFor(
        entry,
        { file: draft.rules.files.vocabulary, path: ["keys", section.value, name] },
        structuredClone(fields),
      ),
    ];
  }

  function added() {
    const word = draft.word(nameOf(fields.label));
    announce(
      `“${sentence(word.label)}” is added. It changes nothing until a rule reads it.`,
      button("Add advice for it", () => openAdvice(rowFor(word))),
    );
  }

  const label = entry ? draft.word(entry.name).label : "";
  // A label stands in the middle of sentences. Such names as HbA1c and Sjögren's keep their capital.
  const named = (typed) => typed.trim().replace(/^\p{Lu}\p{Ll}+(?=$|[ ,-])/u, (word) => word.toLowerCase());
  const lasting = el("input", {
    type: "checkbox",
    checked: fields.standing === "yes",
    onchange: ({ target }) => put(fields, "standing", target.checked ? "yes" : ""),
  });
  const readers = entry ? readersOf(entry.name) : [];
  showDetails();
  const body = [
    field(
      "Name",
      text("label", {
        id: "name",
        required: true,
        maxlength: 60,
        value: label,
        oninput: ({ target }) => put(fields, "label", named(target.value)),
      }),
      { name: "name", hint: "As the chairside form and the reports will show it." },
    ),
    !entry &&
      el(
        "div",
        { class: "pair" },
        field("Part of the form", section),
        field("It is recorded as", select(KINDS, kind, { id: "kind", onchange: setKind })),
      ),
    details,
    recorded && [
      el(
        "div",
        { class: "pair" },
        field("It belongs to", selectFor(fields, "belongs_to", OWNERS, "either")),
        field("Left blank", role),
      ),
      field(
        "Other names",
        text("names", {
          value: listOf(fields.names).map(words).join(", "),
          oninput: ({ target }) => put(fields, "names", splitList(target.value)),
        }),
        { hint: "Separate them with commas. A search finds it by these too." },
      ),
      field("Help on the form", text("help")),
      el("div", {}, el("label", { class: "row" }, lasting, "It stays true from one visit to the next")),
    ],
    readers.length > 0 && [
      el("h3", {}, "Rules that read it"),
      el(
        "div",
        { class: "chips" },
        readers.map((rule) => el("a", { class: "chip", href: linkTo(rule.id) }, titleOf(rule))),
      ),
    ],
  ];
  openForm({ title: entry ? sentence(label) : "New finding", kind: "Finding", entry, body, change, added });
}
