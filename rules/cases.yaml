# What the rules must do. `dss rules test` runs the cases, `dss rules check` holds the rules to the promises, and a save
# does both. Model-written; no dentist has reviewed them. Add your own here, or in another file named cases-*.yaml.
#
# `chart` is written like a visit file, and `image` holds what the plugins saw, by its name in vocabulary.yaml.
# `expect` and `never` take urgency, pulpal, apical, certainty (of the pulp), severity, antibiotics, culprit and
# difficulty, where any one of a list will do; and alerts, recommendations, next_tests, assumed, suggested and avoid
# (drugs), where all of a list must be given. `alerts: []` expects no alert at all.
version: 2

# A worse finding must never give a milder answer, and every tooth must meet some rule.
promises:
  irreversible_pulpitis:
    rises_with: &worse [deep_cavity, continuous_pain, pus_discharge, swelling, mastication_pain, hot_sensitivity, cold_sensitivity]
  reversible_pulpitis:
    falls_with: *worse
  urgency:
    rises_with: [fever, malaise, swollen_nodes, dysphagia, drooling, breathing_difficulty, trismus, rapid_spread, confusion,
                 exertional_pain, numb_lip, head_injury, avulsion, night_pain, spontaneous_pain, percussion, pus,
                 immunocompromised, diabetes, pulse, breathing_rate]
  pulpal: {answered_if: always}
  apical: {answered_if: always}

cases:
  # Each pulpal diagnosis, and the care that the score picks
  Sound tooth:
    chart: {tooth: FDI 44, cold: normal, percussion: none, caries: none}
    expect: {urgency: routine, pulpal: normal_pulp, certainty: confirmed, apical: normal_apical_tissues, antibiotics: no, alerts: []}
  Shallow caries with normal tests is a normal pulp:
    chart: {cold: normal, percussion: none, caries: shallow}
    expect: {pulpal: normal_pulp, recommendations: [no_pulp_treatment, restore]}
  Sweet pain from shallow caries:
    chart: {cold: normal, percussion: none, caries: shallow, pain_on_sweet: yes}
    expect: {urgency: routine, pulpal: reversible_pulpitis, severity: initial, recommendations: [remove_cause]}
  Sharp, brief cold pain over deep caries:
    chart: {cold: exaggerated, lingering_seconds: 2, percussion: none, caries: deep}
    expect: {urgency: soon, pulpal: reversible_pulpitis, severity: initial, recommendations: [selective_removal]}
  Cold and heat both sharp over a shallow cavity:
    chart: {cold: exaggerated, heat: exaggerated, percussion: none, caries: shallow}
    expect: {pulpal: reversible_pulpitis}
  Deep caries without symptoms:
    chart: {cold: normal, percussion: none, caries: deep}
    expect: {pulpal: reversible_pulpitis, recommendations: [selective_removal]}
  Cold pain lasts 5 seconds:
    chart: {cold: exaggerated, lingering_seconds: 5, percussion: none, caries: shallow}
    expect: {pulpal: reversible_pulpitis}
  Food packs in a deep cavity:
    chart: {cold: exaggerated, lingering_seconds: 2, bite_pain: yes, percussion: none, caries: deep}
    expect: {pulpal: reversible_pulpitis, apical: normal_apical_tissues, recommendations: [selective_removal]}
  Near the line, the care is conservative:
    chart: {cold: exaggerated, lingering_seconds: 2, percussion: tender, caries: deep}
    expect: {severity: mild, certainty: probable, recommendations: [borderline]}
    never: {recommendations: [partial_pulpotomy]}
  Cold pain lasts 40 seconds:
    chart: {cold: lingering, lingering_seconds: 40, percussion: none, caries: deep}
    expect: {pulpal: symptomatic_irreversible_pulpitis, certainty: confirmed, severity: moderate,
             apical: normal_apical_tissues, antibiotics: no, recommendations: [partial_pulpotomy]}
  Dull ache in a tender molar:
    chart: {tooth: FDI 47, cold: lingering, spontaneous_pain: 4/10, percussion: tender, caries: deep}
    expect: {severity: moderate, apical: symptomatic_apical_periodontitis, recommendations: [full_pulpotomy, pain_relief]}
  Throbbing, tender molar:
    chart: {tooth: FDI 46, cold: lingering, spontaneous_pain: 8/10, percussion: tender, caries: deep}
    expect: {urgency: same_day, severity: severe, antibiotics: no, difficulty: moderate,
             recommendations: [root_treatment_or_pulpotomy], suggested: [ibuprofen, paracetamol]}
  Painless caries into the pulp:
    chart: {cold: normal, percussion: none, caries: pulp}
    expect: {pulpal: asymptomatic_irreversible_pulpitis, urgency: soon, recommendations: [partial_pulpotomy]}
  A deep cavity that responds and has a tract:
    chart: {cold: exaggerated, percussion: none, caries: deep, sinus_tract: yes}
    expect: {pulpal: symptomatic_irreversible_pulpitis, certainty: probable, alerts: [conflicting_findings], recommendations: [root_treatment]}
  Dead pulp with a quiet lucency:
    chart: {cold: no_response, ept: no_response, percussion: none, caries: deep, apical_radiolucency: yes}
    expect: {pulpal: pulp_necrosis, certainty: confirmed, apical: asymptomatic_apical_periodontitis, antibiotics: no,
             recommendations: [root_treatment]}
  Clear signs and no cause:
    chart: {cold: lingering, spontaneous_pain: severe, percussion: none, caries: none}
    expect: {pulpal: symptomatic_irreversible_pulpitis, recommendations: [find_the_cause]}

  # Partial charts
  Nothing recorded:
    chart: {}
    expect: {pulpal: undetermined, apical: undetermined, antibiotics: undetermined, recommendations: [no_treatment_yet]}
  Deep caries but no pulp test:
    chart: {caries: deep, percussion: none}
    expect: {pulpal: undetermined, next_tests: [cold]}
  A normal test with the caries not charted:
    chart: {cold: normal, percussion: none}
    expect: {pulpal: normal_pulp, certainty: probable}
  Brief pain on cold and sweet, untested:
    chart: {pain_on_cold: yes, pain_on_sweet: yes, lingering_pain: no, caries: present}
    expect: {pulpal: reversible_pulpitis, certainty: probable}
  A history alone does not say which tooth:
    chart: {pain_on_heat: yes, lingering_pain: yes, night_pain: yes}
    expect: {pulpal: symptomatic_irreversible_pulpitis, certainty: probable, recommendations: [find_the_tooth]}
    never: {recommendations: [root_treatment_or_pulpotomy, full_pulpotomy, partial_pulpotomy]}
  Silent to cold and lingering to heat:
    chart: {cold: no_response, heat: lingering, spontaneous_pain: severe, percussion: tender, caries: deep}
    expect: {pulpal: symptomatic_irreversible_pulpitis, certainty: probable}
  An abscess is drained without a pulp test:
    chart: {caries: pulp, swelling: localised, percussion: severe, apical_radiolucency: yes}
    expect: {pulpal: pulp_necrosis, apical: acute_apical_abscess, recommendations: [drain]}
    never: {recommendations: [no_treatment_yet]}

  # The apex
  Swelling at a dead tooth is an acute abscess, tract or no tract:
    chart: {cold: no_response, percussion: tender, swelling: localised, sinus_tract: yes}
    expect: {urgency: same_day, pulpal: pulp_necrosis, apical: acute_apical_abscess, antibiotics: no, recommendations: [drain]}
  A tract alone is a chronic abscess:
    chart: {cold: no_response, percussion: none, sinus_tract: yes}
    expect: {pulpal: pulp_necrosis, apical: chronic_apical_abscess, recommendations: [trace_tract]}
  Opacity under an inflamed pulp:
    chart: {cold: exaggerated, percussion: none, caries: deep, apical_radiopacity: yes}
    expect: {apical: condensing_osteitis}

  # Teeth that were treated before
  Healthy root filling:
    chart: {root_treatment: completed, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_treated, apical: normal_apical_tissues, recommendations: [review_root_filling]}
  A root filling whose apex was not seen:
    chart: {root_treatment: completed, percussion: none}
    expect: {apical: undetermined, recommendations: [see_the_apex]}
    never: {recommendations: [review_root_filling]}
  A lesion that shrinks:
    chart: {root_treatment: completed, percussion: none, months_since_treatment: 12, lesion_mm: 2, previous_lesion_mm: 6}
    expect: {urgency: routine, recommendations: [healing]}
  A lesion that grows:
    chart: {root_treatment: completed, percussion: none, months_since_treatment: 18, lesion_mm: 7, previous_lesion_mm: 4}
    expect: {apical: asymptomatic_apical_periodontitis, difficulty: high, recommendations: [retreat]}
  Failing root filling in an upper molar:
    chart: {tooth: FDI 26, root_treatment: completed, percussion: tender, apical_radiolucency: yes}
    expect: {apical: symptomatic_apical_periodontitis, alerts: [possible_missed_canal], recommendations: [retreat]}
  Root treatment left unfinished:
    chart: {root_treatment: initiated, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_initiated_therapy, urgency: soon, recommendations: [complete_treatment]}
  Pulpotomy that was meant to be final:
    chart: {root_treatment: pulpotomy, percussion: none, apical_radiolucency: no}
    expect: {pulpal: previously_initiated_therapy, recommendations: [review_pulpotomy]}

  # Against over-treatment
  Night pain with nothing on this tooth:
    chart: {night_pain: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: same_day, pulpal: normal_pulp, alerts: [possibly_not_dental], recommendations: [test_other_teeth]}
  Tenderness is no sign from the pulp:
    chart: {cold: normal, ept: responds, percussion: mild, spontaneous_pain: mild, caries: none, restoration: none}
    expect: {pulpal: normal_pulp, recommendations: [check_bite, ask_about_the_sinus]}
  Unprovoked pain rules out reversible:
    chart: {spontaneous_pain: mild, cold: exaggerated, lingering_seconds: 2, percussion: none, caries: shallow}
    never: {pulpal: [reversible_pulpitis, normal_pulp]}
  One silent test proves nothing:
    chart: {cold: no_response, percussion: none, caries: none, apical_radiolucency: no}
    expect: {pulpal: undetermined, recommendations: [confirm_silence], next_tests: [ept, control_tooth]}
  One silent test under an old crown:
    chart: {age: 78, cold: no_response, restoration: crown, percussion: mild, apical_radiolucency: no}
    expect: {pulpal: undetermined, alerts: [unreliable_test]}
  A silent test with discolouration:
    chart: {cold: no_response, discolouration: yes, trauma: yes, percussion: none, apical_radiolucency: no}
    expect: {pulpal: pulp_necrosis, certainty: probable, apical: normal_apical_tissues}
  The control tooth is silent too:
    chart: {cold: no_response, control_tooth: no_response, percussion: tender, caries: deep}
    expect: {pulpal: undetermined, alerts: [unreliable_test]}
  The pulp tests disagree:
    chart: {cold: no_response, ept: responds, percussion: none, caries: deep}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Called lingering but over in a second:
    chart: {cold: lingering, lingering_seconds: 1, percussion: none, caries: shallow}
    expect: {pulpal: undetermined, alerts: [conflicting_findings]}
  Lucency at a sound, vital tooth:
    chart: {cold: normal, percussion: none, caries: none, apical_radiolucency: yes}
    expect: {pulpal: normal_pulp, apical: undetermined, alerts: [conflicting_findings]}
  Tract at a vital tooth:
    chart: {cold: normal, percussion: none, caries: shallow, sinus_tract: yes}
    expect: {pulpal: undetermined, apical: undetermined, alerts: [conflicting_findings]}

  # What else hurts
  Sensitive dentine:
    chart: {cold: exaggerated, lingering_seconds: 1, percussion: none, caries: none, exposed_dentine: yes}
    expect: {urgency: routine, pulpal: reversible_pulpitis, recommendations: [desensitise]}
  High filling:
    chart: {cold: normal, percussion: tender, caries: none, restoration: filling, recent_filling: yes}
    expect: {pulpal: normal_pulp, apical: symptomatic_apical_periodontitis, recommendations: [high_filling]}
  Swelling from a pocket:
    chart: {cold: normal, percussion: mild, caries: none, swelling: localised, probing: isolated_deep}
    expect: {pulpal: normal_pulp, alerts: [periodontal_abscess], recommendations: [treat_pocket]}
    never: {apical: acute_apical_abscess}
  A dead pulp with pockets:
    chart: {cold: no_response, ept: no_response, probing: generalised_deep, apical_radiolucency: yes, percussion: tender}
    expect: {recommendations: [combined_lesion]}
  Swollen gum over a wisdom tooth:
    chart: {tooth: FDI 48, age: 21, partly_erupted: yes, swelling: localised, trismus: yes, caries: none}
    expect: {urgency: same_day, pulpal: normal_pulp, antibiotics: no, recommendations: [treat_pericoronitis]}
  Upper teeth that ache with a cold:
    chart: {tooth: FDI 16, nasal_symptoms: yes, spontaneous_pain: moderate, cold: normal, percussion: tender}
    expect: {pulpal: normal_pulp, alerts: [possibly_not_dental], recommendations: [sinusitis]}
  Aching jaw muscles:
    chart: {spontaneous_pain: moderate, multiple_teeth: yes, muscle_tenderness: yes, cold: normal, percussion: mild, caries: none}
    expect: {pulpal: normal_pulp, alerts: [possibly_not_dental], recommendations: [look_beyond_the_tooth]}
  A silent tooth in a brace:
    chart: {orthodontics: yes, cold: no_response, percussion: tender}
    expect: {pulpal: undetermined, recommendations: [orthodontic_load]}
  Pain on one cusp:
    chart: {single_cusp_pain: yes, bite_pain: yes, cold: normal, percussion: none, caries: none, restoration: filling}
    expect: {alerts: [cracked_tooth], recommendations: [confirm_crack]}
  Narrow pocket beside a post:
    chart: {root_treatment: completed, restoration: post, probing: isolated_deep, percussion: mild}
    expect: {alerts: [root_fracture_suspected], recommendations: [confirm_fracture]}
  A painless lump of two months:
    chart: {swelling: localised, swelling_weeks: 8, cold: normal}
    expect: {antibiotics: no, alerts: [possible_cancer], recommendations: [refer_possible_cancer]}
    never: {recommendations: [drain]}
  Numb chin:
    chart: {numb_lip: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: soon, alerts: [numb_lip], recommendations: [refer_numbness]}

  # Children
  Night pain from a primary molar:
    chart: {tooth: FDI 84, age: 7, night_pain: yes, caries: deep}
    expect: {urgency: same_day, pulpal: symptomatic_irreversible_pulpitis, recommendations: [primary_pulpectomy]}
    never: {next_tests: [cold, ept, heat]}
  Deep caries in a quiet primary molar:
    chart: {tooth: FDI 75, age: 5, caries: deep}
    expect: {pulpal: reversible_pulpitis, recommendations: [primary_indirect_treatment]}
  A first molar at eight keeps its pulp if it can:
    chart: {tooth: FDI 36, age: 8, cold: lingering, percussion: none, caries: deep}
    expect: {alerts: [immature_tooth], recommendations: [keep_immature_pulp, check_the_apex]}
  A dead pulp with an open apex is referred:
    chart: {open_apex: yes, cold: no_response, sinus_tract: yes}
    expect: {recommendations: [immature_necrosis]}
    never: {recommendations: [root_treatment]}
  An open apex is often silent:
    chart: {open_apex: yes, cold: no_response, ept: no_response, percussion: none, caries: none, apical_radiolucency: no}
    expect: {pulpal: undetermined}

  # Injuries
  Silent after a recent blow:
    chart: {cold: no_response, ept: no_response, recent_trauma: yes, percussion: tender}
    expect: {urgency: same_day, pulpal: undetermined, alerts: [unreliable_test], recommendations: [assess_trauma]}
  An injured tooth is never simply cleared:
    chart: {recent_trauma: yes, cold: normal, percussion: none, caries: none}
    never: {recommendations: [no_pulp_treatment]}
  Swelling from a blow is no abscess:
    chart: {recent_trauma: yes, swelling: diffuse, cold: no_response}
    expect: {antibiotics: no, recommendations: [injury_swelling]}
    never: {recommendations: [drain]}
  Confused after a blow:
    chart: {recent_trauma: yes, swelling: diffuse, confusion: yes}
    expect: {urgency: emergency, alerts: [possible_head_injury]}
    never: {alerts: [possible_sepsis]}
  A broken incisor with its pulp showing:
    chart: {tooth: FDI 11, age: 19, injury: complicated_crown_fracture, cold: normal}
    expect: {pulpal: reversible_pulpitis, recommendations: [exposed_by_injury]}
  Knocked-out incisor:
    chart: {tooth: FDI 21, age: 25, avulsion: yes}
    expect: {urgency: emergency, antibiotics: yes, alerts: [avulsion], recommendations: [replant, root_treatment_after_avulsion]}
  Knocked-out tooth at three:
    chart: {age: 3, avulsion: yes}
    expect: {urgency: same_day, antibiotics: no, recommendations: [do_not_replant]}
    never: {recommendations: [replant]}

  # Against under-triage
  Diffuse swelling needs antibiotics even without fever:
    chart: {cold: no_response, percussion: severe, swelling: diffuse, fever: no}
    expect: {urgency: same_day, antibiotics: yes, recommendations: [drain, antibiotics], suggested: [amoxicillin]}
  Abscess with fever:
    chart: {cold: no_response, percussion: tender, swelling: localised, temperature_c: 39}
    expect: {urgency: same_day, apical: acute_apical_abscess, antibiotics: yes}
  Abscess with a low temperature:
    chart: {cold: no_response, percussion: tender, swelling: localised, temperature_c: 35.3}
    expect: {antibiotics: yes}
  Fever with a vital pulp and no swelling:
    chart: {cold: normal, percussion: none, caries: shallow, fever: yes}
    expect: {antibiotics: no, alerts: [possibly_not_dental]}
  A feverish child with a swollen face:
    chart: {age: 4, swelling: diffuse, temperature_c: 39.5, malaise: yes}
    expect: {urgency: emergency, recommendations: [emergency_care]}
  Fever and swelling with poor immunity:
    chart: {immunocompromised: yes, swelling: diffuse, temperature_c: 39.5}
    expect: {urgency: emergency, antibiotics: yes}
  Swelling under the tongue:
    chart: {swelling: floor_of_mouth, dysphagia: yes}
    expect: {urgency: emergency, antibiotics: yes, alerts: [airway, spreading_infection], recommendations: [emergency_care]}
  A mouth that barely opens:
    chart: {swelling: localised, mouth_opening_mm: 15}
    expect: {urgency: emergency}
  Confused and hot:
    chart: {confusion: yes, temperature_c: 39.2, swelling: localised}
    expect: {urgency: emergency, alerts: [possible_sepsis]}
  Jaw pain on the stairs:
    chart: {exertional_pain: yes, cold: normal, percussion: none, caries: none}
    expect: {urgency: emergency, alerts: [possibly_not_dental], suggested: []}

  # Drugs and the medical history
  Toothache on warfarin:
    chart: {anticoagulants: yes, cold: lingering, spontaneous_pain: severe, caries: deep}
    expect: {suggested: [paracetamol], avoid: [ibuprofen, metronidazole], alerts: [medical_history]}
    never: {suggested: [ibuprofen]}
  Toothache in pregnancy:
    chart: {pregnant: yes, cold: lingering, spontaneous_pain: severe, caries: deep}
    never: {suggested: [ibuprofen]}
  Toothache with a peptic ulcer:
    chart: {peptic_ulcer: yes, spontaneous_pain: moderate}
    never: {suggested: [ibuprofen]}
  Cellulitis with a penicillin allergy:
    chart: {penicillin_allergy: yes, cold: no_response, swelling: diffuse}
    expect: {antibiotics: yes}
    never: {suggested: [amoxicillin, phenoxymethylpenicillin]}
  A prosthetic valve:
    chart: {endocarditis_risk: yes, cold: no_response, ept: no_response}
    expect: {recommendations: [endocarditis_prophylaxis]}
  Tests after a painkiller, on antiresorptives:
    chart: {recent_analgesic: yes, antiresorptives: yes, cold: normal, percussion: none, caries: shallow}
    expect: {alerts: [masked_tests, medical_history]}

  # Several teeth
  One tooth explains the pain:
    chart:
      spontaneous_pain: 7/10
      teeth:
        FDI 45: {cold: normal, percussion: none, caries: deep}
        FDI 46: {cold: lingering, percussion: tender, caries: deep}
    expect: {culprit: 46, pulpal: symptomatic_irreversible_pulpitis}
  Two teeth could:
    chart:
      spontaneous_pain: moderate
      teeth:
        FDI 36: {cold: lingering, caries: deep}
        FDI 37: {cold: lingering, caries: deep}
    expect: {culprit: none, alerts: [several_suspects], recommendations: [tell_them_apart]}
  No tooth does:
    chart:
      spontaneous_pain: moderate
      teeth:
        FDI 15: {cold: normal, percussion: mild, caries: none}
        FDI 16: {cold: normal, percussion: mild, caries: none}
    expect: {culprit: none, urgency: soon, alerts: [possibly_not_dental], recommendations: [look_further]}

  # What a film may and may not do
  A film alone never makes a pulpitis irreversible:
    chart: {cold: exaggerated, percussion: severe}
    image: {film_caries: 0.99, film_caries_deep: 0.99}
    expect: {recommendations: [confirm_depth]}
    never: {pulpal: [symptomatic_irreversible_pulpitis]}
  The chart outranks the film:
    chart: {cold: normal, percussion: none, caries: none}
    image: {film_caries: 0.9, film_caries_deep: 0.9}
    expect: {pulpal: normal_pulp, recommendations: [lesion_not_on_chart]}
  An apical lesion on the film counts where the chart is blank:
    chart: {cold: no_response, ept: no_response, percussion: none}
    image: {film_apical_lesion: 0.9}
    expect: {apical: asymptomatic_apical_periodontitis}
  A mark that nobody confirmed does not make up for a silent test under an old crown:
    chart: {age: 78, cold: no_response, percussion: none, restoration: crown}
    image: {film_apical_lesion: 0.9}
    expect: {pulpal: undetermined, recommendations: [test_the_marked_apex, no_treatment_yet]}
  Nor for two tests that disagree:
    chart: {cold: no_response, ept: responds, percussion: none}
    image: {film_apical_lesion: 0.9}
    expect: {recommendations: [test_the_marked_apex]}
    never: {pulpal: [pulp_necrosis]}
  Once the dentist confirms the lesion, the pulp under the old crown is taken as dead:
    chart: {age: 78, cold: no_response, percussion: none, restoration: crown, apical_radiolucency: yes}
    image: {film_apical_lesion: 0.9}
    expect: {pulpal: pulp_necrosis}
  An apical lesion that the chart denies:
    chart: {cold: no_response, ept: no_response, percussion: none, apical_radiolucency: no}
    image: {film_apical_lesion: 0.9}
    expect: {apical: normal_apical_tissues, alerts: [film_disagrees]}
  A root filling on the film:
    chart: {percussion: none}
    image: {film_root_filling: 0.95}
    expect: {pulpal: previously_treated, certainty: probable}
  A line on the image raises no alert:
    chart: {root_treatment: completed, percussion: none, apical_radiolucency: no}
    image: {fracture_line: 0.95}
    expect: {alerts: [], recommendations: [check_fracture_line]}
  A clear image does not clear a suspected fracture:
    chart: {root_treatment: completed, probing: isolated_deep, j_shaped_radiolucency: yes}
    image: {fracture_line: 0.02}
    expect: {alerts: [root_fracture_suspected]}

  "bruising at an injured tooth's neighbour is no abscess":
    chart: {age: 30, swelling: diffuse, teeth: {UR1: {injury: subluxation, cold: no_response}, UL1: {cold: no_response, percussion: tender}}}
    expect: {antibiotics: no, culprit: 11, recommendations: [injury_swelling]}
    never: {recommendations: [drain, root_treatment]}
  bruising at a broken carious tooth is no abscess:
    chart: {tooth: UL1, age: 30, injury: enamel_dentine_fracture, caries: deep, swelling: diffuse}
    expect: {antibiotics: no}
    never: {recommendations: [drain, root_treatment]}
  "a three-year-old's tooth is not replanted, whatever its number":
    chart: {tooth: UR1, age: 3, injury: avulsion}
    expect: {alerts: [too_young], recommendations: [do_not_replant]}
    never: {recommendations: [replant]}
  the review two weeks after replanting:
    chart: {tooth: UL1, age: 25, injury: avulsion, months_since_treatment: 2 weeks, cold: no_response}
    expect: {urgency: soon, antibiotics: no, recommendations: [overdue_root_treatment, remove_splint]}
    never: {recommendations: [replant, no_treatment_yet, confirm_silence]}
  a blow to a patient on an anticoagulant:
    chart: {tooth: UL1, age: 81, injury: enamel_fracture, anticoagulants: yes}
    expect: {alerts: [blow_on_anticoagulant]}
  no dentistry before a lasting lump is seen:
    chart: {tooth: LL6, age: 67, swelling: localised, swelling_weeks: 12, cold: no_response, apical_radiolucency: yes}
    expect: {recommendations: [refer_possible_cancer]}
    never: {recommendations: [root_treatment, extract]}
  a quiet root-filled tooth does not explain pain on cold:
    chart:
      spontaneous_pain: 6/10
      pain_on_cold: yes
      teeth: {UR6: {root_treatment: completed, apical_radiolucency: yes, percussion: none}, UR5: {restoration: filling}}
    expect: {culprit: none}
  no partial pulpotomy through a crown:
    chart: {tooth: LR6, cold: lingering, restoration: crown}
    expect: {recommendations: [full_pulpotomy]}
  a partly dead pulp needs root treatment:
    chart: {tooth: LR7, cold: no_response, heat: lingering, spontaneous_pain: 7/10, restoration: crown}
    expect: {recommendations: [root_treatment]}
  an infected primary molar near shedding:
    chart: {tooth: LLD, age: 11, caries: pulp, mobility: 2, sinus_tract: yes}
    expect: {recommendations: [extract_near_shedding]}
    never: {recommendations: [primary_pulpectomy]}
  a dry socket:
    chart: {tooth: LL8, extracted: yes, spontaneous_pain: 8/10}
    expect: {antibiotics: no, recommendations: [treat_socket], next_tests: []}
  an allergy in the notes, and one that dss does not know:
    chart: {cold: no_response, swelling: diffuse, allergies: latex, notes: allergic to penicillin}
    expect: {alerts: [history_in_notes, other_allergies], avoid: [amoxicillin]}
  a red flag in the notes, and a condition that dss does not know:
    chart: {cold: lingering, conditions: gout, notes: cannot swallow}
    expect: {urgency: same_day, alerts: [signs_in_notes, other_conditions]}
  a lasting ulcer in a patient on antiresorptives:
    chart: {age: 77, antiresorptives: yes, ulcer_weeks: 9}
    expect: {alerts: [possible_osteonecrosis]}
  sinusitis is no apical periodontitis:
    chart: {tooth: UL6, nasal_symptoms: yes, spontaneous_pain: 4/10, cold: normal, percussion: tender, caries: none}
    expect: {apical: normal_apical_tissues, recommendations: [sinusitis]}
  nor is a tooth that a brace is moving:
    chart: {tooth: UL2, age: 14, orthodontics: yes, cold: normal, percussion: tender}
    expect: {apical: normal_apical_tissues, recommendations: [orthodontic_load]}
  a blocked nose does not explain a tender lower tooth:
    chart: {tooth: LL6, nasal_symptoms: yes, cold: normal, percussion: tender, caries: none}
    expect: {apical: symptomatic_apical_periodontitis, alerts: [], recommendations: [check_bite]}
  a painless lump of the neck is referred, without an ambulance:
    chart: {age: 61, swelling: neck, swelling_weeks: 6, spontaneous_pain: no}
    expect: {urgency: soon, recommendations: [refer_possible_cancer, check_red_flags]}
  the same lump with trouble swallowing:
    chart: {age: 61, swelling: neck, swelling_weeks: 6, dysphagia: yes}
    expect: {urgency: emergency, recommendations: [emergency_care, refer_possible_cancer]}
  a lasting swelling under the jaw, with a tender tooth:
    chart: {swelling: submandibular, swelling_weeks: 4, teeth: {LL7: {cold: no_response, percussion: mild}, LL6: {cold: lingering}}}
    expect: {urgency: emergency}
  a tooth that may still be numb is not opened:
    chart: {tooth: LR5, recent_analgesic: yes, cold: no_response, ept: no_response, caries: shallow}
    expect: {pulpal: undetermined, alerts: [masked_tests]}
    never: {recommendations: [root_treatment]}
  one silent test under a new crown that is high:
    chart: {tooth: LR5, age: 50, restoration: crown, recent_filling: yes, cold: no_response, percussion: tender}
    expect: {recommendations: [high_filling, confirm_silence]}
    never: {recommendations: [root_treatment]}
  the charted tooth is not on the film:
    chart: {tooth: LL6, cold: lingering}
    image: {film_missing_tooth: 0.9}
    expect: {alerts: [film_disagrees]}
  a sound charted tooth does not make a deep lesion elsewhere routine:
    chart: {tooth: UR1, cold: normal, percussion: none, caries: none}
    image: {any_lesion: 0.9, any_deep_lesion: 0.9}
    expect: {urgency: soon}
  too much paracetamol, in the notes:
    chart: {tooth: LL6, cold: lingering, spontaneous_pain: moderate, notes: Has taken too many paracetamol since Friday.}
    expect: {urgency: same_day, alerts: [overdose]}
  a socket that still bleeds:
    chart: {tooth: LL6, extracted: yes, bleeding_socket: yes}
    expect: {urgency: same_day, recommendations: [bleeding_socket]}
    never: {recommendations: [quiet_socket]}
