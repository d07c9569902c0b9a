// The chart: the patient and the complaint once, then a grid of teeth by tests. It is built from the vocabulary.

import { button, byId, el, fill, sentence, words } from "../shared/dom.js";
import { control, controlId, isYesOrNo } from "./controls.js";
import { emit, numberOf, on, page, toothOf } from "./page.js";
import { removeTooth } from "./teeth.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The rare findings that have been shown at this visit. They stay, so that the chart does not shift back and forth. */
const revealed = new Set();
/** The parts whose "More" is open. */
const opened = new Set();
let refreshers = [];
let builtFor = [];

const plain = (text) =>
  words(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
const query = () => plain(byId("search").value);
const everyValues = () => [page.visit.general, ...page.visit.teeth.map(({ values }) => values)];
const problemOf = (name, fdi) =>
  page.answer?.unread.find(({ key, tooth }) => key === name && (tooth ?? null) === (fdi ?? null));
const answerOf = (fdi) => {
  const { lead, teeth } = page.answer ?? {};
  return teeth?.find(({ tooth }) => tooth === fdi) ?? (fdi === null ? lead : null);
};
const nextTests = () =>
  page.answer ? [page.answer.lead, ...page.answer.teeth].flatMap((each) => each.next_tests) : [];

const labelOf = (key) => sentence(key.label) + (key.unit && ` (${key.unit})`);

/** The teeth whose numbers are in the search field, if it holds nothing else. */
function teethTyped() {
  const typed = query().split(" ");
  const teeth = typed.map((text) => page.vocabulary.teeth.find((tooth) => plain(tooth[page.notation]) === text));
  return teeth.every(Boolean) ? teeth : [];
}

function matches(key) {
  const texts = [key.name, key.label, key.help, ...key.names, ...key.values, ...Object.keys(key.synonyms)];
  return texts.some((text) => ` ${plain(text)}`.includes(` ${query()}`));
}

function isPresent({ key: name, below }) {
  const key = page.keys.get(name);
  const holds = (value) => (below === null ? value !== key.values[0] : parseFloat(value) < below);
  const marks = Object.values(page.answer?.films ?? {}).flatMap((film) => film.marks);
  const isMarked = marks.some(
    (mark) => mark.kind === name && !mark.negative && mark.tooth && page.visit.tooth(mark.tooth),
  );
  return isMarked || (key && everyValues().some((values) => values[name] && holds(values[name])));
}

function reveal() {
  const called = page.vocabulary.form.reveals.filter(isPresent).flatMap(({ shows }) => shows);
  // A finding that appeared above the grid with an answer would move the buttons under the dentist's finger.
  const asked = nextTests().filter((name) => page.keys.get(name)?.belongs_to === "tooth");
  for (const name of [...called, ...asked, ...everyValues().flatMap(Object.keys)]) revealed.add(name);
}

const isRare = (key) => page.vocabulary.form.rare.includes(key.name);
const isShown = (key, part) => (query() ? matches(key) : !isRare(key) || revealed.has(key.name) || opened.has(part));

function moreButton(part, label) {
  const node = button(
    "",
    () => {
      opened.delete(part) || opened.add(part);
      refresh();
    },
    { class: "quiet more", id: `more-${plain(part).replaceAll(" ", "-")}` },
  );
  refreshers.push(() => {
    node.textContent = opened.has(part) ? "Fewer" : label;
    node.setAttribute("aria-expanded", opened.has(part));
    node.hidden = Boolean(query());
  });
  return node;
}

// The patient and the complaint

function section({ title, keys }) {
  const { general } = page.visit;
  const chips = keys.filter((key) => key.role === "sign" && isYesOrNo(key));
  const blank = () => chips.filter((key) => isShown(key, title) && !general[key.name]);
  // Once every question of a section is answered, those answered "no" fold away.
  const isFolded = (key) =>
    chips.includes(key) && general[key.name] === "no" && !blank().length && !opened.has(title) && !query();
  const items = keys
    .toSorted((a, b) => isRare(a) - isRare(b))
    .map((key) => {
      const made = control(key, general, null, chips.includes(key) && "chip");
      const labelled = keys.length > 1 && plain(key.label) === plain(title) ? null : el("span", {}, labelOf(key));
      const node = chips.includes(key)
        ? made.node
        : el(key.range ? "label" : "div", { class: "labelled" }, labelled, made.node);
      refreshers.push(() => {
        node.hidden = !isShown(key, keys.every(isRare) && opened.has("teeth") ? "teeth" : title) || isFolded(key);
        const wanted = nextTests().includes(key.name);
        made.refresh({ more: opened.has(title) || query(), wanted, problem: problemOf(key.name) });
      });
      return node;
    });
  const deny = button(
    "",
    () => {
      for (const key of blank()) general[key.name] = "no";
      emit("change");
      more.focus({ preventScroll: true });
    },
    {
      class: "quiet more",
      id: `deny-${plain(title).replaceAll(" ", "-")}`,
      title: "Record “no” for each of these that is blank",
    },
  );
  const hasMore = keys.some((key) => isRare(key) || page.vocabulary.form.rare_values[key.name]);
  const [more, denied] = [moreButton(title, "More"), el("small")];
  const node = el(
    "div",
    { class: "section" },
    el("h3", {}, title),
    el("div", { class: "items" }, items, deny, denied),
    more,
  );
  refreshers.push(() => {
    const folded = keys.filter(isFolded);
    denied.textContent = folded.length ? `${folded.length} answered “no”` : "";
    denied.title = folded.map(({ label }) => label).join(", ");
    more.hidden ||= !hasMore && !folded.length && !opened.has(title);
    deny.hidden = Boolean(query()) || blank().length < 2;
    deny.textContent = chips.some((key) => general[key.name] === "yes") ? "No others" : "None";
    node.hidden = !folded.length && items.every(({ hidden }) => hidden);
  });
  return node;
}

/** The sections above the grid, the patient's first, and those below it, which have only rare findings. */
function generalSections() {
  const parts = page.vocabulary.sections.map(({ title, keys }) => ({
    title,
    keys: keys.filter((key) => key.belongs_to !== "tooth"),
  }));
  const isPatients = ({ keys }) => keys.every((key) => key.belongs_to === "patient");
  parts.sort((a, b) => isPatients(b) - isPatients(a));
  return [false, true].map((below) => parts.filter(({ keys }) => keys.every(isRare) === below).map(section));
}

// The teeth

function heading({ fdi }) {
  const verdict = el("small", { class: "verdict", hidden: !fdi });
  const remove =
    fdi && button("×", () => removeTooth(fdi), { class: "quiet", "aria-label": `Take ${numberOf(fdi)} off the chart` });
  const name = fdi
    ? el("b", { title: sentence(toothOf(fdi).name) }, numberOf(fdi))
    : el("b", { class: "unpicked" }, "Pick the teeth on the tooth chart");
  const tag = el("span", { class: "tag" });
  const node = el(
    "div",
    { class: "tooth-head", id: `head-${fdi}` },
    el("div", { class: "row" }, name, tag, remove),
    verdict,
  );
  refreshers.push(() => {
    const { answer, visit } = page;
    const [own, several] = [answerOf(fdi), visit.teeth.length > 1];
    const isCulprit = several && answer?.culprit === fdi;
    node.classList.toggle("culprit", isCulprit);
    tag.textContent = isCulprit
      ? own.is_diagnosed
        ? "The cause"
        : "Likeliest"
      : answer?.suspects.includes(fdi)
        ? "Suspect"
        : "";
    verdict.textContent = verdict.title = own && fdi ? sentence(own.brief) : "";
  });
  return node;
}

function row(key) {
  const { teeth } = page.visit;
  const cells = teeth.map((tooth) => ({ tooth, ...control(key, tooth.values, tooth.fdi) }));
  const node = el(
    "div",
    { class: "test" },
    el("span", { title: key.help }, labelOf(key)),
    cells.map((cell) => el("div", { class: "cell" }, cell.node)),
  );
  refreshers.push(() => {
    const recorded = teeth.some(({ values }) => values[key.name]);
    const shown =
      key.belongs_to === "tooth"
        ? isShown(key, "teeth")
        : recorded || (opened.has("teeth") && !query() && key.belongs_to === "either");
    // A row that an answer calls for goes to the end, so that none moves while the dentist is tapping.
    if (shown && node.hidden && !opened.has("teeth") && !query()) node.parentNode.append(node);
    node.hidden = !shown;
    for (const { tooth, refresh, node: field } of cells) {
      const wanted = answerOf(tooth.fdi)?.next_tests[0] === key.name;
      refresh({ more: opened.has("teeth") || query(), wanted, problem: problemOf(key.name, tooth.fdi) });
      field.parentNode.classList.toggle("culprit", teeth.length > 1 && page.answer?.culprit === tooth.fdi);
    }
  });
  return node;
}

function notesRow() {
  const { teeth } = page.visit;
  const field = (tooth) => {
    const oninput = ({ target }) => {
      tooth.notes = target.value;
      emit("change");
    };
    return el(
      "div",
      { class: "cell" },
      el("textarea", { "aria-label": `Notes on ${numberOf(tooth.fdi)}`, maxlength: 1000, oninput }, tooth.notes),
    );
  };
  const node = el("div", { class: "test" }, el("span", {}, "Notes"), teeth.map(field));
  refreshers.push(() => (node.hidden = Boolean(query()) || !(opened.has("teeth") || teeth.some(({ notes }) => notes))));
  return node;
}

function grid() {
  const { teeth, numbers } = page.visit;
  const keys = [...page.keys.values()].filter((key) => key.belongs_to !== "patient");
  const head = el("div", { class: "test head" }, el("h3", {}, "Tests"), teeth.map(heading));
  const table = el(
    "div",
    { class: "table", onkeydown: move, onrecorded: move },
    head,
    keys.toSorted((a, b) => isRare(a) - isRare(b)).map(row),
    numbers.length > 0 && notesRow(),
  );
  table.style.setProperty("--teeth", teeth.length);
  const keyboard = el("small", { class: "keyboard" }, "Arrows move, a digit picks, Backspace clears, / searches.");
  return [
    el("div", { class: `scroller${teeth.length > 3 ? " wide" : ""}` }, table),
    el("div", { class: "row" }, el("span", { class: "grow" }, moreButton("teeth", "More tests and signs")), keyboard),
  ];
}

/** Arrows move through the grid. A value that is typed, or Enter, moves on to the next tooth and then the next test. */
function move(event) {
  const rows = [...event.currentTarget.querySelectorAll(".test:not([hidden], .head)")].map((each) => [
    ...each.querySelectorAll(".cell > *"),
  ]);
  const top = rows.findIndex((cells) => cells.includes(event.target));
  if (top < 0 || event.target.matches("textarea")) return;
  const [down, across] = ARROWS[event.key] ?? [];
  const onward = event.type === "recorded" || event.key === "Enter";
  if (!onward && (down === undefined || (across && event.target.value))) return;
  event.preventDefault();
  const next = onward
    ? rows.flat()[rows.flat().indexOf(event.target) + 1]
    : rows[top + down]?.[rows[top].indexOf(event.target) + across];
  next?.focus();
}

// The whole chart

function refresh() {
  const { visit, vocabulary, notation } = page;
  const state = [visit, visit.teeth, vocabulary, notation];
  if (state.some((part, index) => part !== builtFor[index])) {
    [builtFor, refreshers] = [state, []];
    const [above, below] = generalSections();
    fill(byId("general"), above);
    fill(byId("general-rare"), below);
    fill(byId("grid"), grid());
  }
  reveal();
  for (const refresher of refreshers) refresher();
  const anyTest = byId("grid").querySelector(".test:not([hidden], .head)");
  byId("grid").hidden = !anyTest;
  const teeth = teethTyped().map(({ name }) => `the ${name}`);
  byId("no-match").textContent = teeth.length ? `Enter examines ${teeth.join(", ")}.` : "No finding has that name.";
  byId("no-match").hidden = !teeth.length && Boolean(anyTest || byId("chart").querySelector(".section:not([hidden])"));
}

/** Bring a finding into view, on a tooth if it is a tooth's. */
export function goTo(name, fdi) {
  byId("search").value = "";
  revealed.add(name);
  refresh();
  const own = page.keys.get(name).belongs_to === "tooth" || page.visit.tooth(fdi)?.values[name];
  const node = byId(controlId(name, own ? (fdi ?? page.visit.teeth[0].fdi) : null));
  node.scrollIntoView({ block: "center", inline: "nearest" });
  node.focus({ preventScroll: true });
}

export function setUpChart() {
  byId("search").oninput = refresh;
  byId("search").onkeydown = ({ key }) => {
    if (key !== "Enter" || !query()) return;
    const teeth = teethTyped();
    for (const { fdi } of teeth) page.visit.addTooth(fdi);
    if (teeth.length) {
      byId("search").value = "";
      emit("change");
      return byId("grid").querySelector(`.test:not([hidden]) [id$="-${teeth[0].fdi}"]:not(.tooth-head)`)?.focus();
    }
    const found = [...page.keys.values()].filter(matches);
    const best =
      found.find((each) => [each.label, each.name].some((text) => plain(text).startsWith(query()))) ?? found[0];
    if (best) setTimeout(goTo, 0, best.name); // after this key is done, or it would press the button that it leads to
  };
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    byId("search").focus();
  });
  on("start", () => {
    revealed.clear();
    opened.clear();
    byId("search").value = "";
  });
  on("show", refresh);
}
