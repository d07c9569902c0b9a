// One film: its file, what the dentist said of it, and the analysis that the service holds for a while.

import { call, request } from "../shared/api.js";

const UPLOADS_AT_ONCE = 2;
/** Only a guess, which saves analysing most volumes twice. */
const LOOKS_LIKE_A_VOLUME = /\.(nii|gz|nrrd|zip)$/i;
/** For each option of the command line: what it is called here, and what to do here in its place. */
const OPTIONS = {
  at: ["the point", "tap the tooth meant"],
  spacing: ["the pixel size", "give the pixel size in mm"],
  modality: ["the kind of image", "say which kind of image it is"],
  series: ["the series", "give the number of the one meant"],
};
const OPTION = `--(${Object.keys(OPTIONS).join("|")})\\b`;

/** A message may end in a clause on which option to use. The options' names are stable, and its wording is not. */
export const forThePage = (text) =>
  text
    .replace(new RegExp(`; [^;\\n]*${OPTION}[^;:\\n]*`, "g"), (_, name) => `; ${OPTIONS[name][1]}`)
    .replace(new RegExp(OPTION, "g"), (_, name) => OPTIONS[name][0]);

const queues = Array.from({ length: UPLOADS_AT_ONCE }, () => Promise.resolve());
let made = 0;

function inTurn(job) {
  const result = queues.shift().then(job);
  queues.push(result.catch(() => {}));
  return result;
}

const given = (entries) =>
  Object.fromEntries(Object.entries(entries).filter(([, value]) => value && value.length !== 0));
const written = (options) => given({ ...options, tooth: options.tooth && `FDI ${options.tooth}` });

export class Film {
  /** The newest answer of `/v1/images`. It stays when the service lets go of the image. */
  analysis = null;
  thumbnail = null;
  /** Why the service refused the film with the options in `refusedWith`. */
  problem = null;
  refusedWith = null;
  /** Whether the page is waiting for `read`. */
  isAwaited = false;
  /** Of films that come together, only the first takes the place of the one on show. */
  asksToBeShown = false;
  #heldFor = null;
  #reading = null;
  #pictures = new Map();
  #closed = false;

  /** `options` are those of an image in a visit file, with `tooth` as a bare FDI number. */
  constructor(blob, name, options = {}, review = {}) {
    Object.assign(this, { blob, name, options, number: ++made });
    this.review = { dismissed: [], added: [], crop: null, ...review, earlier: Boolean(review.earlier) };
    this.path = `films/${this.number}/${name.replace(/[\\/]/g, " ").trim().slice(-120)}`;
  }

  toEntry() {
    return { file: this.path, ...written(this.options), ...given(this.review) };
  }

  /** The options that an analysis depends on. A volume's plugins also use the tooth, if only one is charted. */
  #wanted(visit) {
    const volume = this.analysis?.volume ?? LOOKS_LIKE_A_VOLUME.test(this.name);
    const lone = visit.numbers.length === 1 ? visit.numbers[0] : null;
    return written({ ...this.options, tooth: volume && (this.options.tooth ?? lone) });
  }

  isReady(visit) {
    return this.#heldFor === JSON.stringify(this.#wanted(visit));
  }

  lapse() {
    this.#heldFor = null;
  }

  /** Have the service hold an analysis that fits the film's options, however often they change meanwhile. */
  read(visit) {
    this.#reading ??= inTurn(async () => {
      while (!this.#closed && !this.isReady(visit)) await this.#upload(this.#wanted(visit));
      if (this.#closed) this.#release();
    }).finally(() => (this.#reading = null));
    return this.#reading;
  }

  async #upload(options) {
    const form = new FormData();
    for (const [name, value] of Object.entries(options)) form.set(name, value);
    form.set("image", this.blob, this.name);
    const analysis = await call("/v1/images", form);
    this.#release();
    [this.analysis, this.#heldFor] = [analysis, JSON.stringify(options)];
    this.thumbnail ??= await this.#fetch("thumbnail");
    if (!analysis.volume) await this.picture("slices/0");
  }

  /** The address of one of the service's pictures, such as "slices/3". */
  picture(part) {
    if (!this.#pictures.has(part)) {
      const picture = this.#fetch(part);
      picture.catch(() => this.#pictures.delete(part));
      this.#pictures.set(part, picture);
    }
    return this.#pictures.get(part);
  }

  async #fetch(part) {
    return URL.createObjectURL(await (await request(`/v1/images/${this.analysis.id}/${part}`)).blob());
  }

  #release() {
    for (const picture of this.#pictures.values()) picture.then(URL.revokeObjectURL, () => {});
    this.#pictures.clear();
    if (this.analysis)
      request(`/v1/images/${this.analysis.id}`, undefined, { method: "DELETE", keepalive: true }).catch(() => {});
  }

  close() {
    this.#closed = true;
    this.#release();
    URL.revokeObjectURL(this.thumbnail);
  }
}
