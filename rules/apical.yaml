# The apical diagnosis, in the terms of the American Association of Endodontists (2009).
# Model-written; no dentist has reviewed it. A vital pulp needs no film; any other does.
version: 1

outputs:
  apical:
    label: apex
    values:
      normal_apical_tissues: {}
      symptomatic_apical_periodontitis: {code: K04.4}
      asymptomatic_apical_periodontitis: {code: K04.5}
      acute_apical_abscess: {code: K04.7}
      chronic_apical_abscess: {code: K04.6}
      condensing_osteitis: {}
  dead_or_treated: a dead or treated pulp
  apex_hurts: {label: a painful apex, otherwise: no tenderness}
  apex_quiet: "no tenderness, swelling or discharge"
  lucency: an apical radiolucency

rules:
  dead_or_treated: if pulpal is pulp_necrosis or previously_treated or previously_initiated_therapy then dead_or_treated
  apex_hurts: if tender or (bite_pain and not single_cusp_pain and not crack_visible) then apex_hurts
  apex_quiet: if assessable and not apex_hurts and not abscess_sign then apex_quiet
  lucency: if lucency_on_record or (apical_radiolucency and not vital) then lucency

  # At a dead or treated tooth, swelling decides acute abscess; failing that, a tract decides chronic abscess.
  swelling: if dead_or_treated and swollen then apical is acute_apical_abscess
  tract: if dead_or_treated and sinus_tract and not swollen then apical is chronic_apical_abscess
  painful_pus:
    if: dead_or_treated and pus is not none and not sinus_tract and (apex_hurts or unprovoked)
    then: apical is acute_apical_abscess
  painless_pus:
    if: dead_or_treated and pus is not none and not (sinus_tract or swollen or apex_hurts or unprovoked)
    then: apical may be acute_apical_abscess or chronic_apical_abscess
  abscess_of_unproven_origin:
    if: assessable and abscess_sign and not dead_or_treated
    then: apical may be acute_apical_abscess or chronic_apical_abscess or symptomatic_apical_periodontitis or normal_apical_tissues

  symptomatic: if assessable and apex_hurts and not abscess_sign then apical is symptomatic_apical_periodontitis
  asymptomatic:
    if: apex_quiet and lucency and (dead_or_treated or (vital and pulp_threatened and (irreversible_on_chart or exposed)))
    then: apical is asymptomatic_apical_periodontitis
  lucency_of_unproven_origin:
    if: apex_quiet and lucency and not (dead_or_treated or (vital and pulp_threatened and (irreversible_on_chart or exposed)))
    then: apical may be asymptomatic_apical_periodontitis or normal_apical_tissues

  # An opacity at a tooth with a normal pulp may be a harmless bone island.
  opacity: if apex_quiet and apical_radiopacity and not lucency and pulpal is not normal_pulp then apical is condensing_osteitis
  opacity_at_normal_pulp:
    if: apex_quiet and apical_radiopacity and not lucency and pulpal is normal_pulp
    then: apical may be condensing_osteitis or normal_apical_tissues
  widened_ligament:
    if: apex_quiet and widened_ligament and not (lucency or apical_radiopacity or vital)
    then: apical may be asymptomatic_apical_periodontitis or normal_apical_tissues
  normal: if apex_quiet and not lucency and not apical_radiopacity then apical is normal_apical_tissues
