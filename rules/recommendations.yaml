# What to do about emergencies, infection and the pulp, in the order in which a report shows it.
# Model-written; no dentist has reviewed it. "After" a source means that the rule was not checked against its text.
#
# `ask` adds keys to the next tests if they are missing. `skip` stops the tests for a diagnosis from being asked for.
# A name in braces is replaced by its value, and a time in braces gets its date, counted from the visit.
version: 2
title: Emergencies and treatment
says: recommendations
order: 2

outputs:
  near_the_line: a pulpitis near the line between reversible and irreversible
  own_sign: a sign of pulp disease from the tooth itself
  plainly_diseased: a pulp that is diseased by its own signs
  needs_pulp_treatment: a mature permanent tooth whose pulp must be treated

rules:
  near_the_line:
    if: >-
      irreversible_pulpitis is at most 0.55 and (irreversible or irreversible_pulpitis is at least 0.45)
      and not (exposed or lucency or injured)
    then: near_the_line
  # A history alone does not say which tooth it is, and neither does tenderness.
  own_sign:
    if: >-
      deep_caries or lucency or sinus_tract or (abscess_sign and has_cause) or (silent_test and not vital)
      or (responsive_test and provoked) or (primary_tooth and caries is present)
    then: own_sign
  plainly_diseased: if (necrotic or irreversible) and own_sign and reproduces_pain is not no then plainly_diseased
  needs_pulp_treatment:
    if: >-
      (necrotic or (irreversible and not near_the_line)) and own_sign
      and not (primary_tooth or immature_root or unrestorable or needs_hospital or painless_lump or extracted)
    then: needs_pulp_treatment

  # Emergencies and infection
  emergency_care:
    if: needs_hospital or (urgency is emergency and not knocked_out)
    about: patient
    say: Call the emergency services or send the patient to hospital now. Do not wait for dental tests.
    source: Published signs of spreading dental infection; the tiers are model-written
    skip: [pulpal, apical]
  refer_possible_cancer:
    if: painless_lump or persistent_ulcer
    about: patient
    say: >-
      Refer urgently for biopsy as possible cancer, to be seen within {2 weeks}. Do not wait to see whether dental treatment
      helps, and neither extract nor open a tooth in that area before then.
    source: After NICE NG12, suspected cancer
  no_tests_for_an_ulcer:
    topic: refer_possible_cancer
    if: persistent_ulcer and not (complaint or has_cause)
    about: patient
    say: No test of the teeth is needed for this.
    source: After NICE NG12, suspected cancer
    skip: [pulpal, apical]
  drain:
    if: >-
      (apical is acute_apical_abscess or (swollen and abscess_sign and (swelling is diffuse or not healthy)))
      and not (gum_infection or extracted or needs_hospital)
    about: patient
    say: Drain the infection today, through the tooth or by incision, and treat its source.
    source: ADA antibiotic guideline 2019
  check_red_flags:
    if: ((swollen and abscess_sign) or systemic or trismus or neck_lump) and not needs_hospital
    about: patient
    say: Trouble swallowing or breathing, a mouth that opens under 2 cm, or fast spread would make this an emergency. Tell the patient so.
    source: &judgement Model-written judgement
    ask: [temperature_c, dysphagia, breathing_difficulty, trismus]
  locate_swelling:
    if: swelling is one of (mild, moderate, severe, present) and not needs_hospital
    say: Record where the swelling is. Under the jaw or tongue, in the neck or round the eye, it is an emergency.
    source: *judgement

  # Before any treatment
  watch_calcified_tooth:
    if: pulpal is undetermined and silent_test and calcified and apical is normal_apical_tissues and not (complaint or needs_hospital)
    say: A calcified tooth is often silent and alive. With no symptoms and a normal apex, leave it and take a film in {1 year}.
    source: *judgement
    skip: [pulpal]
  confirm_silence:
    if: >-
      pulpal is undetermined and silent_test and not (calcified and apical is normal_apical_tissues and not complaint)
      and not (responsive_test or injured or healing_injury or another_tooth_injured or needs_hospital)
    say: A silent test alone does not prove a dead pulp. Confirm it by a second kind of test and a film of the apex.
    source: Mainkar and Kim 2018 (cold test, specificity 0.84)
    ask: [cold, ept, apical_radiolucency]
    if_no_test_left: A silent test alone does not prove a dead pulp, and nothing else here supports it.
  test_a_control:
    if: >-
      pulpal is undetermined and silent_test and control_tooth is unknown and (complaint or not calcified)
      and not (responsive_test or another_tooth_normal or injured or healing_injury or another_tooth_injured or needs_hospital)
    say: Test a sound tooth as a control.
    source: AAE 2013
    ask: [control_tooth]
  test_other_teeth:
    if: >-
      ((pain_history and vital) or ((pain_history or provoked) and pulpal is previously_treated and not (apex_hurts or abscess_sign)))
      and complaint_source is unknown and not (irreversible or injured or gum_infection or pericoronitis or orthodontics or needs_hospital)
    say: Test the neighbouring teeth and the opposing arch.
    source: *judgement
  no_treatment_yet:
    if: >-
      pulpal is undetermined and not (injured or needs_hospital or gum_infection or painless_lump or pericoronitis or extracted)
      and not (unrestorable or pulp_cannot_survive or (partly_erupted and not (complaint or has_cause)))
      and not (healing_injury or another_tooth_injured or (primary_tooth and trauma) or (shedding and not (deep_caries or abscess_sign)))
      and (complaint or caries is not shallow or silent_test or lucency)
      and not (silent_test and calcified and apical is normal_apical_tissues and not complaint)
      and (image is unknown or complaint or responsive_test or silent_test or deep_caries)
      and (complaint or has_cause or ulcer_weeks is unknown)
    say: Start no irreversible treatment without a diagnosis. Do the next tests; if they settle nothing, reassess or refer.
    if_no_test_left: >-
      No test is left that would settle this. Start no irreversible treatment: remove any plain cause, and test again in
      {2 weeks}, or sooner if it gets worse. Refer to an endodontist if the pain is severe or the doubt remains.
    source: AAE 2013
  find_the_tooth:
    if: (irreversible or necrotic) and not (own_sign or primary_tooth or needs_hospital)
    say: >-
      The findings fit, but no sign from this tooth's own pulp or apex confirms them yet. Before you open it, test it and its
      neighbours and take a film; if no test is possible, see whether anaesthetising it alone stops the pain.
    source: *judgement
    ask: [cold, heat, apical_radiolucency]
  find_the_cause:
    if: needs_pulp_treatment and not (has_cause or deep_pocket or film_caries is known)
    say: "No cause is recorded. Find it first: look for caries, a crack, a leaking filling or an old injury."
    source: *judgement
    ask: [caries]
  confirm_before_opening:
    if: needs_pulp_treatment and untested and not swollen
    say: Confirm by a pulp test, if one can be done, before you open the tooth.
    source: AAE 2013

  # Treatment of a vital pulp, by the score of the 665 rules
  no_pulp_treatment:
    if: pulpal is normal_pulp and not (injured or healing_injury or another_tooth_injured or needs_hospital)
    say: The pulp needs no treatment.
    source: &bdj AAE 2013; Br Dent J 2025, doi 10.1038/s41415-025-8441-9
  no_more_tests_for_a_cleared_tooth:
    topic: no_pulp_treatment
    if: >-
      pulpal is normal_pulp and (complaint_source is another_tooth or (complaint_source is no_tooth and complaint_at_visit is at most 0.5))
      and not (complaint or injured or healing_injury or another_tooth_injured or needs_hospital)
    say: The pulp needs no treatment.
    source: *bdj
    skip: [pulpal, apical]
  erupting_tooth:
    if: pulpal is undetermined and partly_erupted and not (complaint or has_cause or needs_hospital)
    say: An erupting tooth with no symptoms needs only to be kept clean.
    source: *judgement
    skip: [pulpal, apical]
  restore:
    if: >-
      ((pulpal is normal_pulp and caries is one of (shallow, present)) or (pulpal is undetermined and caries is shallow and not (complaint or lucency)))
      and not (primary_tooth or needs_hospital)
    say: Restore the caries if it is cavitated; if not, use fluoride and monitor it.
    treatment: restoration
    source: After ICCMS
  remove_cause:
    if: >-
      pulpal is reversible_pulpitis and not (near_the_line or primary_tooth or injured or needs_hospital or deep_caries)
      and not (hypersensitive or (caries is unknown and film_caries_deep is above 0.5) or (recent_filling and caries is not one of (shallow, present)))
      and not ((cracked and caries is not one of (shallow, present)) or (caries is none and not has_cause))
    say: Remove the cause and restore the tooth, then test the pulp again in {4 weeks}. Root treatment is not indicated.
    treatment: restoration
    source: *bdj
  selective_removal:
    if: >-
      pulpal is reversible_pulpitis and deep_caries and not (near_the_line or primary_tooth or injured or needs_hospital)
    say: >-
      Remove the deep caries selectively or stepwise and seal the tooth; cap the pulp if it is exposed. Test it again in
      {6 weeks}. Root treatment is not indicated.
    treatment: restoration
    source: &ese After ESE 2019 and ESE S3 2023; the AAE (2021) prefers complete removal
  time_the_response:
    if: reversible and cold is exaggerated and lingering_seconds is unknown and not (hypersensitive or injured or needs_hospital)
    say: Time the response to cold, since pain that lingers would change the diagnosis.
    source: *judgement
    ask: [lingering_seconds]
  borderline:
    if: >-
      ((near_the_line and (reversible or (irreversible and own_sign)))
      or (label_disagrees and pulpal is undetermined and deep_caries and not (pain_history or silent_test or abscess_sign)))
      and not (primary_tooth or needs_hospital)
    say: >-
      The findings are near the line between reversible and irreversible pulpitis, so take the conservative course: remove
      the cause, any deep caries selectively, and seal the tooth. Review in {2 weeks}, or sooner if the pain grows.
    treatment: restoration
    source: *judgement
  partial_pulpotomy:
    if: needs_pulp_treatment and irreversible_pulpitis is at most 0.66 and deep_caries and not (abscess_sign or lucency or silent_test or poor_outlook)
    say: >-
      If the tooth can be restored, do a partial pulpotomy with a calcium silicate cement. If the bleeding does not stop, go
      on to a full pulpotomy or root canal treatment. Review in {6 months}.
    treatment: partial_pulpotomy
    source: &wolters After Wolters 2017, doi 10.1111/iej.12793, and ESE S3 2023
  full_pulpotomy:
    if: >-
      needs_pulp_treatment and irreversible and (irreversible_pulpitis is above 0.66 or not deep_caries) and severity is not severe
      and not (abscess_sign or lucency or silent_test or poor_outlook)
    say: >-
      If the tooth can be restored, do a full pulpotomy with a calcium silicate cement and review in {6 months}. Root canal
      treatment is the alternative, and is needed if the bleeding does not stop.
    treatment: pulpotomy
    source: *wolters
  root_treatment_or_pulpotomy:
    if: needs_pulp_treatment and severity is severe and not (abscess_sign or lucency or silent_test or poor_outlook)
    say: If the tooth can be restored, do root canal treatment, or a full pulpotomy if the bleeding stops.
    treatment: root_treatment
    source: *bdj
  keep_immature_pulp:
    if: irreversible and immature_root and own_sign and not (abscess_sign or near_the_line or unrestorable or needs_hospital)
    say: Do a partial or full pulpotomy, so that the root can finish growing, or refer.
    treatment: pulpotomy
    source: *judgement

  # Treatment of a dead pulp
  root_treatment:
    if: needs_pulp_treatment and (necrotic or abscess_sign or lucency or silent_test) and not poor_outlook
    say: If the tooth can be restored, do root canal treatment. If not, weigh extraction against the medical history.
    treatment: root_treatment
    source: AAE 2013
  large_lesion:
    if: lesion_mm is at least 15 and outcome is not healing and not needs_hospital
    say: A lesion of {lesion_mm} mm may be a cyst or a tumour, so also refer it for a CBCT and a surgeon's opinion.
    source: *judgement
  extract_wisdom_tooth:
    if: needs_pulp_treatment and tooth_position is at least 8 and not (antiresorptives or radiotherapy)
    say: For a wisdom tooth, extraction is usually the simpler choice, unless the tooth is needed for chewing or as an abutment.
    treatment: extraction
    source: *judgement
  immature_necrosis:
    if: (necrotic or (irreversible and abscess_sign)) and immature_root and own_sign and not (unrestorable or needs_hospital)
    say: The root is immature, so refer for regenerative treatment or an apical plug.
    treatment: root_treatment
    source: *judgement
  extract:
    if: unrestorable and not (needs_hospital or antiresorptives or radiotherapy or painless_lump)
    say: The tooth cannot be restored, so plan its extraction, with the medical history in mind.
    treatment: extraction
    source: *judgement
    skip: [pulpal]
  refer_for_extraction:
    if: unrestorable and (antiresorptives or radiotherapy) and not (needs_hospital or painless_lump)
    say: The tooth cannot be restored, but its extraction risks osteonecrosis. Take advice or refer; the root can sometimes be sealed and kept.
    source: *judgement
  trace_tract:
    if: sinus_tract and not (primary_tooth or needs_hospital)
    say: Trace the sinus tract with a gutta-percha point, to be sure of its source.
    source: AAE 2013
  opacity:
    if: apical_radiopacity
    say: An apical opacity needs no treatment of its own. Treat by the state of the pulp.
    source: *judgement
  lucency_at_vital_tooth:
    if: healthy and lucency and apical_radiolucency is known
    say: >-
      A lucency at a vital tooth may be the mental foramen, an open apex or a lesion of bone. Take a second film at another
      angle, and refer if it stays at the apex.
    source: *judgement
