// The curves that put a number into words: drawn, and edited as the number at which each word starts to apply.

import { attempt, el, fill, inBackground, sentence, svg, words } from "../shared/dom.js";
import { ask, latest } from "./api.js";

const NUMBER = /(?<![a-z])-?\d+\.?\d*(?:e[+-]?\d+)?/gi;
const SLOPE = /^(rises|falls)( smoothly)? from (\S+) to (\S+)$/i;
const [WIDTH, HEIGHT, TOP, BOTTOM, SIDE] = [520, 132, 22, 24, 14];
const COLOURS = 6;

const rounded = (number) => Number(number.toPrecision(10));

function slopeOf(curve) {
  const [, direction, smoothly = "", from, to] = curve.match(SLOPE) ?? [];
  return (
    direction && {
      direction: direction.toLowerCase(),
      smoothly,
      at: rounded((+from + +to) / 2),
      spread: rounded((to - from) / 2),
    }
  );
}

/** A drawing of curves by their words. `draw()` renews it. */
export function curvePlot(curves, range, unit = "") {
  const node = el("figure", { class: "plot" });
  const draw = latest(async () => {
    const terms = Object.entries(curves());
    const numbers = terms.flatMap(([, curve]) => curve.match(NUMBER)?.map(Number) ?? []);
    const margin = (Math.max(...numbers) - Math.min(...numbers)) / 4 || 1;
    const [low, high] = [
      Math.max(range[0], Math.min(...numbers) - margin),
      Math.min(range[1], Math.max(...numbers) + margin),
    ];
    const plotted = await ask("plot", { curves: terms.map(([, curve]) => curve), low, high }).catch(() => null);
    if (plotted) fill(node, drawing(terms, plotted.curves, low, high, unit));
  }, 50);
  inBackground(draw);
  return { node, draw };
}

function drawing(terms, heights, low, high, unit) {
  const x = (value) => SIDE + ((value - low) / (high - low)) * (WIDTH - 2 * SIDE);
  const y = (height) => HEIGHT - BOTTOM - height * (HEIGHT - TOP - BOTTOM);
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [5, 2, 1].map((each) => each * power).find((each) => (high - low) / each >= 4);
  const ticks = Array.from({ length: 12 }, (_, n) => rounded((Math.ceil(low / step) + n) * step)).filter(
    (tick) => tick <= high,
  );
  const curve = ([term, text], index) => {
    const points = heights[index].map(
      (height, n, all) => `${x(low + ((high - low) * n) / (all.length - 1))},${y(height)}`,
    );
    const slope = slopeOf(text);
    return svg(
      "g",
      { class: `curve-${index % COLOURS}` },
      svg("polygon", { points: `${x(low)},${y(0)} ${points.join(" ")} ${x(high)},${y(0)}` }),
      svg("polyline", { points: points.join(" ") }),
      slope && svg("line", { x1: x(slope.at), x2: x(slope.at), y1: y(0), y2: y(0.5) }),
      slope && svg("circle", { cx: x(slope.at), cy: y(0.5), r: 4 }),
    );
  };
  const key = ([term, text], index) => {
    const slope = slopeOf(text);
    const limit = slope && ` ${slope.direction === "rises" ? "from" : "up to"} ${slope.at} ${unit}`;
    return el("span", { class: `curve-${index % COLOURS}` }, sentence(words(term)), limit);
  };
  return [
    svg(
      "svg",
      {
        viewBox: `0 ${TOP - 8} ${WIDTH} ${HEIGHT - TOP + 8}`,
        role: "img",
        "aria-label": "How strongly each word applies to each number",
      },
      svg("line", { class: "axis", x1: SIDE, x2: WIDTH - SIDE, y1: y(0), y2: y(0) }),
      terms.map(curve),
      ticks.map((tick) => svg("text", { x: x(tick), y: HEIGHT - 8 }, tick)),
    ),
    el("figcaption", {}, terms.map(key)),
  ];
}

/** Controls for `terms`, which they change in place, above their drawing. */
export function curveEditor(terms, range) {
  const plot = curvePlot(() => terms, range);
  const input = (value, label, set, min) => {
    const oninput = ({ target }) => target.checkValidity() && (set(target.valueAsNumber), attempt(plot.draw));
    return el("input", {
      type: "number",
      step: "any",
      min,
      required: true,
      class: "number",
      "aria-label": label,
      value,
      oninput,
    });
  };
  const row = (term) => {
    const slope = slopeOf(terms[term]);
    const name = el("b", {}, sentence(words(term)));
    if (!slope) {
      const [texts, numbers] = [terms[term].split(NUMBER), terms[term].match(NUMBER)];
      const set = (index) => (value) => {
        numbers[index] = value;
        terms[term] = texts.map((text, n) => text + (numbers[n] ?? "")).join("");
      };
      return el(
        "div",
        { class: "row" },
        name,
        numbers.map((number, n) => [texts[n], input(number, `${words(term)} ${texts[n]}`, set(n))]),
      );
    }
    const set = (part) => (value) => {
      slope[part] = value;
      terms[term] =
        `${slope.direction}${slope.smoothly} from ${rounded(slope.at - slope.spread)} to ${rounded(slope.at + slope.spread)}`;
    };
    const limit = slope.direction === "rises" ? "from" : "up to";
    return el(
      "div",
      { class: "row" },
      [name, limit, input(slope.at, `${words(term)} ${limit}`, set("at"))],
      [
        el("span", { class: "muted" }, "give or take"),
        input(slope.spread, `${words(term)}, give or take`, set("spread"), 0),
      ],
    );
  };
  return el("div", { class: "curves stack" }, Object.keys(terms).map(row), plot.node);
}
