// The films that arrived by themselves, and wait to be taken into a visit.

import { call, request } from "../shared/api.js";
import { attempt, button, byId, count, el, fill } from "../shared/dom.js";
import { Film } from "./film.js";
import { patientInWords, takeFilms } from "./intake.js";

const POLL_MS = 2000;
const thumbnails = new Map();
let shown = "";
let hasSources = true;
let timer = null;

const timeOf = (film) => new Date(film.arrived).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
const discard = (film) => request(`/v1/tray/${film.id}`, undefined, { method: "DELETE" });
const blobOf = async (film, part) => (await request(`/v1/tray/${film.id}/${part}`)).blob();

/** A film leaves the tray only when it has joined the visit. */
async function take(waiting) {
  const films = await Promise.all(waiting.map(async (each) => new Film(await blobOf(each, "file"), each.name)));
  const joined = await takeFilms(films);
  await Promise.all(waiting.filter((_, index) => joined.includes(films[index])).map(discard));
}

function thumbnail(film) {
  const image = el("img", { alt: `The film of ${timeOf(film)}` });
  if (!thumbnails.has(film.id))
    thumbnails.set(
      film.id,
      blobOf(film, "thumbnail").then(URL.createObjectURL, () => ""),
    );
  thumbnails.get(film.id).then((address) => (image.src = address));
  return image;
}

function group({ patient, films }) {
  const usable = films.filter(({ problem }) => !problem);
  const coming = films.some(({ ready, problem }) => !ready && !problem);
  const run =
    (job) =>
    async ({ target }) => {
      target.disabled = true;
      await attempt(job);
      shown = "";
      await look();
    };
  return el(
    "div",
    { class: "waiting-group" },
    el(
      "div",
      { class: "row" },
      films
        .filter(({ has_thumbnail }) => has_thumbnail)
        .slice(0, 3)
        .map(thumbnail),
    ),
    el(
      "div",
      {},
      el("b", {}, patient ? patientInWords(patient) : films[0].name),
      el("small", {}, `${count(films.length, "film")} at ${timeOf(films.at(-1))}${coming ? ", still arriving" : ""}`),
      films.map(({ problem }) => problem && el("small", { class: "wrong-text" }, problem)),
    ),
    button(
      "Discard",
      run(() => Promise.all(films.map(discard))),
      { class: "quiet" },
    ),
    button(
      "Take",
      run(() => take(usable)),
      { class: "primary", disabled: coming || !usable.length },
    ),
  );
}

async function look() {
  const tray = await call("/v1/tray").catch(() => null);
  if (tray) hasSources = tray.sources.length > 0;
  if (!tray || JSON.stringify(tray) === shown) return;
  shown = JSON.stringify(tray);
  const ids = tray.groups.flatMap(({ films }) => films.map(({ id }) => id));
  for (const [id, picture] of thumbnails)
    if (!ids.includes(id) && thumbnails.delete(id)) picture.then(URL.revokeObjectURL);
  byId("tray").hidden = !tray.groups.length && !tray.notice;
  fill(
    byId("tray"),
    el("h2", {}, "Just arrived"),
    tray.notice && el("p", { class: "message warn" }, tray.notice),
    tray.dropped > 0 && el("small", {}, `${count(tray.dropped, "older film")} had to make room.`),
    tray.groups.map(group),
  );
}

/** A service with no source of films is asked only once. Call this again when it may have been restarted. */
export async function watchTray() {
  if (!document.hidden) await look();
  clearTimeout(timer);
  if (hasSources || document.hidden) timer = setTimeout(watchTray, POLL_MS);
}
