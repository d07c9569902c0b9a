// What a change would do, shown before it can be saved.

import { askForToken, call, newestOnly } from "../shared/api.js";
import { button, byId, count, el, fill, say, sentence, words } from "../shared/dom.js";

const SHIPPED = "The shipped rules cannot be saved over. Start the service with --rules and a copy of your own.";

const section = (title, ...content) => el("section", {}, el("h3", {}, title), content);

export class Review {
  #restore = null;
  #reviewed = null;

  /** `reload` fetches the rules in force, and `onSaved` gets the new version. */
  constructor(draft, reload, onSaved) {
    Object.assign(this, { draft, reload, onSaved });
    byId("keep-editing").onclick = () => byId("reviewing").close();
    byId("save-form").onsubmit = (event) => {
      event.preventDefault();
      this.#save();
    };
  }

  /** Review the draft, or else going back to a version. */
  open(restore = null) {
    this.#restore = restore;
    byId("reviewing-title").textContent = restore ? `Restore version ${restore}` : "Review changes";
    byId("who").value = sessionStorage.who ?? "";
    byId("why").value = "";
    say(byId("save-error"), null);
    byId("reviewing").showModal();
    return this.#check();
  }

  get #body() {
    return this.#restore ? { restore: this.#restore } : this.draft.body;
  }

  #ask = newestOnly(async () => {
    await this.reload();
    return !this.#restore && this.draft.clashes.length ? null : call("/v1/rules/review", this.#body);
  });

  async #check() {
    this.#allow(false);
    fill(
      byId("verdict"),
      el("p", { class: "message" }, "Checking the rules, running the cases and comparing patients…"),
    );
    try {
      const review = await this.#ask();
      if (!review)
        return fill(
          byId("verdict"),
          this.draft.clashes.map((edit) => this.#clash(edit)),
        );
      this.#reviewed = review.rules;
      const { problems: found, failed, diff } = review;
      const sound = !found.some(({ severity }) => severity === "error");
      const obstacle = !sound
        ? "These rules cannot be saved until the errors are mended."
        : this.draft.base.shipped && SHIPPED;
      fill(
        byId("verdict"),
        obstacle && el("p", { class: "message bad" }, el("b", {}, obstacle)),
        problems(found),
        diff && [failures(failed, !obstacle), changes(diff), patients(diff)],
      );
      this.#allow(!obstacle);
    } catch (error) {
      fill(byId("verdict"), el("p", { class: "message bad" }, sentence(error.message)));
    }
  }

  #allow(saving) {
    byId("save").disabled = byId("signing").hidden = !saving;
  }

  #clash(edit) {
    const shown = (value) =>
      value === null ? "removed" : typeof value === "string" ? value : Object.values(value).join(" | ");
    const choice = (text, keepMine) =>
      button(text, () => {
        this.draft.settle(edit, keepMine);
        this.#check();
      });
    return section(
      `Someone else has changed ${edit.block} / ${words(edit.rule ?? `${edit.variable}, ${edit.term}`)}`,
      el("p", { class: "message warn" }, `Theirs: ${shown(this.draft.saved(edit))}\nYours: ${shown(edit.after)}`),
      el("div", { class: "row" }, choice("Keep theirs", false), choice("Use mine", true)),
    );
  }

  async #save() {
    const [who, why] = [(sessionStorage.who = byId("who").value), byId("why").value];
    const body = {
      ...this.#body,
      who,
      why,
      expected: this.#reviewed,
      accept_failures: Boolean(byId("accept")?.checked),
    };
    byId("save").disabled = true;
    try {
      if (!this.draft.base.may_edit) await unlock();
      const version = await call("/v1/rules/versions", body);
      if (!this.#restore) this.draft.clear();
      byId("reviewing").close();
      await this.onSaved(version);
    } catch (error) {
      const overtaken = error.status === 409;
      say(
        byId("save-error"),
        overtaken
          ? "Someone else saved just now. Your changes are kept, and are shown here against the new rules."
          : sentence(error.message),
      );
      if (overtaken) await this.#check();
      else byId("save").disabled = false;
    }
  }
}

export const unlock = () =>
  askForToken(
    "Unlock saving",
    "Changing the rules needs the edit token. It is in the link that dss serve printed, or in DSS_EDIT_TOKEN.",
    true,
  );

function patients(diff) {
  const share = (number) =>
    `${((100 * number) / diff.patients).toLocaleString("en", { maximumSignificantDigits: 2 })}%`;
  const sample = count(diff.patients, "simulated patient");
  const headline = diff.affected
    ? `${diff.affected.toLocaleString("en")} of ${sample} (${share(diff.affected)}) would be told something else.`
    : `None of ${sample} would be told anything else.`;
  return section(
    "Patients",
    el("p", { id: "affected", class: `message ${diff.affected ? "warn" : "good"}` }, el("b", {}, headline)),
    el(
      "div",
      {},
      diff.shifts.map((shift, place) =>
        el(
          "details",
          { class: "shift", open: place === 0 },
          el("summary", {}, el("b", {}, share(shift.count)), ` ${sentence(words(shift.subject))}: `, told(shift)),
          el(
            "ul",
            {},
            shift.examples.map((example) => el("li", {}, sentence(example))),
          ),
        ),
      ),
    ),
  );
}

const told = ({ old, new: now }) =>
  old && now
    ? [`${words(old)} → `, el("b", {}, words(now))]
    : [el("b", {}, now ? "now told" : "no longer told"), ` “${now || old}”`];

function problems(found) {
  const line = ({ severity, file, rule, message, suggestion }) => {
    const href = `#${new URLSearchParams({ block: file.replace(/\.\w+$/, ""), rule })}`;
    const link = rule
      ? el("a", { href, onclick: () => byId("reviewing").close() }, `${file}, rule ${words(rule)}`)
      : file;
    return el(
      "p",
      { class: `message ${severity === "error" ? "bad" : "warn"}` },
      el("b", {}, `${sentence(severity)}: `),
      message,
      suggestion && `\n${sentence(suggestion)}`,
      "\n",
      el("small", {}, link),
    );
  };
  return section("Problems", found.length ? found.map(line) : el("p", {}, "The checks found none."));
}

const failures = (failed, mayAccept) =>
  section(
    "Test cases",
    failed.length === 0
      ? el("p", {}, "None fails.")
      : [
          failed.map(({ name, failures }) =>
            el("p", { class: "message bad" }, el("b", {}, sentence(words(name))), `\n${failures.join("\n")}`),
          ),
          mayAccept &&
            el(
              "label",
              {},
              el("input", { id: "accept", type: "checkbox", required: true }),
              ` Save in spite of ${count(failed.length, "failed case")}`,
            ),
        ],
  );

const changes = (diff) =>
  el(
    "details",
    { open: diff.changes.length <= 3 },
    el("summary", {}, `${count(diff.changes.length, "change")} to the files`),
    el(
      "ul",
      {},
      diff.changes.map(({ file, text }) => el("li", {}, el("small", {}, `${file} `), text)),
    ),
  );
