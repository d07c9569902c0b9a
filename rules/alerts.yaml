# Alerts of general kinds, in the order in which a report shows them. Rules with one `topic` are reported under that id.
# Model-written; no dentist has reviewed them. "After" a source means that the rule was not checked against its text.
version: 2
title: Alerts
says: alerts
order: 1

rules:
  airway:
    if: airway_at_risk
    say: The airway may be at risk.
    source: &spread Published signs of spreading dental infection; the tiers are model-written
  spreading_infection:
    if: spreading_infection
    say: The swelling or infection may be spreading through the fascial spaces.
    source: *spread
  possible_sepsis:
    if: possible_sepsis
    about: patient
    say: Possible sepsis.
    source: After NICE NG51
  shock_without_infection:
    topic: possible_sepsis
    if: possible_sepsis and not (swollen or abscess_sign or red_flag_fever)
    about: patient
    say: No infection is recorded, so the cause may be the heart, bleeding or anaphylaxis.
    source: Model-written judgement
  possible_head_injury:
    if: head_injury or (confusion and injured)
    about: patient
    say: Possible head injury.
    source: After the IADT trauma guidelines 2020
  signs_in_notes:
    if: signs_in_notes is above 0 and not needs_hospital
    about: patient
    say: "The notes may describe a red flag that is not on the chart: {signs_in_notes}. If the patient has it, this is an emergency: send them to hospital now."
    source: The chart
  overdose:
    if: overdose
    about: patient
    say: >-
      Ask which painkillers were taken, how much and when. More than the daily limit of paracetamol needs medical
      assessment now, even if the patient feels well.
    source: Model-written judgement
  heart:
    topic: possibly_not_dental
    if: exertional_pain
    say: Jaw pain on exertion can come from the heart.
    source: &mimics Model-written, after J Oral Med Pain 2022;47:144
  arteritis:
    topic: possibly_not_dental
    if: possible_arteritis
    say: A new headache at the temple may be giant cell arteritis, which can blind. The patient must see a doctor today.
    source: *mimics
  numb_lip:
    if: numb_lip
    say: A numb lip or chin can mean a tumour, osteomyelitis or a broken jaw.
    source: &judgement Model-written judgement

  tests_disagree:
    topic: conflicting_findings
    if: silent_test and (responsive_test or lingering_seconds is above 0) and not treated
    say: The pulp tests disagree with one another. Part of the pulp may be dead, or one test is wrong.
    source: &conflict AAE 2013 (reassess or refer when tests conflict)
  label_disagrees:
    topic: conflicting_findings
    if: label_disagrees
    say: The response is described in a way that does not fit its length of {lingering_seconds} s.
    source: *conflict
  disease_at_vital_tooth:
    topic: conflicting_findings
    if: vital and (lucency or abscess_sign) and not gum_infection
    say: The pulp responds, yet there is a lucency, tract or swelling. Part of the pulp may be dead, or the source is elsewhere.
    source: *conflict
  treated_tooth_responds:
    topic: conflicting_findings
    if: root_treatment is completed and responsive_test
    say: A root-filled tooth responds to a pulp test. Suspect a missed canal, or the wrong tooth.
    source: *conflict
  silent_but_sensitive:
    topic: conflicting_findings
    if: (cold is no_response or root_treatment is completed) and pain_on_cold and not (responsive_test or primary_tooth)
    say: Cold hurts the patient, but this tooth cannot feel it. Another tooth may be the cause.
    source: *conflict
  fever_disagrees:
    topic: conflicting_findings
    if: febrile and fever is no and fever is known
    say: No fever is recorded, but the temperature is {temperature_c} °C. It is taken as fever.
    source: *judgement
  unreliable_test:
    if: silent_test and unreliable_test and not (responsive_test or treated or abscess_sign or necrotic or pulp_cannot_survive)
    say: A silent pulp test says little here, since this tooth could be silent and alive.
    source: AAE 2013
  masked_tests:
    if: recent_analgesic
    say: A recent painkiller or anaesthetic can mask the tests.
    source: *judgement

  mimic:
    topic: possibly_not_dental
    if: >-
      (muscle_tenderness or failed_treatment or under_sinus or (multiple_teeth and not reversible) or reproduces_pain is no)
      and complaint_source is not one of (another_tooth, no_tooth) and not plainly_diseased
    say: The pattern fits a cause outside this tooth, such as muscle, sinus or nerve.
    source: *mimics
  nothing_on_this_tooth:
    topic: possibly_not_dental
    if: pain_history and healthy and not (gum_infection or pericoronitis or injured or orthodontics or recent_filling)
    say: Nothing recorded on this tooth explains the pain.
    source: *mimics
  pain_at_healed_tooth:
    topic: possibly_not_dental
    if: root_treatment is completed and pain_history and apical is normal_apical_tissues
    say: A root-filled tooth with a normal apex does not explain the pain.
    source: *mimics
  opacity_at_sound_tooth:
    topic: possibly_not_dental
    if: healthy and apical_radiopacity
    say: An opacity at a vital, symptom-free tooth may be a lesion of bone, not of the pulp.
    source: *judgement
  fever_without_infection:
    topic: possibly_not_dental
    if: systemic and vital and not (abscess_sign or swollen) and complaint_source is not one of (another_tooth, no_tooth)
    say: A vital tooth with no swelling does not explain fever or malaise. Look for another cause.
    source: *judgement
