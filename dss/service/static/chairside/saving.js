// Saving a visit as one file, and opening that or a plain visit file.

import { call } from "../shared/api.js";
import { download } from "../shared/dom.js";
import { Film } from "./film.js";
import { choose, on, page, startVisit } from "./page.js";
import { today, Visit } from "./visit.js";
import { isZip, unzip, zip } from "./zip.js";

const VISIT_FILE = "visit.json";
const MAX_TEXT_BYTES = 1_000_000;

let saved = "";
on("start", () => (saved = JSON.stringify(page.visit.toFile())));

export const isUnsaved = () => page.visit.isBegun && JSON.stringify(page.visit.toFile()) !== saved;

export const mayClose = async () =>
  !isUnsaved() || Boolean(await choose("Close this visit?", "What is not saved will be lost.", ["Close it"]));

/** A name for a file of this visit, without its ending. */
export function fileName(kind) {
  const { reference, date } = page.visit.texts;
  return [kind, reference.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60), date || today()].filter(Boolean).join(" ");
}

export async function saveVisit() {
  const { visit } = page;
  const file = visit.toFile();
  const text = new Blob([JSON.stringify(visit.toFile(page.notation), null, 1)]);
  const archive = await zip([[VISIT_FILE, text], ...visit.films.map((film) => [film.path, film.blob])]);
  download(`${fileName("visit")}.dss`, archive, "application/octet-stream");
  saved = JSON.stringify(file);
}

export const isVisitFile = async (file) =>
  /\.(dss|ya?ml|json)$/i.test(file.name) || ((await isZip(file)) && (await unzip(file)).has(VISIT_FILE));

/** The Visit in a file, and the names of the films that it lists and that are neither in it nor among `beside`. */
export async function readVisit(file, beside = []) {
  const members = (await isZip(file)) ? await unzip(file) : null;
  const source = members ? await members.get(VISIT_FILE)?.() : file;
  if (!source || source.size > MAX_TEXT_BYTES) throw new Error(`${file.name} is damaged, or is no saved visit.`);
  const read = await call("/v1/chairside/open", formOf(source, file.name));
  const visit = Object.assign(new Visit(), { general: read.general, teeth: read.teeth });
  Object.assign(visit.texts, read.texts, { date: read.date ?? "" });
  const missing = [];
  for (const image of read.images) {
    const name = image.file.split(/[\\/]/).at(-1);
    const blob = (await members?.get(image.file)?.()) ?? beside.find((each) => each.name === name);
    if (blob) visit.films.push(new Film(await inMemory(blob), name, image.options, image.review));
    else missing.push(name);
  }
  return { visit, missing };
}

function formOf(blob, name) {
  const form = new FormData();
  form.set("name", name);
  form.set("text", blob, name);
  return form;
}

/** A copy that can still be read after its file is replaced or its memory stick is pulled out. */
export const inMemory = async (blob) => new Blob([await blob.arrayBuffer()]);

/** Nothing changes unless the file can be read. */
export async function openVisit(file, beside) {
  const { visit, missing } = await readVisit(file, beside);
  if (!(await mayClose())) return;
  startVisit(visit);
  if (missing.length)
    throw new Error(
      `The visit lists films that are not in its file: ${missing.join(", ")}. Drop them together with it.`,
    );
}
