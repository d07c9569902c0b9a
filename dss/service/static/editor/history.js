// The saved versions, and the two other sources of changes: newly shipped rules, and tuning to the practice's records.

import { attempt, button, el, fill, sentence, words } from "../shared/dom.js";
import { ask } from "./api.js";
import { draft } from "./draft.js";
import { heading } from "./lists.js";
import { review } from "./review.js";
import { field } from "./widgets.js";

const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function historyView() {
  const node = el("div", { class: "stack" });

  async function update() {
    const versions = (await ask("versions")).reverse();
    const action = (text, id, options) => button(text, () => review(options), { id });
    const item = ({ number, who, why, when: time }, index) =>
      el(
        "li",
        { class: "card version" },
        el("span", { class: "badge" }, number),
        el(
          "div",
          {},
          el("div", { class: "row" }, el("b", {}, why), index === 0 && el("span", { class: "tag good" }, "In force")),
          el("small", {}, `${who} · ${when(time)}`),
        ),
        el(
          "div",
          { class: "actions" },
          number > 1 &&
            action("What it changed", `show-${number}`, {
              title: `What version ${number} changed`,
              body: { version: number },
            }),
          number > 1 &&
            action("Undo", `undo-${number}`, {
              title: `Undo version ${number}`,
              body: { undo: number },
              why: `Undo of version ${number}: ${why}`.slice(0, 900),
              note: "Only what this version changed is taken back. Later changes stay.",
            }),
          (index > 0 || draft.rules.fault) &&
            action("Go back to this", `restore-${number}`, {
              title: `Go back to version ${number}`,
              body: { restore: number },
              note: "All later changes are taken back. They stay in the history.",
            }),
        ),
      );
    const upgrade = action("See what they would change", "upgrade", {
      title: "Take in the newer rules",
      body: { upgrade: true },
      why: "Newer rules",
    });
    fill(
      node,
      heading("History", "Every save is kept, with who made it and why. Undoing one loses nothing."),
      draft.rules.outdated &&
        el("div", { class: "message row" }, el("b", { class: "grow" }, "Newer rules came with this dss."), upgrade),
      versions.length
        ? el("ul", { class: "plain cards" }, versions.map(item))
        : el("p", { class: "muted" }, "Nothing has been saved yet."),
    );
  }

  return { node, update };
}

export function tuningView() {
  const input = el("input", { id: "records", type: "file", accept: ".csv,.tsv,.txt,.xlsx", required: true });
  const result = el("div", { class: "stack", role: "status" });

  async function tune() {
    const body = new FormData();
    body.append("table", input.files[0]);
    fill(
      result,
      el("p", { class: "working" }, "Looking for changes that fit your diagnoses better. This can take a minute."),
    );
    const proposal = await ask("tuning", body).catch((error) => ({ failure: error.message }));
    if (proposal.failure) return fill(result, el("p", { class: "message bad" }, sentence(words(proposal.failure))));
    const { summary, notices, changes, edits } = proposal;
    const options = {
      title: "Tune to your records",
      body: { edits },
      why: "Tuned to our own diagnoses",
      note: summary,
    };
    fill(
      result,
      el("p", { class: `message ${edits.length ? "good" : ""}` }, summary),
      notices.map((notice) => el("p", { class: "message warn" }, notice)),
      el(
        "ul",
        {},
        changes.map((text) => el("li", {}, text)),
      ),
      edits.length > 0 &&
        el(
          "div",
          {},
          button("Review the proposal", () => review(options), { class: "primary" }),
        ),
    );
  }

  const node = el(
    "div",
    { class: "stack" },
    heading(
      "Tune to your records",
      "dss compares its answers with your own diagnoses, and proposes the few changes that would agree with you more often.",
    ),
    el(
      "form",
      { class: "panel stack", onsubmit: (event) => (event.preventDefault(), attempt(tune)) },
      field("A spreadsheet of past patients", input, {
        hint: "One tooth a row: a column for each finding, and your diagnosis of the pulp in a column headed “expected”. The spreadsheet is not kept.",
      }),
      el("div", {}, el("button", { class: "primary" }, "Look for changes")),
    ),
    result,
  );
  return { node, update() {} };
}
