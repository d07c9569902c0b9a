# Which tooth explains the complaint. Model-written; no dentist has reviewed it.
#
# Every tooth is first judged with the complaint. The one tooth that explains it best is the culprit, and the others are
# then judged again on their own findings. `complaint_source` tells the rules how that came out.
version: 2
title: Which tooth
order: 5

outputs:
  explains_complaint:
    label: how well the tooth explains the complaint
    choose: highest
    values:
      no: {}
      possibly: {}
      probably: {}
      strongly: {}
      certainly: {}
  complaint: a complaint

rules:
  complaint: if pain_history or provoked or bite_pain or tender or cracked or abscess_sign or swollen or injured then complaint

  reproduced: if reproduces_pain or knocked_out then explains_complaint is certainly
  dead_and_swollen:
    if: dead_or_treated and swollen and percussion is one of (tender, severe)
    then: explains_complaint is certainly
  lingers: if test_lingers is above 0.5 and reproduces_pain is not no then explains_complaint is strongly
  dead_and_tender:
    if: >-
      (silent_test or treated) and not (vital or another_tooth_injured) and percussion is one of (tender, severe)
      and reproduces_pain is not no
      and (unprovoked or bite_pain or abscess_sign or not (pain_on_cold or pain_on_sweet))
    then: explains_complaint is strongly
  dead_with_abscess:
    if: dead_or_treated and swollen and abscess_sign and (lucency or necrotic) and (percussion is not none or sinus_tract)
    then: explains_complaint is strongly
  dead_with_painless_abscess: if dead_or_treated and swollen and abscess_sign and (lucency or necrotic) then explains_complaint is probably
  cusp_or_gum:
    if: single_cusp_pain or (gum_infection and not (pericoronitis and tooth_position is below 8))
    then: explains_complaint is strongly
  # Any erupting molar is partly covered, so that alone ranks below a diseased pulp.
  inflamed_flap: if pericoronitis and (abscess_sign or trismus or tender) then explains_complaint is probably
  flap: if pericoronitis then explains_complaint is possibly
  displaced:
    if: injured and (traumatic_exposure or injury is one of (root_fracture, alveolar_fracture, extrusion, lateral_luxation, intrusion))
    then: explains_complaint is strongly
  sharp_with_deep_cavity:
    if: >-
      complaint and reproduces_pain is not no and (exposed or (deep_caries and tender)
      or ((cold is exaggerated or heat is exaggerated) and (deep_caries or cracked or restoration is deep)))
    then: explains_complaint is probably
  dead_with_apical_sign:
    if: >-
      (silent_test or treated) and not (vital or another_tooth_injured) and (tender or sinus_tract) and reproduces_pain is not no
      and (unprovoked or bite_pain or abscess_sign or not provoked)
    then: explains_complaint is probably
  hurts_on_biting: if (recent_filling and tender) or (crack_visible and bite_pain) then explains_complaint is probably
  injured: if injured and injury is not none then explains_complaint is probably
  socket: if extracted and complaint then explains_complaint is probably
  sharp: if (cold is one of (exaggerated, lingering) or heat is exaggerated) and reproduces_pain is not no then explains_complaint is possibly
  cavity:
    if: >-
      complaint and reproduces_pain is not no and (deep_caries or (pulpal_pain and (caries is present or restoration is deep))
      or (caries is unknown and film_caries_deep is above 0.5)
      or ((caries is one of (shallow, present) or exposed_dentine) and (pain_on_cold or pain_on_sweet) and not pain_history))
    then: explains_complaint is possibly
  dead:
    if: >-
      ((silent_test and not (vital or sound_but_silent)) or (treated and lucency)) and (unprovoked or bite_pain or abscess_sign)
      and reproduces_pain is not no and (abscess_sign or not (pain_on_cold or pain_on_sweet))
    then: explains_complaint is possibly
  tender_and_restored:
    if: percussion is one of (tender, severe) and (has_cause or injured) and not (multiple_teeth or nasal_symptoms)
    then: explains_complaint is possibly

  several_suspects:
    says: alerts
    if: complaint_source is several_teeth and (pain_history or abscess_sign or bite_pain) and not (recent_trauma or orthodontics)
    about: patient
    say: More than one tooth could explain the complaint.
    source: &judgement Model-written judgement
  tell_them_apart:
    if: complaint_source is several_teeth and (pain_history or abscess_sign or bite_pain) and not (recent_trauma or orthodontics)
    about: patient
    say: >-
      Find which tooth brings on the patient's own pain, by cold, heat and bite tests or by anaesthetising one at a time.
      Treat that tooth first.
    source: *judgement
  no_suspect:
    says: alerts
    topic: possibly_not_dental
    if: complaint_source is no_tooth and (pain_history or provoked or bite_pain or swollen) and not (recent_trauma or orthodontics)
    about: patient
    say: No charted tooth explains the complaint, so its cause may not be dental.
    source: Model-written, after J Oral Med Pain 2022;47:144
  look_further:
    if: complaint_source is no_tooth and (pain_history or provoked or bite_pain or swollen) and not (recent_trauma or orthodontics)
    about: patient
    say: >-
      Start no irreversible treatment. Test the other teeth of that side in both jaws, then examine the gums, muscles,
      joints and sinuses. Refer if no cause is found.
    source: *judgement
