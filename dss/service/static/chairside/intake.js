// Taking films into the visit: dropped, pasted, picked or from the tray. A film joins only once it has been read.

import { call } from "../shared/api.js";
import { attempt, button, byId, el, fill, sentence } from "../shared/dom.js";
import { Film, forThePage } from "./film.js";
import { choose, emit, on, page, startVisit } from "./page.js";
import { inMemory, isUnsaved, isVisitFile, openVisit, readVisit } from "./saving.js";
import { enlarge } from "./viewer.js";
import { today } from "./visit.js";
import { isZip, unzip, zip } from "./zip.js";

const FLAT_KINDS = ["periapical", "bitewing", "panoramic"];
/** What lies beside the films in an exported folder. */
const NOT_FILMS = /^(\.|dicomdir$)|\.(db|ini|inf|xml|json|txt|log|html?|exe|dll)$/i;
const OLDEST = 110;
const [SAME, NEW] = ["Same patient", "New patient"];

/** The films that are being read, and have not joined the visit. */
export const arriving = new Set();
/** Each batch waits for the one before, so that only one question is asked at a time. */
let turn = Promise.resolve();

const birthday = ({ born }) =>
  born
    .match(/^(\d{4})(\d\d)(\d\d)$/)
    ?.slice(1)
    .join("-");
export const patientInWords = (patient) =>
  [patient.name, patient.id, birthday(patient) && `born ${birthday(patient)}`].filter(Boolean).join(", ");

function refuse(text, ...choices) {
  const close = button("×", () => message.remove(), { class: "quiet", "aria-label": "Close" });
  const message = el(
    "div",
    { class: "message bad refusal" },
    el("p", {}, text, choices.length > 0 && el("span", { class: "row" }, choices)),
    close,
  );
  byId("refusals").append(message);
  message.scrollIntoView({ block: "nearest" });
}

/** Resolves to the films that a file gave: none if it is refused, and several for a zip of radiographs. */
async function read(film) {
  const { upload_bytes, max_images } = page.vocabulary;
  const retry = (more) => takeFilms([new Film(film.blob, film.name, { ...film.options, ...more }, film.review)]);
  try {
    if (film.blob.size > upload_bytes) throw new Error(`it is larger than the limit of ${upload_bytes / 1e6} MB`);
    film.blob = await inMemory(film.blob);
    await film.read(page.visit);
    if (film.analysis.modality !== "unknown") return [film];
    refuse(
      `${film.name} does not look like a dental radiograph, and was not added. If it is one, say which kind:`,
      ...FLAT_KINDS.map((modality) => button(sentence(modality), () => retry({ modality }))),
    );
  } catch (error) {
    const reason = `${film.name} was not added: ${forThePage(error.message.replace(film.name, "it").replace(/^it: /, "it "))}`;
    const wanted = error.message.match(/--(series|spacing)\b/)?.[1];
    const files = error.status === 422 && !wanted ? await filesInZip(film.blob, max_images).catch(() => []) : [];
    if (files.length > 1) return (await Promise.all(filmsOf(files, film.review).map(read))).flat();
    const field = el("input", { inputmode: "decimal", size: 6, "aria-label": sentence(forThePage(`--${wanted}`)) });
    refuse(reason, ...(wanted ? [field, button("Try again", () => retry({ [wanted]: field.value }))] : []));
  }
  film.close();
  return [];
}

async function filesInZip(blob, most) {
  const named = [...((await isZip(blob)) ? await unzip(blob) : [])].map(([path, open]) => [
    path.split("/").at(-1),
    open,
  ]);
  const films = named.filter(([name]) => !NOT_FILMS.test(name) && !/\.zip$/i.test(name));
  return films.length > most ? [] : Promise.all(films.map(async ([name, open]) => new File([await open()], name)));
}

/**
 * Resolves to whether a film may join the visit, which may be a new one by then. `first` is for a batch's first film.
 * As in the tray, only the very same header goes without a question.
 */
async function admit(film, first) {
  const { visit } = page;
  const own = film.analysis.patient;
  const known = visit.films.map(({ analysis }) => analysis?.patient).filter(Boolean);
  if (own && known.some((other) => JSON.stringify(other) === JSON.stringify(own))) return true;
  const named = own && known.length > 0;
  const { reference } = visit.texts;
  if (!named && !(first && (visit.isBegun || reference) && !film.review.earlier)) return true;
  const other = named && (await call("/v1/chairside/other-patient", { new: own, known }).catch(() => known[0]));
  const text = [
    named
      ? `This visit has films of ${patientInWords(other || known[0])}.`
      : `A visit is open${reference && `, for ${reference}`}.`,
    own ? `The new film is of ${patientInWords(own)}.` : `The new film is ${film.name}.`,
    first && isUnsaved() && "A new patient closes this visit, which is not saved.",
  ];
  const labels = !first || film.review.earlier ? [SAME] : other ? [SAME, NEW] : [NEW, SAME];
  const answer = await choose(
    other ? "This film names another patient" : "Same patient?",
    text.filter(Boolean).join(" "),
    labels,
  );
  if (answer === NEW) startVisit();
  return Boolean(answer);
}

/** The first film that names a patient gives the reference and the age, where those are blank. */
function takePatient(patient) {
  const { texts, general, films } = page.visit;
  if (!patient || films.some(({ analysis }) => analysis?.patient)) return;
  texts.reference ||= patient.id;
  const day = texts.date || today();
  const age = birthday(patient) && Math.floor((day.replaceAll("-", "") - patient.born) / 10_000);
  if (age >= 1 && age <= OLDEST && page.keys.has("age")) general.age ??= String(age);
}

/** Read films and add them, in their order. Resolves to those that joined. */
export function takeFilms(films) {
  fill(byId("refusals"));
  // What is recorded while the films are read is about their patient. What was there before may not be.
  const batch = { visit: page.visit, mustAsk: page.visit.isBegun || arriving.size > 0, joined: [] };
  for (const film of films) arriving.add(film);
  emit("show");
  const readings = films.map((film) => read(film).finally(() => emit("show")));
  turn = turn.then(async () => {
    for (const [index, reading] of readings.entries()) {
      for (const film of await reading) if (!(await join(film, batch))) film.close();
      arriving.delete(films[index]);
      emit("change");
    }
    return batch.joined;
  });
  return turn;
}

/** A batch is dropped once its visit is closed, or its question is cancelled. */
async function join(film, batch) {
  const { max_images } = page.vocabulary;
  if (batch.visit !== page.visit) return false;
  const [{ reference }, id] = [page.visit.texts, film.analysis.patient?.id];
  const first = !batch.joined.length && Boolean(batch.mustAsk || (reference && id && !reference.includes(id)));
  if (!(await admit(film, first))) {
    if (first) batch.visit = null;
    return false;
  }
  if (page.visit.films.length >= max_images)
    return refuse(`${film.name} was not added: a visit holds at most ${max_images} films.`);
  batch.visit = page.visit;
  takePatient(film.analysis.patient);
  if (film.review.earlier && page.visit.films.length > 0) enlarge(true);
  film.asksToBeShown = batch.joined.push(film) === 1;
  return page.visit.films.push(film);
}

const filmsOf = (files, review) => files.map((file) => new Film(file, file.name, {}, { earlier: review?.earlier }));

/** More files than a visit can have films are taken for the slices of one CBCT. */
async function takeFiles(given, review = {}) {
  const likely = given.filter(({ name }) => !NOT_FILMS.test(name) || /visit.*\.json$/i.test(name));
  const files = likely.length ? likely : given;
  const isVisit = await Promise.all(files.map(isVisitFile));
  const [visits, others] = [files.filter((_, n) => isVisit[n]), files.filter((_, n) => !isVisit[n])];
  if (others.length > page.vocabulary.max_images) {
    const slices = await zip(others.map((file, n) => [`${n}/${file.name}`, file]));
    return takeFilms([new Film(slices, `${others.length} slices.zip`, {}, review)]);
  }
  if (visits.length > 1) throw new Error("Open one visit at a time.");
  if (!visits.length) return takeFilms(filmsOf(others, review));
  if (!review.earlier) return openVisit(visits[0], others);
  const { visit } = await readVisit(visits[0], others);
  const { reference, date } = visit.texts;
  const own = visit.films.filter((film) => !film.review.earlier);
  if (!own.length) throw new Error(`${visits[0].name} holds no film.`);
  const elsewhere = reference && page.visit.texts.reference && reference !== page.visit.texts.reference;
  if (elsewhere && !(await choose("Same patient?", `That visit has the reference ${reference}.`, [SAME]))) return;
  return takeFilms(own.map((film) => new Film(film.blob, `${date} ${film.name}`, film.options, review)));
}

async function filesUnder(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    for (const each of entries) files.push(...(await filesUnder(each)));
  }
}

function onDrop({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry());
  const plain = [...files];
  const hasFolder = entries.some((entry) => entry?.isDirectory);
  attempt(async () =>
    takeFiles(hasFolder ? (await Promise.all(entries.filter(Boolean).map(filesUnder))).flat() : plain),
  );
}

export function listenForFiles() {
  const pickers = {
    "add-films": "film-files",
    drop: "film-files",
    "add-folder": "film-folder",
    "add-earlier": "earlier-files",
    "open-visit": "visit-file",
  };
  for (const [id, input] of Object.entries(pickers)) {
    byId(id).onclick = () => byId(input).click();
    byId(input).onchange = ({ target }) => {
      const files = [...target.files];
      target.value = "";
      attempt(() =>
        input === "visit-file" ? openVisit(files[0]) : takeFiles(files, { earlier: input === "earlier-files" }),
      );
    };
  }
  for (const type of ["dragover", "dragleave", "drop"])
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") onDrop(event.dataTransfer);
    });
  document.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    if (!files.length || (types.includes("text/plain") && event.target.matches?.("input, textarea"))) return;
    event.preventDefault();
    const pasted = [...files];
    attempt(() => takeFiles(pasted));
  });
  on("start", () => fill(byId("refusals")));
}
