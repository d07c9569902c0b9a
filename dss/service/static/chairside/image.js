// One image file, its analysis and the dentist's review of the marks.
// The page keeps the file. The service holds the analysis for a few minutes, and gets the file again if it has let go.

import { call, request } from "../shared/api.js";

export class CaseImage {
  /** "confirmed" or "dismissed", by the id of a mark. */
  verdicts = new Map();
  /** Whether each mark lay on the tooth in question when it was last in the evidence. */
  onTooth = new Map();
  /** The pixel that was clicked in a 2-D image. */
  point = null;
  #sending = null;
  #released = false;

  /** `options` are the further fields of POST /v1/images. */
  constructor(file, options) {
    this.file = file;
    this.options = options;
  }

  analyse() {
    const form = new FormData();
    form.append("image", this.file, "image");
    for (const [name, value] of Object.entries(this.options)) form.append(name, value);
    this.#sending ??= call("/v1/images", form)
      .then((analysis) => {
        if (this.analysis && !sameMarks(this.analysis, analysis)) this.verdicts.clear();
        this.analysis = analysis;
        if (this.#released) this.release();
      })
      .finally(() => (this.#sending = null));
    return this.#sending;
  }

  /** The `image` of a request for a diagnosis. */
  get reference() {
    const dismissed = [...this.verdicts].filter(([, verdict]) => verdict === "dismissed").map(([id]) => id);
    return { id: this.analysis.id, dismissed, at: this.point };
  }

  /** The marks that a dentist reviews, in the order of their numbers. */
  get marks() {
    return this.analysis.findings.filter(({ kind }) => kind !== "restoration" && kind !== "tooth");
  }

  /** A volume's findings are listed however improbable, unlike lesions; such a one must not look like a mark. */
  isUnlikely = (mark) => this.analysis.volume && mark.probability < 0.5;

  /** Run a request that needs the service to hold this image. */
  async whileHeld(job) {
    try {
      return await job();
    } catch (error) {
      if (error.status !== 404 || this.#released) throw error;
      await this.analyse();
      return job();
    }
  }

  async picture(layer, slice) {
    return (await this.whileHeld(() => request(`/v1/images/${this.analysis.id}/${layer}/${slice}`))).blob();
  }

  release() {
    this.#released = true;
    if (!this.analysis) return;
    // If this fails, the service drops the image when its time is up.
    request(`/v1/images/${this.analysis.id}`, undefined, { method: "DELETE", keepalive: true }).catch(() => {});
  }
}

const sameMarks = (one, other) => JSON.stringify(one.findings) === JSON.stringify(other.findings);
