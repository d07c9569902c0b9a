// The list of what the plugins marked, each to be confirmed or dismissed.

import { button, byId, el, fill, sentence, words } from "../shared/dom.js";

const percent = (probability) => `${Math.round(probability * 100)}%`;
const title = (mark) =>
  sentence(words(mark.kind).replace(/\b[a-z]+\d\b/, (code) => code.toUpperCase())) +
  (mark.tooth ? ` on FDI ${mark.tooth}` : "");

const OPTIONS = {
  "with --at X,Y,Z": "on the image, or under “Point in the tooth”",
  "with --at": "on the image",
  "--at": "the point",
  "--spacing": "the scale",
  "--modality": "the kind of image",
};

/** Messages name the command line's options for what are clicks and fields here. */
export const forThePage = (text) => Object.entries(OPTIONS).reduce((said, pair) => said.replaceAll(...pair), text);

/** `seen` is the latest diagnosis with this image, or else its analysis. */
export function showMarks(image, seen, { onVerdict, onShow } = {}) {
  if (!image) return fill(byId("marks"));
  for (const { id, used } of seen.findings) image.onTooth.set(id, used);
  const elsewhere = (mark) => !image.onTooth.get(mark.id);
  const rows = image.marks
    .toSorted((one, other) => elsewhere(one) - elsewhere(other))
    .map((mark) => {
      const number = image.marks.indexOf(mark) + 1;
      const [verdict, unlikely] = [image.verdicts.get(mark.id), image.isUnlikely(mark)];
      const choice = (text, value) =>
        button(verdict === value ? sentence(value) : text, () => onVerdict(mark, verdict === value ? null : value), {
          id: `${value}-${mark.id}`,
          "aria-pressed": verdict === value,
          "aria-label": `${text} mark ${number}`,
        });
      const status = verdict === "dismissed" ? "left out of the evidence" : elsewhere(mark) && "not on this tooth";
      const facts = [
        `probability ${percent(mark.probability)}`,
        "deep" in mark && `deep ${percent(mark.deep)}`,
        mark.note,
      ];
      return el(
        "li",
        { class: ["mark", verdict, unlikely && "unlikely", mark.simulated && "simulated"].filter(Boolean).join(" ") },
        el("span", { class: "number" }, number),
        el(
          "div",
          {},
          el("b", {}, title(mark), unlikely && ": unlikely"),
          " ",
          status && el("span", { class: "tag" }, status),
          el(
            "small",
            {},
            sentence(facts.filter(Boolean).join(", ")),
            ` · ${mark.plugin}`,
            mark.simulated && ", trained on simulations",
          ),
        ),
        mark.slices && !unlikely && button("Show", () => onShow(mark), { class: "quiet" }),
        !unlikely && [choice("Confirm", "confirmed"), choice("Dismiss", "dismissed")],
      );
    });
  const how = forThePage(seen.focus.how).replace(/ (\d\d)\b(?!,\d)/g, " FDI $1"); // the chart may be in another notation
  const taken = seen.findings.some((mark) => mark.used);
  const modality = { unknown: "Not recognised", cbct: "CBCT" }[seen.modality] ?? sentence(seen.modality);
  fill(
    byId("marks"),
    el(
      "p",
      { id: "focus", class: taken ? null : "message warn" },
      el("b", {}, `${modality}: `),
      taken ? `took ${how}.` : `${how}.`,
    ),
    rows.length
      ? el("ul", { class: "plain" }, rows)
      : el("p", { class: "muted" }, "No lesion is marked, which does not rule one out."),
    seen.findings
      .filter(({ kind, note, used }) => kind === "tooth" && note && used)
      .map(({ plugin, note }) => el("small", {}, `This tooth, by ${plugin}: ${note}.`)),
    seen.abstentions.map(({ plugin, reason }) => el("small", {}, `No answer from ${plugin}: ${forThePage(reason)}`)),
    seen.not_assessed?.length > 0 && el("small", {}, `Not assessed: ${seen.not_assessed.join(", ")}.`),
  );
}

/** The dentist's review in words, for the notes of the report and of the saved case. */
export function reviewInWords(image) {
  return (image?.marks ?? [])
    .filter(({ id }) => image.verdicts.has(id))
    .map((mark) => {
      const [left, top, right, bottom] = mark.box;
      const where = `${Math.floor((left + right) / 2)},${Math.floor((top + bottom) / 2)}`;
      return `${title(mark)} at ${where}, marked by ${mark.plugin}, was ${image.verdicts.get(mark.id)} by the dentist.`;
    });
}
