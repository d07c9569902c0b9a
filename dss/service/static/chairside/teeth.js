// The tooth chart: which teeth are examined, and what the films found on each.

import { button, byId, el, fill, sentence, svg, words } from "../shared/dom.js";
import { ask, choose, emit, numberOf, on, page, redraw } from "./page.js";
import { hasFindings } from "./visit.js";

const QUADRANTS = { permanent: ["1", "2", "4", "3"], primary: ["5", "6", "8", "7"] };
const MOST_DOTS = 3;
const LAST_AGE_WITH_PRIMARY_TEETH = 12;
const ARROW_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -16, ArrowDown: 16 };

/** Null until the dentist says. A child's chart then has the primary teeth. */
let wantsPrimary = null;
/** The one tooth that Tab stops at. Arrows go on from there. */
let tabStop = "tooth-18";

const dot = (colour) =>
  svg("svg", { class: "dot", viewBox: "0 0 2 2" }, svg("circle", { cx: 1, cy: 1, r: 1, fill: colour }));

/** The quadrants as the dentist sees them, with the patient's right on the left. */
function arches(dentitions, toothButton) {
  return dentitions.flatMap((dentition) =>
    QUADRANTS[dentition].map((quadrant, index) => {
      const teeth = page.vocabulary.teeth.filter(({ fdi }) => fdi[0] === quadrant);
      const side = index % 2 ? "left" : "right";
      const caption = `${sentence(teeth[0].jaw)} ${side}${dentition === "primary" ? ", primary" : ""}`;
      const attributes = {
        class: `quadrant ${teeth[0].jaw} ${side} ${dentition}`,
        role: "group",
        "aria-label": caption,
      };
      return el("div", attributes, (side === "right" ? teeth.toReversed() : teeth).map(toothButton));
    }),
  );
}

export async function removeTooth(fdi) {
  const question = [`Take ${numberOf(fdi)} off the chart?`, "Its findings will be lost.", ["Take it off"]];
  if (hasFindings(page.visit.tooth(fdi)) && !(await choose(...question))) return;
  page.visit.removeTooth(fdi);
  emit("change");
}

function toggle(fdi, event) {
  if (event.detail > 1) return;
  if (page.visit.tooth(fdi)) return removeTooth(fdi);
  page.visit.addTooth(fdi);
  emit("change");
}

/** Resolves to an FDI number, or to null. */
export const askWhichTooth = () =>
  ask(
    "Which tooth is this?",
    (answer) => {
      const toothButton = ({ fdi, name }) =>
        button(numberOf(fdi), () => answer(fdi), {
          "data-fdi": fdi,
          title: sentence(name),
          "aria-pressed": page.visit.numbers.includes(fdi),
        });
      return [
        el("div", { class: "odontogram" }, arches(Object.keys(QUADRANTS), toothButton)),
        el(
          "div",
          { class: "actions" },
          button("Cancel", () => answer(null)),
        ),
      ];
    },
    "medium",
  );

const asksForPrimary = () => wantsPrimary ?? parseFloat(page.visit.general.age) <= LAST_AGE_WITH_PRIMARY_TEETH;

function moveTabStop(node) {
  byId(tabStop)?.setAttribute("tabindex", -1);
  [tabStop, node.tabIndex] = [node.id, 0];
}

function onArrow(event) {
  const buttons = [...byId("odontogram").querySelectorAll("button")];
  const next = buttons[buttons.indexOf(event.target) + ARROW_STEPS[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function show() {
  const { visit, answer } = page;
  const marks = Object.values(answer?.films ?? {}).flatMap((film) =>
    film.marks.filter((mark) => mark.tooth && !mark.negative),
  );
  const isPrimary = (fdi) => QUADRANTS.primary.includes(fdi[0]);
  const primary = asksForPrimary() || [...visit.numbers, ...marks.map(({ tooth }) => tooth)].some(isPrimary);
  const toothButton = ({ fdi, name }) => {
    const own = marks.filter(({ tooth }) => tooth === fdi).sort((a, b) => !a.letter - !b.letter);
    const colours = [...new Set(own.map(({ colour }) => colour))].slice(0, MOST_DOTS);
    return button([numberOf(fdi), el("span", { class: "dots" }, colours.map(dot))], (event) => toggle(fdi, event), {
      id: `tooth-${fdi}`,
      tabindex: -1,
      class: visit.numbers.length > 1 && answer?.culprit === fdi && "culprit",
      title: [sentence(name), ...new Set(own.map(({ text }) => text))].join("; "),
      "aria-pressed": visit.numbers.includes(fdi),
    });
  };
  byId("primary").setAttribute("aria-pressed", primary);
  byId("odontogram").dataset.notation = page.notation;
  fill(byId("odontogram"), arches(primary ? Object.keys(QUADRANTS) : ["permanent"], toothButton));
  moveTabStop(byId(tabStop) ?? byId("tooth-18"));
  const kinds = new Map(marks.map(({ kind, colour }) => [kind, colour]));
  const key = [...kinds].map(([kind, colour]) => el("small", {}, dot(colour), ` ${words(kind)}`));
  fill(byId("odontogram-key"), key);
}

export function setUpTeeth() {
  byId("primary").onclick = () => {
    wantsPrimary = !asksForPrimary();
    emit("show");
  };
  byId("notation").onchange = ({ target }) => {
    page.notation = localStorage.notation = target.value;
    emit("change");
  };
  on("start", () => (wantsPrimary = null));
  byId("odontogram").onkeydown = onArrow;
  byId("odontogram").addEventListener("focusin", ({ target }) => moveTabStop(target));
  on("show", () => {
    const { notation, visit, answer } = page;
    redraw("teeth", [notation, visit.numbers, answer?.culprit, answer?.films, asksForPrimary()], show);
  });
}
