// The picture, with the teeth and marks drawn over it. Its coordinates are those of the file.

import { newestOnly } from "../shared/api.js";
import { byId, fill, say, svg } from "../shared/dom.js";
import { PanZoom } from "./panzoom.js";

export class Viewer {
  #image = null;
  #takenBox = null;
  #view = new PanZoom(byId("stage"), (point, target) => this.#tap(point, target));

  /** `onPoint` gets a point of the file, and the FDI number that a plugin gave the tooth there. */
  constructor(onPoint, numberOf) {
    Object.assign(this, { onPoint, numberOf });
    byId("zoom-in").onclick = this.#view.zoomIn;
    byId("zoom-out").onclick = this.#view.zoomOut;
    byId("reset-view").onclick = () => this.#reset();
    byId("contrast").oninput = byId("brightness").oninput = () => this.#shade();
    byId("show-marks").onclick = () => this.#showMarks(byId("overlay").classList.contains("off"));
    byId("slice").oninput = () => this.#load();
  }

  show(image) {
    this.#image = image;
    byId("viewer").hidden = true;
    for (const id of ["pixels", "mask"]) setPicture(byId(id), null);
    if (!image) return;
    const {
      size: [width, height, depth],
      offset,
      volume,
    } = image.analysis;
    for (const id of ["pixels", "mask"]) {
      byId(id).setAttribute("width", width);
      byId(id).setAttribute("height", height);
    }
    byId("shapes").setAttribute("transform", `translate(${-offset[0]} ${-offset[1]})`);
    byId("slicing").hidden = !volume;
    byId("slice").max = depth - 1;
    byId("viewer").hidden = false;
    this.#takenBox = null;
    this.#showMarks(true);
    this.#reset([width, height]);
    this.goTo(image.marks.find((mark) => mark.slices && !image.isUnlikely(mark)));
  }

  /** Show the middle slice of a mark, or else of the volume. */
  goTo(mark) {
    const { size, offset } = this.#image.analysis;
    byId("slice").value = Math.floor(
      mark?.slices ? (mark.slices[0] + mark.slices[1]) / 2 - offset[2] : (size[2] - 1) / 2,
    );
    this.#load();
  }

  /** `takenBox` is the box of the tooth whose marks reach the rules. */
  draw(takenBox = this.#takenBox) {
    this.#takenBox = takenBox;
    const { analysis, marks, verdicts, point } = this.#image;
    const here = ({ id, slices }) =>
      verdicts.get(id) !== "dismissed" && (!slices || (slices[0] <= this.#z && this.#z <= slices[1]));
    const lesion = (mark) => mark.kind !== "tooth" && here(mark) && !this.#image.isUnlikely(mark);
    fill(
      byId("shapes"),
      analysis.findings.filter(({ id }) => analysis.teeth.includes(id)).map((tooth) => this.#tooth(tooth)),
      analysis.findings.filter(lesion).map((mark) => {
        const [left, top, right, bottom] = mark.box;
        const number = marks.indexOf(mark) + 1;
        // Labels of the two sorts go on opposite sides, so that two plugins' labels on one lesion stay apart.
        const place = mark.simulated ? { y: bottom, dy: "1.1em" } : { y: top, dy: "-.4em" };
        const classes = [
          mark.kind === "restoration" && mark.kind,
          mark.simulated && "simulated",
          verdicts.get(mark.id),
        ];
        return svg(
          "g",
          { class: ["lesion", ...classes].filter(Boolean).join(" "), "pointer-events": "none" },
          outline(mark),
          number > 0 && svg("text", { x: (left + right) / 2, ...place }, number),
        );
      }),
      point && svg("circle", { cx: point[0], cy: point[1], r: 3 }),
    );
  }

  #tooth(tooth) {
    const [left, top, right, bottom] = tooth.box;
    const middle = [(left + right) / 2, (top + bottom) / 2];
    const onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.#point(middle, tooth.tooth);
    };
    const taken = String(tooth.box) === String(this.#takenBox);
    const name = { "aria-label": `Take ${tooth.tooth ? `FDI ${tooth.tooth}` : "this tooth"}`, "data-fdi": tooth.tooth };
    const shape = svg(
      "g",
      {
        id: `shape-${tooth.id}`,
        class: `tooth${taken ? " taken" : ""}`,
        role: "button",
        tabindex: 0,
        onkeydown,
        ...name,
      },
      outline(tooth),
      tooth.tooth && svg("text", { x: middle[0], y: middle[1] }, this.numberOf(tooth.tooth)),
    );
    shape.style.setProperty("--room", `${(right - left) * 0.65}px`); // keeps the numbers of narrow teeth apart
    return shape;
  }

  get #z() {
    return byId("slice").valueAsNumber + this.#image.analysis.offset[2];
  }

  #tap([x, y], target) {
    const { size, offset } = this.#image.analysis;
    if (x < 0 || y < 0 || x >= size[0] || y >= size[1]) return;
    this.#point([x + offset[0], y + offset[1]], target.closest(".tooth")?.dataset.fdi);
  }

  #point(point, fdi) {
    this.onPoint([...point.map(Math.floor), ...(this.#image.analysis.volume ? [this.#z] : [])], fdi);
  }

  #fetch = newestOnly((image, slice) =>
    Promise.all([image.picture("slices", slice), image.analysis.masks ? image.picture("masks", slice) : null]),
  );

  async #load() {
    const image = this.#image;
    byId("slice-number").value = this.#z;
    try {
      const [pixels, mask] = await this.#fetch(image, byId("slice").value);
      if (image !== this.#image) return;
      setPicture(byId("pixels"), pixels);
      setPicture(byId("mask"), mask);
      this.draw();
    } catch (error) {
      if (image === this.#image) say(byId("image-error"), error.message);
    }
  }

  #reset(size) {
    this.#view.reset(size);
    byId("contrast").value = byId("brightness").value = 1;
    this.#shade();
  }

  #shade() {
    byId("pixels").style.filter = `brightness(${byId("brightness").value}) contrast(${byId("contrast").value})`;
  }

  #showMarks(shown) {
    byId("overlay").classList.toggle("off", !shown);
    byId("show-marks").setAttribute("aria-pressed", shown);
  }
}

function outline({ outline, box: [left, top, right, bottom] }) {
  const points =
    outline.length > 1
      ? outline
      : [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ];
  return svg("polygon", { points: points.join(" ") });
}

function setPicture(node, blob) {
  URL.revokeObjectURL(node.getAttribute("href"));
  if (blob) node.setAttribute("href", URL.createObjectURL(blob));
  else node.removeAttribute("href");
}
