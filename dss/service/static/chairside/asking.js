// Keeping the answer true to the visit: asked for at every change, and withdrawn when the service does not give it.

import { call, request } from "../shared/api.js";
import { forThePage } from "./film.js";
import { arriving } from "./intake.js";
import { emit, on, page } from "./page.js";

const PATIENCE_MS = 3000;
const GIVE_UP_MS = 15_000;
const RETRY_MS = 2000;
const SILENT = "The service is not answering. The chart is kept, and can be saved.";

let isAsking = false;
/** Whether the visit has changed since it was last sent. */
let changed = false;
let retry = null;

const todays = () => page.visit.films.filter(({ review }) => !review.earlier);

function draft() {
  const ready = todays().filter((film) => film.isReady(page.visit));
  return {
    visit: page.visit.toFile(page.notation),
    held: Object.fromEntries(ready.map((film) => [film.path, film.analysis.id])),
  };
}

/** Why no document can be made of the visit as it stands, or "". */
export function obstacle() {
  if (page.failure) return "There is no answer to print.";
  if (page.answer?.unread.length) return "Correct or clear the flagged value first.";
  if (todays().some(({ problem }) => problem)) return "A film cannot be read. Correct or remove it first.";
  const unread = arriving.size + todays().filter((film) => !film.isReady(page.visit)).length;
  return unread ? `Reading ${unread > 1 ? `${unread} films` : "a film"}, which the answer does not use yet…` : "";
}

export const fetchDocument = async (format, signal) =>
  (await request(`/v1/chairside/answer?format=${format}`, draft(), { signal })).text();

function askAgainSoon() {
  clearTimeout(retry);
  retry = setTimeout(emit, RETRY_MS, "change");
}

/** A film that the service refuses is tried again when its options change; after any other failure, soon. */
function readFilms() {
  const { visit } = page;
  for (const film of visit.films) {
    const options = JSON.stringify(film.options);
    if (film.isReady(visit) || film.refusedWith !== options) film.problem = null;
    if (film.isReady(visit) || film.problem || film.isAwaited) continue;
    film.isAwaited = true;
    film.read(visit).then(
      () => {
        film.isAwaited = false;
        emit("change");
      },
      (error) => {
        film.isAwaited = false;
        if (![413, 422].includes(error.status)) return askAgainSoon();
        Object.assign(film, { problem: error.message, refusedWith: options });
        emit("change");
      },
    );
  }
}

function show(answer, failure) {
  Object.assign(page, { answer, failure, isCurrent: Boolean(answer) && !changed });
  emit("show");
}

/** One question is out at a time. An answer that comes after "No answer" is still taken. */
async function ask() {
  const { visit } = page;
  [isAsking, changed] = [true, false];
  const patience = setTimeout(() => page.visit.isBegun && show(null, SILENT), PATIENCE_MS);
  let [answer, failure] = [null, ""];
  try {
    answer = await call("/v1/chairside/answer", draft(), { signal: AbortSignal.timeout(GIVE_UP_MS) });
  } catch (error) {
    failure = error.status === 422 ? forThePage(error.message) : SILENT;
    if (error.status !== 422) askAgainSoon();
  }
  clearTimeout(patience);
  isAsking = false;
  if (!page.visit.isBegun) return;
  if (visit === page.visit) {
    for (const film of visit.films) if (answer?.lapsed.includes(film.path) && !changed) film.lapse();
    readFilms();
    show(answer, failure);
  }
  if (changed) ask();
}

function onChange() {
  changed = true;
  readFilms();
  if (!page.visit.isBegun) return show(null, "");
  show(page.answer, page.failure);
  if (!isAsking) ask();
}

export const keepAnswering = () => on("change", onChange);
