// The viewer: today's film, an earlier one beside it, and the tools.

import { button, byId, el, fill, select, sentence, words } from "../shared/dom.js";
import { emit, numberOf, page, redraw } from "./page.js";
import { Stage } from "./stage.js";
import { askWhichTooth } from "./teeth.js";

const TOOLS = { mark: "Add mark", ruler: "Ruler", crop: "Crop" };
/** The shortest side of a crop, and the shortest length that can give a film its scale. */
const FEWEST_PIXELS = 20;

export const stages = { today: new Stage(onTap), earlier: new Stage(onTap) };
let tool = null;
let measured = null;
let kinds;

export function pickTool(name) {
  [tool, measured] = [name, null];
  for (const stage of Object.values(stages)) stage.points = [];
  emit("show");
}

export function enlarge(large) {
  byId("films").classList.toggle("large", large);
  byId("enlarge").textContent = large ? "Back to the chart" : "Enlarge";
}

function onTap(stage, point, tooth, isOutside) {
  const { review, analysis } = stage.film;
  if (isOutside && tool !== "crop") return;
  if (tool === "ruler") {
    stage.points = stage.points.length === 1 ? [...stage.points, point] : [point];
    measured = stage.points.length === 2 ? stage : null;
    return emit("show");
  }
  if (review.earlier) return;
  if (!tool) return pickTooth(stage.film, point, tooth);
  if (analysis.volume) return;
  if (tool === "mark") review.added = [...review.added, { kind: kinds.value, at: point }];
  else if (stage.points.push(point) < 2) return emit("show");
  else {
    const [xs, ys] = [0, 1].map((axis) => stage.points.map((corner) => corner[axis]).sort((a, b) => a - b));
    if (Math.min(xs[1] - xs[0], ys[1] - ys[0]) < FEWEST_PIXELS) return pickTool("crop");
    review.crop = [xs[0], ys[0], xs[1], ys[1]];
  }
  pickTool(null);
  emit("change");
}

/** A numbered tooth joins the chart. Any other is asked about, and its point and number are then kept as one. */
async function pickTooth(film, point, tooth) {
  const { visit } = page;
  const fdi = tooth?.tooth ?? (await askWhichTooth());
  if (!fdi || visit !== page.visit) return;
  if (!tooth?.tooth || film.analysis.volume) film.options = { ...film.options, tooth: fdi, at: point };
  visit.addTooth(fdi);
  emit("change");
}

/** A film without a scale takes it from something of known length. */
function calibration({ film, rulerPixels }) {
  const field = el("input", {
    id: "known-length",
    type: "number",
    min: 1,
    max: 300,
    step: "any",
    required: true,
    "aria-label": "Its length in mm",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    film.options = { ...film.options, spacing: (field.valueAsNumber / rulerPixels).toPrecision(4) };
    pickTool("ruler");
    emit("change");
  };
  return el(
    "form",
    { class: "row", onsubmit },
    "This film has no scale. Measure something of known length, such as an implant or the sensor's edge. This one is",
    field,
    "mm",
    el("button", {}, "Set the scale"),
  );
}

function measurement(stage) {
  const { millimetres, film } = stage;
  if (!millimetres)
    return stage.rulerPixels < FEWEST_PIXELS ? "Tap two ends that are farther apart." : calibration(stage);
  const { visit, answer } = page;
  const tooth = visit.tooth(stages.today.film?.options.tooth ?? answer?.lead.tooth ?? null);
  const lengths = [...page.keys.values()].filter((key) => key.belongs_to === "tooth" && key.units.includes("mm"));
  const size = millimetres.toFixed(1);
  const record = (key) => () => {
    tooth.values[key.name] = size;
    pickTool(null);
    emit("change");
  };
  const of = tooth?.fdi ? ` of ${numberOf(tooth.fdi)}` : "";
  return [
    el("b", { id: "measured" }, `${film.analysis.approximate ? "About " : ""}${size} mm`),
    tooth && lengths.map((key) => button(`Record as ${key.label}${of}`, record(key), { id: `record-${key.name}` })),
  ];
}

function hint(film) {
  if (tool === "mark") return ["Tap the", kinds];
  if (tool === "ruler") return measured ? measurement(measured) : "Tap the two ends.";
  if (tool !== "crop") return null;
  const whole = () => {
    film.review.crop = null;
    pickTool(null);
    emit("change");
  };
  return ["Tap two opposite corners of the part to print.", film.review.crop && button("Print it whole", whole)];
}

export function showFilms(today, earlier) {
  stages.today.show(today);
  stages.earlier.show(earlier);
  if (measured?.points.length !== 2) measured = null;
  byId("viewer").hidden = !today?.analysis && !earlier?.analysis;
  const flat = Boolean(today?.analysis) && !today.analysis.volume;
  if (!flat && tool !== "ruler") tool = null;
  byId("viewer").dataset.tool = tool ?? "";
  for (const name of Object.keys(TOOLS)) {
    byId(`tool-${name}`).setAttribute("aria-pressed", tool === name);
    byId(`tool-${name}`).hidden = name !== "ruler" && !flat;
  }
  redraw("hint", [tool, measured?.points, measured?.film.analysis.spacing, today?.path, page.answer?.lead.tooth], () =>
    fill(byId("hint"), hint(today)),
  );
  byId("hint").hidden = !tool;
}

export function setUpViewer() {
  const viewer = byId("viewer");
  kinds = select(
    page.vocabulary.mark_kinds.map((kind) => [kind, words(kind).replace("mb2", "MB2")]),
    page.vocabulary.mark_kinds[0],
    { id: "mark-kind", "aria-label": "Kind of mark" },
  );
  const hideMarks = ({ target }) => target.setAttribute("aria-pressed", viewer.classList.toggle("bare"));
  const slider = (name) => {
    const oninput = ({ target }) => viewer.style.setProperty(`--${name}`, target.value);
    return el(
      "label",
      { class: "when-large" },
      sentence(name),
      el("input", { type: "range", min: 0.4, max: 2.5, step: 0.05, value: 1, oninput }),
    );
  };
  const zoom = (label, name, method) =>
    button(label, () => Object.values(stages).forEach((stage) => stage.zoom[method]()), {
      "aria-label": name,
      class: "when-large",
    });
  fill(byId("stages"), stages.today.node, stages.earlier.node);
  fill(
    byId("tools"),
    Object.entries(TOOLS).map(([name, label]) =>
      button(label, () => pickTool(tool === name ? null : name), { id: `tool-${name}` }),
    ),
    el("span", { class: "grow" }),
    zoom("−", "Zoom out", "zoomOut"),
    zoom("+", "Zoom in", "zoomIn"),
    slider("contrast"),
    slider("brightness"),
    button("Hide marks", hideMarks, { id: "hide-marks", "aria-pressed": false }),
    button("Enlarge", () => enlarge(!byId("films").classList.contains("large")), { id: "enlarge" }),
  );
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || document.querySelector("dialog[open]")) return;
    if (tool) pickTool(null);
    else enlarge(false);
  });
}
