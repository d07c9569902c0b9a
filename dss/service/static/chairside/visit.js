// The visit on the page, and the visit file that it makes. Values are kept as they were typed.

const TEXTS = ["reference", "date", "notes", "dentist_diagnosis", "dentist_plan"];

const blankTooth = (fdi = null) => ({ fdi, values: {}, notes: "" });
const filled = (entries) => Object.fromEntries(Object.entries(entries).filter(([, value]) => value?.trim()));

export const hasFindings = (tooth) => Object.keys(tooth.values).length > 0 || tooth.notes !== "";

/** Today, where the browser is. */
export const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

export class Visit {
  texts = Object.fromEntries(TEXTS.map((name) => [name, ""]));
  /** The findings of the patient and the complaint. */
  general = {};
  /** Never empty. Until a tooth is picked, there is one without a number. */
  teeth = [blankTooth()];
  films = [];

  get numbers() {
    return this.teeth.map(({ fdi }) => fdi).filter(Boolean);
  }

  get hasFindings() {
    return Object.keys(this.general).length > 0 || this.teeth.some(hasFindings);
  }

  /** Whether it holds anything of a patient besides the reference. */
  get isBegun() {
    const { reference, date, ...written } = this.texts;
    return this.hasFindings || this.films.length > 0 || Object.values(written).some(Boolean);
  }

  tooth(fdi) {
    return this.teeth.find((tooth) => tooth.fdi === fdi);
  }

  /** What was recorded before any tooth was picked goes to the first. */
  addTooth(fdi) {
    if (this.tooth(fdi)) return;
    if (this.tooth(null)) this.teeth = [{ ...this.teeth[0], fdi }];
    else this.teeth = [...this.teeth, blankTooth(fdi)];
  }

  removeTooth(fdi) {
    const others = this.teeth.filter((tooth) => tooth.fdi !== fdi);
    this.teeth = others.length ? others : [blankTooth()];
  }

  /** The findings alone, with nothing that tells who the patient is. */
  chart(withNotes = false) {
    if (!this.numbers.length) return { ...this.general, ...this.teeth[0].values };
    const entry = ({ fdi, values, notes }) => [`FDI ${fdi}`, { ...values, ...(withNotes && filled({ notes })) }];
    return { ...this.general, teeth: Object.fromEntries(this.teeth.map(entry)) };
  }

  /** `notation` is how its documents number the teeth. */
  toFile(notation) {
    const images = this.films.map((film) => film.toEntry());
    return { version: 1, date: today(), notation, ...filled(this.texts), ...this.chart(true), images };
  }
}
