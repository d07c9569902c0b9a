// The one review: of a draft, a saved version, an undo, a restore, an upgrade or a tuning.

import { attempt, button, byId, count, el, fill, say, sentence } from "../shared/dom.js";
import { ask, unlock } from "./api.js";
import { draft } from "./draft.js";
import { announce } from "./form.js";
import { carryOffer } from "./table.js";
import { compared, problemNode } from "./widgets.js";

const SHOWN = 6;
const WORSE_OFF = "would get less urgent or more invasive care, or lose a safeguard";
/** The problem whose link was last followed, for the form that it leads to. */
export const followed = { problem: null };
let current = null;

/** `body` is what to review; by default, the draft. `why` is the reason to offer, and `note` stands at the top. */
export async function review({ title = "Review your changes", body, why = "", note } = {}) {
  const options = (current = { body, note, choices: {} });
  byId("reviewing-title").textContent = title;
  byId("who").value ||= localStorage.who ?? "";
  if (body || byId("why").dataset.offered) byId("why").value = why;
  byId("why").dataset.offered = body ? "yes" : "";
  byId("reviewing").showModal();
  await load(options);
}

const asked = ({ body, choices }) => ({ ...(body ?? draft.body), choices });

async function load(options) {
  say(byId("save-error"), null);
  byId("signing").hidden = byId("save").hidden = true;
  fill(
    byId("verdict"),
    el("p", { class: "working" }, "Checking the rules, and trying them on the test cases and on simulated patients…"),
  );
  if (draft.rules.fault && !options.body?.restore && !options.body?.version)
    return fill(
      byId("verdict"),
      el(
        "p",
        { class: "message bad" },
        "Nothing can be saved until the rules are mended, or you go back to a version in the history.",
      ),
    );
  const found = await ask("review", asked(options)).catch((error) => ({ failure: error.message }));
  if (options !== current) return;
  if (found.failure) return fill(byId("verdict"), el("p", { class: "message bad" }, sentence(found.failure)));
  options.expected = found.rules;
  const errors = found.problems.filter(({ severity }) => severity === "error");
  const warnings = (own) =>
    found.problems
      .filter(({ severity, changed }) => severity === "warning" && (changed && !options.body?.upgrade) === own)
      .map((problem) => problemItem(problem, options));
  const changes =
    found.diff?.changes.length > 0 || options.body?.upgrade || (options.body?.restore && draft.rules.fault);
  const savable =
    changes &&
    !errors.length &&
    found.conflicts.every(({ choice }) => choice) &&
    !options.body?.version &&
    !draft.rules.shipped;
  byId("signing").hidden = byId("save").hidden = !savable;
  fill(
    byId("verdict"),
    options.note && el("p", { class: "muted" }, options.note),
    found.diff &&
      !changes &&
      el(
        "p",
        { class: "message" },
        options.body?.version ? "This version changed no rule." : "Nothing would change, so there is nothing to save.",
      ),
    section(
      "To be mended before you can save",
      errors.map((problem) => problemItem(problem, options, !found.diff)),
    ),
    section(
      "Changed on both sides: choose which to keep",
      found.conflicts.map((conflict) => conflictItem(conflict, options)),
    ),
    section(
      "Your changes that do not fit the newer rules, and are left out",
      found.left_out.map((text) => el("p", { class: "message warn" }, text)),
    ),
    !options.body && draft.rules.implied.length > 0 && carryOffer(draft.rules.implied, () => load(options)),
    section("Your own changes, which are kept", found.kept.map(changeItem)),
    changes &&
      found.diff && [
        !options.body?.upgrade && changeList(found.diff),
        section("Worth a look", warnings(true)),
        !options.body?.version && cases(found.failed, savable),
        patients(found.diff),
        options.body?.upgrade && folded("in all", "change", found.diff.changes.map(changeItem)),
      ],
    folded("worth a look", "point", warnings(false)),
  );
}

const section = (title, items) => items.length > 0 && el("section", { class: "stack" }, el("h3", {}, title), items);
const folded = (text, noun, items) =>
  items.length > 0 &&
  el("details", {}, el("summary", {}, `${count(items.length, noun)} ${text}`), el("div", { class: "stack" }, items));

/** The first few items, and the rest on request. */
function firstOf(items, noun) {
  const rest = items.length > SHOWN + 1 ? items.slice(SHOWN) : [];
  return [items.slice(0, items.length - rest.length), folded("more", noun, rest)];
}

function problemItem(problem, options, unreadable) {
  const drop = () => attempt(() => draft.drop(problem.entry).then(() => load(options)));
  const own = !options.body && draft.stateOf(problem.entry);
  const node = problemNode(
    draft.entry(problem.entry) ? problem : { ...problem, entry: null },
    own && unreadable && button("Drop my change to this", drop),
  );
  node.onclick = () => (followed.problem = problem);
  return node;
}

function conflictItem({ id, subject, ours, theirs, choice }, options) {
  const names = options.body?.undo
    ? ["As it was before", "As it is now"]
    : ["Yours", options.body?.upgrade ? "The newer rules" : "Your colleague's"];
  const side = (name, text, value) => {
    const onclick = () => ((options.choices[id] = value), load(options));
    return button([el("b", {}, name), el("span", {}, text ?? "Removed")], onclick, {
      class: "side",
      "aria-pressed": choice === value,
    });
  };
  return el(
    "div",
    { class: "stack" },
    el("b", {}, subject),
    el("div", { class: "pair" }, side(names[0], ours, "ours"), side(names[1], theirs, "theirs")),
  );
}

function changeItem({ subject, parts, old, new: now }) {
  const part = ([name, old, now]) =>
    el(
      "p",
      {},
      name && el("span", { class: "muted" }, `${sentence(name)}: `),
      name || (old && now) ? compared(old, now) : sentence(old || now),
    );
  const state = old === null ? ["good", "New"] : now === null ? ["bad", "Removed"] : ["warn", "Changed"];
  return el(
    "div",
    { class: "change" },
    el("span", { class: `tag ${state[0]}` }, state[1]),
    el("div", {}, el("b", {}, subject), parts.map(part)),
  );
}

const changeList = ({ changes }) =>
  el(
    "section",
    { class: "stack", id: "changes" },
    el("h3", {}, count(changes.length, "change")),
    firstOf(changes.map(changeItem), "change"),
  );

function patients({ patients: all, affected, shifts, concerns }) {
  const item = ({ count: number, text, examples }) =>
    el(
      "div",
      { class: "change" },
      el("b", { class: "tally" }, number.toLocaleString("en")),
      el("div", {}, el("p", {}, text), el("small", {}, `Such as a patient with ${examples[0]}`)),
    );
  const summary = `${affected ? affected.toLocaleString("en") : "None"} of ${all.toLocaleString("en")} simulated patients would be told something else.`;
  return el(
    "section",
    { class: "stack", id: "patients" },
    el("h3", {}, "Patients"),
    el(
      "p",
      {},
      el("b", {}, summary),
      affected > 0 && " They are the test cases, varied at random, so the numbers are not those of your waiting room.",
    ),
    concerns.length > 0
      ? el(
          "div",
          { class: "concerns stack", id: "concerns" },
          el("b", {}, `Look closely: these ${WORSE_OFF}`),
          concerns.map(item),
        )
      : affected > 0 && el("p", { class: "message good" }, `None ${WORSE_OFF}.`),
    concerns.length > 0 && el("b", {}, "All that would change"),
    firstOf(shifts.map(item), "group"),
  );
}

function cases(failed, savable) {
  const item = ({ name, entry, text }) =>
    problemNode({ entry: draft.entry(entry) && entry, subject: name, text, severity: "warning" });
  const fresh = failed.filter((each) => each.new);
  const accept = el(
    "label",
    { class: "tick" },
    el("input", { id: "accept", type: "checkbox", required: true }),
    "Save all the same. Every report will then say that a test case fails.",
  );
  return el(
    "section",
    { class: "stack", id: "cases" },
    el("h3", {}, "Test cases"),
    fresh.length
      ? [
          el(
            "p",
            {},
            el("b", {}, `${count(fresh.length, "test case")} would now fail.`),
            " If you have changed your mind, open the case and change its answer.",
          ),
          fresh.map(item),
          savable && accept,
        ]
      : el("p", { class: "message good" }, failed.length ? "No further test case fails." : "All test cases pass."),
    folded("that failed before", "test case", failed.filter((each) => !each.new).map(item)),
  );
}

async function save(options) {
  if (!draft.rules.may_edit) {
    if (!(await unlock())) return;
    await draft.refresh();
    if (!draft.rules.may_edit)
      throw new Error("That is not the editor's link. dss makes a new one each time it starts.");
  }
  const signed = { who: (localStorage.who = byId("who").value), why: byId("why").value, expected: options.expected };
  const { number, saved } = await ask("versions", {
    ...asked(options),
    ...signed,
    accept_failures: Boolean(byId("accept")?.checked),
  });
  await (options.body ? draft.refresh() : draft.saved());
  byId("why").value = "";
  byId("reviewing").close();
  announce(saved ? `Saved as version ${number}, which is now in force.` : "Nothing had changed, so nothing was saved.");
}

byId("save-form").onsubmit = async (event) => {
  event.preventDefault();
  byId("save").disabled = true;
  try {
    await save(current);
  } catch (error) {
    if (error.status === 409 || error.status === 403) await draft.refresh().then(() => load(current));
    const known = {
      409: "A colleague saved first, so nothing was saved. This is the review with their changes in.",
      403: "The editor is locked, so nothing was saved. Save again to unlock it.",
    };
    say(byId("save-error"), known[error.status] ?? sentence(error.message));
  }
  byId("save").disabled = false;
};
byId("keep-editing").onclick = () => byId("reviewing").close();
byId("verdict").onclick = ({ target }) => target.closest("a") && byId("reviewing").close();
byId("reviewing").onclose = () => byId("reviewing").open || (current = null);
