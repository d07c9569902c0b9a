# The pulpal diagnosis, in the terms of the American Association of Endodontists (2009).
# Model-written; no dentist has reviewed it.
#
# A diagnosis is given when its rules alone are above 0.5. "May be" names what is still open and so stops a diagnosis.
# It is confirmed if no missing test could change it and a rule gives it without "probably".
version: 2
title: The pulp

outputs:
  pulpal:
    label: pulp
    partial_charts: yes
    values:
      normal_pulp: {}
      reversible_pulpitis: {code: K04.01}
      symptomatic_irreversible_pulpitis: {code: K04.02}
      asymptomatic_irreversible_pulpitis: {code: K04.02}
      pulp_necrosis: {code: K04.1}
      previously_treated: {}
      previously_initiated_therapy: {}
  severity:
    label: severity of the pulpitis
    values:
      initial: {}
      mild: {}
      moderate: {}
      severe: {}
  untested: a pulp that was not tested
  vital: a vital pulp
  unreliable_test: a reason to distrust a silent test
  necrotic: signs of a dead pulp
  pulpal_pain: unprovoked or lingering pain from this pulp
  inflamed: a pulp that is alive and inflamed
  irreversible: signs of irreversible pulpitis
  reversible: signs of reversible pulpitis
  healthy: signs of a healthy pulp

rules:
  # A tooth that was treated before
  root_filled: if root_treatment is completed then pulpal is previously_treated
  root_opened: if root_treatment is one of (initiated, pulpotomy) then pulpal is previously_initiated_therapy
  looks_root_filled: if treated and root_treatment is none then pulpal is probably previously_treated

  # Is the pulp alive? Where cold fails and the tooth looks diseased, the electric test alone does not show that it is.
  untested: if not (treated or responsive_test or silent_test) then untested
  vital:
    if: >-
      responsive_test and not treated and (cold is not no_response or thermal_pain or primary_tooth
      or not (unprovoked or tender or lucency or abscess_sign or deep_caries or discolouration or lingering_seconds is above 0))
    then: vital
  unreliable_test:
    if: >-
      calcified or immature_root or injured or another_tooth_injured or orthodontics
      or ((control_tooth is no_response or another_sound_tooth_silent) and not another_tooth_normal)
      or ((restoration is crown or film_crown is above 0.5) and age is at least 65)
      or (other_cause and not has_cause) or (injury is not none and not discolouration and months_since_treatment is not above 3)
      or (healing_injury and injury is one of (infraction, enamel_fracture, root_fracture, concussion, subluxation))
    then: unreliable_test
    source: AAE 2013

  # A dead pulp. One silent test is not enough: it is wrong for about one vital tooth in six (Mainkar and Kim 2018).
  silent_with_abscess: if silent_test and abscess_sign and not (vital or treated) then necrotic
  silent_with_lucency:
    if: >-
      silent_test and lucency and not (vital or treated)
      and (deep_caries or not orthodontics) and (discolouration or not (injured or another_tooth_injured))
      and (film_apical_lesion is not above 0.5 or apical_radiolucency is known or lesion_mm is known or j_shaped_radiolucency
      or deep_caries or discolouration or unprovoked or tender or (cold is no_response and ept is no_response)
      or not (unreliable_test or responsive_test))
    then: necrotic
    source: After an injury or under orthodontic load, a lucency can heal by itself (J Endod 2014;40:1265)
  silent_twice:
    if: >-
      ((cold is no_response and (ept is no_response or heat is no_response)) or (ept is no_response and heat is no_response))
      and silent_test and not (responsive_test or treated or unreliable_test)
      and (not recent_analgesic or discolouration or deep_caries)
    then: necrotic
    source: A tooth that is still numb answers no test
  silent_with_support:
    if: >-
      silent_test and not (responsive_test or treated or unreliable_test)
      and (discolouration or exposed or (percussion is one of (tender, severe) and not recent_filling)
      or ((deep_caries or restoration is deep) and (unprovoked or tender))
      or (deep_caries and (another_tooth_normal or control_tooth is one of (responds, normal))))
    then: necrotic
    source: A new filling or crown can both blunt a test and be high, so its tenderness is no support
  # A calcified canal or an old crown explains a silent test, but not a painful tooth as well.
  silent_and_painful:
    if: >-
      silent_test and percussion is one of (tender, severe) and (has_cause or calcified) and not (responsive_test or treated)
      and (spontaneous_pain is one of (present, moderate, severe) or night_pain or percussion is severe
      or (cold is no_response and ept is no_response))
      and not (injured or another_tooth_injured or orthodontics or control_tooth is no_response or immature_root)
    then: necrotic
  untested_with_abscess:
    if: >-
      untested and abscess_sign and not (gum_infection or extracted)
      and (complaint_source is not several_teeth or lucency or sinus_tract)
      and (lucency or (has_cause and (sinus_tract or caries is not shallow) and not injured) or deep_caries
      or (percussion is one of (tender, severe) and caries is not none))
    then: necrotic
  untested_with_lucency:
    if: >-
      untested and lucency and not (thermal_pain or injured or orthodontics)
      and (deep_caries or discolouration or unrestorable or primary_tooth or (apical_radiolucency is known and not deep_pocket
      and (unprovoked or percussion is one of (tender, severe) or restoration is one of (deep, crown))))
    then: necrotic
  necrosis_probable: if necrotic then pulpal is probably pulp_necrosis
  necrosis:
    if: >-
      necrotic and silent_test and not (responsive_test or unreliable_test)
      and (abscess_sign or (lucency and apical_radiolucency is known) or (cold is no_response and ept is no_response))
    then: pulpal is pulp_necrosis
  silence_unproven:
    if: silent_test and not (responsive_test or treated or necrotic)
    then: pulpal may be pulp_necrosis or normal_pulp

  # Pain belongs to this pulp only if something on the tooth ties it there. Tenderness does not.
  pain_with_clear_sign:
    if: pain_history and (test_lingers is above 0.5 or exposed or (thermal_pain and reproduces_pain))
    then: pulpal_pain
  pain_with_deep_caries:
    if: >-
      pain_history and (deep_caries or (primary_tooth and caries is present))
      and (not other_cause or (thermal_pain and not injured and complaint_source is not several_teeth))
    then: pulpal_pain
  marked_pain_with_thermal_pain:
    if: >-
      pain_history and (spontaneous_pain is not mild or night_pain or lingering_pain) and not other_cause
      and (thermal_pain or (provoked and (restoration is deep or cracked)))
    then: pulpal_pain
  severe_pain_with_a_cause:
    if: >-
      (spontaneous_pain is severe or night_pain) and (restoration is deep or cracked or caries is present) and not other_cause
      and (responsive_test or percussion is one of (tender, severe))
    then: pulpal_pain
  mild_pain_with_thermal_pain:
    if: >-
      pain_history and thermal_pain and caries is one of (present, deep) and lingering_seconds is unknown
      and not (other_cause or recent_filling)
    then: pulpal_pain

  # Where the 665 rules apply. An abscess at a responding tooth needs a sign from the pulp: one root may be dead.
  inflamed_and_responding:
    if: >-
      vital and (provoked or pulpal_pain or deep_caries or traumatic_exposure or (caries is unknown and film_caries_deep is above 0.5))
      and (deep_caries or test_lingers is above 0.5 or (thermal_pain and has_cause) or not (abscess_sign and not gum_infection))
    then: inflamed
  inflamed_by_history:
    if: >-
      untested and (provoked or pulpal_pain or traumatic_exposure or (primary_tooth and deep_caries))
      and not (abscess_sign or necrotic or knocked_out) and (not lucency or (pulpal_pain and deep_caries))
    then: inflamed
  inflamed_and_partly_dead: if responsive_test and pulpal_pain and not (vital or treated or necrotic) then inflamed

  # Irreversible pulpitis. The 665 rules decide, but these signs are irreversible whatever they score.
  lingers: if inflamed and test_lingers is at least 1 and not injured then irreversible
  hurts_unprovoked: if inflamed and pulpal_pain and not injured then irreversible
  caries_into_pulp: if inflamed and exposed then irreversible
  lucency_at_live_pulp:
    if: inflamed and deep_caries and thermal_pain and lucency and apical_radiolucency is known and not immature_root
    then: irreversible
  table_says_irreversible:
    if: >-
      inflamed and irreversible_pulpitis is above 0.5 and not injured and label_disagrees is at most 0.5
      and (test_lingers is above 0.5 or abscess_sign or ((thermal_pain or deep_caries) and caries is known))
    then: irreversible
    source: An image alone never makes a pulpitis irreversible, so the depth must come from the chart
  symptomatic_probable:
    if: irreversible and (provoked or pain_history or swollen or bite_pain or percussion is one of (tender, severe))
    then: pulpal is probably symptomatic_irreversible_pulpitis
  symptomatic:
    if: >-
      irreversible and vital and thermal_pain and (test_lingers is at least 1 or exposed or (pulpal_pain and (spontaneous_pain is not mild or night_pain)))
      and not (silent_test or abscess_sign or label_disagrees or near_the_line)
    then: pulpal is symptomatic_irreversible_pulpitis
  asymptomatic_probable:
    if: irreversible and not (provoked or pain_history or swollen or bite_pain or percussion is one of (tender, severe))
    then: pulpal is probably asymptomatic_irreversible_pulpitis
  asymptomatic:
    if: >-
      irreversible and vital and exposed
      and not (provoked or pain_history or swollen or bite_pain or percussion is one of (tender, severe) or silent_test or abscess_sign)
    then: pulpal is asymptomatic_irreversible_pulpitis

  # Reversible pulpitis. Lingering or unprovoked pain rules it out, whatever the 665 rules score.
  table_says_reversible:
    if: >-
      inflamed and reversible_pulpitis is above 0.5 and irreversible_pulpitis is at most 0.5 and not (irreversible or pain_history)
      and test_lingers is below 1 and label_disagrees is at most 0.5 and not (abscess_sign and not gum_infection)
      and (not lucency or immature_root or apical_radiolucency is unknown)
    then: reversible
  reversible_probable: if reversible then pulpal is probably reversible_pulpitis
  reversible:
    if: reversible and vital and not (silent_test or injured or lucency or near_the_line)
    then: pulpal is reversible_pulpitis
  pulpitis_undecided:
    if: inflamed and not (reversible or irreversible) and (pain_history is no or thermal_pain or deep_caries)
    then: pulpal may be reversible_pulpitis or symptomatic_irreversible_pulpitis
  pain_may_be_from_elsewhere:
    if: (vital or inflamed) and pain_history and not (irreversible or healthy)
    then: pulpal may be symptomatic_irreversible_pulpitis or normal_pulp

  # A healthy pulp. With pain, swelling or a lucency nearby, the tooth must also be sound.
  healthy_and_quiet:
    if: >-
      vital and not (inflamed or pain_history) and not (abscess_sign and not gum_infection) and label_disagrees is at most 0.5
      and (not lucency or apical_radiolucency is unknown)
    then: healthy
  # "Is not no" keeps the signs of the other cause out of this pulp's reason.
  healthy_and_sound:
    if: >-
      vital and (caries is one of (none, shallow) or other_cause is not no) and not (inflamed or cracked or restoration is deep or sinus_tract)
      and label_disagrees is at most 0.5 and (not lucency or not (has_cause or abscess_sign or pain_history))
      and (caries is none or not (abscess_sign and not gum_infection))
    then: healthy
  healthy_without_a_test:
    if: >-
      untested and caries is one of (none, shallow) and not (inflamed or necrotic or lucency or injured or discolouration)
      and (pericoronitis is not no or (not (pain_history or tender or abscess_sign)
      and (primary_tooth or complaint_source is another_tooth or (caries is shallow and (spontaneous_pain is known or percussion is known)))))
      and not extracted
    then: healthy
  healthy_at_recall:
    if: >-
      untested and complaint_source is no_tooth and complaint_at_visit is at most 0.5 and (caries is known or restoration is filling)
      and not (complaint or inflamed or necrotic or lucency or deep_caries or discolouration or trauma or extracted)
      and caries is not present and film_caries_deep is not above 0.5 and restoration is not deep
    then: healthy
  normal_probable: if healthy then pulpal is probably normal_pulp
  normal:
    if: healthy and vital and not (silent_test or pain_history or abscess_sign or lucency or injured)
    then: pulpal is normal_pulp
  signs_conflict:
    if: responsive_test and not (treated or necrotic or inflamed or healthy) and (abscess_sign or lucency or not vital)
    then: pulpal may be pulp_necrosis or normal_pulp
  primary_tooth_unclear:
    if: primary_tooth and untested and not (necrotic or inflamed or healthy)
    then: pulpal may be normal_pulp or reversible_pulpitis or symptomatic_irreversible_pulpitis or pulp_necrosis
  timing_conflicts:
    if: vital and label_disagrees is above 0.5 and not inflamed
    then: pulpal may be normal_pulp or symptomatic_irreversible_pulpitis

  # Wolters' four grades (doi 10.1111/iej.12793), from the score of the 665 rules.
  initial: if irreversible_pulpitis is below 0.33 and reversible then severity is initial
  mild:
    if: irreversible_pulpitis is at most 0.5 and ((irreversible and near_the_line) or (reversible and irreversible_pulpitis is at least 0.33))
    then: severity is mild
  moderate:
    if: irreversible and (irreversible_pulpitis is above 0.5 or not near_the_line) and irreversible_pulpitis is at most 0.76
    then: severity is moderate
  severe: if irreversible and irreversible_pulpitis is above 0.76 then severity is severe
