// The saved versions, each of which can be restored.

import { call } from "../shared/api.js";
import { button, el, fill } from "../shared/dom.js";

export class HistoryView {
  constructor(draft, onRestore) {
    Object.assign(this, { draft, onRestore });
  }

  async show(view) {
    const list = el("div", { class: "scroll" });
    fill(view, el("h2", {}, "History"), list);
    const versions = (await call("/v1/rules/versions")).reverse();
    const { rules, fault } = this.draft.base;
    const inForce = versions.find(({ digest }) => digest === rules);
    const row = (version) =>
      el(
        "tr",
        {},
        el(
          "th",
          { scope: "row" },
          version.number,
          " ",
          version === inForce && el("span", { class: "tag brand" }, "in force"),
        ),
        el("td", {}, new Date(version.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
        el("td", {}, version.who),
        el("td", {}, version.why),
        el("td", { class: "muted" }, version.files.join(", ")),
        el(
          "td",
          { class: "end" },
          (version !== inForce || fault) &&
            button("Restore…", () => this.onRestore(version.number), {
              "aria-label": `Restore version ${version.number}`,
            }),
        ),
      );
    const head = el(
      "tr",
      {},
      ["Version", "When", "Who", "Why", "Files", ""].map((title) => el("th", {}, title)),
    );
    fill(
      list,
      versions.length
        ? el("table", { class: "history" }, el("thead", {}, head), el("tbody", {}, versions.map(row)))
        : el("p", { class: "muted" }, "Nothing has been saved yet."),
    );
  }
}
