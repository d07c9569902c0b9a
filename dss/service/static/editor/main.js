// The rule editor. The address says what is on show: #view=findings, #block=pulpitis, #rule=pulpitis/72,
// #advice=ID for a report's advice, #entry=ID, or #disagree for the chart that the chairside page hands over.

import { watchHealth } from "../shared/api.js";
import { attempt, button, byId, count, el, fill, inBackground, say } from "../shared/dom.js";
import { lock, unlock, unlockFromAddress } from "./api.js";
import { openCase, openDisagreement } from "./case-form.js";
import { draft } from "./draft.js";
import { openFinding } from "./finding-form.js";
import { announce, finishForm, leaveForm, showProblem } from "./form.js";
import { historyView, tuningView } from "./history.js";
import { casesView, findingsView, rulesView, searchView } from "./lists.js";
import { followed, review } from "./review.js";
import { openRule } from "./rule-form.js";
import { settingsView } from "./settings.js";
import { openCurves, openRow, tableView } from "./table.js";
import { trial } from "./trial.js";
import { problemNode, question } from "./widgets.js";

const VIEWS = {
  settings: ["Practice settings", settingsView],
  findings: ["Findings", findingsView],
  cases: ["Test cases", casesView],
  history: ["History", historyView],
  tuning: ["Tune to your records", tuningView],
};
const HOMES = { finding: "view=findings", "test case": "view=cases" };

let view = null;
/** The address of the view, which stays the same while a form lies over it. */
let address = "";

const setAddress = () => history.replaceState(null, "", `#${address}`);

async function show(wanted) {
  const asked = Object.fromEntries(new URLSearchParams(wanted));
  const block = draft.block(asked.block);
  const name = asked.view in VIEWS ? asked.view : "settings";
  const next = String(
    new URLSearchParams(block ? { block: block.name } : asked.search ? { search: asked.search } : { view: name }),
  );
  if (next === address) return;
  address = next;
  byId("done").hidden = true;
  view = block
    ? (block.columns.length ? tableView : rulesView)(block.name)
    : asked.search
      ? searchView(asked.search)
      : VIEWS[name][1]();
  if (!asked.search) byId("search").value = "";
  fill(byId("view"), view.node);
  byId("work").scrollTop = 0;
  trial.showTable(block);
  showFrame();
  await view.update();
}

function entryAt({ entry, rule, block, advice }) {
  const [subject, name] = block ? [block, rule] : (rule?.split("/") ?? []);
  const rules = draft.entries("rule");
  if (advice) return rules.find((each) => each.says && (each.fields.topic ?? each.name) === advice);
  return entry ? draft.entry(entry) : rules.find((each) => each.block === subject && each.name === name);
}

async function route() {
  if (unlockFromAddress()) await draft.refresh();
  const wanted = location.hash.slice(1);
  const asked = Object.fromEntries(new URLSearchParams(wanted));
  if (view && !wanted) return setAddress();
  if (!(await leaveForm())) return setAddress();
  const entry = entryAt(asked);
  const stays =
    entry && view && !("block" in asked) && (address.startsWith("search") || address === "view=settings") && entry.tree;
  const home = entry
    ? (HOMES[entry.kind] ?? `block=${encodeURIComponent(entry.block)}`)
    : "disagree" in asked
      ? HOMES["test case"]
      : wanted;
  if (!stays) await show(home);
  setAddress();
  if ("disagree" in asked) await openDisagreement();
  else if (entry) open(entry);
  else if (asked.entry || asked.rule || asked.advice) announce("That is not among the rules now.");
}

function open(entry) {
  const forms = { finding: openFinding, "test case": openCase, rule: entry.tree ? openRule : openRow };
  const form = forms[entry.kind] ?? (entry.fields.terms && openCurves);
  form?.({ entry });
  if (followed.problem?.entry === entry.id) form ? showProblem(followed.problem) : announce(followed.problem.text);
  followed.problem = null;
}

/** The bar, the notices and the list of subjects. */
function showFrame() {
  const { edits, rules } = draft;
  byId("pending").textContent = edits.length ? count(edits.length, "unsaved change") : "";
  byId("discard").disabled = edits.length === 0;
  byId("undo").disabled = !draft.canUndo;
  byId("shipped").hidden = !rules.shipped;
  byId("lock").hidden = rules.shipped;
  byId("lock").textContent = rules.may_edit ? "Lock" : "Unlock";
  say(
    byId("fault"),
    rules.fault &&
      `The rules were changed outside the editor, and cannot be used. ${rules.fault}\nHave that mended, or go back to a version in the history.`,
  );
  const clash =
    rules.conflicts.length > 0 &&
    el(
      "div",
      { class: "message warn row" },
      el("span", { class: "grow" }, "A colleague has saved a change to something that you changed too."),
      button("Choose which to keep", () => attempt(() => draft.change(() => ({})))),
    );
  fill(
    byId("clashes"),
    clash,
    rules.problems.slice(0, 3).map((problem) => problemNode(problem)),
  );

  const link = (target, title, isOwn = () => false) => {
    const query = String(new URLSearchParams(target));
    const own = edits.filter(isOwn).length;
    return el(
      "a",
      { id: `go-${query}`, href: `#${query}`, "aria-current": query === address ? "page" : null },
      el("span", { class: "grow" }, title),
      own > 0 && el("span", { class: "tag warn" }, own),
    );
  };
  const page = (name, isOwn) => link({ view: name }, VIEWS[name][0], isOwn);
  const advises = (block) => block.says || rules.entries.some((entry) => entry.block === block.name && entry.says);
  const subjects = (wanted) =>
    rules.blocks
      .filter((block) => Boolean(advises(block)) === wanted)
      .map(({ name, title, file }) => link({ block: name }, title, (edit) => edit.file === file));
  fill(
    byId("sections"),
    page("settings", ({ id }) => id.endsWith("/notation") || rules.settings.some(({ entry }) => entry === id)),
    page("findings", ({ file, path }) => file === rules.files.vocabulary && path.length > 1),
    page("cases", ({ path }) => path[0] === "cases"),
    page("history"),
    page("tuning"),
    [el("h3", {}, "Advice"), subjects(true), el("h3", {}, "Diagnosis"), subjects(false)],
  );
}

/** Bring the view up to date, but never under the hands of someone who is typing in it. */
function updateView() {
  const focus = document.activeElement;
  const typing =
    view.node.contains(focus) && ["text", "number"].includes(focus.type) && focus.value !== focus.defaultValue;
  if (typing) focus.addEventListener("blur", () => setTimeout(updateView, 300), { once: true });
  else if (address.startsWith("block") && !draft.block(new URLSearchParams(address).get("block")))
    attempt(() => show(""));
  else inBackground(view.update);
}

byId("review").onclick = () =>
  attempt(async () => (await finishForm()) && (await draft.change(() => ({}))) && review());
byId("undo").onclick = () => attempt(async () => (await leaveForm()) && ((byId("done").hidden = true), draft.undo()));
byId("discard").onclick = () =>
  attempt(async () => {
    const text = `${count(draft.edits.length, "unsaved change")} will be dropped. The rules in force stay as they are.`;
    if ((await question("Discard your changes?", el("p", {}, text), ["Discard"])) && (await leaveForm()))
      await draft.discard();
    byId("done").hidden = true;
  });
byId("lock").onclick = () =>
  attempt(async () => {
    const unlocking = !draft.rules.may_edit && (await unlock());
    if (draft.rules.may_edit) (lock(), sessionStorage.removeItem("token"));
    await draft.refresh();
    if (unlocking && !draft.rules.may_edit)
      throw new Error("That is not the editor's link. dss makes a new one each time it starts.");
  });
byId("search").oninput = ({ target }) =>
  attempt(async () => {
    if (await leaveForm()) await show(new URLSearchParams({ search: target.value.trim() }));
    setAddress();
  });

unlockFromAddress();
await attempt(async () => {
  await watchHealth(() => inBackground(draft.refresh));
  await draft.refresh();
  trial.start();
  await route().finally(() => {
    draft.addEventListener("change", () => (showFrame(), updateView(), trial.update()));
    addEventListener("hashchange", () => attempt(route));
    addEventListener("storage", ({ key }) => key === "editToken" && inBackground(draft.refresh));
    addEventListener("beforeunload", (event) => draft.edits.length === 0 || event.preventDefault());
  });
});
