# Alerts, in the order in which a report shows them. Rules with one `topic` are reported under that one id.
# Model-written; no dentist has reviewed them. "After" a source means that the rule was not checked against its text.
# Only recorded findings raise an alert, and a model that knows only simulations never raises one alone.
version: 1
says: alerts

rules:
  airway:
    if: airway_at_risk
    say: The airway may be at risk.
    source: &spread Published signs of spreading dental infection; the tiers are model-written
  spreading_infection:
    if: spreading_infection
    say: The infection may be spreading through the fascial spaces.
    source: *spread
  possible_sepsis:
    if: confusion or temperature_c is at least 40 or temperature_c is below 35
    say: Possible sepsis.
    source: *spread
  heart:
    topic: possibly_not_dental
    if: exertional_pain
    say: Jaw pain on exertion can come from the heart.
    source: &mimics Model-written, after J Oral Med Pain 2022;47:144
  numb_lip:
    if: numb_lip
    say: A numb lip or chin can mean a tumour or osteomyelitis.
    source: &judgement Model-written judgement

  tests_disagree:
    topic: conflicting_findings
    if: tests_disagree
    say: The pulp tests disagree with one another. One root may be dead, or one test is wrong.
    source: &conflict AAE 2013 (reassess or refer when tests conflict)
  label_disagrees:
    topic: conflicting_findings
    if: label_disagrees
    say: The response is described in a way that does not fit its length of {lingering_seconds} s.
    source: *conflict
  disease_at_vital_tooth:
    topic: conflicting_findings
    if: vital and (lucency_on_record or abscess_sign) and not periodontal_source
    say: The pulp responds, yet there is a lucency, tract or swelling. One root may be dead, or the source is elsewhere.
    source: *conflict
  treated_tooth_responds:
    topic: conflicting_findings
    if: root_treatment is completed and responsive_test
    say: A root-filled tooth responds to a pulp test. Suspect a missed canal, or the wrong tooth.
    source: *conflict
  silent_but_sensitive:
    topic: conflicting_findings
    if: silent and cold is no_response and pain_on_cold
    say: Cold hurts the patient, but this tooth does not feel it. Another tooth may be the cause.
    source: *conflict
  fever_disagrees:
    topic: conflicting_findings
    if: fever is no and fever is known and temperature_c is at least 38
    say: No fever is recorded, but the temperature is {temperature_c} °C. It is taken as fever.
    source: *judgement
  unreliable_test:
    if: silent and (control_tooth is no_response or recent_trauma or avulsion or calcified)
    say: A silent pulp test says little after recent trauma, in a calcified tooth, or when the control is silent too.
    source: AAE 2013

  mimic:
    topic: possibly_not_dental
    if: multiple_teeth or muscle_tenderness or failed_treatment or reproduces_pain is no
    say: The pattern fits a cause outside this tooth, such as muscle, sinus or nerve.
    source: *mimics
  nothing_on_this_tooth:
    topic: possibly_not_dental
    if: >-
      pain_history and not (points_here or abscess_sign or image_says_deep or caries is present)
      and (vital or (untreated and caries is none and percussion is none and not silent_test and not lucency))
    say: Nothing recorded on this tooth explains the pain.
    source: *mimics
  pain_at_healed_tooth:
    topic: possibly_not_dental
    if: root_treatment is completed and pain_history and apical is normal_apical_tissues
    say: A root-filled tooth with a normal apex does not explain the pain.
    source: *mimics
  opacity_at_sound_tooth:
    topic: possibly_not_dental
    if: vital and quiet and apical_radiopacity and not pulp_threatened
    say: An opacity at a vital, symptom-free tooth may be a lesion of bone, not of the pulp.
    source: *judgement
  fever_without_infection:
    topic: possibly_not_dental
    if: systemic and vital and not abscess_sign
    say: A vital tooth with no swelling does not explain fever or malaise. Look for another cause.
    source: *judgement

  cracked_tooth:
    if: single_cusp_pain or crack_visible or (vital and bite_pain and percussion is none and caries is none)
    say: The tooth may be cracked.
    source: Textbook signs of cracked tooth syndrome
  fracture_signs:
    topic: root_fracture_suspected
    if: >-
      (j_shaped_radiolucency and (treated or restoration is post or probing is isolated_deep))
      or (probing is isolated_deep and (treated or restoration is post or (crack_visible and not vital)))
      or (restoration is post and sinus_tract)
    say: A vertical root fracture is suspected. Confirm it before any decision.
    source: &fracture Published signs of vertical root fracture; the combination is model-written
  fracture_line:
    topic: root_fracture_suspected
    if: >-
      fracture_line is above 0.5 and (probing is isolated_deep or j_shaped_radiolucency or crack_visible
      or (treated and (sinus_tract or apex_hurts)))
    say: A model trained on simulations sees a line in the root, and a clinical sign agrees. A fracture is suspected; confirm it.
    source: *fracture
  periodontal_abscess:
    if: periodontal_source
    say: Swelling or pus with a vital pulp and a deep pocket suggests a periodontal abscess.
    source: *judgement
  possible_missed_canal:
    if: >-
      root_treatment is completed and mb2_canal is above 0.5 and not mb2_filled
      and (apex_hurts or abscess_sign or lucency_on_record)
    say: "Possible missed canal: this root-filled tooth has apical disease, and a model trained on simulations sees an MB2."
    source: *judgement

  primary_tooth:
    if: dentition is primary
    say: This is a primary tooth, for which only the urgency is assessed.
    source: *judgement
  immature_tooth:
    if: open_apex
    say: The root is immature, so pulp tests are less reliable and keeping the pulp alive matters more.
    source: *judgement
  osteonecrosis_risk:
    topic: medical_history
    if: antiresorptives or radiotherapy
    say: Extraction or surgery carries a risk of osteonecrosis. Prefer keeping the tooth, and take advice first.
    source: *judgement
  bleeding_risk:
    topic: medical_history
    if: anticoagulants
    say: Anticoagulants change the plan for incision or extraction, and the choice of painkiller.
    source: *judgement
  pregnancy:
    topic: medical_history
    if: pregnant
    say: Pregnancy changes the choice of drugs. It is no reason to delay urgent care.
    source: *judgement
  poor_immunity:
    topic: medical_history
    if: immunocompromised
    say: With poor immunity an infection can spread fast and with few signs.
    source: *judgement
  masked_tests:
    if: recent_analgesic
    say: A recent painkiller or anaesthetic can mask the tests.
    source: *judgement
