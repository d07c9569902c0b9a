// The form for a rule that concludes something, or that gives advice or an alert.

import { attempt, button, el, fill, select, sentence, words } from "../shared/dom.js";
import { openCase } from "./case-form.js";
import { ConditionEditor } from "./conditions.js";
import { draft } from "./draft.js";
import { announce, editFor, Incomplete, inputFor, openForm, put, selectFor } from "./form.js";
import { trial } from "./trial.js";
import { field, finder, iconButton, listOf, nameOf, splitList } from "./widgets.js";

const OWN_SOURCE = "Our practice";
const CHOICES = "choices";
const SURENESS = [
  ["is", "is"],
  ["is probably", "is probably"],
  ["may be", "may be"],
];

/** A text's placeholders go by their labels on the screen. */
const shown = (text = "") =>
  text.replace(/\{(\w+)\}/g, (all, name) => `{${name === CHOICES ? "the drugs" : draft.label(name)}}`);
const unshown = (text) =>
  text.replace(/\{([^{}]+)\}/g, (all, label) => {
    const name = label === "the drugs" ? CHOICES : draft.rules.words.find((word) => word.label === label)?.name;
    return name ? `{${name}}` : all;
  });

/** Open `entry`; or, without one, a new rule of `block` that `says` something or concludes, starting from `tree`. */
export function openRule({ entry, block = draft.block(entry.block), says = entry?.says, tree = entry?.tree }) {
  const fields = structuredClone(
    entry?.fields ?? (says ? { if: "", say: "", source: OWN_SOURCE } : { if: "", then: "" }),
  );
  if (!entry && says) put(fields, "says", says, block.says || "recommendations");
  const name = el("input", { id: "name", required: true, maxlength: 60, autocomplete: "off" });
  const onexample = (chart) =>
    chart ? trial.load(chart) : announce("No such patient was found. The rows may rule each other out.");
  const condition = new ConditionEditor(block.name, tree, { onread: trial.update, onexample });
  const kind = says ? draft.rules.sayings[says] : "rule";

  function change() {
    if (condition.touched || !entry) {
      if (condition.reading.problem) throw new Incomplete("if", condition.reading.problem);
      fields.if = condition.reading.stored;
    }
    if (!(says ? fields.say : fields.then)) throw new Incomplete(says ? "say" : "then", "Say what follows.");
    const [odd] = fields.say?.match(/\{(?!\w+\}|\d{1,3} (day|week|month|year)s?\})[^{}]*\}/) ?? [];
    if (odd)
      throw new Incomplete(
        "say",
        `${odd} would be printed as it stands. Write a time as in {2 weeks}, or leave out the braces.`,
      );
    return [editFor(entry, { file: block.file, path: ["rules", nameOf(name.value)] }, structuredClone(fields))];
  }

  function added() {
    const addCase = async () => {
      const concluded = draft.entry(`${block.file}/rules/${nameOf(name.value)}`).then?.conclusions ?? [];
      const answers = says ? [[says, nameOf(name.value)]] : concluded;
      const expect = answers.filter(([part]) => draft.rules.answers.some((answer) => answer.name === part));
      openCase({ title: sentence(name.value), chart: await condition.example(), expect });
    };
    announce(
      `“${sentence(name.value)}” is added. A test case keeps later edits from losing it.`,
      button("Add a test case for it", () => attempt(addCase)),
    );
  }

  const body = [
    !entry && field("Name", name, { name: "name", hint: "A few words, by which you will find it again." }),
    condition.node,
    says ? saying(fields, says) : conclusion(fields, block, entry?.then),
    field("Source", inputFor(fields, "source", { required: Boolean(says) }), {
      name: "source",
      hint: "The guideline or judgement behind it.",
    }),
  ];
  const title = entry ? sentence(words(entry.name)) : `New ${kind}`;
  openForm({
    title,
    kind: `${block.title} · ${kind}`,
    entry,
    body,
    change,
    added,
    ready: () => (condition.touched || !entry) && condition.read(),
  });
}

function saying(fields, says) {
  const text = (part, attributes) =>
    el(
      "textarea",
      { id: part, rows: 2, oninput: ({ target }) => put(fields, part, unshown(target.value.trim())), ...attributes },
      shown(fields[part]),
    );
  const drugs = (part) =>
    inputFor(fields, part, {
      value: listOf(fields[part]).join(", "),
      oninput: ({ target }) => put(fields, part, splitList(target.value)),
    });
  const treatments = [["", "None"], ...draft.rules.treatments.map((name) => [name, sentence(words(name))])];
  const settings = {
    treatment:
      says === "recommendations" &&
      treatments.length > 1 &&
      field("Treatment that it advises", selectFor(fields, "treatment", treatments), {
        hint: "The review uses this to tell which patients would get more invasive care.",
      }),
    points:
      says === "difficulty" &&
      field("Points of difficulty", inputFor(fields, "points", { type: "number", step: "any" })),
    [CHOICES]: field("Drugs to offer, best first", drugs(CHOICES), {
      hint: "They take the place of {the drugs} in the wording.",
    }),
    avoid: field("Drugs that it rules out", drugs("avoid"), {
      hint: "The wording is then shown only to say why a drug was passed over.",
    }),
    ask: findings(fields, "ask", "Tests to ask for, if they are missing"),
    skip: findings(fields, "skip", "Tests not to ask for"),
    if_no_test_left: field("Wording when no test is left to ask for", text("if_no_test_left")),
    about: field(
      "With several teeth, it is said",
      selectFor(fields, "about", [
        ["", "As its findings suggest"],
        ["patient", "Once, of the patient"],
        ["tooth", "Of each tooth"],
      ]),
    ),
  };
  const parts = Object.entries(settings).filter(([, node]) => node);
  for (const [part, node] of parts) node.dataset.field = part;
  const inUse = ([part]) => part in fields || part === "points";
  return el(
    "section",
    { class: "stack" },
    el("h3", {}, "Then say"),
    field("Wording", text("say", { required: true }), {
      name: "say",
      hint: "A time in braces, such as {2 weeks}, gets its date in the report.",
    }),
    parts.filter(inUse).map(([, node]) => node),
    el(
      "details",
      {},
      el("summary", {}, "More"),
      el(
        "div",
        { class: "stack" },
        parts.filter((part) => !inUse(part)).map(([, node]) => node),
      ),
    ),
  );
}

/** A list of findings that can be added to and taken from. */
function findings(fields, part, label) {
  const chips = el("div", { class: "chips" });
  const set = (names) => (put(fields, part, names), show(), trial.update());
  const chip = (name) => {
    const text = draft.label(name);
    return button(`${text} ×`, () => set(listOf(fields[part]).filter((other) => other !== name)), {
      class: "chip",
      "aria-label": `Remove ${text}`,
    });
  };
  const show = () => fill(chips, listOf(fields[part]).map(chip));
  const offered = () => draft.rules.words.filter((word) => ["sign", "supporting", "deciding"].includes(word.role));
  show();
  const add = finder(offered, (word) => set([...new Set([...listOf(fields[part]), word.name])]), {
    placeholder: "Add a test…",
  });
  return el("div", { class: "field" }, el("span", {}, label), chips, add);
}

function conclusion(fields, block, then) {
  const outputs = block.outputs.map(draft.word);
  const valuesOf = (name) => draft.word(name).values.filter(([term]) => term !== "undetermined");
  const first = (name) => [name, draft.word(name).role === "fact" ? "yes" : valuesOf(name)[0][0]];
  const rows = structuredClone(then?.conclusions) ?? [first(outputs[0].name)];
  let verb = then?.capped ? "may be" : then?.probable ? "is probably" : "is";
  let weight = then && !(then.capped && then.weight === 0.5) ? then.weight : 1;
  const node = el("section", { class: "stack", "data-field": "then" });

  function write() {
    const part = ([name, term]) => (draft.word(name).role === "fact" ? name : `${name} ${verb} ${term}`);
    const text =
      verb === "may be"
        ? `${rows[0][0]} may be ${rows.map(([, term]) => term).join(" or ")}`
        : rows.map(part).join(" and ");
    fields.then = text + (weight < 1 ? ` with weight ${weight}` : "");
  }

  function row([name, term], index) {
    const { role } = draft.word(name);
    const on =
      (job) =>
      ({ target }) => (job(target.value), write(), show());
    const setOutput = (other) =>
      index
        ? (rows[index] = first(other))
        : (rows.splice(0, verb === "may be" ? rows.length : 1, first(other)), (verb = "is"));
    const setVerb = (other) => (
      (verb = other),
      other === "may be" && rows.splice(1, rows.length, ...rows.slice(1).filter(([each]) => each === name))
    );
    return el(
      "div",
      { class: "row" },
      index > 0 && (verb === "may be" ? "or" : "and"),
      !(index && verb === "may be") &&
        select(
          outputs.map((word) => [word.name, sentence(word.label)]),
          name,
          { id: `then-${index}`, "aria-label": "What it concludes", onchange: on(setOutput) },
        ),
      role === "fact"
        ? "is present"
        : !(index && verb === "may be") &&
            (role === "only" && !index
              ? select(SURENESS, verb, { id: "verb", "aria-label": "How sure", onchange: on(setVerb) })
              : "is"),
      role !== "fact" &&
        select(valuesOf(name), term, {
          id: `value-${index}`,
          "aria-label": "Value",
          onchange: on((value) => (rows[index][1] = value)),
        }),
      index > 0 &&
        iconButton(
          "×",
          "Remove this conclusion",
          on(() => rows.splice(index, 1)),
        ),
    );
  }

  function show() {
    const another = () => (
      rows.push(first(verb === "may be" ? rows[0][0] : outputs.at(-1).name)),
      write(),
      show(),
      trial.update()
    );
    const oninput = ({ target }) =>
      target.checkValidity() && ((weight = Number((target.value / 100).toPrecision(10))), write());
    const strength = el("input", {
      id: "weight",
      class: "number",
      type: "number",
      min: 0,
      max: 100,
      step: "any",
      required: true,
      value: Number((weight * 100).toPrecision(10)),
      oninput,
    });
    fill(
      node,
      el("h3", {}, "Then"),
      rows.map(row),
      el(
        "div",
        { class: "row" },
        el(
          "span",
          { class: "grow" },
          button(verb === "may be" ? "Or another" : "And another", another, { class: "link" }),
        ),
        el("label", { class: "muted" }, "Counted at ", strength, " %"),
      ),
    );
  }

  if (!then) write();
  show();
  return node;
}
