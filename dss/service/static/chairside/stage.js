// One film on the screen: its picture, its marks and what a tool is drawing. A volume has slices and pictures.

import { button, el, fill, select, svg } from "../shared/dom.js";
import { labels } from "./labels.js";
import { emit, numberOf, page, toothOf } from "./page.js";
import { PanZoom } from "./panzoom.js";

const VIEW_NAMES = { canal: "Canals", root_fracture: "Cracks" };
const SLICES = "slices";

const cornersOf = ([x0, y0, x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

export class Stage {
  film = null;
  /** The points that the ruler or the crop has been given, in the picture. */
  points = [];
  #view = SLICES;
  #slice = 0;
  #analysis = null;
  #loading = "";
  #size = [1, 1];
  #labels = [];
  #drawn = "";

  /** `onTap` gets this stage, the nearest point in the file's pixels, the tooth tapped, and whether the tap missed the film. */
  constructor(onTap) {
    this.picture = svg("image", { class: "picture", preserveAspectRatio: "none" });
    this.mask = svg("image", { class: "marks", preserveAspectRatio: "none" });
    this.marks = svg("g", { class: "marks" });
    this.labels = svg("g", { class: "marks" });
    this.drawing = svg("g", { class: "drawing" });
    const canvas = svg(
      "svg",
      { tabindex: 0, "aria-label": "The film" },
      this.picture,
      this.mask,
      this.marks,
      this.labels,
      this.drawing,
    );
    this.sides = el("div", { class: "sides" });
    this.slider = el("input", {
      type: "range",
      "aria-label": "Slice",
      oninput: () => this.goToSlice(this.slider.valueAsNumber),
    });
    this.sliceNumber = el("small");
    this.volumeBar = el("div", { class: "row volume" });
    this.node = el("figure", { class: "stage" }, this.sides, canvas, this.volumeBar);
    const tap = (point, target) => {
      const within = point.map((value, axis) => Math.max(0, Math.min(this.#size[axis] - 1, value)));
      const isOutside = within.some((value, axis) => Math.abs(value - point[axis]) > 1);
      if (this.#view === SLICES || target.tooth)
        onTap(this, target.tooth?.at ?? this.#toFile(within), target.tooth, isOutside);
    };
    this.zoom = new PanZoom(canvas, tap, ({ deltaY }) => {
      if (!this.#analysis.volume || this.#view !== SLICES) return false;
      this.goToSlice(this.#slice + Math.sign(deltaY));
      return true;
    });
    canvas.addEventListener("scaled", () => this.#drawLabels());
  }

  #toFile(point) {
    const { volume, offset, step } = this.#analysis;
    return (volume ? [...point, this.#slice] : point).map((value, axis) => offset[axis] + Math.floor(value) * step);
  }

  #fromFile = (point) => point.map((value, axis) => (value - this.#analysis.offset[axis]) / this.#analysis.step);

  /** The teeth that can be tapped on one of a volume's pictures. */
  #overviewTeeth = (view) => this.#analysis.findings.filter((each) => each.plugin === view && each.overview_box);

  show(film) {
    const analysis = film?.analysis;
    this.node.hidden = !analysis;
    if (film !== this.film) this.points = [];
    const isNew = film !== this.film || !this.#analysis || (analysis?.volume && analysis !== this.#analysis);
    [this.film, this.#analysis] = [film, analysis];
    if (!analysis) return;
    if (isNew) {
      this.picture.removeAttribute("href");
      const { at } = film.options;
      this.#slice = Math.floor(analysis.volume && at ? this.#fromFile(at)[2] : analysis.size[2] / 2);
      this.#view = (!at && analysis.pictures.find((view) => this.#overviewTeeth(view).length)) || SLICES;
      this.#size = [0, 0];
      this.#buildVolumeBar();
    }
    this.draw();
  }

  #viewName(view) {
    if (this.#overviewTeeth(view).length) return "Overview";
    return VIEW_NAMES[this.#analysis.findings.find((each) => each.plugin === view && each.kind in VIEW_NAMES)?.kind];
  }

  #buildVolumeBar() {
    const { volume, pictures, size } = this.#analysis;
    this.volumeBar.hidden = !volume;
    this.slider.max = size[2] - 1;
    const names = pictures.map((view, index) => [view, this.#viewName(view) ?? `Sections ${index + 1}`]);
    const onchange = ({ target }) => {
      this.#view = target.value;
      this.draw();
    };
    this.views = select([[SLICES, "Slices"], ...names], this.#view, { "aria-label": "View", onchange });
    const another = () => {
      this.film.options = { ...this.film.options, at: null, tooth: null };
      emit("change");
    };
    fill(
      this.volumeBar,
      this.views,
      this.slider,
      this.sliceNumber,
      this.film.options.at && button("Another tooth", another),
    );
  }

  goToSlice(slice) {
    this.#slice = Math.max(0, Math.min(this.#analysis.size[2] - 1, slice));
    this.#view = this.views.value = SLICES;
    this.draw();
  }

  /** Go to the middle slice of a mark in a volume. */
  goToMark({ slices }) {
    if (slices) this.goToSlice(Math.round(this.#fromFile([0, 0, (slices[0] + slices[1]) / 2])[2]));
  }

  async #load() {
    const { film } = this;
    const { id, masks, pictures, size } = this.#analysis;
    const isSlice = this.#view === SLICES;
    const part = isSlice ? `slices/${this.#slice}` : `pictures/${pictures.indexOf(this.#view)}`;
    const withMask = isSlice && masks && !film.review.dismissed.length;
    const wanted = `${id} ${part} ${withMask}`;
    if (wanted === this.#loading && this.picture.hasAttribute("href")) return;
    this.#loading = wanted;
    try {
      const [address, mask] = await Promise.all([film.picture(part), withMask && film.picture(`masks/${this.#slice}`)]);
      const image = el("img", { src: address });
      await image.decode();
      if (wanted !== this.#loading) return;
      const sides = isSlice ? size.slice(0, 2) : [image.naturalWidth, image.naturalHeight];
      for (const [node, href] of [
        [this.picture, address],
        [this.mask, mask],
      ]) {
        if (href) node.setAttribute("href", href);
        node.setAttribute("display", href ? "inline" : "none");
        node.setAttribute("width", sides[0]);
        node.setAttribute("height", sides[1]);
      }
      if (sides.join() !== this.#size.join()) this.zoom.reset((this.#size = sides));
      this.node.style.setProperty("--shape", Math.max(1.15, sides[0] / sides[1]));
    } catch (error) {
      if (wanted === this.#loading) this.#loading = "";
      if (error.status !== 404 || id !== film.analysis.id || !film.isReady(page.visit)) return;
      film.lapse();
      emit("change");
    }
  }

  draw() {
    const { film } = this;
    const seen = film.review.earlier ? null : page.answer?.films[film.path];
    const isSlice = this.#view === SLICES;
    this.#load();
    this.slider.value = this.#slice;
    this.slider.hidden = this.sliceNumber.hidden = !isSlice;
    this.sliceNumber.textContent = `Slice ${(this.#toFile([0, 0])[2] ?? 0) + 1}`;
    const sides = film.review.earlier ? ["Earlier film", "", ""] : isSlice && seen ? seen.sides : ["\xa0"];
    fill(
      this.sides,
      sides.map((text) => el("span", {}, text)),
    );
    const drawn = JSON.stringify([seen, this.#view, this.#slice, page.notation, film.analysis.id]);
    if (drawn !== this.#drawn) {
      [this.#drawn, this.#labels] = [drawn, []];
      fill(this.marks, isSlice ? seen && this.#findings(seen) : this.#overview());
      this.#drawLabels();
    }
    fill(this.drawing, isSlice && this.#tools());
  }

  #drawLabels() {
    fill(this.labels, labels(this.#labels, this.zoom.pixel));
  }

  #overview() {
    return this.#overviewTeeth(this.#view).map(({ overview_box, tooth, at }) =>
      Object.assign(svg("polygon", { class: "tooth hotspot", points: cornersOf(overview_box).join(" ") }), {
        tooth: { tooth, at },
      }),
    );
  }

  #findings({ teeth, marks, counts_for }) {
    const { volume } = this.#analysis;
    const z = this.#toFile([0, 0])[2];
    const points = ({ outline, box }) => (outline.length > 1 ? outline : cornersOf(box)).map(this.#fromFile).join(" ");
    const shown = marks.filter(({ negative, slices }) => !negative && (!slices || (slices[0] <= z && z <= slices[1])));
    const outlined = volume ? [] : teeth;
    const number = ({ tooth, taken, box: [x0, y0, x1, y1] }) => {
      const at = [(x0 + x1) / 2, y0 + (y1 - y0) * (toothOf(tooth).jaw === "upper" ? 0.25 : 0.75)];
      return { text: numberOf(tooth), at, kind: taken ? "number taken" : "number" };
    };
    const letter = ({ letter, colour, box }) => ({
      text: letter,
      at: this.#fromFile([box[2], box[1]]),
      colour,
      kind: "letter",
    });
    const { at, tooth: meant } = this.film.options;
    const pointed =
      volume && at && meant
        ? [{ text: numberOf(meant), at: this.#fromFile(at).slice(0, 2), kind: "number taken" }]
        : [];
    const numbers = (wanted) => outlined.filter(({ tooth, taken }) => tooth && taken === wanted).map(number);
    this.#labels = [
      ...pointed,
      ...numbers(true),
      ...shown.filter((mark) => mark.letter).map(letter),
      ...numbers(false),
    ];
    const isAside = (mark) => !mark.letter && !mark.added.length && !counts_for.includes(mark.tooth);
    return [
      outlined.map((tooth) =>
        Object.assign(
          svg("polygon", {
            class: tooth.taken ? "tooth taken" : "tooth",
            points: points(tooth),
            "data-fdi": tooth.tooth,
          }),
          { tooth },
        ),
      ),
      shown.map((mark) =>
        svg("polygon", {
          class: `${mark.letter ? "lesion" : "treatment"}${mark.doubtful ? " doubtful" : ""}${isAside(mark) ? " aside" : ""}`,
          stroke: mark.colour,
          points: points(mark),
        }),
      ),
    ];
  }

  #tools() {
    const { crop } = this.film.review;
    const [width, height] = this.#analysis.size;
    const points = this.points.map((point) => this.#fromFile(point.slice(0, 2)));
    return [
      crop &&
        svg("path", {
          class: "cropped",
          d: `M${cornersOf([0, 0, width, height]).join(" ")}Z M${cornersOf(crop).join(" ")}Z`,
        }),
      svg("polyline", { class: "ruler", points: points.join(" ") }),
      points.map(([x, y]) => svg("path", { class: "ruler end", d: `M${x} ${y}h0` })),
    ];
  }

  get rulerPixels() {
    const [from, to] = this.points;
    return Math.hypot(...from.map((value, axis) => value - to[axis]));
  }

  /** The distance between the ruler's two points in millimetres, or null if the film has no scale. */
  get millimetres() {
    const [[from, to], { spacing, step }] = [this.points, this.#analysis];
    return spacing && Math.hypot(...from.map((value, axis) => ((value - to[axis]) / step) * spacing[axis]));
  }
}
