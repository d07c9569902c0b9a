import json
import socket
from datetime import UTC, datetime, timedelta

import pytest

import dss
from dss.reports.fhir import FDI, FINDING, UNIVERSAL, bundle

URL = "/cds-services/dss-diagnosis"
CALL = {
    "hook": "patient-view",
    "hookInstance": "d1577c69-dfbe-44ad-ba6d-3e05e953b2ea",
    "context": {"userId": "Practitioner/1", "patientId": "7"},
}


def finding(key, value, tooth="36", days_ago=0, system=FDI, **more):
    return {
        "resourceType": "Observation",
        "status": "final",
        "subject": {"reference": "Patient/7"},
        "code": {"coding": [{"system": FINDING, "code": key}]},
        "effectiveDateTime": str(datetime.now(UTC).date() - timedelta(days_ago)),
        "valueString": value,
        **({"bodySite": {"coding": [{"system": system, "code": tooth}]}} if tooth else {}),
        **more,
    }


def call(client, *resources, patient=None, **more):
    found = {"resourceType": "Bundle", "entry": [{"resource": resource} for resource in resources], **more}
    return client.post(URL, json={**CALL, "prefetch": {"observations": found, "patient": patient}})


def cards(client, *resources, **more):
    found = call(client, *resources, **more).json()["cards"]
    for card in found:
        assert 0 < len(card["summary"]) < 140
        assert card["indicator"] in ("info", "warning", "critical")
        assert card["source"]["label"]
        assert all(card.values())
    return found


PULPITIS = [finding("cold", "lingering"), finding("percussion", "tender")]


def test_discovery_names_the_service_and_its_prefetch(client):
    (service,) = client.get("/cds-services").json()["services"]
    assert (f"/cds-services/{service['id']}", service["hook"]) == (URL, "patient-view")
    assert service["description"]
    assert all("{{context.patientId}}" in query for query in service["prefetch"].values())


def test_our_own_bundle_gives_the_same_diagnosis(client):
    chart = {"tooth": "LL6", "age": 9, "cold": "no_response", "ept": "not_possible", "lingering_seconds": 0}
    diagnosis = dss.diagnose(chart | {"swelling": "localised", "temperature_c": 38.5})
    (card,) = cards(client, *(entry["resource"] for entry in bundle(diagnosis)["entry"]))
    assert card["summary"] == "Same day, FDI 36: pulp pulp necrosis; apex acute apical abscess"
    assert all(f"{said['text'][:20]}" in card["detail"] for said in diagnosis.fields["recommendations"])
    assert card["indicator"] == "warning"


def test_teeth_stay_apart_and_the_most_urgent_comes_first(client):
    first, second = cards(client, *PULPITIS, finding("swelling", "neck", "13", system=UNIVERSAL))
    assert (first["indicator"], second["indicator"]) == ("critical", "info")
    assert first["summary"].startswith("Emergency, FDI 25")
    assert "FDI 36" in second["summary"]
    assert "symptomatic irreversible pulpitis" in second["summary"]


def test_the_newest_finding_counts_and_withdrawn_or_old_ones_do_not(client):
    others = [
        finding("cold", "no_response", days_ago=2),
        finding("swelling", "neck", status="entered-in-error"),
        finding("dysphagia", "yes", None, days_ago=400),
    ]
    (card,), (plain,) = cards(client, *others, *PULPITIS), cards(client, *PULPITIS)
    assert card["summary"] == plain["summary"]
    assert "1 from other visits were left out" in card["detail"]


def test_an_old_emergency_is_dated_and_a_new_one_needs_no_tooth(client):
    new, old = cards(client, finding("swelling", "neck", days_ago=400), finding("dysphagia", "yes", None))
    assert (new["indicator"], old["indicator"]) == ("critical", "info")
    assert old["summary"].startswith("As of 20")


def test_the_records_own_temperature_and_birth_date_count(client):
    fever = finding("", "", None, code={"coding": [{"system": "http://loinc.org", "code": "8310-5"}]})
    fever["valueQuantity"] = {"value": 104.5, "code": "[degF]"}
    assert cards(client, fever) == []
    assert cards(client, fever, *PULPITIS)[0]["indicator"] == "critical"
    abscess = [finding("cold", "no_response"), finding("swelling", "localised")]
    child = {"resourceType": "Patient", "birthDate": str(datetime.now(UTC).year - 12)}
    assert "Not indicated" in cards(client, *abscess)[0]["detail"]
    assert "Cannot tell" in cards(client, *abscess, patient=child)[0]["detail"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (finding("cold", "normal"), "at the same time"),
        (finding("heat", "[see](x) <b>"), r"\[see\](x) \<b\>"),
        (finding("heat", "normal", "19"), "is no tooth"),
        (finding("heat", "normal", system="urn:other"), "must name one tooth"),
    ],
)
def test_findings_that_cannot_be_read_give_a_warning_and_no_diagnosis(client, bad, cause):
    (card,) = cards(client, *PULPITIS, bad)
    assert card["summary"].startswith("No opinion")
    assert cause in card["detail"]


def test_an_unreadable_finding_hides_no_emergency(client):
    for bad in (finding("heat", "warm"), finding("heat", "normal", "19")):
        (card,) = cards(client, finding("dysphagia", "yes", None), bad)
        assert card["indicator"] == "critical"
        assert card["summary"].startswith("Emergency (dysphagia: yes)")


def test_another_patients_finding_is_refused(client):
    assert call(client, finding("cold", "normal", subject={"reference": "Patient/8"})).status_code == 422


def test_it_follows_no_url(client):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        url = f"http://127.0.0.1:{mock.getsockname()[1]}/fhir"
        assert client.post(URL, json={**CALL, "fhirServer": url}).status_code == 412
        assert "incomplete" in cards(client, *PULPITIS, link=[{"relation": "next", "url": url}])[0]["summary"]
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("spec-examples/request-1", 200),
        ("spec-examples/request-2", 422),
        ("hl7-test-cases/cdshooks-request-pv-good", 200),
        ("hl7-test-cases/cdshooks-request-patient-view-good", 200),
        ("hl7-test-cases/cdshooks-request-patient-view-bad", 422),
        ("hl7-test-cases/cdshooks-request-order-sign-good", 422),
    ],
)
def test_hl7s_requests(client, shared, name, status):
    request = json.loads((shared / f"conformance/cds-hooks/{name}.json").read_text(encoding="utf-8"))
    del request["fhirServer"]
    assert client.post(URL, json=request).status_code == (412 if status == 200 else status)
    request["prefetch"] = {**request.get("prefetch", {}), "observations": None}
    response = client.post(URL, json=request)
    assert response.status_code == status
    assert status != 200 or response.json() == {"cards": []}
