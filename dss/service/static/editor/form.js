// What the forms for a rule, a finding and a test case share. One is open at a time, in the place of its list.

import { attempt, button, byId, el, fill, select, sentence } from "../shared/dom.js";
import { draft, editOf, Unreadable } from "./draft.js";
import { trial } from "./trial.js";
import { problemNode, question, same } from "./widgets.js";

/** Something that the form still lacks, in the control of the setting `field`. */
export class Incomplete extends Error {
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

const NOTICE_MS = 10_000;
let open = null;
let fading;

/** Set a field, or leave it out if it is empty or the usual. */
export function put(fields, name, value, usual) {
  if (value.length === 0 || value === usual) delete fields[name];
  else fields[name] = value;
}

/** A box for the text of one of `fields`. */
export const inputFor = (fields, name, attributes) =>
  el("input", {
    id: name,
    value: fields[name],
    oninput: ({ target }) => put(fields, name, target.value.trim()),
    ...attributes,
  });

/** A drop-down for one of `fields`. */
export const selectFor = (fields, name, options, usual = "") =>
  select(options, fields[name] ?? usual, {
    id: name,
    onchange: ({ target }) => put(fields, name, target.value, usual),
  });

/** Say what was done, with buttons for what may come next. Without any, it goes by itself. */
export function announce(text, ...next) {
  const close = button("×", () => (byId("done").hidden = true), { class: "icon", "aria-label": "Close" });
  fill(byId("done"), el("span", { class: "grow" }, text), next, close);
  byId("done").hidden = false;
  clearTimeout(fading);
  if (!next.some(Boolean)) fading = setTimeout(() => close.click(), NOTICE_MS);
}

/**
 * `form.change()` gives the edits, or throws Incomplete. `form.ready()` may be awaited before it, and `form.added()`
 * runs once a new entry is in the draft. `form.chart` and `form.onanswer` are for the patient beside it.
 */
export function openForm(form) {
  const { title, kind, entry, body } = form;
  const problems = el("div", { class: "stack", role: "alert" });
  const remove = () =>
    attempt(() => tried(problems, () => draft.set([entry.id], null)).then((done) => done && closeForm()));
  const node = el(
    "form",
    {
      class: "stack form",
      onsubmit: (event) => (event.preventDefault(), attempt(finishForm)),
      oninput: trial.update,
      onchange: trial.update,
    },
    el("header", {}, el("h3", {}, kind), el("h2", { tabindex: -1 }, title)),
    body,
    problems,
    el(
      "footer",
      { class: "actions" },
      entry && !form.fixed && el("span", { class: "grow" }, button("Remove", remove, { class: "quiet danger" })),
      button("Cancel", closeForm),
      el("button", { class: "primary" }, "Done"),
    ),
  );
  open = {
    ...form,
    node,
    problems,
    scroll: open?.scroll ?? byId("work").scrollTop,
    focus: open?.focus ?? document.activeElement.id,
  };
  fill(byId("form"), node);
  [byId("view").hidden, byId("form").hidden, byId("done").hidden, byId("work").scrollTop] = [true, false, true, 0];
  node.querySelector(entry ? "h2" : "input, select").focus({ preventScroll: true });
  trial.follow({ ...form, change: () => (form.chart ? [] : unfinishedChange()) });
}

function unfinishedChange() {
  try {
    return open.change().slice(-1);
  } catch (error) {
    if (error instanceof Incomplete) return [];
    throw error;
  }
}

function closeForm() {
  if (!open) return;
  const { scroll, focus } = open;
  open = null;
  fill(byId("form"));
  [byId("view").hidden, byId("form").hidden, byId("work").scrollTop] = [false, true, scroll];
  byId(focus)?.focus({ preventScroll: true });
  trial.follow(null);
}

/** Put the open form into the draft and close it. Resolves to whether that could be done. */
export async function finishForm() {
  const form = open;
  if (!form) return true;
  if (form.finishing || !form.node.reportValidity()) return false;
  form.finishing = true;
  const done = await tried(form.problems, async () => {
    await form.ready?.();
    const change = form.change().filter(({ before, after }) => !same(before, after));
    return change.length === 0 || draft.change(() => ({ change }));
  }).finally(() => (form.finishing = false));
  if (done && open === form) closeForm();
  if (done && !form.entry) await form.added?.();
  return done;
}

/** Leave the form for another screen, keeping what it holds if that can be done. */
export async function leaveForm() {
  const blank = open && !open.entry && !open.node.querySelector("input")?.value;
  if (
    blank ||
    (await finishForm()) ||
    (await question("This is not finished", el("p", {}, "Leave it, and lose what you have entered?"), ["Leave it"]))
  ) {
    closeForm();
    return true;
  }
  return false;
}

function markField(name) {
  for (const node of byId("form").querySelectorAll("[data-field]"))
    node.classList.toggle("faulty", node.dataset.field === name);
}

/** Show a problem that the review found in the open form. */
export function showProblem(problem) {
  if (!open) return;
  fill(open.problems, problemNode({ ...problem, entry: null }));
  open.node.querySelector("header").after(open.problems);
  markField(problem.field || ({ unreadable: "", milder: "then" }[problem.kind] ?? "if"));
}

async function tried(node, job) {
  fill(node);
  markField(null);
  try {
    return await job();
  } catch (error) {
    const own = (problem) => [open?.entry?.id, null].includes(problem.entry) || !draft.entry(problem.entry);
    if (error instanceof Unreadable) {
      const { problems } = error;
      const others = !problems.some(own) && el("p", {}, el("b", {}, "This cannot be done while these depend on it:"));
      fill(
        node,
        others,
        problems
          .slice(0, 8)
          .map((problem) => problemNode(own(problem) ? { ...problem, entry: null } : { ...problem, text: "" })),
      );
      markField(problems.find(own)?.field);
    } else {
      fill(node, el("p", { class: "message bad" }, sentence(error.message)));
      markField(error.field);
    }
    node.scrollIntoView({ block: "center" });
    return false;
  }
}

/** The edit of a form: of its entry, or the making of one at `place`. */
export function editFor(entry, place, fields) {
  if (entry) return editOf(entry, fields);
  const taken = (other) =>
    other.file === place.file && other.path.join("/").toLowerCase() === place.path.join("/").toLowerCase();
  if (!place.path.at(-1)) throw new Incomplete("name", "Give it a name.");
  if (draft.rules.entries.some(taken)) throw new Incomplete("name", "That name is in use. Choose another.");
  return editOf(place, fields);
}
