# What to do about the findings on the films. Model-written; no dentist has reviewed it.
# These rules also speak for teeth that are on a film but were not examined. A model that has not been checked on real
# images raises no alert.
version: 2
title: Findings on films
says: recommendations
order: 35

rules:
  # Where the chart and a film disagree, the chart counts and the report says so.
  lesion_not_on_chart:
    says: alerts
    topic: film_disagrees
    if: film_apical_lesion is above 0.5 and ((apical_radiolucency is no and apical_radiolucency is known) or lesion_mm is at most 0)
    say: The chart says that the apex is normal, and that is what counts, but an apical lesion is marked on the film. Look at it once more.
    source: &judgement Model-written judgement
  root_filling_not_on_chart:
    says: alerts
    topic: film_disagrees
    if: film_root_filling is above 0.5 and not treated
    say: A root filling is marked on the film, but the chart says that this tooth is untreated or responds. Check the tooth's number.
    source: *judgement
  implant_not_on_chart:
    says: alerts
    topic: film_disagrees
    if: film_implant is above 0.5 and (responsive_test or silent_test or caries is known or root_treatment is known)
    say: An implant is marked where this tooth should be. Check the tooth's number.
    source: *judgement
  tooth_not_on_film:
    says: alerts
    topic: film_disagrees
    if: >-
      film_missing_tooth is above 0.5 and not (extracted or avulsion or injury is avulsion)
      and (not untested or caries is known or percussion is known)
    say: The film shows no tooth with this number. Check the tooth's number, and that the film is this patient's, before any treatment.
    source: *judgement
  caries_not_on_chart:
    topic: lesion_not_on_chart
    if: film_caries is known and caries is none
    say: The chart says no caries, and that is what counts, but a lesion is marked on this tooth. Look at it once more.
    source: *judgement
  deeper_than_on_chart:
    topic: lesion_not_on_chart
    if: film_caries is above 0.5 and film_caries_deep is above 0.8 and caries is shallow
    say: The chart says shallow caries, and that is what counts, but the lesion looks deep on the film. Look at it once more.
    source: *judgement

  # Caries
  recall_film:
    if: image is known and untested and not (complaint or deep_caries)
    say: A film alone gives no diagnosis. That needs the symptoms and tests of the tooth.
    source: *judgement
    skip: [pulpal, apical]
  urgency_of_a_film:
    topic: recall_film
    if: >-
      image is known and untested and spontaneous_pain is unknown and swelling is unknown and complaint_source is unknown
      and not (complaint or deep_caries or needs_hospital)
    say: The urgency holds only if the patient has no pain or swelling.
    source: *judgement
  confirm_depth:
    if: caries is unknown and film_caries_deep is above 0.5 and not (irreversible or dead_or_treated or needs_hospital)
    say: The lesion looks deep on the film, so examine the tooth soon, confirm the depth and test the pulp. A film alone never makes a pulpitis irreversible.
    source: *judgement
    ask: [caries]
  lesion_here:
    if: film_caries is known and caries is unknown and film_caries_deep is not above 0.5 and not (irreversible or necrotic)
    say: Examine the marked lesion. Restore it if it is cavitated or well into dentine; if not, use fluoride and monitor it.
    source: &iccms After ICCMS
  early_lesion:
    if: caries_stage is one of (e1, e2) and caries is unknown and film_caries_deep is not above 0.5 and not complaint
    say: The lesion seems to lie in enamel, by a measurement checked only on simulations.
    source: *iccms
  little_dentine:
    if: >-
      (dentine_left_mm is below 1 or caries_stage is d3) and caries is not one of (none, shallow)
      and not (irreversible or dead_or_treated)
    say: Little dentine may be left over the pulp, by a measurement checked only on simulations. Plan for a possible exposure.
    source: *judgement
  examine_marks:
    if: any_lesion is known and (film_caries is unknown or not complaint) and complaint_source is not another_tooth and not needs_hospital
    about: patient
    say: Examine each marked tooth. Burn-out, overlaps and liners imitate caries, so restore nothing on a mark alone.
    source: *iccms
  deep_marks_first:
    if: (any_deep_lesion is above 0.5 or any_apical_lesion is above 0.5) and not complaint and complaint_source is not another_tooth
    about: patient
    say: See first the teeth with deep caries or an apical lesion.
    source: *judgement

  # The apex
  test_the_marked_apex:
    if: film_apical_lesion is above 0.5 and apical_radiolucency is unknown and lesion_mm is unknown and not (treated or needs_hospital)
    say: An apical lesion is marked. Confirm it on the film yourself, and treat only if the pulp tests agree.
    source: *judgement
    ask: [apical_radiolucency]
  marked_apex_of_treated_tooth:
    if: film_apical_lesion is above 0.5 and apical_radiolucency is unknown and lesion_mm is unknown and treated
    say: An apical lesion is marked on a root-filled tooth. Confirm it on the film yourself, and compare with earlier films.
    source: *judgement
    ask: [apical_radiolucency]
  look_at_the_apex:
    if: film_apical_lesion is at most 0.5 and apical_radiolucency is unknown and lesion_mm is unknown
    say: There may be an apical lesion, but the mark is doubtful and was not counted. Look at the apex.
    source: *judgement
  short_root_filling:
    if: film_filling_short and treated and (lucency or apex_hurts or abscess_sign)
    say: The root filling looks short of the apex, which may be why the tooth has not settled.
    source: *judgement

  # CBCT
  check_fracture_line:
    if: fracture_line is above 0.5
    say: Look at the line marked in the root, and probe for a narrow pocket. Such a mark alone never shows a fracture.
    source: *judgement
    ask: [probing]
  look_for_mb2:
    if: mb2_canal is above 0.5 and not mb2_filled and root_treatment is not completed
    say: "Before any root treatment of this tooth, look for MB2: {mb2_canal}. The model knows only simulated teeth."
    source: &mb2 About 70% of upper first molars have an MB2 (J Endod 2018, doi 10.1016/j.joen.2018.07.027)
  look_for_missed_mb2:
    if: mb2_canal is above 0.5 and not mb2_filled and root_treatment is completed and (apex_hurts or abscess_sign or lucency)
    say: "Possible missed canal. At retreatment, look for MB2: {mb2_canal}."
    source: *mb2
  mb2_not_excluded:
    if: mb2_canal is at most 0.5
    say: No MB2 was seen, but a narrow one is below what CBCT resolves. Look for it during any root treatment.
    source: *mb2
  possible_missed_canal:
    says: alerts
    if: root_treatment is completed and jaw is upper and tooth_type is molar and (abscess_sign or lucency) and not mb2_filled
    say: Disease at a root-filled upper molar often comes from a missed MB2 canal.
    source: *mb2
