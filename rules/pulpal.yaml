# The pulpal diagnosis, in the terms of the American Association of Endodontists (2009).
# Model-written; no dentist has reviewed it.
#
# A diagnosis is given when its rules alone are above 0.5. "May be" names what is still open and so stops a diagnosis.
# A weight of 0.3 only keeps a diagnosis on the list of possible ones.
version: 1

outputs:
  pulpal:
    label: pulp
    values:
      normal_pulp: {}
      reversible_pulpitis: {code: K04.01}
      symptomatic_irreversible_pulpitis: {code: K04.02}
      asymptomatic_irreversible_pulpitis: {code: K04.02}
      pulp_necrosis: {code: K04.1}
      previously_treated: {}
      previously_initiated_therapy: {}
  assessable: a permanent tooth
  untreated: no root treatment
  vital: a vital pulp
  silent: a pulp that answers no test
  silence_unreliable: a reason to distrust a silent test
  necrosis_supported: support for necrosis
  periodontal_source: an abscess that may come from the pocket
  pulpitis_applies: a vital pulp
  pain_history: a history of unprovoked or lingering pain
  points_here: evidence on this tooth
  quiet: no symptoms from the pulp
  irreversible_on_chart: signs of irreversible pulpitis
  depth_to_confirm: a depth that rests on the image alone

rules:
  assessable: if dentition is not primary then assessable
  untreated: if assessable and not treated then untreated
  root_filled: if assessable and root_treatment is completed then pulpal is previously_treated
  root_opened: if assessable and root_treatment is initiated or pulpotomy then pulpal is previously_initiated_therapy

  # A pulp that does not answer. One silent test is not enough.
  silent: if untreated and silent_test and not tests_disagree then silent
  silence_unreliable:
    if: control_tooth is no_response or recent_trauma or avulsion or (mimic_clue and not has_cause)
    then: silence_unreliable
  apical_support: if apical_radiolucency or j_shaped_radiolucency or abscess_sign then necrosis_supported
  other_support: if not calcified and (two_silent_tests or discolouration or tender) then necrosis_supported
  necrosis: if silent and necrosis_supported and not silence_unreliable then pulpal is pulp_necrosis
  silence_alone: if silent and (silence_unreliable or not necrosis_supported) then pulpal may be pulp_necrosis or normal_pulp
  tests_disagree:
    if: untreated and tests_disagree
    then: pulpal may be pulp_necrosis or symptomatic_irreversible_pulpitis or reversible_pulpitis or normal_pulp

  # A pulp that answers. With an abscess or a lucency, one root may be dead or the cause may lie elsewhere.
  vital: if untreated and responsive_test and not tests_disagree then vital
  periodontal_source: if vital and deep_pocket and abscess_sign and not lucency_on_record then periodontal_source
  periodontal_only:
    if: periodontal_source and not (provoked or pulp_threatened or lingering_pain or image_says_deep)
    then: pulpal is normal_pulp
  periodontal_and_pulpal:
    if: periodontal_source and (provoked or pulp_threatened or lingering_pain or image_says_deep)
    then: pulpal may be reversible_pulpitis or symptomatic_irreversible_pulpitis or pulp_necrosis or normal_pulp
  abscess_at_vital_tooth:
    if: vital and abscess_sign and not periodontal_source
    then: pulpal may be pulp_necrosis or symptomatic_irreversible_pulpitis or normal_pulp
  lucency_at_vital_tooth:
    if: vital and lucency_on_record and not (abscess_sign or irreversible_on_chart or exposed)
    then: pulpal may be pulp_necrosis or symptomatic_irreversible_pulpitis or asymptomatic_irreversible_pulpitis or normal_pulp
  label_disagrees: if vital and label_disagrees then pulpal may be reversible_pulpitis or symptomatic_irreversible_pulpitis
  pulpitis_applies: if vital and not abscess_sign and not label_disagrees then pulpitis_applies

  # Irreversible pulpitis. A history of pain does not say which tooth, so it needs evidence on this one.
  pain_history: if unprovoked or lingering_pain then pain_history
  strong_evidence: if test_lingers or deep_caries or reproduces_pain then points_here
  other_evidence:
    if: not mimic_clue and (test_abnormal or pulp_threatened or (tender and percussion is known and not deep_pocket))
    then: points_here
  lingers: if test_lingers or (lingering_pain and points_here and lingering_seconds is not brief) then irreversible_on_chart
  hurts_unprovoked: if unprovoked and points_here and irreversible_pulpitis is above 0.5 then irreversible_on_chart
  table_says_irreversible:
    if: irreversible_pulpitis is above 0.5 and points_here and not quiet and not image_weighs
    then: irreversible_on_chart
  exposed_and_painful: if exposed and not quiet then irreversible_on_chart
  symptomatic: if pulpitis_applies and irreversible_on_chart then pulpal is symptomatic_irreversible_pulpitis
  quiet: if not provoked and not pain_history then quiet
  asymptomatic:
    if: pulpitis_applies and quiet and (exposed or (deep_caries and irreversible_pulpitis is above 0.5 and not image_weighs))
    then: pulpal is asymptomatic_irreversible_pulpitis
  pain_from_elsewhere:
    if: pulpitis_applies and pain_history and not irreversible_on_chart
    then: pulpal may be symptomatic_irreversible_pulpitis or normal_pulp

  # The image alone never makes a pulpitis irreversible.
  depth_to_confirm:
    if: image_weighs and not irreversible_on_chart and (irreversible_pulpitis is at least 0.5 or (quiet and image_says_deep))
    then: depth_to_confirm
  deep_on_image:
    if: pulpitis_applies and depth_to_confirm and not quiet
    then: pulpal may be reversible_pulpitis or symptomatic_irreversible_pulpitis
  deep_on_image_and_quiet:
    if: pulpitis_applies and depth_to_confirm and quiet
    then: pulpal may be normal_pulp or reversible_pulpitis or asymptomatic_irreversible_pulpitis

  # Reversible pulpitis. Lingering or unprovoked pain rules it out, whatever the 665 rules score.
  reversible:
    if: >-
      pulpitis_applies and (provoked or deep_caries) and test_is_brief and not pain_history and not exposed
      and reversible_pulpitis is above 0.5
    then: pulpal is reversible_pulpitis
  table_undecided:
    if: >-
      pulpitis_applies and provoked and not (pain_history or irreversible_on_chart) and reversible_pulpitis is not above 0.5
    then: pulpal may be reversible_pulpitis or symptomatic_irreversible_pulpitis
  sensitivity_without_cause:
    if: pulpitis_applies and provoked and mimic_clue and not (has_cause or irreversible_on_chart)
    then: pulpal may be normal_pulp or reversible_pulpitis
  deep_and_quiet: if pulpitis_applies and quiet and deep_caries then pulpal is asymptomatic_irreversible_pulpitis with weight 0.3

  normal: if pulpitis_applies and quiet and not deep_caries then pulpal is normal_pulp
