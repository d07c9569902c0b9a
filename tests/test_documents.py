import base64
import io
import json
import re
import zipfile

import pytest
from PIL import Image

import dss
from dss.outputs import is_our_result
from dss.reports import render
from dss.visits import read_draft

DOCUMENTS = ("note", "referral", "patient")
SOUND = {"cold": "normal", "percussion": "none", "caries": "none"}
TOOTHACHE = {
    "reference": "chart <b>1042",
    "date": "2027-01-04",
    "anticoagulants": "yes",
    "spontaneous_pain": "7/10",
    "teeth": {"FDI 35": SOUND, "FDI 36": {"cold": "lingering", "percussion": "tender", "caries": "deep"}},
}
LESION = [402, 120, 458, 192]
JARGON = re.compile(r"pulp|apical|periodont|caries|necro|luxat|avuls|lesion", re.IGNORECASE)


class Marker:
    @dss.hookimpl
    def dss_describe(self):
        return dss.PluginInfo("marks", "1", ("periapical",), ("tooth", "caries"))

    @dss.hookimpl
    def dss_recognize(self, scan):
        return "periapical"

    @dss.hookimpl
    def dss_analyze(self, scan):
        tooth = dss.Finding("tooth", 0.99, (250, 60, 460, 470), tooth="36")
        return dss.Reading([tooth, dss.Finding("caries", 0.93, tuple(LESION), within=tooth, details={"deep": 0.9})])


@pytest.fixture(scope="module")
def diagnoser():
    return dss.Diagnoser(host=dss.Host({"marker-plugin": Marker()}))


@pytest.fixture
def with_film(diagnoser, examples):
    def diagnose(chart=TOOTHACHE, **review):
        return diagnoser.diagnose({**chart, "images": [{"file": examples / "periapical.png", **review}]})

    return diagnose


def words(document):
    return " ".join(re.sub(r"(?s)<head>.*</head>|<[^>]*>", " ", document).split())


def picture(document):
    return Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]+)', document)[1])))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_each_document_says_whose_it_is_and_hides_the_workings(with_film, name, tmp_path):
    document = render(with_film().with_notice("The rules are stale."), name)
    text = document if name == "note" else words(document)
    assert all(part in text for part in ("1042", "2027-01-04", "The rules are stale."))
    assert re.search(r"dss \S+, rules [0-9a-f]{12}$", text.strip())
    assert not re.search(r"marker-plugin|0\.93|strength|periapical\.png", text)
    assert name == "note" or "<b>1042" not in document
    (tmp_path / "out").write_text(document, encoding="utf-8")
    assert is_our_result(tmp_path / "out") == (name != "note")


def test_the_note_holds_the_whole_visit(with_film):
    note = render(with_film(), "note")
    for part in (
        "Complaint: Unprovoked pain: severe (7/10).",
        "Medical history: Anticoagulant medication.",
        "FDI 35: Cold test: normal",
        "FDI 36: caries, probably deep.",
        "Diagnosis (suggested by dss)",
        "symptomatic irreversible pulpitis",
        "Plan (suggested by dss)",
    ):
        assert part in note


def test_what_is_absent_stands_apart_from_the_history_and_numbers_have_units(diagnoser):
    chart = {"asthma": "yes", "diabetes": "no", "penicillin_allergy": "no", "fever": "no", "temperature_c": 37.2}
    note = render(diagnoser.diagnose({**chart, "notes": "Allergies: penicillin"}), "note")
    assert "Medical history: Asthma; penicillin allergy (from the notes).\n" in note
    assert "Asked about, and absent: Fever, diabetes.\n" in note and "37.2 °C" in note


@pytest.mark.parametrize("name", ["note", "referral", "text"])
def test_teeth_are_numbered_as_the_visit_numbers_them(with_film, name):
    text = words(render(with_film({**TOOTHACHE, "notation": "Universal"}), name))
    assert "Universal 20" in text and "FDI 35" not in text


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_tooth_that_was_not_tested_gets_no_diagnosis(diagnoser, name):
    text = words(render(diagnoser.diagnose({**TOOTHACHE, "teeth": {**TOOTHACHE["teeth"], "FDI 37": {}}}), name))
    assert not re.search("undetermined|cannot yet tell", text)
    assert name == "patient" or "FDI 37: not tested" in text


def test_a_film_of_another_tooth_is_not_called_by_its_file(with_film):
    note = render(with_film({"tooth": "FDI 11"}), "note")
    assert "Film 1 was not used" in note and "FDI 11" in note and "periapical.png" not in note


@pytest.mark.parametrize(
    ("chart", "said"),
    [
        ({"tooth": "FDI 38", "extracted": "yes", "spontaneous_pain": "8/10"}, "dry socket.*salt water"),
        ({"tooth": "FDI 71", "age": 6, "mobility": 2, "bite_pain": "yes"}, "ready to fall out.*Keep brushing"),
        ({"tooth": "FDI 51", "age": 4, "recent_trauma": "yes"}, "Do not give aspirin.*if your child vomits"),
        (TOOTHACHE, "Keep taking your blood-thinning medicine"),
    ],
)
def test_the_sheet_fits_the_patient(diagnoser, chart, said):
    assert re.search(said, words(render(diagnoser.diagnose(chart), "patient")))


def test_the_referral_gives_the_difficulty(with_film):
    assert "Case difficulty: moderate A first molar." in words(render(with_film(), "referral"))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_overruled_diagnosis_takes_its_advice_with_it_but_not_an_emergency(diagnoser, name):
    chart = {**TOOTHACHE, "dentist_diagnosis": "Cracked cusp on #19"}
    text = words(render(diagnoser.diagnose(chart), name))
    assert "Cracked cusp on #19" in text
    assert not re.search("irreversible|pulpotomy|(?i:root canal)|inflamed", text)
    text = words(render(diagnoser.diagnose({**chart, "dentist_plan": "Onlay", "dysphagia": "yes"}), name))
    assert "Onlay" in text
    assert ("Go to hospital now" if name == "patient" else "The airway may be at risk") in text
    assert name == "patient" or "Plan (the dentist" in text


def test_the_sheet_has_everyday_words_for_every_test_case_and_injury(diagnoser):
    injuries = diagnoser.base.vocabulary.keys["injury"].values
    charts = [{"tooth": t, "recent_trauma": "yes", "injury": each} for each in injuries for t in ("FDI 11", "UR A")]
    tests = [{}, {"cold": "normal"}, {"cold": "exaggerated"}, {"cold": "lingering"}, {"root_treatment": "completed"}]
    tests += [{"cold": "no_response", "ept": "no_response"}, {"root_treatment": "initiated"}]
    signs = [{"caries": "pulp"}, {"swelling": "localised"}, {"sinus_tract": "yes"}, {"percussion": "tender"}]
    charts += [{"tooth": "FDI 46", **test, **sign} for test in tests for sign in signs]
    charts += [{flag: "yes"} for flag in ("dysphagia", "rapid_spread", "confusion", "head_injury", "exertional_pain")]
    charts += [{"tooth": "FDI 38", sign: "yes", "spontaneous_pain": "8/10"} for sign in ("extracted", "partly_erupted")]
    for chart in charts:
        diagnosis = diagnoser.diagnose(chart)
        topics = {advice.id for advice in diagnosis.report.for_patient}
        needed = {"act_now"} if diagnosis.urgency == "emergency" else {"what_is_wrong", "seek_help"}
        needed |= {"choices"} if diagnosis.urgency != "emergency" and diagnosis.pulpal != "normal_pulp" else set()
        assert needed <= topics, chart
        assert not JARGON.search(words(render(diagnosis, "patient"))), chart


def test_the_sheet_does_not_speak_of_the_nerve_of_an_extracted_tooth(diagnoser):
    diagnosis = diagnoser.diagnose({"tooth": "FDI 38", "extracted": "yes", "spontaneous_pain": "8/10"})
    assert "nerve" not in words(render(diagnosis, "patient"))


def test_rules_without_a_sheet_still_tell_of_an_emergency(edited_rules):
    (edited_rules() / "patient-sheet.yaml").unlink()
    assert "This is an emergency" in render(dss.diagnose({"dysphagia": "yes"}, rules=edited_rules()), "patient")


def test_a_review_changes_the_evidence_and_the_picture(with_film):
    chart = {"tooth": "FDI 36"}
    marked, dismissed = with_film(chart), with_film(chart, dismissed=[{"kind": "caries", "at": LESION}])
    assert (marked.urgency, dismissed.urgency) == ("soon", "routine")
    assert picture(render(marked, "referral")).tobytes() != picture(render(dismissed, "referral")).tobytes()
    assert with_film(chart, dismissed=[{"kind": "caries", "at": [10, 10, 60, 80]}]).urgency == "soon"
    added = with_film(chart, added=[{"kind": "apical_lesion", "at": [330, 440]}])
    assert "apical lesion, marked by the dentist" in render(added, "note")
    assert with_film(chart, earlier="yes").report.images == []


@pytest.mark.parametrize("name", ["referral", "patient", "html"])
def test_a_crop_holds_for_every_picture(with_film, name):
    whole, cropped = (picture(render(with_film(**review), name)) for review in ({}, {"crop": [0, 200, 720, 400]}))
    assert cropped.height < 0.7 * whole.height


@pytest.mark.parametrize(
    "review",
    [
        {"crop": [5, 5, 1, 1]},
        {"crop": [9000, 0, 9900, 9]},
        {"dismissed": [2]},
        {"added": [{"kind": "x", "at": [1, 1]}]},
    ],
)
def test_a_bad_review_is_refused(with_film, review):
    with pytest.raises(dss.InputError, match=r"crop|marks? such as|kind of mark"):
        with_film(**review)


def test_a_saved_visit_is_read_with_its_films(cli, examples, tmp_path):
    def save(name, *films):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            visit = {"version": 1, **TOOTHACHE, "images": [{"file": "films/1/a.png", "tooth": "FDI 36"}]}
            archive.writestr("visit.json", json.dumps(visit))
            for film in films:
                archive.write(examples / "periapical.png", film)
        return tmp_path / name

    whole = save("whole.dss", "films/1/a.png")
    assert "1 periapical" in cli("diagnose", "--symptoms", whole, "--format", "note").out
    assert "lacks films/1/a.png" in cli("diagnose", "--symptoms", save("part.dss")).err
    whole.write_bytes(whole.read_bytes()[:5000])
    assert "damaged" in cli("diagnose", "--symptoms", whole).err


def test_a_draft_sets_its_bad_findings_aside(diagnoser):
    draft = {"dysphagia": "yes", "temperature_c": "102", "teeth": {"FDI 46": {"lingering_seconds": "x", "gone": "1"}}}
    visit, unread = read_draft(draft, diagnoser.base.vocabulary, "draft")
    assert diagnoser.diagnose(visit).urgency == "emergency"
    assert {each[:3] for each in unread} == {
        (None, "temperature_c", "102"),
        ("46", "lingering_seconds", "x"),
        ("46", "gone", "1"),
    }
