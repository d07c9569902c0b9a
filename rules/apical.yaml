# The apical diagnosis, in the terms of the American Association of Endodontists (2009).
# Model-written; no dentist has reviewed it. A vital pulp needs no film; any other does.
version: 2
title: The apex

outputs:
  apical:
    label: apex
    partial_charts: yes
    values:
      normal_apical_tissues: {}
      symptomatic_apical_periodontitis: {code: K04.4}
      asymptomatic_apical_periodontitis: {code: K04.5}
      acute_apical_abscess: {code: K04.7}
      chronic_apical_abscess: {code: K04.6}
      condensing_osteitis: {}
  dead_or_treated: a dead or treated pulp
  tender_from_elsewhere: tenderness that the sinus or a brace explains
  apex_hurts: a painful apex

rules:
  dead_or_treated: if necrotic or treated then dead_or_treated
  tender_from_elsewhere:
    if: >-
      (tender or bite_pain) and healthy and vital and not (silent_test or lucency or abscess_sign or injured or recent_filling or cracked)
      and (orthodontics or under_sinus)
    then: tender_from_elsewhere
  # Biting also hurts in a cavity or on a crack, so in a vital tooth it counts only until percussion is tested.
  apex_hurts:
    if: >-
      (tender or (bite_pain and not (cracked or shedding) and (dead_or_treated or (percussion is not none and not deep_caries))))
      and not tender_from_elsewhere
    then: apex_hurts

  # Swelling decides acute abscess; failing that, a tract decides chronic abscess.
  swelling: if dead_or_treated and swollen and abscess_sign then apical is acute_apical_abscess
  tract: if dead_or_treated and sinus_tract and not swollen then apical is chronic_apical_abscess
  painful_pus:
    if: dead_or_treated and pus is not none and not sinus_tract and (apex_hurts or unprovoked)
    then: apical is acute_apical_abscess
  painless_pus:
    if: dead_or_treated and pus is not none and not (sinus_tract or swollen or apex_hurts or unprovoked)
    then: apical is probably chronic_apical_abscess
  swelling_at_live_pulp:
    if: irreversible and swollen and abscess_sign and not gum_infection
    then: apical is probably acute_apical_abscess
  draining_at_live_pulp:
    if: irreversible and abscess_sign and not (swollen or gum_infection)
    then: apical is probably chronic_apical_abscess
  abscess_of_unproven_origin:
    if: abscess_sign and not (dead_or_treated or irreversible or gum_infection)
    then: apical may be acute_apical_abscess or chronic_apical_abscess or normal_apical_tissues
  tender_from_the_gum:
    if: gum_infection and apex_hurts
    then: apical may be normal_apical_tissues or symptomatic_apical_periodontitis

  symptomatic: if apex_hurts and tender and not abscess_sign then apical is symptomatic_apical_periodontitis
  hurts_on_biting: if apex_hurts and not abscess_sign then apical is probably symptomatic_apical_periodontitis
  asymptomatic:
    if: >-
      lucency and (dead_or_treated or irreversible) and not (apex_hurts or abscess_sign)
      and (apical_radiolucency is known or lesion_mm is known)
    then: apical is asymptomatic_apical_periodontitis
  asymptomatic_probable:
    if: lucency and (dead_or_treated or irreversible) and not (apex_hurts or abscess_sign) and (percussion is none or not pain_history)
    then: apical is probably asymptomatic_apical_periodontitis
  lucency_of_unproven_origin:
    if: lucency and not (dead_or_treated or irreversible or apex_hurts or abscess_sign)
    then: apical may be asymptomatic_apical_periodontitis or normal_apical_tissues

  # An opacity at a tooth with a normal pulp may be a harmless bone island.
  opacity:
    if: apical_radiopacity and (inflamed or dead_or_treated) and not (lucency or apex_hurts) and not (abscess_sign and not gum_infection)
    then: apical is condensing_osteitis
  opacity_at_normal_pulp:
    if: apical_radiopacity and not (inflamed or dead_or_treated or lucency or apex_hurts) and not (abscess_sign and not gum_infection)
    then: apical may be condensing_osteitis or normal_apical_tissues
  widened_ligament:
    if: widened_ligament and not (vital or lucency or apical_radiopacity or apex_hurts or abscess_sign)
    then: apical may be asymptomatic_apical_periodontitis or normal_apical_tissues
  normal:
    if: >-
      percussion is none and (vital or inflamed is not no or healthy is not no or apical_radiolucency is no or lesion_mm is at most 0)
      and not (lucency or apical_radiopacity or apex_hurts) and not (abscess_sign and not gum_infection)
    then: apical is normal_apical_tissues
  normal_without_percussion:
    if: >-
      ((pulpal is one of (normal_pulp, reversible_pulpitis) and (vital or untested)) or (not pain_history and (apical_radiolucency is no or lesion_mm is at most 0)))
      and not (lucency or apical_radiopacity or apex_hurts or injured) and not (abscess_sign and not gum_infection)
    then: apical is probably normal_apical_tissues
  # "Is not no" keeps the tenderness out of the reason.
  normal_though_tender:
    if: tender_from_elsewhere is not no and vital and (orthodontics or under_sinus) and not apical_radiopacity
    then: apical is probably normal_apical_tissues
