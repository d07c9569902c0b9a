import json
import socket
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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


def coded(system, code, **more):
    return {"coding": [{"system": system, "code": code, **more}]}


def absent(reason):
    return coded("http://terminology.hl7.org/CodeSystem/data-absent-reason", reason)


def temperature(value, code="Cel"):
    quantity = {"value": value, "code": code}
    return finding("", "", None, code=coded("http://loinc.org", "8310-5"), valueQuantity=quantity)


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


@pytest.mark.parametrize(
    ("status", "pregnant"), [(coded("http://snomed.info/sct", "77386006"), True), ({"text": "Not pregnant"}, False)]
)
def test_an_observation_of_pregnancy_status_counts_but_is_no_dental_finding(client, status, pregnant):
    code = coded("http://loinc.org", "82810-3")
    observation = finding("", "", None, days_ago=40, code=code, valueCodeableConcept=status)
    (card,) = cards(client, *PULPITIS, observation)
    assert ("Avoid NSAIDs in pregnancy" in card["detail"]) == pregnant
    assert cards(client, observation) == []


def test_our_own_bundle_gives_the_same_diagnosis(client):
    chart = {"tooth": "LL6", "age": 9, "cold": "no_response", "ept": "not_possible", "lingering_seconds": 0}
    diagnosis = dss.diagnose(chart | {"swelling": "localised", "temperature_c": 38.5})
    (card,) = cards(client, *(entry["resource"] for entry in bundle(diagnosis)["entry"]))
    assert card["summary"] == "Same day, FDI 36: probable pulp necrosis; acute apical abscess"
    assert all(said["text"].partition(":")[0][:20] in card["detail"] for said in diagnosis.fields["recommendations"])
    assert card["indicator"] == "warning"


def test_the_teeth_of_a_visit_give_one_card_that_names_the_culprit(client):
    sound = [finding(*test, "45") for test in (("cold", "normal"), ("percussion", "none"), ("caries", "none"))]
    sick = [finding(*test, "30", system=UNIVERSAL) for test in (("cold", "lingering"), ("caries", "deep"))]
    (card,) = cards(client, finding("spontaneous_pain", "7/10", None), *sound, *sick)
    assert "FDI 46: symptomatic irreversible pulpitis" in card["summary"]
    assert "**FDI 45**\n\n- Normal pulp" in card["detail"]


def test_the_bundle_of_a_whole_visit_gives_the_same_advice(client):
    teeth = {"FDI 45": {"cold": "normal", "percussion": "none"}, "FDI 46": {"cold": "lingering", "caries": "deep"}}
    general = {"spontaneous_pain": "7/10", "anticoagulants": "yes", "systolic_bp": 120, "mouth_opening_mm": 45}
    diagnosis = dss.diagnose(general | {"teeth": teeth})
    (card,) = cards(client, *(entry["resource"] for entry in bundle(diagnosis)["entry"]))
    assert "Not read" not in card["detail"]
    assert all(advice.text in card["detail"].replace("\\", "") for advice in diagnosis.report.recommendations)


def test_a_tooth_of_an_earlier_visit_has_its_own_card_and_an_old_crown_has_none(client):
    earlier = [finding("cold", "no_response", "11", 30), finding("restoration", "crown", "16", 900)]
    first, second = cards(client, *earlier, *PULPITIS, finding("swelling", "neck", "13", system=UNIVERSAL))
    assert (first["indicator"], second["indicator"]) == ("critical", "info")
    assert "FDI 11" in second["summary"]


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_mix_of_findings_sites_and_days_hides_todays_emergency(client, data):
    pairs = [("spontaneous_pain", value) for value in ("none", "7/10", "0/10", "yes")]
    pairs += [("spontaneous_pain_score", value) for value in ("0", "9")] + [("swelling", "none"), ("swelling", "neck")]
    pairs += [("cold", "normal"), ("cold", "lingering"), ("root_treatment", "completed"), ("recent_trauma", "yes")]
    places = st.tuples(st.sampled_from(pairs), st.sampled_from([None, "36", "44", "3"]), st.sampled_from([0, 1, 8, 90]))
    others = [finding(*pair, tooth, days) for pair, tooth, days in data.draw(st.lists(places, max_size=8))]
    assert cards(client, *others, finding("breathing_difficulty", "yes", None))[0]["indicator"] == "critical"


RXNORM, SNOMED = "http://www.nlm.nih.gov/research/umls/rxnorm", "http://snomed.info/sct"
ICD_10, ATC = "http://hl7.org/fhir/sid/icd-10-cm", "http://www.whocc.no/atc"
TOOTHACHE = [*PULPITIS, finding("spontaneous_pain", "7/10")]


def history(kind, concept, status="active", **more):
    if kind.startswith("Medication"):
        return {"resourceType": kind, "status": status, "medicationCodeableConcept": concept, **more}
    return {"resourceType": kind, "clinicalStatus": coded("urn:status", status), "code": concept, **more}


@pytest.mark.parametrize(
    ("resource", "key"),
    [
        (history("MedicationRequest", coded(RXNORM, "11289")), "anticoagulants"),
        (history("MedicationStatement", coded(ATC, "B01AF02")), "anticoagulants"),
        (history("MedicationRequest", coded(RXNORM, "1", display="Warfarin Sodium 5 MG Tablet")), "anticoagulants"),
        (history("MedicationRequest", {}, medicationReference={"reference": "Medication/9"}), "anticoagulants"),
        (history("MedicationRequest", {"text": "Alendronic acid 70 mg"}, "stopped"), "antiresorptives"),
        (history("AllergyIntolerance", coded(SNOMED, "91936005")), "penicillin_allergy"),
        (history("AllergyIntolerance", {"text": "AMOXICILLIN - rash"}), "penicillin_allergy"),
        (history("AllergyIntolerance", coded(RXNORM, "1191")), "nsaid_allergy"),
        (history("Condition", coded(ICD_10, "N18.4")), "kidney_disease"),
        (history("Condition", coded(SNOMED, "77386006")), "pregnant"),
        (history("MedicationRequest", coded(RXNORM, "11289"), "stopped"), None),
        (history("MedicationRequest", coded(RXNORM, "5640")), None),
        (history("AllergyIntolerance", coded(RXNORM, "11289")), None),
        (history("AllergyIntolerance", coded(RXNORM, "723"), verificationStatus=coded("urn:s", "refuted")), None),
        (history("Condition", coded(SNOMED, "77386006"), "resolved"), None),
    ],
)
def test_the_history_counts_as_if_it_were_charted(client, resource, key):
    def advice(card):
        return card["detail"].partition("**History from")[0].partition("**In the record")[0].partition("**Not sent")[0]

    ill = [finding("swelling", "diffuse"), finding("fever", "yes", None), *TOOTHACHE]
    apixaban = {"resourceType": "Medication", "id": "9", "code": coded(RXNORM, "1364430")}
    (card,) = cards(client, *ill, resource, apixaban)
    (charted,) = cards(client, *ill, *([finding(key, "yes", None)] if key else []))
    assert advice(card) == advice(charted)
    assert ("History from the record" in card["detail"]) == bool(key)


def test_what_dss_does_not_know_or_was_not_sent_is_named(client):
    (card,) = cards(client, *TOOTHACHE, history("AllergyIntolerance", {"text": "Latex"}))
    assert "Latex (allergy)" in card["detail"]
    assert "Allergies, conditions, medications, prescriptions" in card["detail"]


def test_a_sites_own_codes_are_asked_for_and_read(connect, edited_rules):
    codes = "      codes: [urn:site|K1, urn:site:result|L=lingering]\n"
    client = connect(edited_rules("vocabulary.yaml", "      label: cold test\n", "      label: cold test\n" + codes))
    assert "urn:site|K1" in client.get("/cds-services").json()["services"][0]["prefetch"]["observations"]
    own = finding("", "", code=coded("urn:site", "K1"), valueCodeableConcept=coded("urn:site:result", "L"))
    in_words = own | {"valueCodeableConcept": coded("urn:site:result", "X", display="Lingers")}
    implied = finding("", "", code=coded("urn:site:result", "L"))
    for cold in (own, in_words, implied):
        assert cards(client, cold, PULPITIS[1]) == cards(client, *PULPITIS)


def test_vital_signs_are_read_from_a_panel(client):
    systolic = {"code": coded("http://loinc.org", "8480-6"), "valueQuantity": {"value": 80, "code": "mm[Hg]"}}
    panel = finding("", "", None, code=coded("http://loinc.org", "85354-9"), component=[systolic])
    abscess = [finding("swelling", "diffuse"), finding("cold", "no_response")]
    assert [cards(client, *abscess, *more)[0]["indicator"] for more in ([], [panel])] == ["warning", "critical"]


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
    fever = temperature(104.5, "[degF]")
    assert cards(client, fever) == []
    assert cards(client, fever, *PULPITIS)[0]["indicator"] == "critical"
    knocked_out = finding("avulsion", "yes", "11")
    child = {"resourceType": "Patient", "birthDate": f"{datetime.now(UTC).year - 8}-01-01"}
    (by_birth,), (by_age,) = cards(client, knocked_out, patient=child), cards(client, knocked_out, finding("age", "8"))
    assert by_birth == by_age != cards(client, knocked_out, finding("age", "40"))[0]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (finding("heat", "[see](x) <b>"), r"\[see\](x) \<b\>"),
        (finding("heat", "normal", "19"), "is no tooth"),
        (finding("cold", "normal", "3"), "is no tooth"),
        (finding("cold", "no_response", "3", days_ago=400), "is no tooth"),
        (finding("heat", "normal", system="urn:other"), "must name one tooth"),
        (finding("cold", "", status="registered"), "has no value"),
        (finding("cold", "", dataAbsentReason=absent("error")), "has no value"),
        (finding("cold", "", valueCodeableConcept=coded("urn:other", "normal")), "code normal"),
        (finding("colour", "red"), "no such finding"),
        (finding("heat", "normal", valueQuantity={"value": "warm"}), "valueQuantity"),
        (finding("palpation", "none", effectiveDateTime="2999-01-01"), "not a date up to today"),
        (finding("palpation", "none", effectiveDateTime="last week"), "not a date up to today"),
        (temperature(310, code="K"), "310"),
        ({"resourceType": "Patient", "birthDate": "01/02/1980"}, "date of birth"),
        (
            {"resourceType": "OperationOutcome", "issue": [{"severity": "error", "diagnostics": "Timed out"}]},
            "Timed out",
        ),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_is_judged(client, bad, cause):
    (card,) = cards(client, *PULPITIS, bad)
    assert "symptomatic irreversible pulpitis" in card["summary"]
    assert cause in card["detail"]
    assert cards(client, *PULPITIS, bad, finding("dysphagia", "yes", None))[0]["indicator"] == "critical"


def test_an_unreadable_finding_alone_gives_a_warning(client):
    (card,) = cards(client, finding("dysphagia", "perhaps", None))
    assert (card["indicator"], card["summary"]) == ("warning", "No opinion: the findings could not be read")


@pytest.mark.parametrize("reason", ["unknown", "not-performed", "masked"])
def test_a_missing_value_erases_nothing(client, reason):
    earlier = [finding("dysphagia", "yes", None, 1), finding("cold", "lingering", days_ago=1), PULPITIS[1]]
    later = [finding(key, "", dataAbsentReason=absent(reason)) for key in ("dysphagia", "cold")]
    (card,) = cards(client, *earlier, *later)
    assert card["indicator"] == "critical"
    assert "irreversible pulpitis" in card["summary"]


@pytest.mark.parametrize("days_ago", [0, 6, 7, 8, 15, 400])
def test_todays_high_fever_is_critical_however_old_the_other_findings(client, days_ago):
    earlier = finding("cold", "no_response", days_ago=days_ago)
    assert cards(client, earlier, temperature(40.2))[0]["indicator"] == "critical"
    assert len(cards(client, earlier, temperature(36.8))) == 1


@pytest.mark.parametrize("unit", [{"unit": "Cel"}, {"unit": "°C"}, {"unit": "degrees C"}, {"unit": "degC"}, {}])
def test_a_unit_needs_no_code(client, unit):
    (card,) = cards(client, *PULPITIS, temperature(40.2) | {"valueQuantity": {"value": 40.2, **unit}})
    assert card["indicator"] == "critical"


def test_standing_facts_stand(client):
    facts = [("root_treatment", "completed", "36"), ("antiresorptives", "yes", None)]
    today = [finding("percussion", "tender"), finding("apical_radiolucency", "yes")]
    (old,), (new,) = (cards(client, *today, *(finding(*fact, days) for fact in facts)) for days in (900, 0))
    assert "previously treated" in old["summary"]
    assert old == new


def test_of_two_values_at_one_time_a_sign_takes_the_graver_and_a_test_neither(client):
    this_morning = {"effectiveDateTime": f"{datetime.now(UTC).date()}T00:00:01Z"}
    for pair in ([temperature(40.2), temperature(37)], [temperature(37) | this_morning, temperature(40.2)]):
        (card,) = cards(client, *PULPITIS, *pair)
        assert card["indicator"] == "critical"
        assert "at the same time" in card["detail"]
    (card,) = cards(client, *PULPITIS, finding("cold", "normal"))
    assert "pulp undetermined" in card["summary"]
    assert "at the same time" in card["detail"]


def test_a_finding_on_no_tooth_joins_none_of_several_but_may_be_an_emergency(client):
    teeth = [finding("percussion", "none"), finding("percussion", "none", "44")]
    named = [card for card in cards(client, *teeth, finding("cold", "lingering", None)) if "FDI" in card["summary"]]
    assert not any("irreversible" in card["summary"] for card in named)
    assert cards(client, *PULPITIS, finding("swelling", "neck", "3"))[0]["indicator"] == "critical"


def test_a_card_links_to_the_chairside_page_for_a_patient_id_of_any_length(client):
    patient_id, found = "e" * 64 + "_&", finding("cold", "normal", subject={})
    body = {**CALL, "context": {"userId": "1", "patientId": patient_id}, "prefetch": {"observations": found}}
    ((link,),) = (card["links"] for card in client.post(URL, json=body).json()["cards"])
    assert (link["type"], link["url"]) == ("absolute", f"http://localhost/#reference={'e' * 64}_%26")


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_damage_to_one_resource_hides_an_emergency_in_another(client, data):
    victim = data.draw(st.sampled_from([*PULPITIS, temperature(37), {"resourceType": "MedicationRequest"}]))
    field = data.draw(st.sampled_from([*victim, "component", "contained", "valueCodeableConcept", "birthDate"]))
    names = st.sampled_from(["coding", "code", "system", "value", "text", "reference"])
    junk = st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=12),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    )
    found = cards(client, finding("dysphagia", "yes", None), victim | {field: data.draw(junk)})
    assert found[0]["indicator"] == "critical"


def test_another_patients_finding_is_refused(client):
    assert call(client, finding("cold", "normal", subject={"reference": "Patient/8"})).status_code == 422
    assert (
        call(client, {"resourceType": "AllergyIntolerance", "patient": {"reference": "Patient/8"}}).status_code == 422
    )
    assert call(client, *PULPITIS, patient={"resourceType": "Patient", "id": "8"}).status_code == 422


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


def test_a_temperature_counts_wherever_it_was_taken(client):
    oral = temperature(40.5) | {"code": coded("http://loinc.org", "8331-1")}
    assert cards(client, *PULPITIS, oral)[0]["indicator"] == "critical"
