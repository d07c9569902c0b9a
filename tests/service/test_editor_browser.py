"""The rule editor, as a dentist uses it."""

import json
import re

import pytest
from playwright.sync_api import expect

from dss import workbench
from dss.knowledge.base import parse_rules

CODE = re.compile(r"\S*(?:_|\.ya?ml|token|bearer|undefined|\[object)\S*", re.IGNORECASE)
ALL_TEXT = """() => [document.body.innerText, ...[...document.querySelectorAll("body *")]
    .filter((node) => node.checkVisibility())
    .flatMap((node) => [node.title, node.placeholder, node.ariaLabel, node.matches("input, textarea") ? node.value : "",
                        ...[...(node.options ?? [])].map((option) => option.text)])].join(" ")"""


@pytest.fixture
def service(listen, clinic):
    return listen(clinic)


@pytest.fixture
def page(service, visit):
    page = visit(f"{service.url}/editor#token={service.edit_token}")
    expect(page.get_by_role("heading", name="Practice settings")).to_be_visible()
    return page


def is_plain(page):
    assert CODE.findall(page.evaluate(ALL_TEXT)) == []


def press(page, name):
    """Each screen is read as it is left."""
    button = page.get_by_role("button", name=name, exact=True).first
    expect(button).to_be_enabled()
    is_plain(page)
    button.click()


def go(page, title):
    page.locator("#sections").get_by_text(title, exact=True).click()
    expect(page.locator("#view h2")).to_have_text(title)


def pick(box, words):
    box.fill(words)
    box.press("Enter")


def save(page, version, why="A reason"):
    page.get_by_label("Your name").fill("A dentist")
    page.get_by_label("Reason").fill(why)
    press(page, "Save and put in force")
    expect(page.locator("#done")).to_contain_text(f"Saved as version {version}")


def test_a_dentist_adds_a_finding_with_advice_and_a_case_changes_a_limit_and_undoes_both(page, service, clinic):
    first = parse_rules(workbench.read_files(clinic))

    def diagnose(**chart):
        return page.request.post(f"{service.url}/v1/diagnose", data={"symptoms": chart})

    go(page, "Findings")
    press(page, "Add a finding")
    page.locator("#name").fill("Tooth grinding")
    press(page, "Done")
    press(page, "Add advice for it")
    page.locator("#name").fill("Night guard")
    press(page, "Add a group")
    for words in ("biting", "visible crack"):
        pick(page.locator("#if-1-add"), words)
    expect(page.locator("#reading")).to_contain_text("If tooth grinding and (pain on biting or visible crack)")
    expect(page.locator("#reading")).to_contain_text(re.compile(r"Reaches \d+ of 10,000"))
    page.locator("#say").fill("Offer a night guard: #1 choice.")
    press(page, "Done")
    press(page, "Add a test case for it")
    expect(page.locator(".verdict")).to_have_text("Holds")
    expect(page.locator("#answer ins", has_text="Offer a night guard")).to_be_visible()
    press(page, "Done")
    expect(page.locator("#pending")).to_have_text("3 unsaved changes")
    press(page, "Review and save")
    expect(page.locator("#patients")).to_contain_text("Advice now given: “Offer a night guard: #1 choice.”")
    save(page, 2)
    assert "Offer a night guard: #1 choice." in diagnose(**{"tooth grinding": "yes", "bite_pain": "yes"}).text()

    chart = {"cold": "exaggerated", "lingering_seconds": 11, "percussion": "none", "caries": "deep"}
    go(page, "Practice settings")
    expect(page.locator("#done")).to_be_hidden()
    pick(page.get_by_label("A fever is an emergency from"), "44")
    expect(page.locator("#trouble")).to_contain_text("is not always called an emergency")
    with page.expect_response("**/draft"):  # the page looks at the rules again, as it does after anyone's save
        page.evaluate("dispatchEvent(new StorageEvent('storage', {key: 'editToken'}))")
    expect(page.locator("#trouble")).to_contain_text("is not always called an emergency")
    expect(page.get_by_label("A fever is an emergency from")).to_have_value("40")
    expect(page.get_by_label("Cold pain counts as lingering from")).to_have_value("9")
    pick(page.get_by_label("Cold pain counts as lingering from"), "12")
    expect(page.locator(".plot")).to_contain_text("Long from 12 s")
    expect(page.locator("#answer[aria-busy=false] dl ins", has_text="Reversible pulpitis")).to_be_visible()
    press(page, "Review and save")
    expect(page.locator("#patients")).to_contain_text("reversible pulpitis instead of symptomatic irreversible")
    if page.get_by_label("Save all the same").count():
        page.get_by_label("Save all the same").check()
    save(page, 3)
    assert diagnose(**chart).json()["pulpal"]["diagnosis"] == "reversible_pulpitis"

    go(page, "History")
    page.click("#show-2")
    expect(page.locator("#changes")).to_contain_text("If tooth grinding and (pain on biting or visible crack), say")
    press(page, "Back")
    page.click("#undo-2")
    save(page, 4)
    assert diagnose(**{"tooth grinding": "yes"}).status == 422
    assert diagnose(**chart).json()["pulpal"]["diagnosis"] == "reversible_pulpitis"
    page.click("#undo-3")
    expect(page.locator("#concerns")).to_contain_text("More invasive")
    save(page, 5)
    assert workbench.diff(first, parse_rules(workbench.read_files(clinic))).changes == ()

    for title in page.locator("#sections a").all_inner_texts():
        go(page, title)
        is_plain(page)


def test_typing_goes_on_through_a_colleagues_save_and_both_changes_are_kept(page, service, clinic):
    link = page.context.new_page()  # as a link from the chairside page opens it, with no key of its own
    link.goto(f"{service.url}/editor#rule=recommendations/opacity")
    page.close()
    press(link, "Type")
    link.locator("#typed").fill("pain on biting and visibel crack")
    expect(link.locator("#reading")).to_contain_text("did you mean 'visible crack'")
    link.locator("#typed").fill("pain on biting and")
    with link.expect_response("**/draft"):
        texts = workbench.set_cells(workbench.read_files(clinic), "recommendations", {"opacity": {"say": "Theirs."}})
        workbench.save(clinic, texts, who="A colleague", why="Shorter", expected=None)
    link.keyboard.type(" visible crack")
    expect(link.locator("#reading")).to_contain_text("If pain on biting and visible crack")
    press(link, "Review and save")
    expect(link.locator("#changes")).to_contain_text("Advice “opacity”")
    if link.get_by_label("Save all the same").count():
        link.get_by_label("Save all the same").check()
    save(link, 3)
    rule = workbench.records(workbench.read_files(clinic), "recommendations")["opacity"]
    assert (rule["if"], rule["say"]) == ("bite_pain and crack_visible", "Theirs.")
    press(link, "Review and save")
    expect(link.locator("#verdict")).to_contain_text("nothing to save")


def test_a_disagreement_leads_to_the_row_that_decided_it_and_to_those_that_it_implies(page):
    chart = {"tooth": "FDI 46", "cold": "exaggerated", "percussion": "none", "caries": "deep", "notes": "A secret"}
    handed = json.dumps({"symptoms": chart | {"reference": "A secret", "asthma": "no", "diabetes": "yes"}})
    page.evaluate("(text) => ((localStorage['dss.disagree'] = text), (location.hash = 'disagree'))", handed)
    page.locator("#name").fill("Sharp to cold over deep caries")
    assert [page.get_by_label(label, exact=True).count() > 0 for label in ("Asthma", "Diabetes")] == [False, True]
    page.get_by_label("Value for pulp").select_option(label="Symptomatic irreversible pulpitis")
    expect(page.locator(".verdict").nth(1)).to_have_text("Fails: reversible pulpitis")
    expect(page.locator("#reasons")).to_contain_text("Reversible pulpitis")
    go(page, "The pulpitis table")
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    expect(page.locator("#fired")).to_contain_text("Row 17")
    page.get_by_label("irreversible score of row 17", exact=True).select_option("likely")
    expect(page.locator(".docked")).to_contain_text("A worse symptom would now give a milder answer")
    page.check("#tick-17")
    press(page, "Remove")
    press(page, "Keep")
    expect(page.get_by_label("irreversible score of row 17", exact=True)).to_have_value("likely")
    press(page, "Review and save")
    expect(page.locator("#verdict .bad").first).to_contain_text("rule 17 says irreversible score is likely")
    expect(page.locator("#save")).to_be_hidden()
    press(page, "Back")
    press(page, "Carry the change to them")
    expect(page.locator(".docked .carry")).to_be_hidden()

    page.check("#tick-all")
    page.evaluate("document.getElementById('work').scrollTop = 900")
    header = page.locator(".rows thead th").last.bounding_box()
    assert page.evaluate(
        "([x, y]) => !!document.elementFromPoint(x + 9, y + 5).closest('thead')", [header["x"], header["y"]]
    )
    press(page, "Review and save")
    expect(page.locator("#concerns")).to_contain_text("pulpotomy instead of restoration")
    expect(page.locator("#save")).to_be_visible()
    press(page, "Back")
    assert page.evaluate("document.getElementById('work').scrollTop") == 900
    press(page, "Discard")
    page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(page.locator("#pending")).to_be_empty()
    expect(page.locator(".rows input:checked")).to_have_count(0)
