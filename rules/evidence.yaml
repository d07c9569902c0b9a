# What the chart and the image say about the tooth, as facts for the later blocks.
# Model-written; no dentist has reviewed it.
#
# A missing deciding test is tried at every value that it could take, and stays `unknown` meanwhile.
# So "percussion is known" limits a rule to what was recorded.
version: 1

outputs:
  responsive_test: a pulp test with a response
  silent_test: a pulp test with no response
  two_silent_tests: two pulp tests with no response
  tests_disagree: pulp tests that disagree
  label_disagrees: a response whose length does not fit its description
  test_lingers: a lingering response
  test_is_brief: no lingering response
  test_abnormal: an exaggerated or lingering response
  unprovoked: {label: unprovoked or night pain, otherwise: no unprovoked pain}
  provoked: {label: provoked pain, otherwise: no provoked pain}
  tender: {label: tenderness, otherwise: no tenderness}
  tender_on_record: tenderness to percussion
  draining: a sinus tract or pus
  abscess_sign: {label: a sign of an abscess, otherwise: "no swelling, pus or sinus tract"}
  lucency_on_record: an apical radiolucency
  deep_pocket: a deep pocket
  mimic_clue: a clue to a cause outside the tooth
  treated: earlier root treatment

  image_gives_depth: a lesion on the image
  image_weighs: a depth taken from the image
  image_says_deep: a lesion that looks deep on the image
  deep_caries: {label: deep caries, otherwise: no deep caries}
  exposed: caries into the pulp
  pulp_threatened: a cause that reaches the pulp
  has_cause: a cause of pulp disease

  # The inputs of the 665 rules, each from 0 to 1.
  deep_grade: the chance of a deep cavity
  shallow_grade: the chance of a shallow cavity
  pain_grade: the grade of continuous pain
  pus_grade: the grade of pus
  swelling_grade: the grade of swelling
  chewing_grade: pain on chewing
  heat_grade: an exaggerated response to heat
  cold_grade: an exaggerated response to cold

rules:
  # Pulp tests. Sound teeth often ignore heat, so a silent heat test does not contradict another test's response.
  responsive_test:
    if: >-
      cold is responds or normal or exaggerated or lingering or ept is responds
      or heat is responds or normal or exaggerated or lingering
    then: responsive_test
  silent_test: if cold is no_response or ept is no_response or (heat is no_response and not responsive_test) then silent_test
  two_silent_tests:
    if: (cold is no_response and (ept is no_response or heat is no_response)) or (ept is no_response and heat is no_response)
    then: two_silent_tests
  tests_disagree: if silent_test and (responsive_test or lingering_seconds is above 0) then tests_disagree
  lingering_but_short:
    if: (cold is lingering or heat is lingering) and lingering_seconds is brief and lingering_seconds is not long
    then: label_disagrees
  normal_but_long:
    if: >-
      (cold is normal or heat is normal) and cold is not exaggerated or lingering and heat is not exaggerated or lingering
      and lingering_seconds is long
    then: label_disagrees
  test_lingers: if cold is lingering or heat is lingering or lingering_seconds is long then test_lingers
  test_is_brief: if not test_lingers and (lingering_seconds is unknown or lingering_seconds is brief) then test_is_brief
  test_abnormal: if cold is exaggerated or heat is exaggerated or test_lingers then test_abnormal

  # Symptoms and signs.
  unprovoked: if spontaneous_pain is not none or night_pain then unprovoked
  provoked: if test_abnormal or pain_on_cold or pain_on_heat or pain_on_sweet then provoked
  tender: if percussion is mild or tender or severe or palpation is mild or tender or severe then tender
  tender_on_record: if percussion is known and percussion is tender or severe then tender_on_record
  draining: if sinus_tract or pus is not none then draining
  abscess_sign: if swollen or draining then abscess_sign
  lucency_on_record: if (apical_radiolucency and apical_radiolucency is known) or j_shaped_radiolucency then lucency_on_record
  deep_pocket: if probing is isolated_deep or generalised_deep then deep_pocket
  mimic_clue:
    if: multiple_teeth or muscle_tenderness or failed_treatment or exertional_pain or numb_lip or reproduces_pain is no
    then: mimic_clue
  treated: if root_treatment is not none then treated

  # Depth. What the clinician recorded outranks the image. Failing that, caries-cnn gives the depth. caries-fcm knows
  # only simulated teeth, so it can raise the chance of a deep lesion but never lower it or settle the depth.
  image_gives_depth: if caries is unknown and cnn_lesion is known then image_gives_depth
  image_weighs: if image_gives_depth or (caries is unknown and fcm_deep is above 0.5) then image_weighs
  image_says_deep: if caries is unknown and (cnn_deep is above 0.5 or fcm_deep is above 0.5) then image_says_deep
  deep_caries: if caries is deep or pulp and not image_gives_depth then deep_caries
  exposed: if caries is pulp and not image_gives_depth then exposed
  pulp_threatened: if deep_caries or restoration is deep or crack_visible or single_cusp_pain then pulp_threatened
  has_cause:
    if: caries is shallow or deep or pulp or present or restoration is not none or crack_visible or trauma or discolouration
    then: has_cause

  deep_from_chart: if deep_caries then deep_grade
  deep_from_cnn: if image_gives_depth and cnn_deep then deep_grade
  deep_from_fcm: if image_weighs and fcm_deep then deep_grade
  shallow: if (caries is shallow or image_weighs) and not deep_grade then shallow_grade

  # The paper's "mild" means absent, so anything that is recorded enters as "moderate" (0.5) or more.
  some_pain: if unprovoked then pain_grade with weight 0.5
  severe_pain: if spontaneous_pain is severe then pain_grade
  some_pus: if draining then pus_grade with weight 0.5
  severe_pus: if pus is severe then pus_grade
  some_swelling: if swollen then swelling_grade with weight 0.5
  severe_swelling: if swelling is severe or diffuse or space_swelling then swelling_grade
  chewing: if bite_pain or tender_on_record then chewing_grade
  heat: if heat is exaggerated or lingering or (heat is not normal or no_response and pain_on_heat) then heat_grade
  cold: if cold is exaggerated or lingering or (cold is not normal or no_response and pain_on_cold) then cold_grade
