// The answer, and the dentist's say on it.

import { button, byId, el, fill, sentence, words } from "../shared/dom.js";
import { goTo } from "./chart.js";
import { ask, emit, numberOf, on, page, redraw } from "./page.js";

const MOST_NEXT_TESTS = 4;
const OWN = { dentist_diagnosis: "diagnosis", dentist_plan: "plan" };

const part = (title, ...content) => el("section", {}, el("h3", {}, title), content);
const link = (hash, text) => el("a", { href: `/editor#${hash}`, target: "_blank", title: "Open the rule" }, text);
const advice = ({ id, text, source }) =>
  el(
    "li",
    {},
    text,
    source && el("small", {}, id === "provided" ? source : link(`advice=${encodeURIComponent(id)}`, source)),
  );

function verdict({ id, title, label, aside }) {
  return el(
    "div",
    { class: "finding", id },
    el("h3", {}, title),
    el("div", {}, el("b", {}, sentence(label)), aside && el("small", {}, sentence(aside))),
  );
}

function unread({ key: name, tooth, text, problem }) {
  const key = page.keys.get(name);
  const clear = () => {
    for (const values of tooth
      ? [page.visit.tooth(tooth)?.values]
      : [page.visit.general, page.visit.tooth(null)?.values])
      delete values?.[name];
    emit("change");
  };
  const said = key ? sentence(problem.replace(name, key.label)) : `The rules do not know “${words(name)}: ${text}”.`;
  return el(
    "div",
    { class: "message bad unread" },
    el("p", {}, tooth ? `Tooth ${numberOf(tooth)}: ` : "", said, " The answer leaves it out."),
    el("div", { class: "row" }, key && button("Correct it", () => goTo(name, tooth)), button("Clear it", clear)),
  );
}

/** The lead's next tests, and then the first of each other tooth. */
function nextTests({ lead, teeth }) {
  const buttons = new Map();
  for (const each of [lead, ...teeth.filter(({ tooth }) => tooth !== lead.tooth)])
    for (const [index, name] of each.next_tests.slice(0, each === lead ? undefined : 1).entries()) {
      const fdi = page.keys.get(name)?.belongs_to === "tooth" ? each.tooth : null;
      const label = (fdi && teeth.length > 1 ? `${numberOf(fdi)}: ` : "") + sentence(each.next_test_labels[index]);
      if (!buttons.has(label))
        buttons.set(
          label,
          button(label, () => goTo(name, fdi), { class: "wanted" }),
        );
    }
  const shown = [...buttons.values()].slice(0, MOST_NEXT_TESTS);
  return shown.length > 0 && part("Next tests", el("div", { class: "row", id: "next-tests" }, shown));
}

function notOnAFilm({ lead, films }) {
  const seen = Object.values(films);
  if (!lead.tooth || !seen.length || seen.some((film) => film.counts_for.includes(lead.tooth))) return null;
  const goToFilms = () => {
    byId("films").scrollIntoView();
    byId("film-teeth").querySelector("button")?.focus();
  };
  const text = `No film counts for ${numberOf(lead.tooth)} yet. `;
  return el(
    "p",
    { class: "message warn", id: "not-on-a-film" },
    text,
    button("Say which tooth it shows", goToFilms, { class: "link" }),
  );
}

/** Teeth that get the same advice stand together. */
function otherTeeth({ lead, teeth }) {
  const numbers = new Map();
  for (const { tooth, recommendations } of teeth) {
    const text = recommendations.map((each) => each.text).join(" ");
    if (text && tooth !== lead.tooth) numbers.set(text, [...(numbers.get(text) ?? []), numberOf(tooth)]);
  }
  const lines = [...numbers].map(([text, each]) => el("li", {}, el("b", {}, `${each.join(", ")}: `), text));
  return lines.length > 0 && part(lead.tooth ? "Other teeth" : "The teeth", el("ul", { class: "plain" }, lines));
}

async function overrule() {
  const { visit, answer } = page;
  const fields = Object.entries(OWN).map(([name, what]) => {
    const suggested = answer.suggested[what].join("\n");
    return {
      name,
      what,
      suggested,
      node: el("textarea", { id: name, maxlength: 5000 }, visit.texts[name] || suggested),
    };
  });
  const decision = await ask(
    "Your own diagnosis and plan",
    (close) => [
      el(
        "p",
        { class: "muted" },
        "What you change here replaces the suggestion in all three documents, as yours. The patient reads it too.",
      ),
      fields.map(({ what, node }) => el("label", {}, sentence(what), node)),
      el(
        "div",
        { class: "actions" },
        button("Go back to the suggestion", () => close("undo"), { class: "quiet grow" }),
        button("Cancel", () => close(null)),
        button("Use mine", () => close("mine"), { class: "primary", id: "use-mine" }),
      ),
    ],
    "medium",
  );
  if (!decision) return;
  for (const { name, suggested, node } of fields)
    visit.texts[name] = decision === "mine" && node.value.trim() !== suggested ? node.value.trim() : "";
  emit("change");
}

/** Hand the findings, with nothing that tells who the patient is, to the rule editor. It removes them as it opens. */
function disagree() {
  const { unread } = page.answer;
  const symptoms = page.visit.chart();
  for (const { key, tooth } of unread) delete (tooth ? symptoms.teeth[`FDI ${tooth}`] : symptoms)[key];
  localStorage["dss.disagree"] = JSON.stringify({ symptoms });
  open("/editor#disagree", "_blank");
}

function result(answer) {
  const { lead } = answer;
  const own = Object.entries(OWN).filter(([name]) => page.visit.texts[name]);
  const alerts = answer.alerts.map((text) => el("p", { class: "message alert" }, text));
  const todo = [...lead.recommendations.map(advice), ...answer.film_advice.map((text) => advice({ text }))];
  const why = answer.reasons.map(({ text, block, rule }) =>
    el(
      "li",
      {},
      text,
      " ",
      el("small", {}, link(`rule=${encodeURIComponent(block)}/${encodeURIComponent(rule)}`, "Rule")),
    ),
  );
  return [
    answer.rules_notice && el("p", { class: "message bad" }, answer.rules_notice),
    answer.urgency === "emergency" && alerts,
    answer.unread.map(unread),
    own.length > 0 &&
      el(
        "section",
        { id: "own" },
        own.map(([name, what]) => [el("h3", {}, `Your ${what}`), el("p", {}, page.visit.texts[name])]),
      ),
    own.length > 0 && el("h3", {}, "What dss suggests"),
    el(
      "section",
      { class: "findings" },
      lead.verdicts.map(verdict),
      answer.antibiotics && verdict({ id: "antibiotics", title: "Antibiotics", label: answer.antibiotics }),
      el(
        "div",
        { class: "row" },
        button("Overrule", overrule, { id: "overrule", title: "Put your own diagnosis or plan in the documents" }),
        el("small", {}, "with your own diagnosis or plan"),
      ),
    ),
    answer.urgency !== "emergency" && alerts,
    notOnAFilm(answer),
    nextTests(answer),
    todo.length > 0 && part("What to do", el("ol", {}, todo)),
    otherTeeth(answer),
    why.length + answer.hinges.length > 0 &&
      part(
        "Why",
        el(
          "ul",
          { class: "why" },
          why,
          answer.hinges.map((text) => el("li", {}, text)),
        ),
      ),
    answer.would_change.length > 0 &&
      el(
        "details",
        { id: "would-change", open: byId("would-change")?.open },
        el("summary", {}, "What would change it"),
        el(
          "ul",
          {},
          answer.would_change.map((text) => el("li", {}, text)),
        ),
      ),
    answer.film_limits.length > 0 &&
      part(
        "On the films",
        answer.film_limits.map((text) => el("p", {}, `${sentence(text)}.`)),
      ),
    el(
      "div",
      { class: "row" },
      button("I disagree", disagree, { id: "disagree" }),
      el("small", {}, "opens this chart in the rule editor"),
    ),
    el("small", {}, answer.notice),
  ];
}

function welcome(loadExample) {
  const steps = [
    "Drop the films, if there are any.",
    "Tap the teeth that you examine.",
    "Tap what you find. The answer follows each tap.",
  ];
  return el(
    "div",
    { class: "stack welcome" },
    el(
      "ol",
      {},
      steps.map((step) => el("li", {}, step)),
    ),
    button("Load a simulated example", loadExample, { id: "example" }),
  );
}

function show(loadExample) {
  const { answer, failure } = page;
  const level = failure ? "failed" : (answer?.urgency ?? "blank");
  const title = failure ? "No answer" : answer ? sentence(answer.urgency_label) : "Ready for a visit";
  const first = answer?.lead.verdicts[0];
  const lead =
    first && [answer.lead.tooth && numberOf(answer.lead.tooth), sentence(first.label)].filter(Boolean).join(": ");
  byId("urgency").className = byId("summary").className = level;
  fill(
    byId("urgency"),
    answer && el("h3", {}, "Urgency"),
    el("b", {}, title),
    el("p", {}, failure || sentence(answer?.heading ?? "")),
  );
  const worst =
    answer?.urgency === "emergency"
      ? answer.alerts[0]
      : answer?.unread.length
        ? "A value cannot be read."
        : lead || answer?.heading;
  fill(byId("summary"), el("b", {}, title), el("span", {}, failure || worst || ""));
  fill(byId("result"), answer ? result(answer) : !failure && welcome(loadExample));
}

export function setUpAnswer(loadExample) {
  byId("summary").onclick = () => byId("answer").scrollIntoView();
  on("show", () => {
    const { answer, failure, isCurrent } = page;
    for (const id of ["answer", "summary"])
      byId(id).setAttribute("aria-busy", !isCurrent && !failure && Boolean(answer));
    redraw("answer", [answer, failure, page.notation], () => show(loadExample));
  });
}
