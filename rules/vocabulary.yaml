# The vocabulary: everything that a symptoms file, the web form and the rules can speak of.
# Model-written; no dentist has reviewed it.
#
# A key without `values` or `range` is yes or no. Its `role` says what a blank means:
#   sign        (the default) taken as absent, as in a paper chart; its first value means absent
#   supporting  a test that is taken to agree with the others
#   deciding    a test that is unknown: the rules are tried on every value that it could take
# After each value, in brackets, stand the other ways of writing it. `names` are other names for the key.
version: 1

yes_no:
  no: [false, n, absent, none, nil, negative, neg, -ve, nad, 0]
  yes: [true, y, present, positive, pos, +ve, 1]

# Values that are refused with a reason, wherever a key does not list them.
ambiguous:
  no: it could mean no pain or no response
  false: it could mean no pain or no response
  none: it could mean no pain or no response
  yes: it does not say what was found
  true: it does not say what was found
  nr: it could mean no response or not recorded
  nt: it could mean not tested or not tender
  n/a: it could mean not tested or not possible
  "+": plus signs mean different things in different practices
  "++": plus signs mean different things in different practices
  "+++": plus signs mean different things in different practices
  "-": it could mean not tested or a negative result

keys:
  Patient:
    age:
      role: supporting
      range: [0, 120]
      units: {y: [1, 0], yrs: [1, 0], years: [1, 0]}
      help: In years.

  Tests:
    cold:
      label: cold test
      role: deciding
      group: sensibility
      names: [cold_test, cold_sensitivity, endo_ice, endo_frost, ethyl_chloride]
      help: Choose "responds" when the character of the response was not recorded.
      values: &thermal
        no_response: [negative, neg, -ve, non_responsive, nonresponsive, unresponsive]
        responds: [positive, pos, +ve, responsive, response]
        normal: [wnl, within_normal_limits, nad, normal_cold, mild_hot]
        exaggerated: [extreme, extreme_cold, extreme_hot, hypersensitive, hyper_responsive, heightened]
        lingering: [lingers, prolonged]
    lingering_seconds:
      label: seconds of lingering
      role: supporting
      names: [lingering_time]
      help: Seconds for which the pain lasts after the stimulus is removed.
      range: [0, 86400]
      units: {s: [1, 0], sec: [1, 0], secs: [1, 0], seconds: [1, 0], min: [60, 0], minutes: [60, 0]}
      try: [2, 5, 8, 10, 15, 30]
      # No cut-off is agreed. Published cases are reversible at 5 to 7 s and irreversible at 8 and 12 s.
      # Where neither curve is above a half (7.5 to 9 s), the time alone decides nothing.
      terms:
        brief: falls from 3 to 12
        long: rises from 3 to 15
    ept:
      label: electric pulp test
      role: deciding
      group: sensibility
      names: [electric, electric_pulp_test]
      help: The reading on the dial says nothing about severity.
      values:
        no_response: [negative, neg, -ve, non_responsive, nonresponsive, unresponsive]
        responds: [positive, pos, +ve, responsive, response, normal, wnl]
    heat:
      label: heat test
      role: deciding
      group: sensibility
      names: [hot, heat_test, hot_test, hot_sensitivity]
      values: *thermal
    control_tooth:
      role: supporting
      names: [control]
      help: The same test on a sound neighbour.
      values: *thermal
    percussion:
      role: deciding
      names: [perc, ttp]
      values: &tenderness
        none: [no, false, negative, neg, -ve, normal, wnl, nad, nil, not_tender, non_tender, not_ttp]
        mild: [slight, slightly_tender, mildly_tender]
        tender: [yes, true, positive, pos, +ve, ttp, pop, moderate, painful, sensitive]
        severe: [very_tender]
    palpation:
      role: supporting
      names: [palp]
      values: *tenderness
    probing:
      role: supporting
      values:
        normal: [wnl, within_normal_limits, nad]
        isolated_deep: [isolated, isolated_pocket]
        generalised_deep: [generalized_deep, generalised, generalized]
    mobility:
      role: supporting
      help: Miller's grade.
      values:
        0: [none, no, false, normal, wnl, grade_0]
        1: [i, grade_1, grade_i]
        2: [ii, grade_2, grade_ii]
        3: [iii, grade_3, grade_iii]
    reproduces_pain:
      label: testing reproduces the pain
      role: supporting
      help: Whether a test on this tooth brings on the pain that the patient came with.
    caries:
      label: caries depth
      role: deciding
      names: [decay, cavity, caries_depth]
      help: Deep is the inner quarter of dentine. Pulp is through all of it, so that exposure is unavoidable.
      values:
        none: [no, false, absent, nil, sound]
        shallow: [superficial, enamel]
        deep: []
        pulp: [into_pulp, to_pulp, exposure, pulp_exposure, extremely_deep]
        present: [yes, true]
      could_be: {present: [shallow, deep]}
    apical_radiolucency:
      role: deciding
      names: [periapical_radiolucency, parl, radiolucency]
      help: On a film that shows the apex. Leave it blank if none does.

  Pain:
    spontaneous_pain:
      label: unprovoked pain
      names: [continuous_pain, unprovoked_pain]
      help: Yes or no, a grade, or a score such as 7/10.
      values: &graded
        none: [no, false, n, absent, nil, negative]
        mild: [slight]
        present: [yes, true, y]
        moderate: []
        severe: []
      out_of_ten: &scores {none: 0, mild: 3, moderate: 6, severe: 10}
    night_pain: {names: [nocturnal_pain], help: Pain that wakes the patient or is worse lying down.}
    lingering_pain: {label: history of lingering pain}
    pain_on_cold: {}
    pain_on_heat: {names: [pain_on_hot]}
    pain_on_sweet: {names: [pain_on_sweets]}
    bite_pain: {label: pain on biting, names: [mastication_pain, chewing_pain, pain_on_biting]}
    single_cusp_pain: {label: pain on one cusp, help: On loading or releasing a single cusp.}
    multiple_teeth: {label: complaint in several teeth}
    muscle_tenderness: {label: tenderness of the jaw muscles}
    failed_treatment: {label: pain that dental treatment did not help}

  Tooth:
    swelling:
      help: Say where it is. Mild, moderate and severe count as swelling whose site is not known.
      values:
        none: [no, false, n, absent, nil, nad]
        localised: [localized, local]
        diffuse: [cellulitis]
        submandibular: []
        floor_of_mouth: [sublingual]
        neck: []
        periorbital: []
        mild: []
        moderate: []
        severe: []
        present: [yes, true, y]
    pus: {names: [pus_discharge], values: *graded, out_of_ten: *scores}
    sinus_tract: {names: [fistula, parulis]}
    root_treatment:
      names: [rct]
      help: Pulpotomy is one that was meant as the final treatment.
      values:
        none: [no, false, nil]
        pulpotomy: []
        initiated: [started, extirpated, pulpectomy]
        completed: [complete, root_filled, obturated]
    restoration:
      values:
        none: [no, false, nil]
        filling: [amalgam, composite]
        deep: [deep_filling]
        crown: [crowned]
        post: [post_crown]
    crack_visible: {label: visible crack}
    discolouration: {names: [discoloration]}
    trauma: {label: old trauma}
    recent_trauma: {}
    avulsion: {help: The tooth was knocked out.}
    calcified: {label: calcification of the canal}
    open_apex: {}
    widened_ligament: {names: [pdl_widening]}
    apical_radiopacity: {}
    j_shaped_radiolucency: {label: J-shaped radiolucency}

  Red flags:
    temperature_c:
      label: temperature
      names: [temperature]
      help: In degrees Celsius; write 101 F for Fahrenheit.
      range: [30, 45]
      units: {c: [1, 0], °c: [1, 0], f: [0.555556, -17.77778], °f: [0.555556, -17.77778]}
    fever: {names: [pyrexia]}
    malaise: {}
    swollen_nodes: {label: swelling of lymph nodes, names: [lymphadenopathy]}
    dysphagia: {label: trouble swallowing}
    drooling: {}
    breathing_difficulty: {label: trouble breathing, names: [stridor]}
    trismus: {help: The mouth opens markedly less than usual.}
    rapid_spread: {}
    confusion: {}
    exertional_pain: {label: jaw pain on exertion, help: Or with chest symptoms.}
    numb_lip: {label: numbness of lip or chin}

  History:
    immunocompromised: {label: poor immunity}
    antiresorptives: {label: antiresorptive medication, names: [bisphosphonates]}
    radiotherapy: {label: radiotherapy to the jaws}
    anticoagulants: {label: anticoagulant medication}
    pregnant: {label: pregnancy}
    recent_analgesic: {help: A painkiller or local anaesthetic that may still be acting.}

# What the rules read from the plugins' findings on the tooth in question; with `anywhere`, on any tooth.
# Each is `unknown` when there is no such finding, so finding nothing never counts as "no".
image:
  cnn_lesion: {label: lesion seen by caries-cnn, plugin: caries-cnn, kind: caries}
  cnn_deep: {label: deep lesion by caries-cnn, plugin: caries-cnn, kind: caries, field: deep}
  fcm_deep: {label: deep lesion by caries-fcm, plugin: caries-fcm, kind: caries, field: deep}
  fcm_stage: {label: stage by caries-fcm, plugin: caries-fcm, kind: caries, field: stage, values: [E1, E2, D1, D2, D3]}
  fcm_dentine_mm:
    label: dentine left by caries-fcm
    plugin: caries-fcm
    kind: caries
    field: remaining_dentine_mm
    range: [0, 10]
    take: lowest
  fracture_line: {label: fracture line on the image, kind: root_fracture}
  mb2_canal: {label: MB2 canal on the image, kind: mb2_canal}
  mb2_filled: {label: MB2 canal filled, kind: mb2_canal, field: filled, values: [no, yes]}
  any_lesion: {label: lesion anywhere on the image, kind: caries, anywhere: yes}
  any_deep_lesion: {label: deep lesion anywhere on the image, plugin: caries-cnn, kind: caries, field: deep, anywhere: yes}

# A report names these as not assessed, unless a plugin that gives that kind of finding has answered.
not_assessed:
  caries: caries
  apical_lesion: the apex
  bone_loss: bone
  resorption: resorption
  root_fracture: root fractures
