# A tooth that was treated before: healed, healing or not healing. Model-written; no dentist has reviewed it.
# After the quality guidelines of the European Society of Endodontology (2006): review at a year, and call a lesion that is
# still there after four years a failure. A change of under 1 mm is within the error of two films.
version: 2
title: Follow-up
says: recommendations
order: 25

outputs:
  outcome:
    label: outcome of the root treatment
    choose: highest
    values:
      unseen: {label: not known}
      healed: {}
      uncertain: {}
      healing: {}
      not_healing: {}
  leaking: caries in a treated tooth

rules:
  no_lesion:
    if: treated and not lucency and (apical_radiolucency is no or lesion_mm is at most 0)
    then: outcome is healed
  lesion: if treated and lucency then outcome is uncertain
  shrinking: if treated and lucency and lesion_growth_mm is at most -1 then outcome is healing
  growing: if treated and lesion_growth_mm is at least 1 then outcome is not_healing
  persisting:
    if: >-
      treated and lucency
      and (months_since_treatment is at least 48 or (months_since_treatment is at least 24 and lesion_growth_mm is above -1))
    then: outcome is not_healing
  symptoms: if treated and (abscess_sign or (apex_hurts and months_since_treatment is not below 1)) then outcome is not_healing
  leaking: if treated and caries is one of (shallow, deep, pulp, present) and caries is known then leaking

  complete_treatment:
    if: root_treatment is initiated and not (primary_tooth or unrestorable or needs_hospital or painless_lump)
    say: Complete the root canal treatment, or refer.
    treatment: root_treatment
    source: &judgement Model-written judgement
    skip: [cold, ept, heat]
  renew_the_seal:
    if: leaking and root_treatment is not initiated and not (unrestorable or needs_hospital or painless_lump)
    say: >-
      Remove the caries, see whether the tooth can still be restored, and seal it again. If the caries has reached the root
      filling or the pulp dressing, that must be renewed too.
    treatment: restoration
    source: *judgement
  flare_up:
    if: root_treatment is initiated and (percussion is severe or spontaneous_pain is severe or swollen) and not (unrestorable or needs_hospital)
    say: For the flare-up, reopen the tooth today, irrigate and dress the canals, and ease the bite.
    source: *judgement
  failed_pulpotomy:
    if: root_treatment is pulpotomy and (outcome is one of (uncertain, not_healing) or pain_history) and not (unrestorable or needs_hospital)
    say: The pulpotomy has not settled. Go on to root canal treatment, or in a primary tooth to a pulpectomy or extraction.
    treatment: root_treatment
    source: *judgement
  review_pulpotomy:
    if: root_treatment is pulpotomy and outcome is not one of (uncertain, not_healing) and not (pain_history or leaking)
    say: A pulpotomy with no symptoms needs only review.
    source: *judgement
  see_the_apex:
    if: pulpal is previously_treated and outcome is unseen and image is unknown and not needs_hospital
    say: The apex was not seen, so disease there is not ruled out. Take a film that shows it, and record what you see.
    source: *judgement
    ask: [apical_radiolucency]
    skip: [cold, ept, heat]
  read_the_apex:
    topic: see_the_apex
    if: pulpal is previously_treated and outcome is unseen and image is known and not needs_hospital
    say: Disease at the apex is not ruled out. Look at it on the film and record what you see; take another only if this one does not show it.
    source: *judgement
    ask: [apical_radiolucency]
    skip: [cold, ept, heat]
  still_settling:
    if: pulpal is previously_treated and apex_hurts and outcome is not not_healing
    say: Tenderness is common in the first weeks after root treatment. Check the bite, and review in {2 weeks}.
    source: *judgement
  review_root_filling:
    if: pulpal is previously_treated and outcome is healed and not (apex_hurts or pain_history or provoked or leaking or cracked or deep_pocket or unrestorable)
    say: "Healed: with no symptoms and a normal apex, the root filling needs only routine review and a sound seal."
    source: &ese After the ESE's quality guidelines, 2006
  healing:
    if: pulpal is previously_treated and outcome is healing and not apex_hurts
    say: "Healing: the lesion has shrunk from {previous_lesion_mm} to {lesion_mm} mm. Leave the tooth alone, and take another film in {1 year}."
    source: *ese
  too_early:
    if: pulpal is previously_treated and outcome is uncertain and months_since_treatment is below 12 and not apex_hurts
    say: It is too early to judge the lesion. Take another film a year after the treatment, or sooner if symptoms appear.
    source: *ese
  unchanged:
    if: pulpal is previously_treated and outcome is uncertain and months_since_treatment is at least 12 and lesion_growth_mm is known and not apex_hurts
    say: "Not healing so far: the lesion has not shrunk. Take another film in {1 year}, and consider retreatment if it is no smaller then."
    source: *ese
  compare_films:
    if: >-
      pulpal is previously_treated and outcome is uncertain and not apex_hurts and months_since_treatment is not below 12
      and (lesion_growth_mm is unknown or months_since_treatment is unknown)
    say: Compare with earlier films, since the lesion may be shrinking. If it is not, consider retreatment or apical surgery, or refer.
    source: After ESE S3 2023
    ask: [months_since_treatment, lesion_mm, previous_lesion_mm]
  retreat:
    if: >-
      pulpal is previously_treated and outcome is not_healing and (lucency or abscess_sign or apical_radiolucency is unknown)
      and not (unrestorable or needs_hospital or j_shaped_radiolucency or probing is one of (deep, isolated_deep))
    say: "Not healing: consider retreatment, apical surgery or extraction, or refer."
    treatment: root_treatment
    source: After ESE S3 2023
    ask: [apical_radiolucency]
  tender_with_normal_film:
    if: pulpal is previously_treated and outcome is not_healing and not (lucency or abscess_sign or apical_radiolucency is unknown)
    say: The root-filled tooth is tender although the film is normal. Check the bite, probe for a fracture, and refer if it persists.
    source: *judgement
    ask: [probing]
