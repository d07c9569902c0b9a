// The chairside page: one visit, diagnosed again at every change.

import { call, request, watchHealth } from "../shared/api.js";
import { attempt, byId, inBackground, say } from "../shared/dom.js";
import { setUpAnswer } from "./answer.js";
import { keepAnswering } from "./asking.js";
import { setUpChart } from "./chart.js";
import { setUpDocuments } from "./documents.js";
import { setUpFilms } from "./films.js";
import { listenForFiles } from "./intake.js";
import { emit, on, page, startVisit } from "./page.js";
import { isUnsaved, mayClose, openVisit, saveVisit } from "./saving.js";
import { setUpTeeth } from "./teeth.js";
import { watchTray } from "./tray.js";
import { today, Visit } from "./visit.js";

const EXAMPLE = ["toothache.yaml", "periapical.png"];
const TYPED = ["reference", "date", "notes"];

async function loadVocabulary() {
  const vocabulary = await call("/v1/vocabulary");
  const shape = ({ sections, form }) => JSON.stringify([sections, form]);
  if (!page.vocabulary || shape(vocabulary) !== shape(page.vocabulary)) page.vocabulary = vocabulary;
  page.keys = new Map(page.vocabulary.sections.flatMap(({ keys }) => keys.map((key) => [key.name, key])));
  page.notation = byId("notation").value = vocabulary.notation || localStorage.notation || "fdi";
  byId("notation").hidden = Boolean(vocabulary.notation);
}

async function loadExample() {
  const fetched = async (name) => new File([await (await request(`/examples/${name}`)).blob()], name);
  const [visit, ...films] = await Promise.all(EXAMPLE.map(fetched));
  await openVisit(visit, films);
}

/** A link may have `#token=`, and `#reference=` to start a visit. Both leave the address, to stay out of bookmarks. */
async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const reference = link.get("reference")?.slice(0, 200);
  if (link.get("token")) sessionStorage.token = link.get("token");
  history.replaceState(null, "", location.pathname);
  if (!reference || reference === page.visit.texts.reference || !(await mayClose())) return;
  const visit = new Visit();
  visit.texts.reference = reference;
  startVisit(visit);
}

function showTexts() {
  for (const name of TYPED) byId(name).value = page.visit.texts[name] || (name === "date" ? today() : "");
}

function listen() {
  for (const name of TYPED)
    byId(name).oninput = ({ target }) => {
      if (!target.validity.valid) return;
      page.visit.texts[name] = target.value;
      emit("change");
    };
  byId("date").onblur = showTexts;
  byId("new-visit").onclick = async () => (await mayClose()) && startVisit();
  byId("save-visit").onclick = () => attempt(saveVisit);
  on("start", () => {
    showTexts();
    watchTray();
    say(byId("trouble"), null);
    for (const node of [byId("chart"), byId("work"), document.querySelector("main")]) node.scrollTop = 0;
  });
  on("show", () => {
    byId("save-visit").disabled = !page.visit.isBegun;
    if (document.activeElement !== byId("reference")) byId("reference").value = page.visit.texts.reference;
    if (!page.visit.texts.date && document.activeElement !== byId("date")) byId("date").value = today();
  });
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  addEventListener("pagehide", (event) => event.persisted || page.visit.films.forEach((film) => film.close()));
}

await followLink();
await watchHealth(() => {
  inBackground(() => loadVocabulary().then(() => emit("change")));
  watchTray();
});
while (!page.vocabulary) await loadVocabulary().catch(() => new Promise((resolve) => setTimeout(resolve, 2000)));
setUpTeeth();
setUpChart();
setUpFilms();
setUpAnswer(() => attempt(loadExample));
setUpDocuments();
keepAnswering();
listenForFiles();
listen();
showTexts();
emit("change");
watchTray();
