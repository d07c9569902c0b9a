// The rule editor. The address says what is on show: #block=pulpitis&rule=72, #view=curves or #view=history.

import { call, takeTokenFromLink, watchHealth } from "../shared/api.js";
import { attempt, byId, count, el, fill, say, sentence, words } from "../shared/dom.js";
import { CurvesView } from "./curves.js";
import { Draft } from "./draft.js";
import { HistoryView } from "./history.js";
import { Review, unlock } from "./review.js";
import { RulesView } from "./rules.js";

const draft = new Draft(showPending);
const review = new Review(draft, reload, announce);
let view = null;
let address = "";

async function reload() {
  const before = draft.base;
  draft.rebase(await call("/v1/rules"));
  const { rules, fault, shipped, may_edit } = draft.base;
  say(byId("fault"), fault && `${fault}\nMend the file, or restore a version from the history.`);
  byId("shipped").hidden = !shipped;
  byId("unlock").hidden = shipped || may_edit;
  if (!view || (view.name && !draft.base.blocks.some(({ name }) => name === view.name))) await route();
  else if (rules !== before.rules || fault !== before.fault) await view.show(byId("view"));
}

async function announce({ number }) {
  await reload();
  await view.show(byId("view"));
  say(byId("saved"), `Saved as version ${number}, which is now in force.`);
}

/** Tables first, as they are what a dentist most often looks for. */
const blocksInOrder = () => draft.base.blocks.toSorted((one, other) => other.columns.length - one.columns.length);

function route() {
  const asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const block = draft.base.blocks.find(({ name }) => name === asked.block) ?? blocksInOrder()[0];
  if (asked.view === "curves") view = new CurvesView(draft);
  else if (asked.view === "history") view = new HistoryView(draft, (number) => review.open(number));
  else view = new RulesView(draft, block.name, asked.rule);
  address = String(new URLSearchParams(view.name ? { block: view.name } : { view: asked.view }));
  showPending();
  return view.show(byId("view"));
}

function showPending() {
  byId("pending").textContent = draft.size ? count(draft.size, "unsaved change") : "";
  byId("review").disabled = byId("discard").disabled = draft.size === 0;
  if (draft.size) say(byId("saved"), null);
  const { rules, curves } = draft.body;
  const link = (target, title, size, edits) => {
    const query = String(new URLSearchParams(target));
    return el(
      "a",
      { id: query, href: `#${query}`, "aria-current": query === address ? "page" : null },
      el("span", { class: "grow" }, title),
      edits > 0 && el("span", { class: "tag warn" }, edits),
      el("small", {}, size),
    );
  };
  const blockLink = ({ name, rules: saved }) =>
    link({ block: name }, sentence(words(name)), saved.length, rules.filter((edit) => edit.block === name).length);
  fill(
    byId("sections"),
    el("h3", {}, "Diagnosis"),
    blocksInOrder()
      .filter((block) => !block.says)
      .map(blockLink),
    el("h3", {}, "Advice"),
    blocksInOrder()
      .filter((block) => block.says)
      .map(blockLink),
    el("h3", {}, "More"),
    link({ view: "curves" }, "Curves", "", curves.length),
    link({ view: "history" }, "History", "", 0),
  );
}

byId("review").onclick = () => review.open();
byId("discard").onclick = () =>
  attempt(async () => {
    if (!confirm(`Discard ${count(draft.size, "unsaved change")}?`)) return;
    draft.clear();
    await view.show(byId("view"));
  });
byId("unlock").onclick = () =>
  attempt(async () => {
    const before = sessionStorage.token;
    await unlock();
    await reload();
    if (!draft.base.may_edit && sessionStorage.token !== before) throw new Error("That is not the edit token.");
  });
byId("reviewing").onclose = () => attempt(() => view.show(byId("view")));
addEventListener("hashchange", () => attempt(takeTokenFromLink() ? reload : route));
addEventListener("beforeunload", (event) => draft.size === 0 || event.preventDefault());

takeTokenFromLink();
await watchHealth(() => attempt(reload));
await attempt(reload);
