import io
import json
import os
import tempfile
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor, as_completed

import jsonschema
import numpy as np
import pytest
from PIL import Image

import dss
from dss.service import analysis_cache, memory

CHART = {"tooth": "FDI 36", "cold": "exaggerated", "lingering_seconds": 2.5, "percussion": "none"}


def diagnose(client, symptoms=CHART, **image):
    return client.post("/v1/diagnose", json={"symptoms": symptoms, "image": image or None})


def test_every_way_of_sending_a_chart_gives_the_command_lines_answer(client, cli, examples):
    path = examples / "symptoms.yaml"
    expected = json.loads(cli("diagnose", "--symptoms", path, "--format", "json").out)
    assert diagnose(client, path.read_text()).json() == expected
    assert client.post("/v1/diagnose", files={"symptoms": b"\xef\xbb\xbf" + path.read_bytes()}).json() == expected
    assert client.post("/v1/diagnose", files={"symptoms": (None, path.read_text())}).json() == expected
    assert diagnose(client).json() == dss.diagnose(CHART).to_dict()


@pytest.mark.parametrize("text", ["cold: no", "tooth: 14", "colt: normal", "cold: normal\ncold: lingering", "a: ["])
def test_a_bad_chart_gets_the_command_lines_message(client, cli, tmp_path, text):
    (path := tmp_path / "chart.yaml").write_text(text)
    response = client.post("/v1/diagnose", files={"symptoms": text})
    assert response.status_code == 422
    assert response.json()["detail"] == cli("diagnose", "--symptoms", path).err.strip().replace(str(path), "symptoms")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"cold": "normal"}', 422, "symptoms: Field required"),
        ('{"symptoms": {}, "fever": true}', 422, "fever: Extra"),
        ('{"symptoms": {"fever": true, "fever": false}}', 422, "'fever' is given twice"),
        ('{"symptoms": {"tooth": 4.10}}', 422, "'4.10' is not one tooth"),
        ('{"symptoms": {"age": NaN}}', 422, "age must be a number"),
        ('{"symptoms": {"\\ud800": 1}}', 422, ""),
        ('{"symptoms": ', 400, "not JSON"),
        pytest.param("[" * 100_000, 400, "not JSON", id="deep"),
        pytest.param(" " * 2_000_001, 413, "limit of 2 MB", id="large"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(client, body, status, cause):
    response = client.post("/v1/diagnose", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_text_is_never_taken_for_a_path(client, examples):
    assert diagnose(client, str(examples / "symptoms.yaml")).status_code == 422
    assert client.post("/v1/diagnose", files={"image": (None, str(examples / "periapical.png"))}).status_code == 422


@pytest.mark.parametrize(
    ("format", "start"), [("text", "Tooth"), ("html", "<!doctype"), ("fhir", '{\n  "resourceType')]
)
def test_formats(client, format, start):
    response = client.post(f"/v1/diagnose?format={format}", json={"symptoms": CHART})
    assert response.text.startswith(start)
    assert format in response.headers["content-type"]


def test_an_image_with_its_options(client, film):
    files = {"symptoms": json.dumps(CHART), "image": film}
    assert [mark["used"] for mark in client.post("/v1/diagnose", files=files).json()["findings"]] == [True, False, True]
    pointed = client.post("/v1/diagnose", files={"image": film}, data={"at": "560,200", "modality": "Periapical"})
    assert [mark["used"] for mark in pointed.json()["findings"]] == [False, True, False]
    assert "is not a PNG" in client.post("/v1/diagnose", files={"image": b"words"}).json()["detail"]
    assert client.post("/v1/diagnose", files={"picture": film}).status_code == 422


def test_a_held_image_is_analysed_once_and_a_dismissed_mark_leaves_the_evidence(client, plugin, film):
    held = client.post("/v1/images", files={"image": film}).json()["id"]
    direct = client.post("/v1/diagnose", files={"symptoms": json.dumps(CHART), "image": film}).json()
    assert diagnose(client, id=held).json() == direct
    dismissed, plain = diagnose(client, id=held, dismissed=[2]).json(), diagnose(client).json()
    assert dismissed["scores"] == plain["scores"]
    assert dismissed["urgency"] == plain["urgency"] != direct["urgency"]
    assert "looks like FDI 37" in diagnose(client, id=held, at=[560, 200]).json()["focus"]["how"]
    assert diagnose(client, id=held, at=[5000, 0]).status_code == 422
    assert plugin.calls == 2


def test_the_slices_of_a_volume(client, examples):
    path = examples / "molar.nii.gz"
    held, pixels = client.post("/v1/images", files={"image": path.read_bytes()}).json(), dss.read_scan(path).pixels
    assert held["size"] == list(pixels.shape[::-1])
    grey, mask = (client.get(f"/v1/images/{held['id']}/{layer}/100").content for layer in ("slices", "masks"))
    assert np.array(Image.open(io.BytesIO(grey))) == pytest.approx(pixels[100] * 255, abs=0.51)
    assert np.array_equal(np.array(Image.open(io.BytesIO(mask)))[..., 3] > 0, pixels[100] > 0.9)
    assert held["pictures"] == ["caries-cnn"]
    assert Image.open(io.BytesIO(client.get(f"/v1/images/{held['id']}/pictures/0").content)).size == (30, 20)
    assert client.get(f"/v1/images/{held['id']}/slices/-1").status_code == 422


VISIT = """
spontaneous_pain: 7/10
teeth:
  FDI 36: {cold: lingering, percussion: tender}
  FDI 37: {cold: normal, percussion: none, caries: none}
images:
  - {file: films/b.png, tooth: FDI 36}
"""


def test_a_visit_with_several_films_gives_the_librarys_answer(client, plugin, film, tmp_path):
    (tmp_path / "films").mkdir()
    (tmp_path / "visit.yaml").write_text(VISIT)
    for name in ("a.png", "films/b.png"):
        (tmp_path / name).write_bytes(film)
    diagnoser = dss.Diagnoser(host=dss.Host({"caries-cnn": plugin}))
    expected = diagnoser.diagnose(tmp_path / "visit.yaml", tmp_path / "a.png").to_dict()
    assert (expected["culprit"], len(expected["images"])) == ("36", 2)
    parts = [("image", (name, film)) for name in ("a.png", "b.png")]
    assert client.post("/v1/diagnose", files=[("symptoms", VISIT), *parts]).json() == expected
    held = [{"id": client.post("/v1/images", files=[part]).json()["id"]} for part in parts]
    assert client.post("/v1/diagnose", json={"symptoms": VISIT, "images": held}).json() == expected
    schemas = client.get("/openapi.json").json()["components"]
    jsonschema.validate(expected, {"$ref": "#/components/schemas/Report", "components": schemas})
    assert set(expected) <= set(schemas["schemas"]["Report"]["properties"])


def test_a_visits_image_is_never_opened_from_the_servers_disk(client, plugin, examples, monkeypatch):
    monkeypatch.chdir(examples)
    for path in ("periapical.png", str(examples / "periapical.png")):
        visit = {"images": [path]}
        as_text = json.dumps(visit)
        for response in (
            diagnose(client, visit),
            diagnose(client, as_text),
            client.post("/v1/diagnose", files={"symptoms": as_text}),
        ):
            assert "was not sent with it" in response.json()["detail"]
    assert plugin.calls == 0


@pytest.mark.parametrize(("listed", "sent"), [(["a.png"], ["a.png", "a.png"]), (["x/a.png", "y/a.png"], ["a.png"])])
def test_two_films_of_one_name_are_not_guessed_between(client, film, listed, sent):
    parts = [("symptoms", json.dumps({"images": listed})), *(("image", (name, film)) for name in sent)]
    assert "a name of its own" in client.post("/v1/diagnose", files=parts).json()["detail"]


def test_a_visit_may_have_52_teeth_and_40_films(client, plugin):
    Image.effect_noise((700, 520), 40).save(small := io.BytesIO(), "JPEG", quality=10)
    teeth = [
        {"tooth": f"FDI {tooth['fdi']}", "cold": "normal"} for tooth in client.get("/v1/vocabulary").json()["teeth"]
    ]
    parts = [("symptoms", json.dumps({"teeth": teeth})), *[("image", small.getvalue())] * 40]
    assert "at most 40" in client.post("/v1/diagnose", files=[*parts, parts[-1]]).json()["detail"]
    assert "limit of 52" in diagnose(client, {"teeth": [*teeth, teeth[0]]}).json()["detail"]
    assert plugin.calls == 0
    report = client.post("/v1/diagnose", files=parts).json()
    assert (len(report["teeth"]), len(report["images"])) == (52, 40)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2 if hasattr(os, "sched_getaffinity") else False, reason="one core")
@pytest.mark.parametrize("together", [True, False])
def test_films_are_analysed_side_by_side(client, plugin, film, together):
    both = threading.Barrier(2)
    plugin.gate.wait = lambda limit: both.wait(20)
    with ThreadPoolExecutor(2) as pool:
        sendings = [("/v1/diagnose", 2)] if together else [("/v1/images", 1)] * 2
        responses = pool.map(lambda each: client.post(each[0], files=[("image", film)] * each[1]), sendings)
        assert all(response.json()["findings"] for response in responses)


def test_a_held_film_that_cannot_show_its_tooth_raises_an_alert(client, film):
    held = client.post("/v1/images", files={"image": film}).json()["id"]
    alerts = [diagnose(client, id=held, tooth=tooth).json()["alerts"] for tooth in ("FDI 36", "FDI 11")]
    assert [any("was not used" in alert["text"] for alert in found) for found in alerts] == [False, True]


def test_a_bad_value_names_its_field(client):
    (problem,) = diagnose(client, {"dysphagia": "yes", "age": 400}).json()["problems"]
    assert problem["field"] == "age"


def test_an_analysed_image_has_what_a_page_shows(client, film):
    held = client.post("/v1/images", files={"image": ("José.png", film)}, data={"spacing": "0.05mm"}).json()
    assert (held["name"], held["spacing"], held["patient"], held["teeth"]) == ("José.png", [0.05, 0.05], None, [0, 1])
    assert Image.open(io.BytesIO(client.get(f"/v1/images/{held['id']}/thumbnail").content)).width == 240
    assert client.get(f"/v1/images/{held['id']}/pictures/0").status_code == 422


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_symptoms_file_from_windows_is_read(client, encoding):
    assert client.post("/v1/diagnose", files={"symptoms": "notes: José".encode(encoding)}).json()["notes"] == "José"


def test_held_images_are_few(connect, film, monkeypatch):
    monkeypatch.setattr(analysis_cache, "MAX_ANALYSES", 2)
    client = connect()
    first, second, third = (client.post("/v1/images", files={"image": film}).json()["id"] for _ in range(3))
    for _ in range(2):
        assert client.delete(f"/v1/images/{second}").status_code == 204
    assert [diagnose(client, id=held).status_code for held in (first, second, third)] == [404, 404, 200]


def test_an_unused_image_leaves_memory_without_another_request(connect, film, monkeypatch):
    monkeypatch.setattr(analysis_cache, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(memory, "CHECK_SECONDS", 0.05)
    client = connect()
    held = client.post("/v1/images", files={"image": film}).json()["id"]
    pixels = weakref.ref(client.app.state.service.analyses[held].scan.pixels)
    deadline = time.monotonic() + 30
    while pixels() is not None and time.monotonic() < deadline:
        time.sleep(0.05)
    assert pixels() is None
    assert diagnose(client, id=held).status_code == 404


def test_an_upload_is_limited_and_never_reaches_the_disk(connect, film, monkeypatch):
    client = connect(upload_mb=3)
    monkeypatch.delattr(tempfile, "TemporaryFile")
    assert client.post("/v1/diagnose", files={"image": film + bytes(2_000_000)}).status_code == 200
    large = client.build_request("POST", "/v1/diagnose", files={"image": bytes(3_000_001)})
    undeclared = {"content": iter([large.read()]), "headers": {"Content-Type": large.headers["Content-Type"]}}
    for response in (client.send(large), client.post("/v1/diagnose", **undeclared)):
        assert response.status_code == 413
        assert "limit of 3 MB" in response.json()["detail"]


def test_images_hold_up_nothing_else_and_one_too_many_is_refused_at_once(client, plugin, film):
    plugin.gate.clear()
    with ThreadPoolExecutor(9) as pool:
        uploads = [pool.submit(client.post, "/v1/diagnose", files={"image": film}) for _ in range(9)]
        refused = next(as_completed(uploads)).result()
        others = [diagnose(client), client.post("/v1/diagnose", files={"symptoms": "age: 9"}), client.get("/health")]
        waiting = sum(not upload.done() for upload in uploads)
        plugin.gate.set()
    assert (refused.status_code, refused.headers["retry-after"], waiting) == (503, "2", 8)
    assert [response.status_code for response in others] == [200] * 3
    assert sorted(upload.result().status_code for upload in uploads) == [200] * 8 + [503]


def test_a_clinics_new_key_reaches_the_form(connect, edited_rules):
    client = connect(edited_rules("vocabulary.yaml", "    malaise:", "    rash: {}\n    malaise:"))
    keys = {key["name"]: key for section in client.get("/v1/vocabulary").json()["sections"] for key in section["keys"]}
    assert (keys["rash"]["values"], keys["rash"]["blank"]) == (["no", "yes"], "not recorded, taken as no")
    assert keys["cold"]["blank"] == "not tested"
