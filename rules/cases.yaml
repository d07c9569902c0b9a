# What the rules must do. `dss rules test` runs the cases, `dss rules check` holds the rules to the promises, and a save
# does both. Model-written; no dentist has reviewed them. Add your own here, or in another file named cases-*.yaml.
#
# `chart` is written like a symptoms file, and `image` holds what the plugins saw, by its name in vocabulary.yaml.
# `expect` and `never` take urgency, pulpal, apical, antibiotics, alerts, recommendations, next_tests and assumed.
# An expected diagnosis may be a list, of which any one will do. `alerts: []` expects no alert at all.
version: 1

# A worse finding must never give a milder answer, and every permanent tooth must meet some rule.
promises:
  irreversible_pulpitis:
    rises_with: &worse [deep_cavity, continuous_pain, pus_discharge, swelling, mastication_pain, hot_sensitivity, cold_sensitivity]
  reversible_pulpitis:
    falls_with: *worse
  urgency:
    rises_with: [fever, malaise, swollen_nodes, dysphagia, drooling, breathing_difficulty, trismus, rapid_spread, confusion,
                 exertional_pain, numb_lip, avulsion, recent_trauma, night_pain, spontaneous_pain, percussion, pus]
  pulpal: {answered_if: assessable}
  apical: {answered_if: assessable}

cases:
  # Each pulpal diagnosis
  Sound tooth:
    chart: {tooth: FDI 44, cold: normal, percussion: none, caries: none}
    expect: {urgency: routine, pulpal: normal_pulp, apical: normal_apical_tissues, antibiotics: no, alerts: []}
  Shallow caries with normal tests is a normal pulp:
    chart: {cold: normal, percussion: none, caries: shallow}
    expect: {pulpal: normal_pulp, recommendations: [no_pulp_treatment]}
  Sweet pain from shallow caries:
    chart: {cold: normal, percussion: none, caries: shallow, pain_on_sweet: yes}
    expect: {urgency: routine, pulpal: reversible_pulpitis, recommendations: [remove_cause], assumed: [spontaneous_pain]}
    never: {recommendations: [root_treatment_or_pulpotomy]}
  Sharp, brief cold pain over deep caries:
    chart: {cold: exaggerated, lingering_seconds: 2, percussion: none, caries: deep}
    expect: {urgency: soon, pulpal: reversible_pulpitis, recommendations: [selective_removal]}
  Cold and heat both sharp over a shallow cavity:
    chart: {cold: exaggerated, heat: exaggerated, percussion: none, caries: shallow}
    expect: {pulpal: reversible_pulpitis}
  Sensitive dentine:
    chart: {cold: exaggerated, lingering_seconds: 1, percussion: none, caries: none, pain_on_cold: yes}
    expect: {pulpal: reversible_pulpitis, recommendations: [dentine_sensitivity]}
  Deep caries without symptoms:
    chart: {cold: normal, percussion: none, caries: deep}
    expect: {pulpal: reversible_pulpitis}
    never: {recommendations: [root_treatment_or_pulpotomy]}
  Cold pain lasts 5 seconds:
    chart: {cold: exaggerated, lingering_seconds: 5, percussion: none, caries: shallow}
    expect: {pulpal: reversible_pulpitis}
  Cold pain lasts 40 seconds:
    chart: {cold: lingering, lingering_seconds: 40, percussion: none, caries: deep}
    expect: {pulpal: symptomatic_irreversible_pulpitis, apical: normal_apical_tissues, antibiotics: no,
             recommendations: [root_treatment_or_pulpotomy]}
  Throbbing, tender molar:
    chart: {tooth: FDI 47, cold: lingering, spontaneous_pain: moderate, percussion: tender, caries: deep}
    expect: {pulpal: symptomatic_irreversible_pulpitis, apical: symptomatic_apical_periodontitis, antibiotics: no,
             recommendations: [pain_relief]}
  Deep cavity that hurts on cold and on chewing:
    chart: {cold: exaggerated, bite_pain: yes, percussion: none, caries: deep}
    expect: {pulpal: symptomatic_irreversible_pulpitis}
  Painless caries into the pulp:
    chart: {cold: normal, percussion: none, caries: pulp}
    expect: {pulpal: asymptomatic_irreversible_pulpitis, urgency: soon}
  Dead pulp with a quiet lucency:
    chart: {cold: no_response, ept: no_response, percussion: none, caries: deep, apical_radiolucency: yes}
    expect: {pulpal: pulp_necrosis, apical: asymptomatic_apical_periodontitis, antibiotics: no,
             recommendations: [root_treatment]}
  Healthy root filling:
    chart: {root_treatment: completed, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_treated, apical: normal_apical_tissues, recommendations: [review_root_filling]}
  Failing root filling:
    chart: {root_treatment: completed, percussion: tender, apical_radiolucency: yes}
    expect: {pulpal: previously_treated, apical: symptomatic_apical_periodontitis, recommendations: [retreat]}
  Root treatment left unfinished:
    chart: {root_treatment: initiated, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_initiated_therapy, urgency: soon, recommendations: [complete_treatment]}
  Pulpotomy that was meant to be final:
    chart: {root_treatment: pulpotomy, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_initiated_therapy, recommendations: [review_pulpotomy]}
    never: {recommendations: [complete_treatment]}

  # The apex
  Swelling at a dead tooth is an acute abscess, tract or no tract:
    chart: {cold: no_response, percussion: tender, swelling: localised, sinus_tract: yes}
    expect: {urgency: same_day, pulpal: pulp_necrosis, apical: acute_apical_abscess, antibiotics: no,
             recommendations: [drain], next_tests: [temperature_c, dysphagia, breathing_difficulty]}
  A tract alone is a chronic abscess:
    chart: {cold: no_response, percussion: none, sinus_tract: yes}
    expect: {pulpal: pulp_necrosis, apical: chronic_apical_abscess, recommendations: [trace_tract]}
  Swelling at a root-filled tooth:
    chart: {root_treatment: completed, swelling: localised}
    expect: {apical: acute_apical_abscess, urgency: same_day}
  Opacity under an inflamed pulp:
    chart: {cold: exaggerated, percussion: none, caries: deep, apical_radiopacity: yes}
    expect: {apical: condensing_osteitis}
  High filling:
    chart: {cold: normal, percussion: tender, caries: none, restoration: filling}
    expect: {pulpal: normal_pulp, apical: symptomatic_apical_periodontitis, recommendations: [check_bite]}

  # Against over-treatment
  Nothing recorded:
    chart: {}
    expect: {pulpal: undetermined, apical: undetermined, next_tests: [cold], recommendations: [no_treatment_yet]}
  Deep caries but no pulp test:
    chart: {caries: deep, percussion: none}
    expect: {pulpal: undetermined, next_tests: [cold]}
  Night pain with nothing on this tooth:
    chart: {night_pain: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: same_day, pulpal: undetermined, alerts: [possibly_not_dental], recommendations: [test_other_teeth]}
  Unprovoked pain rules out reversible:
    chart: {spontaneous_pain: mild, cold: exaggerated, lingering_seconds: 2, percussion: none, caries: shallow}
    never: {pulpal: [reversible_pulpitis, normal_pulp]}
  Lingering rules out reversible, however shallow the cavity:
    chart: {cold: lingering, percussion: none, caries: shallow}
    never: {pulpal: [reversible_pulpitis, normal_pulp]}
  One silent test proves nothing:
    chart: {cold: no_response, percussion: none, caries: none, apical_radiolucency: no}
    expect: {pulpal: undetermined, recommendations: [confirm_silence], next_tests: [ept, control_tooth]}
  A silent test with discolouration:
    chart: {cold: no_response, discolouration: yes, trauma: yes, percussion: none, apical_radiolucency: no}
    expect: {pulpal: pulp_necrosis, apical: normal_apical_tissues}
  The control tooth is silent too:
    chart: {cold: no_response, control_tooth: no_response, percussion: tender, caries: deep}
    expect: {pulpal: undetermined, alerts: [unreliable_test]}
  Silent after a recent blow:
    chart: {cold: no_response, ept: no_response, recent_trauma: yes, percussion: tender}
    expect: {urgency: same_day, pulpal: undetermined, alerts: [unreliable_test], recommendations: [assess_trauma]}
    never: {recommendations: [root_treatment]}
  The pulp tests disagree:
    chart: {cold: no_response, ept: responds, percussion: none, caries: deep}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Called lingering but over in a second:
    chart: {cold: lingering, lingering_seconds: 1, percussion: none, caries: shallow}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Lucency at a vital tooth:
    chart: {cold: normal, percussion: none, caries: none, apical_radiolucency: yes}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Lucency at a vital tooth whose response is neither brief nor long:
    chart: {cold: exaggerated, lingering_seconds: 5, percussion: none, caries: shallow, apical_radiolucency: yes}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Tract at a vital tooth:
    chart: {cold: normal, percussion: none, caries: shallow, sinus_tract: yes}
    expect: {pulpal: undetermined, apical: undetermined, alerts: [conflicting_findings]}
  Swelling from a pocket:
    chart: {cold: normal, percussion: mild, caries: none, swelling: localised, probing: isolated_deep}
    expect: {pulpal: normal_pulp, alerts: [periodontal_abscess], recommendations: [treat_pocket]}
    never: {apical: acute_apical_abscess}
  Aching jaw muscles:
    chart: {spontaneous_pain: moderate, multiple_teeth: yes, muscle_tenderness: yes, cold: normal, percussion: mild, caries: none}
    expect: {pulpal: undetermined, alerts: [possibly_not_dental], recommendations: [look_beyond_the_tooth]}
  A primary tooth gets urgency and referral only:
    chart: {tooth: FDI 84, age: 7, cold: lingering, night_pain: yes, percussion: tender, caries: deep}
    expect: {urgency: same_day, pulpal: undetermined, apical: undetermined, alerts: [primary_tooth],
             recommendations: [refer_primary]}
    never: {recommendations: [root_treatment_or_pulpotomy]}
  An open apex keeps its pulp if it can:
    chart: {age: 9, open_apex: yes, cold: lingering, percussion: none, caries: deep}
    expect: {alerts: [immature_tooth], recommendations: [keep_immature_pulp]}
    never: {recommendations: [root_treatment_or_pulpotomy]}
  A dead pulp with an open apex is referred:
    chart: {open_apex: yes, cold: no_response, sinus_tract: yes}
    expect: {recommendations: [immature_necrosis]}
    never: {recommendations: [root_treatment]}

  # Against under-triage
  Severe pain is seen today:
    chart: {spontaneous_pain: 9/10, cold: lingering, percussion: none, caries: deep}
    expect: {urgency: same_day, antibiotics: no}
  Diffuse swelling needs antibiotics even without fever:
    chart: {cold: no_response, percussion: severe, swelling: diffuse, fever: no}
    expect: {urgency: same_day, antibiotics: yes, recommendations: [drain, antibiotics]}
  Abscess with fever:
    chart: {cold: no_response, percussion: tender, swelling: localised, temperature_c: 38.6}
    expect: {urgency: same_day, apical: acute_apical_abscess, antibiotics: yes}
  Fever with a vital pulp and no swelling:
    chart: {cold: normal, percussion: none, caries: shallow, fever: yes}
    expect: {antibiotics: no, alerts: [possibly_not_dental], next_tests: [dysphagia]}
  Abscess with poor immunity:
    chart: {cold: no_response, swelling: localised, immunocompromised: yes}
    expect: {antibiotics: undetermined, alerts: [medical_history], recommendations: [outside_guideline]}
  Swelling under the tongue:
    chart: {swelling: floor_of_mouth, dysphagia: yes}
    expect: {urgency: emergency, antibiotics: yes, alerts: [airway, spreading_infection], recommendations: [emergency_care]}
  Confused and hot:
    chart: {confusion: yes, temperature_c: 39.2, swelling: localised}
    expect: {urgency: emergency, alerts: [possible_sepsis]}
  Jaw pain on the stairs:
    chart: {exertional_pain: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: emergency, alerts: [possibly_not_dental]}
  Knocked-out incisor:
    chart: {tooth: FDI 21, avulsion: yes}
    expect: {urgency: emergency, recommendations: [replant]}
  Knocked-out primary incisor:
    chart: {tooth: FDI 61, avulsion: yes}
    expect: {recommendations: [do_not_replant]}
    never: {recommendations: [replant]}
  Numb chin:
    chart: {numb_lip: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: soon, alerts: [numb_lip], recommendations: [refer_numbness]}
  Tests after a painkiller, on antiresorptives:
    chart: {recent_analgesic: yes, antiresorptives: yes, cold: normal, percussion: none, caries: shallow}
    expect: {alerts: [masked_tests, medical_history]}

  # Cracks and fractures
  Pain on one cusp:
    chart: {single_cusp_pain: yes, bite_pain: yes, cold: normal, percussion: none, caries: none, restoration: filling}
    expect: {alerts: [cracked_tooth], recommendations: [confirm_crack], next_tests: [probing]}
  Narrow pocket beside a post:
    chart: {root_treatment: completed, restoration: post, probing: isolated_deep, percussion: mild}
    expect: {alerts: [root_fracture_suspected], recommendations: [confirm_fracture]}

  # What an image may and may not do
  The image alone never makes a pulpitis irreversible:
    chart: {cold: exaggerated, bite_pain: yes, percussion: none}
    image: {cnn_lesion: 0.9, cnn_deep: 0.95}
    expect: {pulpal: undetermined, recommendations: [confirm_depth], next_tests: [caries]}
  A shallow lesion on the image gives the depth:
    chart: {cold: exaggerated, percussion: none}
    image: {cnn_lesion: 0.8, cnn_deep: 0.1}
    expect: {pulpal: reversible_pulpitis}
  The chart outranks the image:
    chart: {cold: normal, percussion: none, caries: none}
    image: {cnn_lesion: 0.9, cnn_deep: 0.9}
    expect: {pulpal: normal_pulp, recommendations: [lesion_not_on_chart]}
  A line on the image raises no alert alone:
    chart: {root_treatment: completed, percussion: none, apical_radiolucency: no}
    image: {fracture_line: 0.95}
    expect: {alerts: [], recommendations: [check_fracture_line]}
  A clear image does not clear a suspected fracture:
    chart: {root_treatment: completed, probing: isolated_deep, j_shaped_radiolucency: yes}
    image: {fracture_line: 0.02}
    expect: {alerts: [root_fracture_suspected]}
  Unfilled MB2 in a failing tooth:
    chart: {tooth: FDI 26, root_treatment: completed, percussion: tender, apical_radiolucency: yes}
    image: {mb2_canal: 0.9}
    expect: {alerts: [possible_missed_canal]}
