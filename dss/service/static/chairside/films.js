// The films of the visit: their thumbnails, and the review of the one on show.

import { button, byId, el, fill, sentence, svg, words } from "../shared/dom.js";
import { forThePage } from "./film.js";
import { arriving } from "./intake.js";
import { choose, emit, numberOf, on, page, redraw } from "./page.js";
import { enlarge, pickTool, setUpViewer, showFilms, stages } from "./viewer.js";

/** The films on show, the latest choice first. */
let chosen = [];

const kindOf = ({ analysis }) => (analysis.modality === "cbct" ? "CBCT" : sentence(analysis.modality));

/** The second tap of a double tap would land on whichever mark has moved up the list. */
function change(job) {
  return (event) => {
    if (event.detail > 1) return;
    job();
    emit("change");
  };
}

function thumbnail(film, shown) {
  const inVisit = page.visit.films.includes(film);
  const letters = page.answer?.films[film.path]?.marks.filter(({ letter }) => letter).length;
  const pick = () => {
    chosen = [film, ...chosen];
    pickTool(null);
  };
  const caption = film.problem
    ? "Not read"
    : !film.isReady(page.visit)
      ? "Reading…"
      : film.review.earlier
        ? "Earlier"
        : kindOf(film);
  return button(
    [
      film.thumbnail ? el("img", { src: film.thumbnail, alt: "" }) : el("span", { class: "blank" }),
      el("small", {}, caption),
      letters > 0 && el("i", {}, letters),
    ],
    pick,
    {
      class: "thumbnail",
      id: `film-${film.number}`,
      title: film.name,
      disabled: !inVisit,
      "aria-current": shown.includes(film),
      "aria-busy": caption === "Reading…",
    },
  );
}

function markRow(film, mark, index) {
  const { review } = film;
  const badge = svg(
    "svg",
    { class: "badge", viewBox: "-10 -10 20 20" },
    mark.letter
      ? [svg("circle", { r: 10, fill: mark.colour }), svg("text", {}, mark.letter)]
      : !mark.negative && svg("rect", { x: -8, y: -1.5, width: 16, height: 3, fill: mark.colour }),
  );
  const dismiss = change(() => {
    review.dismissed = [...review.dismissed, ...mark.found];
    review.added = review.added.filter((_, n) => !mark.added.includes(n));
  });
  const text = sentence(mark.tooth ? `Tooth ${numberOf(mark.tooth)}: ${mark.text}` : mark.text);
  const name = mark.slices ? button(text, () => stages.today.goToMark(mark), { class: "link" }) : el("span", {}, text);
  // `mark.added` counts in the list as it was when the answer was made.
  const attributes = { class: "quiet", id: `dismiss-${index}`, disabled: mark.added.length > 0 && !page.isCurrent };
  return el(
    "li",
    { class: "mark" },
    badge,
    name,
    !mark.negative && button(mark.found.length ? "Dismiss" : "Remove", dismiss, attributes),
  );
}

function dismissedRow({ review }, place, index) {
  const restore = change(() => (review.dismissed = review.dismissed.filter((each) => each !== place)));
  return el(
    "li",
    { class: "mark dismissed" },
    el("span"),
    el("span", {}, `${sentence(words(place.kind))}, dismissed`),
    button("Restore", restore, { class: "quiet", id: `restore-${index}` }),
  );
}

/** Which charted teeth the film counts for, and one tap to say which it was taken for. */
function teethOf(film, seen) {
  const { numbers } = page.visit;
  const [given, isPanoramic] = [film.options.tooth, film.analysis.modality === "panoramic"];
  const listed = (teeth) => teeth.map(numberOf).join(", ");
  const missing = numbers.filter((fdi) => !seen.counts_for.includes(fdi));
  const asks = numbers.length > 0 && !seen.counts_for.length && !isPanoramic;
  const choice = (fdi) =>
    button(
      numberOf(fdi),
      change(() => (film.options = { ...film.options, tooth: fdi === given ? null : fdi, at: null })),
      {
        id: `taken-for-${fdi}`,
        class: asks && !given && "wanted",
        "aria-pressed": fdi === given,
      },
    );
  const choices = [...new Set([...(isPanoramic ? [] : numbers), given])].filter(Boolean).map(choice);
  const said = [
    !numbers.length && "Tap a tooth on the film to examine it.",
    seen.counts_for.length > 0 && `Counts for ${listed(seen.counts_for)}.`,
    asks && "Counts for no tooth yet.",
    asks && (given || film.analysis.volume) && "Tap the tooth on the film.",
    isPanoramic && missing.length > 0 && `Not found: ${listed(missing)}. Tap it on the film.`,
  ];
  return [
    el("p", { class: !asks && "muted" }, said.filter(Boolean).join(" ")),
    choices.length > 0 && el("div", { class: "row" }, el("small", {}, "Taken for"), choices),
  ];
}

function reviewOf(film, seen) {
  const { visit } = page;
  const remove = async () => {
    const reviewed = film.review.dismissed.length || film.review.added.length;
    if (reviewed && !(await choose("Remove this film?", "Your marks on it will be lost.", ["Remove it"]))) return;
    film.close();
    visit.films = visit.films.filter((each) => each !== film);
    emit("change");
  };
  const age = change(() => (film.review.earlier = !film.review.earlier));
  const [lesions, rest] = [true, false].map(
    (wanted) => seen?.marks.filter((mark) => Boolean(mark.letter || mark.negative) === wanted) ?? [],
  );
  const rows = (marks) => marks.map((mark) => markRow(film, mark, seen.marks.indexOf(mark)));
  return [
    el(
      "div",
      { class: "row" },
      el("small", { class: "grow film-name" }, film.name),
      button(film.review.earlier ? "Use as today's" : "Set aside as earlier", age, {
        class: "quiet",
        id: "film-earlier",
        title: "An earlier film is for comparison, and is no evidence",
      }),
      button("Remove film", remove, { class: "quiet", id: "remove-film" }),
    ),
    film.problem && el("p", { class: "message bad" }, sentence(forThePage(film.problem))),
    seen?.conflict && el("p", { class: "message warn" }, `${sentence(seen.conflict)}.`),
    ...(seen?.notes ?? []).map((note) => el("p", { class: "message warn" }, `${sentence(note)}.`)),
    el(
      "ul",
      { class: "plain" },
      rows(lesions),
      film.review.dismissed.map((place, index) => dismissedRow(film, place, index)),
    ),
    rest.length > 0 &&
      el(
        "details",
        { id: "dentistry", open: byId("dentistry")?.open },
        el("summary", {}, `Fillings, crowns and gaps (${rest.length})`),
        el("ul", { class: "plain" }, rows(rest)),
      ),
    seen?.not_read.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, "What was not read"),
        seen.not_read.map((reason) => el("p", { class: "muted" }, `${sentence(forThePage(reason))}.`)),
      ),
  ];
}

function show() {
  const { visit, answer } = page;
  chosen = [
    ...new Set([
      ...visit.films.filter((film) => film.asksToBeShown && !chosen.includes(film)),
      ...chosen,
      ...visit.films,
    ]),
  ].filter((film) => visit.films.includes(film));
  const shown = [false, true].map((earlier) => chosen.find((film) => film.review.earlier === earlier) ?? null);
  const [film] = chosen;
  const all = [...new Set([...visit.films, ...arriving])];
  byId("drop").hidden = all.length > 0;
  showFilms(...shown);
  const counts = all.map((each) => [
    each.path,
    each.thumbnail,
    each.problem,
    each.isReady(visit),
    each.review.earlier,
    visit.films.includes(each),
    shown.includes(each),
  ]);
  redraw("strip", [counts, answer?.films], () =>
    fill(
      byId("strip"),
      all.map((each) => thumbnail(each, shown)),
    ),
  );
  const seen = film && answer?.films[film.path];
  redraw(
    "review",
    [
      film?.toEntry(),
      film?.problem,
      seen,
      visit.numbers,
      page.notation,
      film?.review.added.length > 0 && page.isCurrent,
    ],
    () => {
      fill(byId("film-teeth"), seen && teethOf(film, seen));
      fill(byId("review"), film && reviewOf(film, seen));
    },
  );
  byId("film-details").hidden = !film;
  redraw("options", [film?.path, film?.options], () => {
    for (const field of byId("film-options").querySelectorAll("[name]")) field.value = film?.options[field.name] || "";
  });
}

export function setUpFilms() {
  setUpViewer();
  byId("film-options").onsubmit = (event) => {
    event.preventDefault();
    const [film] = chosen;
    film.options = { ...film.options, ...Object.fromEntries(new FormData(event.target)) };
    emit("change");
  };
  on("start", () => {
    pickTool(null);
    enlarge(false);
  });
  on("show", show);
}
