// The membership curves of one number, beside their plot.

import { call, newestOnly } from "../shared/api.js";
import { button, byId, el, fill, say, select, sentence, svg, words } from "../shared/dom.js";

const [WIDTH, HEIGHT] = [480, 220];
const NUMBER = /(?<!\w)-?\d*\.?\d+(?:e[-+]?\d+)?/g;
const COLOURS = 4;

const numbersIn = (curve) => (curve.match(NUMBER) ?? []).map(Number);
const shapeOf = (curve) => curve.replace(NUMBER, "{}");
const written = (shape, numbers) => numbers.reduce((text, number) => text.replace("{}", number), shape);
const rounded = (number) => Number(number.toPrecision(3));

export class CurvesView {
  #chosen = 0;
  #span = [0, 1];

  constructor(draft) {
    this.draft = draft;
  }

  get #number() {
    return this.draft.base.numbers[this.#chosen];
  }

  get #places() {
    const { block, name, terms } = this.#number;
    return Object.keys(terms).map((term) => ({ block, variable: name, term }));
  }

  show(view) {
    const options = this.draft.base.numbers.map(({ block, label }, place) => [
      place,
      `${sentence(label)} (${words(block)})`,
    ]);
    if (!this.#number) this.#chosen = 0;
    if (!this.#number) return fill(view, el("p", {}, "These rules have no curves."));
    const onchange = ({ target }) => {
      this.#chosen = Number(target.value);
      this.#redraw();
    };
    fill(
      view,
      el(
        "div",
        { class: "row" },
        el("h2", {}, "Curves"),
        select(options, this.#chosen, { id: "number", "aria-label": "Number", onchange }),
      ),
      el("p", { class: "muted" }, "A curve says how far a number counts as a word: 0 is not at all, and 1 is fully."),
      el(
        "div",
        { class: "scroll curves" },
        el("div", { id: "terms", class: "stack" }),
        el(
          "figure",
          { id: "plot", class: "stack" },
          el("div", { id: "drawing" }),
          el("p", { id: "plot-error", class: "message bad", role: "alert", hidden: true }),
        ),
      ),
    );
    return this.#redraw();
  }

  /** The plot covers the number's range or, where the curves use little of that, the part that they use. */
  #fitSpan() {
    const [low, high] = this.#number.range;
    const used = Math.max(
      ...this.#places.flatMap((place) => [this.draft.saved(place), this.draft.now(place)].flatMap(numbersIn)),
    );
    this.#span = [low, used > low ? Math.min(high, low + 2 * (used - low)) : high];
  }

  #redraw() {
    this.#fitSpan();
    fill(
      byId("terms"),
      this.#places.map((place, colour) => this.#term(place, colour % COLOURS)),
    );
    this.#plot();
  }

  #term(place, colour) {
    const [shape, numbers] = [shapeOf(this.draft.now(place)), numbersIn(this.draft.now(place))];
    const changed = () => this.draft.now(place) !== this.draft.saved(place);
    const replace = (curve) => {
      this.draft.set(place, curve);
      this.#redraw();
    };
    const undo = button("Undo", () => replace(this.draft.saved(place)), { class: "quiet", disabled: !changed() });
    const parameter = (name, index) => {
      const oninput = ({ target }) => {
        if (Number.isNaN(target.valueAsNumber)) return;
        numbers[index] = (target === slider ? field : slider).value = target.valueAsNumber;
        this.draft.set(place, written(shape, numbers));
        undo.disabled = !card.classList.toggle("changed", changed());
        if (numbers[index] > this.#span[1]) this.#fitSpan();
        this.#plot();
      };
      const [min, max] = this.#span;
      const common = { value: numbers[index], "aria-label": `${place.term}: ${name}`, oninput };
      const slider = el("input", {
        type: "range",
        min,
        max,
        step: 10 ** Math.floor(Math.log10((max - min) / 30)),
        tabindex: -1,
        ...common,
      });
      const field = el("input", { id: `${place.term}-${index}`, type: "number", step: "any", ...common });
      return el("label", {}, name, slider, field);
    };
    const shapes = [...new Set([...this.draft.base.shapes, shape])].map((form) => [form, form.replaceAll("{}", "…")]);
    const onchange = ({ target }) => replace(this.#reshaped(target.value, shape, numbers));
    const card = el(
      "div",
      { class: `curve colour-${colour}${changed() ? " changed" : ""}` },
      el(
        "div",
        { class: "row" },
        el("b", { class: "grow" }, sentence(words(place.term))),
        select(shapes, shape, { id: `${place.term}-shape`, "aria-label": `${place.term}: shape`, onchange }),
        undo,
      ),
      shape
        .split("{}")
        .slice(0, -1)
        .map((name, index) => parameter(name.trim(), index)),
    );
    return card;
  }

  /** A curve of another shape, over the same stretch. */
  #reshaped(shape, oldShape, numbers) {
    const isBell = (form) => form.startsWith("bell");
    const [low, high] = isBell(oldShape)
      ? [numbers[1] - 2 * numbers[0], numbers[1] + 2 * numbers[0]]
      : [numbers[0], numbers.at(-1)];
    const size = shape.split("{}").length - 1;
    const spread = Array.from({ length: size }, (_, index) => low + ((high - low) * index) / (size - 1));
    return written(shape, (isBell(shape) ? [(high - low) / 4, (low + high) / 2] : spread).map(rounded));
  }

  #heights = newestOnly((curves, [low, high]) => call("/v1/rules/plot", { curves, low, high }));

  async #plot() {
    const [places, span, drawing, fault] = [this.#places, this.#span, byId("drawing"), byId("plot-error")];
    try {
      const { curves } = await this.#heights([...places.map(this.draft.now), ...places.map(this.draft.saved)], span);
      fill(
        drawing,
        plot(
          places.map(({ term }) => term),
          curves,
          span,
          this.#number.label,
        ),
        el("small", {}, "A dashed line is the curve now in force."),
      );
      say(fault, null);
    } catch (error) {
      say(fault, sentence(error.message));
    }
  }
}

/** `curves` are the heights of each term as drafted, and then of each as saved. */
function plot(terms, curves, [low, high], label) {
  const x = (share) => (share * WIDTH).toFixed(1);
  const y = (height) => ((1 - height) * HEIGHT).toFixed(1);
  const line = (heights, index) =>
    svg("polyline", {
      class: `colour-${(index % terms.length) % COLOURS}${index < terms.length ? "" : " before"}`,
      points: heights.map((height, place) => `${x(place / (heights.length - 1))},${y(height)}`).join(" "),
    });
  const name = (term, index) => {
    const [heights, top] = [curves[index], Math.max(...curves[index])];
    const middle = (heights.indexOf(top) + heights.lastIndexOf(top)) / 2 / (heights.length - 1);
    return svg("text", { class: `name colour-${index % COLOURS}`, x: x(middle), y: -10 }, words(term));
  };
  return svg(
    "svg",
    { viewBox: `-36 -28 ${WIDTH + 72} ${HEIGHT + 72}`, role: "img", "aria-label": `The curves of ${label}` },
    [0, 0.5, 1].map((level) => [
      svg("line", { x2: WIDTH, y1: y(level), y2: y(level) }),
      svg("text", { x: -18, y: y(level), dy: 4 }, level),
    ]),
    [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => [
      svg("line", { x1: x(share), x2: x(share), y2: HEIGHT }),
      svg("text", { x: x(share), y: HEIGHT + 18 }, rounded(low + share * (high - low))),
    ]),
    svg("text", { x: WIDTH / 2, y: HEIGHT + 38 }, sentence(label)),
    curves.map(line),
    terms.map(name),
  );
}
