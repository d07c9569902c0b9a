// The answer: urgency first, then the diagnosis, what to do and why.

import { button, byId, el, fill, sentence, words } from "../shared/dom.js";

const ANTIBIOTICS = { true: "indicated", false: "not indicated", null: "cannot tell" };

const section = (title, entries, list = "ul") =>
  entries.length > 0 &&
  el(
    "section",
    {},
    el("h3", {}, title),
    el(
      list,
      {},
      entries.map((entry) => el("li", {}, entry)),
    ),
  );

export function showWaiting(onExample) {
  show(
    null,
    el(
      "section",
      { class: "waiting" },
      el("h2", {}, "No findings yet"),
      el(
        "p",
        { class: "muted" },
        "Record what you find, with or without an image. The urgency, the diagnosis and the best next test appear here as you go.",
      ),
      button("Try a simulated case", onExample),
    ),
  );
}

/** An answer to an earlier chart must not stay on show. */
export function showFailure(message) {
  const glance = ["same_day", "No answer", message];
  show(glance, el("section", {}, el("h2", {}, "No answer"), el("p", { class: "message bad", role: "alert" }, message)));
}

export function showResult(report, labels, form) {
  const urgency = sentence(labels.urgency[report.urgency] ?? words(report.urgency));
  const test = (name, place) =>
    button(sentence(form.key(name)?.label ?? name), () => form.goTo(name), { class: place ? null : "primary" });
  const wasOpen = byId("fired")?.open;
  show(
    [report.urgency, urgency, `Pulp: ${report.pulpal.label}. Apex: ${report.apical.label}.`],
    el(
      "header",
      { id: "urgency", class: `urgency ${report.urgency}` },
      el("h3", {}, "Urgency"),
      el("b", {}, urgency),
      sentence(report.tooth_name ?? "no tooth chosen"),
    ),
    report.alerts.length > 0 &&
      el(
        "section",
        { id: "alerts" },
        report.alerts.map(({ text, source }) => el("p", { class: "message bad", title: source }, el("b", {}, text))),
      ),
    report.urgency === "emergency" && advice(report),
    el(
      "section",
      {},
      verdict("Pulp", "pulpal", report, labels),
      verdict("Apex", "apical", report, labels),
      el(
        "div",
        { class: `verdict${report.antibiotics === null ? " open" : ""}` },
        el("h3", {}, "Antibiotics"),
        el("b", {}, sentence(ANTIBIOTICS[report.antibiotics])),
      ),
    ),
    report.next_tests.length > 0 &&
      el(
        "section",
        { id: "next-tests" },
        el("h3", {}, "Check next"),
        el("div", { class: "row" }, report.next_tests.map(test)),
        ["pulpal", "apical"].map((name) => hinge(report[name].hinges_on, labels[name], form)),
      ),
    report.urgency !== "emergency" && advice(report),
    section(
      "Why",
      report.reasons.map((reason) => [reason.text, el("small", {}, ruleLink(reason))]),
    ),
    section(
      "What would change it",
      report.would_change.map(({ text }) => text),
    ),
    el(
      "footer",
      {},
      el(
        "details",
        { id: "fired", open: wasOpen },
        el("summary", {}, `All ${report.fired.length} rules that fired`),
        el(
          "ul",
          { class: "plain fired" },
          report.fired.map((rule) => el("li", {}, ruleLink(rule))),
        ),
      ),
      el("small", {}, report.notice, ` Rules ${report.provenance.rules.slice(0, 12)}.`),
    ),
  );
}

const advice = (report) =>
  section(
    "What to do",
    report.recommendations.map(({ text, source }) => [text, el("small", {}, source)]),
    "ol",
  );

function verdict(title, name, report, labels) {
  const { diagnosis, label, icd10cm, candidates } = report[name];
  const open = diagnosis === "undetermined";
  const narrowed = open && candidates.length < Object.keys(labels[name]).length;
  return el(
    "div",
    { id: name, class: `verdict${open ? " open" : ""}` },
    el("h3", {}, title),
    el("b", {}, sentence(label)),
    icd10cm && el("small", {}, `ICD-10-CM ${icd10cm}`),
    narrowed && el("small", {}, `Could be: ${candidates.map((value) => labels[name][value]).join("; ")}`),
  );
}

/** What the results of the test that a diagnosis waits for would give. */
function hinge(results, labels, form) {
  const gives = (diagnosis) =>
    results.filter((result) => result.diagnosis === diagnosis).map(({ value }) => words(value));
  return [...new Set(results.map(({ diagnosis }) => diagnosis))].map((diagnosis) =>
    el(
      "small",
      {},
      `${sentence(form.key(results[0].key)?.label ?? "")} ${gives(diagnosis).join(" or ")} → `,
      el("b", {}, labels[diagnosis]),
    ),
  );
}

const ruleLink = ({ block, rule, strength }) => [
  el(
    "a",
    { href: `/editor#${new URLSearchParams({ block, rule })}`, target: "dss-editor" },
    `${block} / ${words(rule)}`,
  ),
  ` · ${strength.toFixed(2)}`,
];

/** `glance` is the strip that stays in sight on a narrow screen, and that a screen reader announces. */
function show(glance, ...content) {
  fill(byId("result"), content);
  byId("result").setAttribute("aria-busy", false);
  byId("glance").hidden = !glance;
  if (!glance) return;
  const [level, headline, text] = glance;
  byId("glance").className = `urgency ${level}`;
  fill(byId("glance"), el("b", {}, headline), text);
}
