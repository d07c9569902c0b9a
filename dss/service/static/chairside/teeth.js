// The tooth chart, as the dentist faces the patient.

import { button, byId, el, fill, sentence } from "../shared/dom.js";

export class ToothChart {
  #teeth = [];
  #chosen = null;

  /** `onPick` gets an FDI number, or null when the chosen tooth is picked again. */
  constructor(onPick, onNotation) {
    this.onPick = onPick;
    byId("notation").value = localStorage.notation ?? "fdi";
    byId("notation").onchange = (event) => {
      localStorage.notation = event.target.value;
      this.#draw();
      onNotation();
    };
    byId("primary").onchange = () => this.#draw();
    byId("teeth").onkeydown = (event) => this.#move(event);
  }

  show(teeth, fdi) {
    this.#teeth = teeth;
    this.#chosen = teeth.find((tooth) => tooth.fdi === fdi);
    if (this.#chosen) byId("primary").checked = this.#chosen.dentition === "primary";
    this.#draw();
  }

  /** An FDI number in the notation of the chart. */
  numberOf = (fdi) => this.#teeth.find((tooth) => tooth.fdi === fdi)[byId("notation").value];

  #draw() {
    const quadrant = (number) =>
      this.#teeth.filter(({ fdi }) => +fdi[0] === number + (byId("primary").checked ? 4 : 0));
    const jaws = [
      [1, 2],
      [4, 3],
    ].map(([right, left]) => [...quadrant(right).reverse(), ...quadrant(left)]);
    const entry = jaws.flat().includes(this.#chosen) ? this.#chosen : jaws[0][0];
    fill(
      byId("teeth"),
      jaws.map((jaw) =>
        el(
          "div",
          {},
          jaw.map((tooth, place) =>
            button(tooth[byId("notation").value], () => this.onPick(tooth === this.#chosen ? null : tooth.fdi), {
              id: `tooth-${tooth.fdi}`,
              class: place === jaw.length / 2 && "midline",
              title: sentence(tooth.name),
              tabindex: tooth === entry ? 0 : -1,
              "aria-label": `${tooth[byId("notation").value]}, ${tooth.name}`,
              "aria-pressed": tooth === this.#chosen,
            }),
          ),
        ),
      ),
    );
    byId("tooth-name").textContent = this.#chosen ? sentence(this.#chosen.name) : "No tooth chosen";
  }

  #move(event) {
    const buttons = [...byId("teeth").querySelectorAll("button")];
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -buttons.length / 2, ArrowDown: buttons.length / 2 }[
      event.key
    ];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.target) + step]?.focus();
  }
}
