import datetime
import http.server
import io
import itertools
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pydicom import Dataset, uid

import dss

CLIPBOARD = ["clipboard-read", "clipboard-write"]
MARKUP = '<img src=x onerror="document.title=1"> #1: a note'
PASTE = """bytes => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
    document.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
}"""


def tap(page, key, value, tooth=None):
    page.click(f"#key-{key}{f'-{tooth}' if tooth else ''} [value={value}]")


def tap_film(page, x, y):
    """Click a pixel of today's film."""
    canvas = page.locator(".stage > svg").first
    canvas.scroll_into_view_if_needed()
    script = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = canvas.evaluate(script, [x, y])
    box = canvas.bounding_box()
    page.mouse.click(min(point["x"], box["x"] + box["width"] - 2), point["y"])


def add_film(page, name, data, picker="#film-files"):
    page.set_input_files(picker, {"name": name, "mimeType": "application/octet-stream", "buffer": data})


def note(page):
    page.click("#copy-note")
    expect(page.locator("#copy-note")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def save_visit(page, path):
    with page.expect_download() as download:
        page.click("#save-visit")
    download.value.save_as(path)
    return path


def dicom(film, patient, **header):
    dataset = Dataset()
    dataset.update(header)
    dataset.SOPClassUID, dataset.PatientName = uid.DigitalIntraOralXRayImageStorageForPresentation, patient
    dataset.set_pixel_data(np.array(Image.open(io.BytesIO(film)).convert("L")), "MONOCHROME2", 8)
    dataset.save_as(stream := io.BytesIO(), enforce_file_format=True)
    return stream.getvalue()


def test_a_toothache_among_three_teeth_goes_from_film_to_note_in_twenty_taps(listen, visit, plugin, film):
    page = visit(listen().url + "/#reference=chart%201042", permissions=CLIPBOARD)
    page.evaluate("window.taps = 0; addEventListener('pointerdown', () => window.taps++)")
    with page.expect_file_chooser() as chooser:
        page.click("#drop")
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": film})
    page.click("#deny-red-flags")
    page.click("#deny-history")
    tap(page, "spontaneous_pain", "moderate")
    page.click("#tooth-35")
    page.click("polygon[data-fdi='36']")
    page.click("#tooth-37")
    for tooth in ("35", "36", "37"):
        found = ("lingering", "tender", "deep") if tooth == "36" else ("normal", "none", "none")
        for key, value in zip(("cold", "percussion", "caries"), found, strict=True):
            tap(page, key, value, tooth)
    text = note(page)
    assert page.evaluate("taps") == 17
    for part in ("chart 1042", "FDI 35: normal pulp", "FDI 36: caries", "symptomatic irreversible", "None reported"):
        assert part in text
    expect(page.locator(".tooth-head.culprit b")).to_have_text("36")
    assert plugin.calls == 1 and "1042" not in page.url

    page.fill("#notes", MARKUP)
    page.click("#overrule")
    page.fill("#dentist_plan", MARKUP)
    page.click("#use-mine")
    page.click("#show-referral")
    referral = page.frame_locator("#document-frame").locator("body")
    expect(referral).to_contain_text(f"Plan (the dentist's) {MARKUP}")
    expect(referral).to_contain_text("Diagnosis (suggested by dss)")
    page.click("#document-close")
    page.evaluate("window.open = () => {}")
    page.click("#disagree")
    handed = page.evaluate("Object.values(localStorage).join()")
    assert "lingering" in handed and not re.search("1042|onerror|a.png", handed)


def test_the_keyboard_fills_the_grid_and_each_tooth_keeps_its_own(listen, visit, clinic):
    vocabulary = clinic / "vocabulary.yaml"
    vocabulary.write_text(vocabulary.read_text().replace("  Tooth:\n", "  Tooth:\n    ours: {belongs_to: tooth}\n", 1))
    page = visit(listen(clinic).url)
    tap(page, "caries", "deep")
    page.press("#tooth-36", "Enter")
    for key in [*["ArrowLeft"] * 9, "Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#add-earlier")).to_be_focused()
    page.fill("#search", "endo ice")
    page.keyboard.press("Enter")
    expect(page.locator("#key-cold-36")).to_be_focused()
    for key in ("4", "2", "ArrowDown", "3", "1", "ArrowUp", "Backspace"):
        page.keyboard.press(key)
    checked = page.locator("#grid [aria-checked=true]")
    expect(checked).to_have_text(["Lingering", "Normal", "None", "Deep"])
    expect(page.locator("#head-44 .verdict")).to_contain_text(re.compile("normal pulp", re.IGNORECASE))
    expect(page.locator("#key-ours-44")).to_be_visible()
    expect(page.locator("#key-injury-36")).to_be_hidden()
    page.click("#key-recent_trauma")
    expect(page.locator("#key-injury-36")).to_be_visible()
    for words, key in (("spontaneous pain", "spontaneous_pain"), ("floor of mouth", "swelling")):
        page.fill("#search", words)
        expect(page.locator(f"#key-{key}")).to_be_visible()
        expect(page.locator("#key-fever")).to_be_hidden()


def test_a_review_is_saved_and_reopens_to_the_same_note(listen, visit, plugin, film, tmp_path):
    page = visit(listen().url, permissions=CLIPBOARD)
    add_film(page, "José 1.png", film)
    page.click("polygon[data-fdi='36']")
    expect(page.locator(".label.letter")).to_have_text("A")
    page.click("#dismiss-0")
    expect(page.locator("#urgency b")).to_have_text("Routine")
    page.click("#film-details summary")
    page.fill("[name=spacing]", "0.05")
    page.click("text=Analyse again")
    expect(page.locator(".thumbnail")).to_have_text("Periapical")
    page.click("#tool-ruler")
    tap_film(page, 300, 400)
    tap_film(page, 400, 400)
    expect(page.locator("#measured")).to_have_text(re.compile(r"^(4\.9|5\.[01]) mm"))
    page.click("#record-lesion_mm")
    page.click("#tool-mark")
    page.select_option("#mark-kind", "apical_lesion")
    tap_film(page, 330, 440)
    page.click("#tool-crop")
    tap_film(page, 200, 50)
    tap_film(page, 9000, 480)  # beyond the film's edge, where a corner is often tapped
    add_film(page, "old.png", film, "#earlier-files")
    expect(page.locator(".stage:visible .picture[href]")).to_have_count(2)
    page.click("text=Back to the chart")
    text = note(page)
    assert "apical lesion, marked by the dentist" in text and "FDI 36: caries" not in text and "1 periapical" in text

    saved = save_visit(page, tmp_path / "visit.dss")
    assert dss.reports.render(dss.Diagnoser(host=dss.Host({"caries-cnn": plugin})).diagnose(saved), "note") == text
    page.reload()
    page.set_input_files("#visit-file", saved)
    assert note(page) == text
    expect(page.locator(".cropped")).to_have_count(1)
    page.click("#restore-0")
    expect(page.locator(".lesion")).to_have_count(2)
    expect(page.locator(".mark:has(circle)")).to_have_text([re.compile("^A.*caries"), re.compile("^B.*dentist")])


def test_a_bad_value_is_flagged_and_hides_no_emergency_on_a_phone(listen, visit, examples, tmp_path):
    page = visit(listen().url, 390)
    page.dblclick("#key-dysphagia")
    page.click("#key-fever")
    page.fill("#key-temperature_c", "102")
    saved = save_visit(page, tmp_path / "visit.dss")
    page.reload()
    page.set_input_files("#visit-file", saved)
    expect(page.locator("#key-temperature_c")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#key-temperature_c")).to_have_value("102")
    expect(page.locator("#summary")).to_contain_text("The airway may be at risk")
    expect(page.locator("#show-referral")).to_be_disabled()
    assert page.evaluate(
        "[...document.querySelectorAll('main, #odontogram')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    page.set_input_files("#visit-file", examples / "symptoms.yaml")
    expect(page.locator("#summary")).to_contain_text("36: Symptomatic irreversible pulpitis")


def test_only_radiographs_of_this_patient_join_the_visit(listen, visit, plugin, film, tmp_path):
    service = listen()
    service.state.tray.sources.append("a test")
    page = visit(service.url + "/#reference=55")
    add_film(page, "bob.dcm", dicom(film, "Bob", PatientID="1042"))
    page.click("dialog:has-text('A visit is open, for 55') >> text=Cancel")
    add_film(page, "ann.dcm", dicom(film, "Ann"))
    page.click("#dismiss-0")
    page.fill("#notes", "of Ann")
    add_film(page, "letter.pdf", b"%PDF-1.7 " * 99)
    expect(page.locator(".refusal")).to_contain_text("letter.pdf was not added")
    plugin.modality = None
    add_film(page, "photograph.png", film)
    expect(page.locator(".refusal")).to_contain_text("photograph.png does not look like a dental radiograph")
    plugin.modality = "periapical"
    add_film(page, "next.png", film)
    page.click("dialog[aria-label='Same patient?'] >> text=Cancel")
    expect(page.locator(".thumbnail")).to_have_count(1)
    expect(page.locator(".mark.dismissed")).to_have_count(1)

    add_film(page, "ann-again.dcm", dicom(film, "ANN", PatientID="7"))
    page.click("dialog[aria-label='Same patient?'] >> text=Cancel")

    born = datetime.date.today().replace(month=1, day=1, year=datetime.date.today().year - 9)
    service.state.tray.add("bob.dcm", dicom(film, "Bob", PatientID="1042", PatientBirthDate=f"{born:%Y%m%d}"))
    page.click("#tray >> text=Take")
    expect(page.locator("dialog[open]")).to_contain_text(f"films of Ann. The new film is of Bob, 1042, born {born}")
    expect(page.locator("dialog[open] h2")).to_have_text("This film names another patient")
    page.click("button:text('New patient')")
    expect(page.locator("#tray")).to_be_hidden()
    expect(page.locator("#notes")).to_have_value("")
    expect(page.locator("#reference")).to_have_value("1042")
    expect(page.locator("#key-age")).to_have_value("9")
    expect(page.locator("#tooth-75")).to_be_visible()
    expect(page.locator(".thumbnail")).to_have_count(1)

    tap_film(page, 100, 300)
    page.click("dialog [data-fdi='35']")
    expect(page.locator("#taken-for-35")).to_have_attribute("aria-pressed", "true")
    page.click("#tooth-46")
    page.click("#taken-for-46")
    with zipfile.ZipFile(save_visit(page, tmp_path / "visit.dss")) as saved:
        assert [set(image) for image in json.loads(saved.read("visit.json"))["images"]] == [{"file", "tooth"}]


def test_a_film_that_counts_for_no_tooth_says_so_and_takes_one_tap(listen, visit, plugin, film):
    plugin.numbers = (None, None)
    page = visit(listen().url, permissions=CLIPBOARD)
    page.select_option("#notation", "universal")
    add_film(page, "a.png", film)
    page.keyboard.press("/")
    page.fill("#search", "19 18 30")
    page.keyboard.press("Enter")
    page.keyboard.press("4")
    expect(page.locator("#not-on-a-film")).to_contain_text("No film counts for 19")
    page.click("#taken-for-36")
    expect(page.locator("#film-teeth")).to_contain_text("Counts for 19")
    expect(page.locator("#not-on-a-film")).to_be_hidden()
    text = note(page)
    assert "Universal 19: caries" in text and "Universal 18 and Universal 30: not tested" in text

    page.click("#tool-ruler")
    tap_film(page, 200, 400)
    tap_film(page, 600, 400)
    page.fill("#known-length", "20")
    page.keyboard.press("Enter")
    expect(page.locator("[name=spacing]")).to_have_value(re.compile(r"^0\.0(49|50)"))
    expect(page.locator("#copy-note")).to_be_enabled()
    tap_film(page, 200, 400)
    tap_film(page, 400, 400)
    expect(page.locator("#measured")).to_have_text(re.compile(r"^(9\.[89]|10\.[012]) mm"))


def test_films_come_from_a_folder_a_zip_and_the_clipboard(listen, visit, film, tmp_path):
    (folder := tmp_path / "export").mkdir()
    for name, data in (("1.png", film), ("2.png", film), ("Thumbs.db", b"x"), ("export.json", b"{}")):
        (folder / name).write_bytes(data)
    page = visit(listen().url)
    polls = []
    page.on("request", lambda sent: sent.url.endswith("/v1/tray") and polls.append(sent))
    page.set_input_files("#film-folder", folder)
    expect(page.locator(".thumbnail:enabled")).to_have_count(2)
    page.set_input_files("#film-files", shutil.make_archive(folder, "zip", folder))
    page.click("button:text('Same patient')")
    expect(page.locator(".thumbnail:enabled")).to_have_count(4)
    page.evaluate(PASTE, list(film))
    page.click("button:text('Same patient')")
    expect(page.locator(".thumbnail:enabled")).to_have_count(5)
    expect(page.locator(".refusal")).to_have_count(0)

    with zipfile.ZipFile(slices := tmp_path / "slices.zip", "w") as archive:
        for n in range(48):
            Image.fromarray(np.full((64, 64), 4 * n, "uint8") | np.eye(64, dtype="uint8")).save(
                png := io.BytesIO(), "PNG"
            )
            archive.writestr(f"{n}.png", png.getvalue())
    page.set_input_files("#film-files", slices)
    expect(page.locator(".refusal")).to_contain_text("give the pixel size in mm")
    page.fill(".refusal input", "0.2")
    page.click("text=Try again")
    page.click("button:text('Same patient')")
    expect(page.locator(".thumbnail:enabled").last).to_contain_text("CBCT")
    assert len(polls) <= 1  # the service has no source of films


def test_a_long_referral_and_its_sheet_take_one_page_each(browser, plugin, examples):
    diagnoser = dss.Diagnoser(host=dss.Host({"caries-cnn": plugin}))
    signs = {
        key.name: "no"
        for key in diagnoser.base.vocabulary.keys.values()
        if key.standing and key.belongs_to == "patient"
    }
    tooth = {"cold": "lingering", "percussion": "tender", "caries": "deep", "restoration": "crown", "probing": "deep"}
    teeth = {"FDI 35": {"cold": "normal"}, "FDI 36": tooth, "FDI 37": {"cold": "exaggerated", "caries": "shallow"}}
    history = dict.fromkeys(("anticoagulants", "antiresorptives", "diabetes", "night_pain"), "yes")
    chart = signs | history | {"spontaneous_pain": "8/10", "teeth": teeth, "notes": "It has ached for weeks. " * 30}
    diagnosis = diagnoser.diagnose(chart, [examples / "periapical.png"] * 2)
    with browser.new_page() as page:
        for name, paper in itertools.product(("referral", "patient"), ("A4", "Letter")):
            page.set_content(dss.reports.render(diagnosis, name))
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, (name, paper)


def test_a_tooth_picked_while_a_volume_is_read_counts_on_a_tablet_behind_a_token(listen, visit, plugin, examples):
    page = visit(listen(token="the-right-to-diagnose").url, 820, has_touch=True)
    page.fill("#token", "the-right-to-diagnose")
    page.keyboard.press("Enter")
    expect(page.locator("#tooth-46")).to_be_visible()
    plugin.gate.clear()
    page.set_input_files("#film-files", examples / "molar.nii.gz")
    page.tap("#tooth-46")
    expect(page.locator("#waiting")).to_contain_text("Reading a film")
    expect(page.locator("#copy-note")).to_be_disabled()
    plugin.gate.set()
    expect(page.locator("#copy-note")).to_be_enabled()
    assert plugin.teeth[-1] == "46"
    expect(page.locator("#review")).to_contain_text(re.compile("no root fracture seen", re.IGNORECASE))
    page.click(".mark .link >> nth=0")
    expect(page.locator(".volume input").first).to_have_value("20")
    page.hover(".stage > svg")
    page.mouse.wheel(0, 100)
    expect(page.locator(".volume input").first).to_have_value("21")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_frozen_service_gives_no_answer_and_a_restarted_one_the_same(visit, tmp_path):
    servers = []

    def start(port):
        command = [sys.executable, "-u", "-m", "dss", "serve", "--port", port]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True))
        return next(found for line in servers[-1].stdout if (found := re.search(r"http://127\.0\.0\.1:(\d+)", line)))

    try:
        url, port = start("0").group(0, 1)
        page = visit(url)
        page.click("#example")
        expect(page.locator(".lesion")).not_to_have_count(0)
        servers[0].send_signal(signal.SIGSTOP)
        page.click("#key-dysphagia")
        expect(page.locator("#urgency b")).to_have_text("No answer")
        expect(page.locator("#show-referral")).to_be_disabled()
        assert zipfile.is_zipfile(save_visit(page, tmp_path / "visit.dss"))
        servers[0].kill()
        servers[0].wait()
        start(port)
        expect(page.locator("#urgency b")).to_have_text("Emergency")
        page.click("#show-patient")
        expect(page.frame_locator("#document-frame").locator("img")).to_be_visible()
    finally:
        for server in servers:
            server.kill()
            server.communicate()


def test_a_listed_site_can_call_cds_hooks_from_a_browser(listen, browser):
    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    script = """url => fetch(url, {headers: {Authorization: "Bearer the-right-to-diagnose"}})
        .then(response => response.status, () => "blocked")"""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site) as site, browser.new_page() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(origin := f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
        service = listen(token="the-right-to-diagnose", cds=[[origin]])
        assert [page.evaluate(script, service.url + path) for path in ("/cds-services", "/v1/tray")] == [200, "blocked"]
