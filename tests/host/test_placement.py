"""Evidence reaches a tooth only when it is sure to be that tooth's."""

import random

import numpy as np
import pytest

import dss
from dss.host import gather_evidence
from dss.model.tooth import BY_FDI


def reached(analyses, *charted):
    """For each tooth, the (film, place in its row) of the lesions that reach it."""
    by_tooth = gather_evidence(analyses if isinstance(analyses, list) else [analyses], charted).by_tooth
    found = {
        tooth: [(item.image, item.finding.details["on"]) for item in items if "on" in item.finding.details]
        for tooth, items in by_tooth.items()
    }
    return {tooth: lesions for tooth, lesions in found.items() if lesions}


def conflicts(analyses, *charted):
    return [bool(film.conflict) for film in gather_evidence(analyses, charted).films]


@pytest.mark.parametrize(
    ("types", "jaw", "charted", "expected"),
    [
        ("???", None, ["46"], {"46": 1}),
        ("???", None, [None], {None: 1}),
        ("???", None, [], {}),
        ("????", None, ["46"], {}),
        ("???", None, ["46", "11"], {}),
        ("mmp", "lower", ["46"], {"46": 1}),
        ("mmp", "lower", ["46", "45", "16"], {"46": 1, "45": 2}),
        ("mmp", "lower", ["46", "36"], {}),
        ("mmp", "lower", ["46", "47"], {"46": 1, "47": 0}),
        ("?m?", "lower", ["46", "45"], {"46": 1}),
        ("mmp", "lower", ["47"], {}),
        ("mmm", "lower", ["46"], {}),
        ("mmm", "lower", ["47"], {"47": 1}),
        ("mmp", "lower", ["45"], {}),
        ("mmpp", "lower", ["46"], {"46": 1}),
        ("mmpp", "lower", ["46", "45"], {"46": 1, "45": 2}),
        ("mpp", "lower", ["85"], {"85": 1}),
    ],
)
def test_a_periapical_goes_to_the_one_charted_tooth_that_fits_its_middle(films, types, jaw, charted, expected):
    assert reached(films.periapical(types, jaw), *charted) == {tooth: [(0, n)] for tooth, n in expected.items()}


@pytest.mark.parametrize("tooth", ["11", "16", "41"])
@pytest.mark.parametrize("options", [{}, {"at": (150, 100)}])
def test_a_film_of_another_jaw_or_type_is_kept_out_with_an_alert(films, tooth, options):
    for film in (films.periapical("mmp", "lower", **options), films.periapical("mmp", "lower", tooth=tooth, **options)):
        assert (reached(film, tooth), conflicts([film], tooth)) == ({}, [True])


@pytest.mark.parametrize(
    ("header", "charted", "expected", "conflict"),
    [
        ({"header_teeth": ("46",)}, ["46"], {"46": 1}, False),
        ({"header_teeth": ("46",)}, ["36", "46", "47"], {"46": 1}, False),
        ({"header_teeth": ("46",)}, [], {"46": 1}, False),
        ({"header_teeth": ("46",)}, [None], {"46": 1, None: 1}, False),
        ({"header_teeth": ("36",)}, ["46"], {"36": 1}, True),
        ({"header_teeth": ("36",), "tooth": "46"}, ["46"], {}, True),
        ({"header_teeth": ("46",), "header_side": "left"}, ["46"], {}, True),
        ({"header_side": "left"}, ["46"], {}, True),
        ({"header_jaw": "upper"}, ["46"], {}, True),
        ({"header_side": "right"}, ["36", "46"], {"46": 1}, False),
        ({"header_teeth": ("45", "46", "47")}, ["47"], {"46": 1}, False),
        ({"header_teeth": ("45", "46", "47"), "side_stated": True}, ["47"], {"47": 0, "46": 1, "45": 2}, False),
        (
            {"header_teeth": ("45", "46", "47"), "side_stated": True, "mirrored": True},
            ["47"],
            {"47": 2, "46": 1, "45": 0},
            False,
        ),
        ({"header_teeth": ("46", "47")}, ["46"], {}, False),
        ({"header_teeth": ("46",), "at": (50, 100)}, ["47"], {"47": 0, "46": 1}, False),
        ({"header_teeth": ("46",), "at": (150, 100)}, ["47"], {}, True),
        ({"header_teeth": ("46",), "at": (50, 100)}, ["16"], {}, True),
    ],
)
def test_the_header_picks_the_tooth_or_keeps_the_film_out(films, header, charted, expected, conflict):
    film = films.periapical("???", **header)
    assert reached(film, *charted) == {tooth: [(0, n)] for tooth, n in expected.items()}
    assert conflicts([film], *charted) == [conflict]


def test_a_header_is_checked_against_the_picture(films):
    film = films.periapical("iii", "upper", header_teeth=("46",))
    assert (reached(film, "46"), conflicts([film], "46")) == ({}, [True])
    assert reached(films.periapical("pmm", "lower", side_stated=True), "46") == {}


def test_the_types_lay_a_headers_teeth_on_the_row(films):
    film = films.periapical("pmm", "lower", header_teeth=("45", "46", "47"))
    assert reached(film, "47") == {"45": [(0, 0)], "46": [(0, 1)], "47": [(0, 2)]}


@pytest.mark.parametrize("seed", range(20))
def test_margins_never_move_a_lesion_to_a_neighbour(films, seed):
    rng = np.random.default_rng(seed)
    top, bottom, left, right = (rng.integers(0, 400, 4) * rng.integers(0, 2, 4)).tolist()
    pixels = np.pad(films.pixels(), ((top, bottom), (left, right)), constant_values=rng.choice([0, 0.5, 1]))
    pixels += rng.normal(0, 0.005, pixels.shape)
    teeth = films.row("???", left=left, top=top + 20)
    if seed % 2:
        pixels = pixels.T
        teeth = [dss.Finding("tooth", 1, (y0, x0, y1, x1)) for x0, y0, x1, y1 in (tooth.box for tooth in teeth)]
    assert reached(films.analysis(teeth, pixels=pixels), "46") == {"46": [(0, 1)]}


def test_a_plugins_film_box_gives_the_middle(films):
    teeth = films.row("???", film_box=[0, 0, 300, 300])
    assert reached(films.analysis(teeth, pixels=films.pixels(500)), "46") == {"46": [(0, 1)]}


def test_a_picture_with_no_one_middle_asks(films):
    gutter = films.pixels(720)
    gutter[:, 200:220] = 0
    for teeth, pixels, modality in [
        ([*films.row("???"), *films.row("???", top=300)], films.pixels(300, 580), "periapical"),
        (films.row("?" * 9), None, "periapical"),
        ([*films.row("??", part=1), *films.row("???", left=200, part=2)], None, "periapical"),
        ([*films.row("??"), *films.row("?????", left=220)], gutter, "periapical"),
        (films.row("???"), None, "bitewing"),
    ]:
        film = films.analysis(teeth, pixels=pixels, modality=modality)
        assert reached(film, "46") == {}
        assert "--at" in gather_evidence([film], ["46"]).films[0].how
        assert reached(film.pointed_at((150, 100)), "46") == {"46": [(0, 1)]}


def test_the_cusps_of_the_other_jaw_do_not_make_a_second_row(films):
    teeth = [*films.row("???", top=40), dss.Finding("tooth", 1, (110, 0, 190, 35))]
    assert reached(films.analysis(teeth), "46") == {"46": [(0, 1)]}


def test_two_films_go_to_one_tooth_only_if_both_can_be_its(films):
    right, again, left = (films.periapical(types, "lower") for types in ("mmp", "mmp", "pmm"))
    assert reached([right, again], "46") == {"46": [(0, 1), (1, 1)]}
    assert reached([right, left], "46") == reached([right, left], None) == {}
    assert reached([right.for_tooth("46"), left], "46") == {"46": [(0, 1)]}
    assert reached([right, films.periapical("iii", "upper")], "46") == {"46": [(0, 1)]}
    unknown = films.periapical("???")
    assert reached([unknown, films.periapical("???")], "46") == {}
    assert reached([unknown] * 5, "46") == {"46": [(n, 1) for n in range(5)]}
    assert reached([right.pointed_at((150, 99)), films.periapical("iii", at=(150, 99))], None) == {}
    flipped = films.analysis(films.row("???"), pixels=unknown.scan.pixels[:, ::-1], mirrored=True)
    assert reached([unknown, flipped], "46") == {"46": [(0, 1), (1, 1)]}
    assert None not in reached([right.for_tooth("46"), left.for_tooth("36")], None)


def full_mouth(films, sides=False):
    rows = [
        ("mmp", "right"),
        ("mpp", "right"),
        ("pci", "right"),
        ("iii", None),
        ("icp", "left"),
        ("ppm", "left"),
        ("pmm", "left"),
    ]
    return [
        films.periapical(types, jaw, header_side=side if sides else None)
        for jaw in ("lower", "upper")
        for types, side in rows
    ]


def test_a_full_mouth_series_reaches_a_tooth_only_by_its_headers(films):
    assert reached(full_mouth(films), "46") == reached(full_mouth(films), None) == {}
    assert reached(full_mouth(films)[:6], "46") == {}
    assert reached(full_mouth(films, sides=True), "46") == {"46": [(0, 1)]}
    assert not any(conflicts(full_mouth(films), "46") + conflicts(full_mouth(films, sides=True), "46"))


def panoramic(films, numbers=("47", "46", None, "44"), **scan):
    return films.analysis(films.row("?" * len(numbers), numbers=numbers), modality="panoramic", **scan)


def test_a_panoramic_reaches_every_numbered_tooth(films):
    numbered = {"47": [(0, 0)], "46": [(0, 1)], "44": [(0, 3)]}
    assert reached(panoramic(films), "45") == reached(panoramic(films), None) == numbered
    assert reached(panoramic(films, at=(250, 100)), "45") == numbered | {"45": [(0, 2)]}
    assert reached(panoramic(films, at=(150, 100)), None) == numbered | {None: [(0, 1)]}
    assert reached(panoramic(films, ("46", "46", "45")), "46") == {"45": [(0, 2)]}


def test_a_point_that_contradicts_the_numbering_puts_all_of_it_in_doubt(films):
    film = panoramic(films, at=(150, 100))
    assert (reached(film, "36"), conflicts([film], "36")) == ({}, [True])


def test_a_strangers_findings_are_placed_on_the_teeth_of_another_plugin(films):
    def finding(kind, x, y, on, **more):
        return dss.Finding(kind, 0.9, (x - 30, y - 30, x + 30, y + 30), details={"on": on}, **more)

    stranger = films.seeing(
        finding("apical_lesion", 150, 330, "below 46"),
        finding("caries", 100, 60, "at the contact"),
        finding("caries", 50, 60, "misnumbered", tooth="36"),
        finding("implant", 220, 100, "beside 46"),
        finding("missing_tooth", 220, 100, "gap", tooth="45"),
    )
    host = dss.Host({"finder": films.seeing(*films.row("??", numbers=("47", "46"))), "a stranger": stranger})
    analysis = host.analyze(dss.Scan(films.pixels(400, 400), "panoramic"))
    assert reached(analysis, "46") == {"46": [(0, "below 46")], "45": [(0, "gap")]}


@pytest.mark.parametrize("neighbour", ["46", None])
def test_a_missing_tooth_keeps_its_number_where_a_neighbour_has_closed_the_gap(films, neighbour):
    gap = dss.Finding("missing_tooth", 0.9, (120, 70, 180, 130), tooth="45", details={"on": "gap"})
    host = dss.Host({"finder": films.seeing(*films.row("??", numbers=("47", neighbour)), gap)})
    analysis = host.analyze(dss.Scan(films.pixels(400, 400), "panoramic"))
    assert reached(analysis, "47") == {"45": [(0, "gap")]}


def test_without_a_tooth_finder_a_finding_in_the_middle_is_used(films):
    near, far = (dss.Finding("apical_lesion", 1, (x, 120, x + 60, 180), details={"on": x}) for x in (120, 0))
    analysis = dss.Host({"apex": films.seeing(near, far)}).analyze(dss.Scan(films.pixels(), "periapical"))
    assert reached(analysis, "46") == {"46": [(0, 120)]}
    assert reached(analysis.pointed_at((10, 150)), "46") == {"46": [(0, 0)]}


def test_in_a_volume_only_findings_in_the_tooth_pointed_at_are_used(films):
    mask = np.zeros((40, 60, 60), bool)
    mask[5:35, 10:30, 10:30] = True
    meant = dss.Finding("tooth", 1, (110, 10, 130, 30), details={"slices": [5, 35], "jaw": "lower"}, mask=mask)
    other = dss.Finding("tooth", 1, (130, 10, 150, 30), details={"slices": [5, 35]})

    def cracks(scan, teeth):
        def crack(on, x, z=20, within=None):
            return dss.Finding(
                "root_fracture", 1, (x, 15, x + 4, 19), within=within, details={"slices": [z, z], "on": on}
            )

        return dss.Reading(
            [crack("in it", 115, within=teeth[0]), crack("neighbour", 140), crack("bone", 102), crack("above", 115, 39)]
        )

    host = dss.Host(
        {
            "finder": films.seeing(meant, other, simulated=True),
            "cracks": films.plugin(cracks, kinds=("root_fracture",), simulated=True),
        }
    )
    grid = dss.Grid((40, 60, 200), (0, 0, 100), np.eye(4))
    analysis = host.analyze(dss.Scan(mask.astype(np.float32), "cbct", at=(20, 20, 20), grid=grid))
    assert reached(analysis, "46") == {"46": [(0, "in it")]}
    assert (reached(analysis, "16"), conflicts([analysis], "16")) == ({}, [True])


def test_what_was_looked_for(films):
    cut_off = films.analysis(films.row("???", not_assessed=["apical_lesion"]))
    bitewing = films.periapical("???", modality="bitewing", at=(150, 100))
    for film, apex in ((films.periapical("???"), True), (cut_off, False), (bitewing, False)):
        looked_for = gather_evidence([film], ["46"]).looked_for
        assert ("seer", "caries") in looked_for["46"]
        assert (("seer", "apical_lesion") in looked_for["46"]) == apex
    assert gather_evidence([films.periapical("????")], ["46"]).looked_for == {}


def test_the_findings_of_several_films_stand_together_by_lesion(films):
    def film(modality, lesions, **scan):
        teeth = films.row("???", numbers=(None, "46", None) if modality == "panoramic" else ())
        return films.analysis(
            teeth, [films.lesion(teeth[1], *each, name_=name) for name, each in lesions.items()], modality, **scan
        )

    analyses = [
        film(
            "panoramic",
            {"mesial": ("caries", 0.9, 0.6), "distal": ("caries", 0.1, 0.5), "filling": ("root_filling", 0.2, 0.4)},
        ),
        film("periapical", {"mesial": ("caries", 0.2, 0.9), "filling": ("root_filling", 0.2, 0.3)}, mirrored=True),
    ]
    groups = gather_evidence(analyses, ["46"]).lesions
    assert [[(item.image, item.finding.details["name_"]) for item in group] for group in groups] == [
        [(1, "mesial"), (0, "mesial")],
        [(0, "distal")],
        [(0, "filling"), (1, "filling")],
    ]


def test_ids_are_unique_and_outlast_dismissals_and_additions(films):
    first, second = panoramic(films), panoramic(films)
    before = {item.finding: item.id for item in gather_evidence([first, second], list(BY_FDI)).evidence}
    after = gather_evidence([first.without({1, 5}).with_mark("caries", (50, 200)), second], list(BY_FDI))
    ids = {item.finding: item.id for item in after.evidence}
    assert len(set(ids.values())) == len(ids) == len(before) - 1
    assert all(before.get(finding, id) == id for finding, id in ids.items())
    assert [item.image for item in after.by_tooth["46"]] == [1, 1]
    assert [film.name for film in after.films] == ["image 1", "image 2"]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_stated_a_lesion_reaches_only_a_tooth_that_its_own_could_be(films, seed):
    draw = random.Random(seed)
    numbers = ["11", "21", "16", "36", "44", "45", "46", "47", "85"]

    def sometimes(*values):
        return draw.choice(values) if draw.random() < 0.3 else None

    def film():
        types, modality = (
            draw.choices("ipm??", k=draw.randint(1, 5)),
            draw.choice(["periapical"] * 3 + ["bitewing", "panoramic", "cbct"]),
        )
        stated = [sometimes(*numbers) for _ in types] if modality == "panoramic" else ()
        return films.analysis(
            films.row(types, sometimes("upper", "lower"), numbers=stated),
            modality=modality,
            tooth=sometimes(*numbers),
            at=sometimes((50, 100), (99, 295)),
            mirrored=bool(sometimes(True)),
            side_stated=bool(sometimes(True)),
            header_side=sometimes("left", "right"),
            header_teeth=sometimes(("46",), ("45", "46", "47"), ("11", "21"), ("16", "46")) or (),
        )

    for _ in range(40):
        analyses = [film() for _ in range(draw.randint(1, 5))]
        charted = sometimes([None], []) or draw.sample(numbers, draw.choice([1, 1, 3]))
        gathered = gather_evidence(analyses, charted)
        for number, items in gathered.by_tooth.items():
            assert len({(item.image, item.owner) for item in items}) == len({item.image for item in items})
            for item in items if number else ():
                scan, seen = analyses[item.image].scan, item.owner
                assert seen.tooth == number or (
                    seen.tooth is None and seen.details["jaw"] in (None, BY_FDI[number].jaw)
                )
                if scan.modality in ("periapical", "bitewing") and number not in scan.header_teeth:
                    assert scan.header_side in (None, BY_FDI[number].side)
        lesions = [item for group in gathered.lesions for item in group]
        assert sorted(item.id for item in lesions) == [
            item.id for item in gathered.evidence if item.finding.kind != "tooth"
        ]
        assert len({item.tooth for item in gathered.by_tooth.get(None, ())} - {None}) <= 1
        backwards = gather_evidence(analyses[::-1], charted).evidence
        assert {item.finding: item.tooth for item in backwards} == {
            item.finding: item.tooth for item in gathered.evidence
        }
