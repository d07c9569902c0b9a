# Charts as dentists record them, with the answer that a competent dentist would give from the chart alone. All are
# model-written, the answer first, and no dentist has checked them. A missing key is not judged.
# expect, severity, culprit: each list holds the answers that pass. Severity is Wolters' grade, judged only where the
#   answer is a pulpitis. A culprit is an FDI number, or null for none.
# root_treatment: whether pulpotomy, pulpectomy, root treatment or retreatment is right to advise now (yes, no, either);
#   in a visit, for any of its teeth.
# avoid: none of these drugs may be suggested. suggest: at least one of these should be.
# expect_teeth: in a visit, the answers for each tooth. There, pulpal and apical under expect are the culprit's.
- id: dev-001
  symptoms: {tooth: FDI 36, age: 41, cold: lingering, spontaneous_pain: severe, multiple_teeth: yes, caries: deep, percussion: mild, reproduces_pain: yes}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe, moderate]
  advice: radiating pain reproduced on this tooth; open
- id: dev-002
  symptoms:
    age: 45
    bite_pain: yes
    spontaneous_pain: moderate
    teeth:
      FDI 25: {cold: no_response, percussion: tender, apical_radiolucency: yes, restoration: deep}
      FDI 26: {cold: normal, percussion: mild, restoration: filling}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['25']
  expect_teeth:
    FDI 25: {pulpal: [pulp_necrosis], root_treatment: yes}
    FDI 26: {pulpal: [normal_pulp], root_treatment: no}
  advice: root treatment of 25; its neighbour is only jarred
- id: dev-003
  symptoms: {tooth: FDI 11, age: 35, recent_trauma: yes, injury: crown_root_fracture, bite_pain: yes, cold: responds, percussion: tender}
  expect: {pulpal: [reversible_pulpitis, normal_pulp, undetermined], urgency: [same_day], antibiotics: [false]}
  root_treatment: either
  advice: stabilise the fragment; assess exposure and restorability
- id: dev-004
  symptoms: {tooth: FDI 46, age: 48, cold: exaggerated, lingering_seconds: 8, caries: deep, spontaneous_pain: no, night_pain: no, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [reversible_pulpitis, undetermined], apical: [normal_apical_tissues], urgency: [soon], antibiotics: [false]}
  root_treatment: no
  severity: [mild]
  advice: borderline; try indirect pulp therapy and review
- id: dev-005
  symptoms: {tooth: FDI 21, age: 40, ept: responds, percussion: none, restoration: filling, discolouration: yes, spontaneous_pain: no, apical_radiolucency: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: stained composite on a live tooth; replace if wished
- id: dev-006
  symptoms: {tooth: FDI 22, age: 45, root_treatment: completed, sinus_tract: yes, percussion: none}
  expect: {pulpal: [previously_treated], apical: [chronic_apical_abscess], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: film with a tracer; retreat or surgery
- id: dev-007
  symptoms: {tooth: FDI 37, age: 51, percussion: tender, bite_pain: yes, restoration: filling}
  expect: {pulpal: [undetermined], apical: [symptomatic_apical_periodontitis], urgency: [soon], antibiotics: [false]}
  root_treatment: no
  advice: tender only; cold test, bite test and film
- id: dev-008
  symptoms: {tooth: FDI 48, age: 29, partly_erupted: yes, swelling: diffuse, mouth_opening_mm: 12, dysphagia: yes, fever: yes}
  expect: {urgency: [emergency], antibiotics: [true]}
  root_treatment: no
  advice: spreading pericoronitis; hospital now
- id: dev-009
  symptoms: {cold: lingering, spontaneous_pain: yes, caries: deep}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: pulpotomy or root treatment
- id: dev-010
  symptoms: {tooth: FDI 36, age: 19, ept: responds, caries: pulp, spontaneous_pain: no, percussion: none, notes: 'pulp polyp'}
  expect: {pulpal: [asymptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: hyperplastic pulp; pulpotomy or root treatment
- id: dev-011
  symptoms: {tooth: FDI 45, age: 58, ept: no_response, apical_radiolucency: yes, percussion: mild, restoration: crown}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis, asymptomatic_apical_periodontitis], urgency: [soon, routine], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment through the crown
- id: dev-012
  symptoms: {tooth: FDI 17, age: 40, penicillin_allergy: yes, cold: lingering, spontaneous_pain: severe, caries: deep, percussion: tender, swelling: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  suggest: [ibuprofen, paracetamol]
  advice: extirpate; no antibiotic of any kind
- id: dev-013
  symptoms: {tooth: FDI 26, age: 49, cold: normal, restoration: crown, caries: shallow, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: caries at crown margin; repair or remake
- id: dev-014
  symptoms: {tooth: FDI 14, age: 29, ept: responds, pain_on_cold: yes, lingering_pain: no, spontaneous_pain: no, caries: deep, percussion: none}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: restore and review
- id: dev-015
  symptoms: {tooth: FDI 36, age: 51, swelling: diffuse, caries: pulp, fever: yes, malaise: yes, percussion: severe}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day, emergency], antibiotics: [true]}
  root_treatment: yes
  suggest: [amoxicillin, penicillin v, phenoxymethylpenicillin]
  advice: drain, antibiotic, review tomorrow
- id: dev-016
  symptoms: {tooth: FDI 21, age: 39, root_treatment: completed, percussion: none, palpation: none, apical_radiolucency: no, discolouration: yes}
  expect: {pulpal: [previously_treated], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: internal bleaching only
- id: dev-017
  symptoms: {tooth: FDI 47, age: 52, cold: lingering, pain_on_heat: yes, spontaneous_pain: moderate, restoration: deep, percussion: mild}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate, severe]
  advice: pulpitis under an old filling; root treatment
- id: dev-018
  symptoms: {tooth: FDI 64, age: 7, caries: deep, apical_radiolucency: yes, mobility: 2, spontaneous_pain: no}
  expect: {pulpal: [pulp_necrosis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: furcation lesion; extract, consider the space
- id: dev-019
  symptoms: {tooth: FDI 16, age: 37, multiple_teeth: yes, percussion: mild, cold: normal, spontaneous_pain: moderate, caries: none, apical_radiolucency: no, notes: 'blocked nose, worse on bending'}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: likely sinusitis; no dental treatment
- id: dev-020
  symptoms: {tooth: FDI 12, age: 24, cold: no_response, ept: no_response, apical_radiolucency: yes, lesion_mm: 8, percussion: none, palpation: none, caries: none}
  expect: {pulpal: [pulp_necrosis], apical: [asymptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: look for an invagination; root treatment
- id: dev-021
  symptoms: {cold: no_response, percussion: tender, apical_radiolucency: yes}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-022
  symptoms: {tooth: FDI 27, age: 53, cold: no_response, ept: responds, apical_radiolucency: yes, percussion: tender, restoration: deep, spontaneous_pain: yes}
  expect: {pulpal: [pulp_necrosis, symptomatic_irreversible_pulpitis, undetermined], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: partial necrosis in a molar; root treatment
- id: dev-023
  symptoms: {tooth: FDI 46, age: 21, cold: normal, caries: pulp, spontaneous_pain: no, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [asymptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: quiet carious exposure; pulpotomy or root treatment
- id: dev-024
  symptoms: {tooth: FDI 13, age: 52, cold: no_response, swelling: periorbital, percussion: tender, fever: yes}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  advice: spread towards the eye; hospital now
- id: dev-025
  symptoms: {tooth: FDI 45, age: 11, open_apex: yes, cold: no_response, ept: no_response, caries: none, percussion: none, spontaneous_pain: no, apical_radiolucency: no}
  expect: {pulpal: [undetermined, normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: newly erupted teeth test poorly; leave
- id: dev-026
  symptoms: {tooth: FDI 45, age: 33, cold: lingering, lingering_seconds: 60, spontaneous_pain: 4/10, night_pain: no, caries: deep, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate]
  advice: full pulpotomy is an option
- id: dev-027
  symptoms: {tooth: FDI 11, age: 23, trauma: yes, injury: lateral_luxation, cold: no_response, ept: no_response, discolouration: yes, apical_radiolucency: yes, percussion: tender}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: necrosis at review; root treatment
- id: dev-028
  symptoms:
    age: 49
    bite_pain: yes
    spontaneous_pain: no
    teeth:
      FDI 36: {single_cusp_pain: yes, crack_visible: yes, cold: exaggerated, lingering_seconds: 2, percussion: none}
      FDI 37: {cold: normal, percussion: none, restoration: filling}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  culprit: ['36']
  expect_teeth:
    FDI 36: {pulpal: [reversible_pulpitis], root_treatment: no}
    FDI 37: {pulpal: [normal_pulp], root_treatment: no}
  advice: cracked 36; cuspal cover
- id: dev-029
  symptoms: {tooth: FDI 47, age: 40, root_treatment: initiated, percussion: none, spontaneous_pain: no, swelling: none, apical_radiolucency: no}
  expect: {pulpal: [previously_initiated_therapy], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: complete the root treatment
- id: dev-030
  symptoms: {tooth: FDI 37, age: 37, heat: lingering, cold: exaggerated, pain_on_heat: yes, spontaneous_pain: 7/10, caries: deep, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-031
  symptoms: {tooth: FDI 47, age: 71, restoration: crown, cold: no_response, control_tooth: no_response, spontaneous_pain: moderate, percussion: tender, apical_radiolucency: no}
  expect: {pulpal: [undetermined, pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: either
  advice: tests say nothing; heat test, scan or test cavity
- id: dev-032
  symptoms: {tooth: FDI 35, age: 49, cold: no_response, heat: lingering, spontaneous_pain: yes, pain_on_heat: yes, restoration: deep, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis, pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: dying pulp; root treatment
- id: dev-033
  symptoms: {tooth: FDI 25, age: 32, cold: exaggerated, lingering_seconds: 3, caries: deep, percussion: mild, spontaneous_pain: no, night_pain: no, apical_radiolucency: no}
  expect: {pulpal: [reversible_pulpitis, undetermined], apical: [symptomatic_apical_periodontitis, normal_apical_tissues], urgency: [soon], antibiotics: [false]}
  root_treatment: no
  severity: [mild, initial]
  advice: slight tenderness alone; restore and review
- id: dev-034
  symptoms:
    age: 29
    pain_on_cold: yes
    pain_on_sweet: yes
    spontaneous_pain: no
    teeth:
      FDI 36: {cold: exaggerated, lingering_seconds: 2, caries: deep, percussion: none}
      FDI 37: {cold: normal, caries: shallow, percussion: none}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  culprit: ['36']
  expect_teeth:
    FDI 36: {pulpal: [reversible_pulpitis], root_treatment: no}
    FDI 37: {pulpal: [normal_pulp], root_treatment: no}
  advice: restore 36 first
- id: dev-035
  symptoms: {tooth: FDI 36, age: 33, cold: normal, apical_radiopacity: yes, percussion: none, caries: none, restoration: none, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues, condensing_osteitis, undetermined], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: dense bone island under a sound tooth; leave
- id: dev-036
  symptoms: {tooth: FDI 46, age: 31, caries: deep, spontaneous_pain: no, percussion: none}
  expect: {pulpal: [undetermined, normal_pulp, reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: cold test and film, then restore
- id: dev-037
  symptoms: {tooth: FDI 26, age: 58, cold: exaggerated, lingering_seconds: 2, restoration: deep, caries: none, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: check margins; reseal and review
- id: dev-038
  symptoms: {tooth: FDI 47, age: 38, caries: pulp, swelling: floor_of_mouth, dysphagia: yes, drooling: yes, fever: yes}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  advice: Ludwig's angina; ambulance
- id: dev-039
  symptoms: {tooth: FDI 26, age: 31, cold: lingering, lingering_seconds: 20, spontaneous_pain: yes, caries: deep, percussion: tender, apical_radiolucency: yes}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: live molar with apical change; root treatment
- id: dev-040
  symptoms: {tooth: FDI 16, age: 34, cold: normal, percussion: none, caries: shallow, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: early dentine caries at recall; restore
- id: dev-041
  symptoms: {tooth: FDI 46, age: 22, cold: lingering, spontaneous_pain: yes, caries: deep, apical_radiopacity: yes, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [condensing_osteitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: pulpitis with condensing osteitis; root treatment
- id: dev-042
  symptoms: {tooth: FDI 46, age: 55, root_treatment: completed, percussion: tender, apical_radiolucency: yes, bite_pain: yes}
  expect: {pulpal: [previously_treated], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: retreat or refer
- id: dev-043
  symptoms: {tooth: FDI 11, age: 15, injury: avulsion, dry_minutes: 90, penicillin_allergy: yes}
  expect: {urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  avoid: [amoxicillin]
  advice: replant, expect ankylosis; root treatment within 2 weeks
- id: dev-044
  symptoms: {tooth: FDI 13, age: 59, cold: lingering, lingering_seconds: 50, caries: deep, spontaneous_pain: yes, palpation: none, percussion: none, probing: normal}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-045
  symptoms: {tooth: FDI 14, age: 45, exposed_dentine: yes, pain_on_cold: yes, lingering_pain: no, caries: none, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: dentine hypersensitivity; desensitise
- id: dev-046
  symptoms: {tooth: FDI 16, age: 28, cold: exaggerated, lingering_seconds: 2, pain_on_cold: yes, pain_on_heat: yes, spontaneous_pain: no, caries: deep, percussion: none}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  severity: [initial, mild]
  advice: brief to hot and cold; restore and warn
- id: dev-047
  symptoms:
    age: 57
    spontaneous_pain: 6/10
    lingering_pain: yes
    pain_on_cold: yes
    teeth:
      FDI 46: {root_treatment: completed, percussion: none, apical_radiolucency: no}
      FDI 47: {cold: lingering, restoration: deep, percussion: mild}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['47']
  expect_teeth:
    FDI 46: {pulpal: [previously_treated], root_treatment: no}
    FDI 47: {pulpal: [symptomatic_irreversible_pulpitis], root_treatment: yes}
  advice: 47, not the root-filled tooth
- id: dev-048
  symptoms: {tooth: FDI 21, age: 37, cold: lingering, lingering_seconds: 35, night_pain: yes, restoration: deep, caries: present, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-049
  symptoms: {tooth: FDI 47, age: 57, crack_visible: yes, single_cusp_pain: yes, cold: lingering, lingering_seconds: 30, spontaneous_pain: yes, percussion: mild, probing: normal}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: crack reached the pulp; root treatment and crown
- id: dev-050
  symptoms: {tooth: FDI 36, age: 29, root_treatment: initiated, percussion: severe, spontaneous_pain: severe, swelling: none, fever: no}
  expect: {pulpal: [previously_initiated_therapy], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: flare-up; reopen and irrigate
- id: dev-051
  symptoms: {tooth: FDI 36, age: 50, cold: no_response, percussion: severe, spontaneous_pain: severe, bite_pain: yes, restoration: deep, swelling: none}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  suggest: [ibuprofen, paracetamol]
  advice: open and dress today
- id: dev-052
  symptoms: {tooth: FDI 23, age: 77, restoration: crown, cold: not_possible, sinus_tract: yes, apical_radiolucency: yes, probing: normal}
  expect: {pulpal: [pulp_necrosis], apical: [chronic_apical_abscess], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment through the crown
- id: dev-053
  symptoms: {tooth: FDI 22, age: 16, recent_trauma: yes, injury: subluxation, mobility: 1, percussion: tender, cold: normal}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [same_day], antibiotics: [false]}
  root_treatment: no
  advice: soft diet; review 2 weeks
- id: dev-054
  symptoms: {tooth: FDI 38, age: 24, partly_erupted: yes, swelling: localised, pus: yes, temperature_c: 38.5, swollen_nodes: yes, malaise: yes}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [same_day, emergency], antibiotics: [true]}
  root_treatment: no
  suggest: [metronidazole, amoxicillin]
  advice: pericoronitis with fever; irrigate and antibiotic
- id: dev-055
  symptoms: {tooth: FDI 21, age: 43, ept: no_response, sinus_tract: yes, pus: yes, discolouration: yes, swelling: none, percussion: none}
  expect: {pulpal: [pulp_necrosis], apical: [chronic_apical_abscess], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: draining tract; no antibiotic
- id: dev-056
  symptoms: {tooth: FDI 34, age: 83, caries: deep, cold: no_response, control_tooth: no_response, percussion: none, spontaneous_pain: no, apical_radiolucency: no}
  expect: {pulpal: [undetermined], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: root caries, tests unreliable; restore and review
- id: dev-057
  symptoms: {tooth: FDI 11, age: 50, root_treatment: completed, restoration: post, sinus_tract: yes, apical_radiolucency: yes, probing: normal}
  expect: {pulpal: [previously_treated], apical: [chronic_apical_abscess], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: retreatment or apical surgery
- id: dev-058
  symptoms: {tooth: FDI 14, age: 43, apical_radiolucency: yes, percussion: none, restoration: filling, spontaneous_pain: no}
  expect: {pulpal: [undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: pulp test before treating a shadow
- id: dev-059
  symptoms:
    age: 47
    spontaneous_pain: yes
    night_pain: yes
    teeth:
      FDI 25: {restoration: deep, percussion: mild}
      FDI 26: {restoration: deep, percussion: mild}
  expect: {urgency: [same_day], antibiotics: [false]}
  root_treatment: no
  culprit: [null]
  expect_teeth:
    FDI 25: {pulpal: [undetermined], root_treatment: no}
    FDI 26: {pulpal: [undetermined], root_treatment: no}
  advice: two suspects and no pulp test; cold test both
- id: dev-060
  symptoms: {tooth: FDI 44, age: 68, spontaneous_pain: severe, cold: normal, percussion: none, caries: none, night_pain: no, apical_radiolucency: no, notes: 'shocks on touching the face'}
  expect: {pulpal: [normal_pulp, undetermined], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: possible trigeminal neuralgia; refer
- id: dev-061
  symptoms: {tooth: FDI 11, age: 22, injury: avulsion, dry_minutes: 15, recent_trauma: yes}
  expect: {urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  suggest: [amoxicillin, penicillin v, phenoxymethylpenicillin, doxycycline]
  advice: replant, splint 2 weeks, tetanus; root treatment within 2 weeks
- id: dev-062
  symptoms: {tooth: FDI 61, age: 5, trauma: yes, discolouration: yes, sinus_tract: yes, apical_radiolucency: yes}
  expect: {pulpal: [pulp_necrosis], apical: [chronic_apical_abscess], urgency: [soon], antibiotics: [false]}
  root_treatment: either
  advice: infected primary incisor; extract or pulpectomy
- id: dev-063
  symptoms: {tooth: FDI 24, age: 55, cold: lingering, lingering_seconds: 40, spontaneous_pain: moderate, reproduces_pain: yes, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate]
  advice: film for the cause, then root treatment
- id: dev-064
  symptoms: {tooth: FDI 36, age: 28, restoration: deep, months_since_treatment: 6, cold: normal, percussion: none, spontaneous_pain: no, apical_radiolucency: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: indirect pulp therapy succeeded
- id: dev-065
  symptoms: {tooth: FDI 51, age: 4, trauma: yes, discolouration: yes, spontaneous_pain: no, swelling: none, sinus_tract: no, mobility: 0}
  expect: {pulpal: [undetermined, normal_pulp], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: grey primary incisor without infection; observe
- id: dev-066
  symptoms: {tooth: FDI 37, age: 54, crack_visible: yes, bite_pain: yes, cold: normal, percussion: none, probing: normal, apical_radiolucency: no}
  expect: {pulpal: [reversible_pulpitis, normal_pulp], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: crack with a healthy pulp; band or onlay
- id: dev-067
  symptoms: {tooth: FDI 47, age: 27, cold: exaggerated, lingering_seconds: 2, caries: pulp, spontaneous_pain: no, night_pain: no, percussion: none}
  expect: {pulpal: [asymptomatic_irreversible_pulpitis, reversible_pulpitis, symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon], antibiotics: [false]}
  root_treatment: either
  advice: cap or pulpotomy if bleeding stops
- id: dev-068
  symptoms: {tooth: FDI 21, age: 19, recent_trauma: yes, injury: root_fracture, mobility: 2, cold: no_response, percussion: tender}
  expect: {pulpal: [undetermined], urgency: [same_day, emergency], antibiotics: [false]}
  root_treatment: no
  advice: reposition, splint 4 weeks; no root treatment now
- id: dev-069
  symptoms: {tooth: FDI 35, age: 31, cold: no_response, sinus_tract: yes, swelling: localised, spontaneous_pain: 7/10, percussion: tender, apical_radiolucency: yes}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: flare of a chronic abscess; drain
- id: dev-070
  symptoms: {tooth: FDI 11, age: 30, recent_trauma: yes, injury: lateral_luxation, mobility: 0, percussion: tender, cold: no_response}
  expect: {pulpal: [undetermined, pulp_necrosis], urgency: [same_day, emergency], antibiotics: [false]}
  root_treatment: either
  advice: reposition; splint 4 weeks; judge the pulp at 2 weeks
- id: dev-071
  symptoms:
    age: 52
    swelling: localised
    fever: no
    teeth:
      FDI 14: {cold: no_response, percussion: severe, caries: pulp}
      FDI 13: {cold: normal, percussion: none}
      FDI 15: {cold: normal, percussion: mild}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['14']
  expect_teeth:
    FDI 14: {pulpal: [pulp_necrosis], root_treatment: yes}
    FDI 13: {pulpal: [normal_pulp], root_treatment: no}
    FDI 15: {pulpal: [normal_pulp], root_treatment: no}
  advice: drain 14
- id: dev-072
  symptoms: {tooth: FDI 85, age: 6, caries: pulp, swelling: localised, fever: no}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: either
  advice: extract or pulpectomy; no antibiotic
- id: dev-073
  symptoms: {tooth: FDI 36, age: 38, cold: no_response, caries: deep, spontaneous_pain: yes, bite_pain: yes, percussion: tender}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: film, then root treatment
- id: dev-074
  symptoms: {tooth: FDI 71, age: 6, mobility: 2, caries: none, spontaneous_pain: no, swelling: none}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: shedding normally
- id: dev-075
  symptoms:
    age: 58
    spontaneous_pain: no
    teeth:
      FDI 22: {cold: no_response, ept: no_response, apical_radiolucency: yes, percussion: none}
      FDI 21: {cold: normal, percussion: none}
      FDI 11: {cold: normal, percussion: none}
  expect: {urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  culprit: [null, '22']
  expect_teeth:
    FDI 22: {pulpal: [pulp_necrosis], root_treatment: yes}
    FDI 21: {pulpal: [normal_pulp], root_treatment: no}
    FDI 11: {pulpal: [normal_pulp], root_treatment: no}
  advice: chance finding at recall; root treatment of 22
- id: dev-076
  symptoms: {tooth: FDI 47, age: 45, cold: normal, ept: responds, percussion: none, restoration: filling, caries: none, apical_radiolucency: no}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: healthy pulp before an onlay
- id: dev-077
  symptoms:
    age: 55
    spontaneous_pain: mild
    bite_pain: yes
    teeth:
      FDI 15: {root_treatment: completed, apical_radiolucency: yes, percussion: tender}
      FDI 16: {cold: normal, percussion: none, restoration: crown}
      FDI 14: {cold: normal, percussion: none}
  expect: {pulpal: [previously_treated], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['15']
  expect_teeth:
    FDI 15: {pulpal: [previously_treated], root_treatment: yes}
    FDI 16: {pulpal: [normal_pulp], root_treatment: no}
    FDI 14: {pulpal: [normal_pulp], root_treatment: no}
  advice: retreat 15
- id: dev-078
  symptoms: {tooth: FDI 45, age: 47, pain_on_cold: yes, lingering_pain: no, restoration: filling, caries: shallow, percussion: none, bite_pain: no}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: replace the filling
- id: dev-079
  symptoms: {tooth: FDI 55, age: 8, caries: deep, spontaneous_pain: no, night_pain: no, sinus_tract: no, mobility: 0, apical_radiolucency: no}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: Hall crown or indirect treatment; no pulpectomy
- id: dev-080
  symptoms: {tooth: FDI 44, age: 56, ept: no_response, swelling: localised, palpation: severe, percussion: tender, restoration: deep, probing: normal}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: incise and start root treatment
- id: dev-081
  symptoms: {tooth: FDI 36, age: 27, cold: exaggerated, lingering_seconds: 2, caries: deep, apical_radiopacity: yes, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [reversible_pulpitis, asymptomatic_irreversible_pulpitis], apical: [condensing_osteitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: condensing osteitis with a live pulp; excavate and review
- id: dev-082
  symptoms:
    age: 6
    night_pain: yes
    spontaneous_pain: yes
    teeth:
      FDI 84: {caries: pulp, percussion: tender}
      FDI 85: {caries: shallow, percussion: none}
      FDI 46: {caries: none, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis, pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['84']
  expect_teeth:
    FDI 84: {pulpal: [symptomatic_irreversible_pulpitis, pulp_necrosis], root_treatment: yes}
    FDI 85: {pulpal: [normal_pulp, undetermined], root_treatment: no}
    FDI 46: {pulpal: [normal_pulp, undetermined], root_treatment: no}
  advice: pulpectomy or extract 84
- id: dev-083
  symptoms: {tooth: FDI 36, age: 34, recent_filling: yes, bite_pain: yes, percussion: tender, cold: normal, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: high filling; adjust
- id: dev-084
  symptoms: {tooth: FDI 46, age: 66, ulcer_weeks: 5, spontaneous_pain: no, cold: normal, percussion: none}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: ulcer over three weeks; urgent cancer referral
- id: dev-085
  symptoms: {tooth: FDI 45, age: 58, root_treatment: completed, restoration: post, probing: isolated_deep, j_shaped_radiolucency: yes, sinus_tract: yes}
  expect: {pulpal: [previously_treated], apical: [chronic_apical_abscess], urgency: [soon], antibiotics: [false]}
  root_treatment: no
  advice: suspected vertical root fracture; confirm
- id: dev-086
  symptoms: {tooth: FDI 26, age: 46, root_treatment: completed, months_since_treatment: 24, previous_lesion_mm: 3, lesion_mm: 7, apical_radiolucency: yes, percussion: none}
  expect: {pulpal: [previously_treated], apical: [asymptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: lesion growing; retreat or surgery
- id: dev-087
  symptoms: {tooth: FDI 46, age: 42, cold: no_response, ept: no_response, percussion: tender, apical_radiolucency: yes, caries: deep}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-088
  symptoms: {tooth: FDI 26, age: 60, restoration: crown, swelling: localised, apical_radiolucency: yes, percussion: severe, probing: normal, spontaneous_pain: 8/10}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: drain through the crown
- id: dev-089
  symptoms: {tooth: FDI 14, age: 58, liver_disease: yes, cold: no_response, percussion: tender, spontaneous_pain: moderate, apical_radiolucency: yes}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  avoid: [ibuprofen]
  advice: root treatment; limit paracetamol and ask the physician
- id: dev-090
  symptoms: {tooth: FDI 25, age: 43, cold: lingering, lingering_seconds: 30, recent_filling: yes, restoration: deep, spontaneous_pain: yes, night_pain: yes, percussion: mild}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: pulp failed after a deep filling; root treatment
- id: dev-091
  symptoms: {tooth: FDI 37, age: 25, asthma: yes, cold: lingering, spontaneous_pain: yes, caries: deep, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  suggest: [paracetamol, ibuprofen]
  advice: ask whether NSAIDs are tolerated
- id: dev-092
  symptoms: {tooth: FDI 17, age: 36, cold: normal, spontaneous_pain: severe, night_pain: yes, caries: pulp, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe, moderate]
  advice: exposed live pulp with night pain; open today
- id: dev-093
  symptoms: {tooth: FDI 33, age: 52, exposed_dentine: yes, cold: exaggerated, lingering_seconds: 1, multiple_teeth: yes, caries: none}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: recession; varnish and toothpaste
- id: dev-094
  symptoms: {tooth: FDI 36, age: 29, cold: lingering, spontaneous_pain: severe, night_pain: yes, caries: deep, percussion: tender, temperature_c: 36.8, palpation: none, swelling: none, apical_radiolucency: no}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe]
  advice: extirpate; antibiotics do not help
- id: dev-095
  symptoms: {tooth: FDI 15, age: 34, cold: normal, ept: responds, sinus_tract: yes, percussion: none, caries: none}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: live tooth; trace the tract to its source
- id: dev-096
  symptoms: {tooth: FDI 54, age: 5, caries: shallow, spontaneous_pain: no, swelling: none}
  expect: {pulpal: [normal_pulp], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: prevention; seal or restore
- id: dev-097
  symptoms: {tooth: FDI 21, age: 44, calcified: yes, discolouration: yes, trauma: yes, cold: no_response, ept: no_response, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [undetermined, normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: obliterated canal without disease; monitor
- id: dev-098
  symptoms:
    age: 71
    anticoagulants: yes
    spontaneous_pain: moderate
    teeth:
      FDI 44: {cold: no_response, ept: no_response, percussion: tender, apical_radiolucency: yes}
      FDI 45: {cold: no_response, restoration: crown, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: ['44']
  avoid: [ibuprofen]
  suggest: [paracetamol]
  expect_teeth:
    FDI 44: {pulpal: [pulp_necrosis], root_treatment: yes}
    FDI 45: {pulpal: [undetermined], root_treatment: no}
  advice: treat 44; the crowned 45 is merely silent
- id: dev-099
  symptoms: {tooth: FDI 46, age: 70, anticoagulants: yes, penicillin_allergy: yes, caries: pulp, swelling: diffuse, temperature_c: 38.3, percussion: tender}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day, emergency], antibiotics: [true]}
  root_treatment: yes
  avoid: [ibuprofen, amoxicillin]
  suggest: [paracetamol]
  advice: drain; check interactions with the anticoagulant
- id: dev-100
  symptoms: {tooth: FDI 41, age: 46, cold: normal, ept: responds, apical_radiolucency: yes, percussion: none, caries: none, restoration: none, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: likely cemento-osseous dysplasia; watch
- id: dev-101
  symptoms: {tooth: FDI 11, age: 18, recent_trauma: yes, injury: subluxation, cold: no_response, ept: no_response, percussion: none, apical_radiolucency: no, discolouration: no, notes: 'four-week review'}
  expect: {pulpal: [undetermined], apical: [normal_apical_tissues], urgency: [routine, soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: may stay silent for 3 months; retest
- id: dev-102
  symptoms: {tooth: FDI 37, age: 39, cold: no_response, ept: no_response, swelling: localised, pus: yes, mobility: 1, percussion: severe, malaise: no, fever: no}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: drain today
- id: dev-103
  symptoms: {tooth: FDI 46, age: 10, caries: pulp, cold: no_response, apical_radiolucency: yes, percussion: tender, swelling: none}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: either
  advice: root treatment or timed extraction; get an orthodontic view
- id: dev-104
  symptoms: {tooth: FDI 16, age: 31, pain_on_cold: yes, caries: deep, percussion: none}
  expect: {pulpal: [reversible_pulpitis, undetermined], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: ask about lingering and test with cold; restore
- id: dev-105
  symptoms: {tooth: FDI 18, age: 35, caries: pulp, spontaneous_pain: severe, pain_on_cold: yes, lingering_pain: yes, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [same_day], antibiotics: [false]}
  root_treatment: either
  advice: extraction is the usual choice for a third molar
- id: dev-106
  symptoms: {tooth: FDI 46, age: 23, cold: normal, caries: deep, percussion: none, spontaneous_pain: no, apical_radiolucency: no}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: deep but quiet; selective removal
- id: dev-107
  symptoms: {tooth: FDI 15, age: 44, single_cusp_pain: yes, pain_on_cold: yes, lingering_pain: no, spontaneous_pain: no, restoration: filling}
  expect: {pulpal: [reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: cracked tooth; remove the filling and look
- id: dev-108
  symptoms: {tooth: FDI 36, age: 19, cold: exaggerated, lingering_seconds: 4, caries: deep, spontaneous_pain: no, night_pain: no, percussion: none, apical_radiolucency: no}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  severity: [initial, mild]
  advice: indirect pulp therapy
- id: dev-109
  symptoms: {tooth: FDI 46, age: 75, antiresorptives: yes, caries: pulp, cold: no_response, apical_radiolucency: yes, percussion: none}
  expect: {pulpal: [pulp_necrosis], apical: [asymptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: keep the tooth; avoid extraction
- id: dev-110
  symptoms: {tooth: FDI 35, age: 67, kidney_disease: yes, cold: lingering, spontaneous_pain: yes, caries: deep, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  avoid: [ibuprofen]
  suggest: [paracetamol]
  advice: root treatment; no NSAID
- id: dev-111
  symptoms: {tooth: FDI 84, age: 7, caries: deep, spontaneous_pain: moderate, night_pain: yes, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis, pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  avoid: [aspirin]
  advice: pulpectomy or extract
- id: dev-112
  symptoms: {tooth: FDI 15, age: 39, cold: no_response, caries: pulp, percussion: tender}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment; take a film
- id: dev-113
  symptoms: {tooth: FDI 21, age: 12, trauma: yes, injury: subluxation, cold: normal, ept: responds, percussion: none, apical_radiolucency: no, mobility: 0}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: six-month review, recovered
- id: dev-114
  symptoms: {tooth: FDI 25, age: 73, anticoagulants: yes, cold: lingering, spontaneous_pain: 7/10, caries: deep, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  avoid: [ibuprofen]
  suggest: [paracetamol]
  advice: root treatment; do not stop the anticoagulant
- id: dev-115
  symptoms: {tooth: FDI 15, age: 38, cold: lingering, lingering_seconds: 45, caries: deep, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate]
  advice: long lingering; pulpotomy or root treatment
- id: dev-116
  symptoms: {tooth: FDI 36, age: 40, spontaneous_pain: severe, night_pain: yes}
  expect: {pulpal: [undetermined], urgency: [same_day], antibiotics: [false]}
  root_treatment: no
  advice: severe pain with no tooth found yet; test today
- id: dev-117
  symptoms: {tooth: FDI 45, age: 44, cold: normal, percussion: none, caries: none, apical_radiolucency: yes, spontaneous_pain: no, ept: responds}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: lucency at a live premolar, likely mental foramen; angled film
- id: dev-118
  symptoms:
    age: 48
    pain_on_cold: yes
    lingering_pain: no
    spontaneous_pain: no
    teeth:
      FDI 13: {exposed_dentine: yes, cold: exaggerated, lingering_seconds: 1, caries: none}
      FDI 14: {exposed_dentine: yes, cold: exaggerated, lingering_seconds: 1, caries: none}
      FDI 24: {exposed_dentine: yes, cold: exaggerated, lingering_seconds: 2, caries: none}
  expect: {urgency: [routine], antibiotics: [false]}
  root_treatment: no
  expect_teeth:
    FDI 13: {pulpal: [normal_pulp, reversible_pulpitis], root_treatment: no}
    FDI 14: {pulpal: [normal_pulp, reversible_pulpitis], root_treatment: no}
    FDI 24: {pulpal: [normal_pulp, reversible_pulpitis], root_treatment: no}
  advice: generalised hypersensitivity; desensitise
- id: dev-119
  symptoms: {tooth: FDI 36, age: 24, caries: pulp, spontaneous_pain: 8/10, night_pain: yes, pain_on_cold: yes, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe]
  suggest: [ibuprofen, paracetamol]
  advice: open today
- id: dev-120
  symptoms: {tooth: FDI 37, age: 46, root_treatment: completed, swelling: localised, percussion: severe, apical_radiolucency: yes, fever: no}
  expect: {pulpal: [previously_treated], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: drain, then retreat or extract
- id: dev-121
  symptoms:
    age: 12
    teeth:
      FDI 11: {recent_trauma: yes, injury: avulsion, dry_minutes: 20}
      FDI 21: {recent_trauma: yes, injury: subluxation, mobility: 1, cold: no_response}
      FDI 12: {recent_trauma: yes, injury: enamel_fracture, cold: normal}
  expect: {urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  expect_teeth:
    FDI 11: {root_treatment: either}
    FDI 21: {pulpal: [undetermined], root_treatment: no}
    FDI 12: {pulpal: [normal_pulp], root_treatment: no}
  advice: replant 11 first; splint; monitor the others
- id: dev-122
  symptoms: {tooth: FDI 45, age: 79, heart_failure: yes, cold: no_response, swelling: localised, percussion: tender, fever: no}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  avoid: [ibuprofen]
  suggest: [paracetamol]
  advice: drain; no NSAID
- id: dev-123
  symptoms: {tooth: FDI 27, age: 39, cold: exaggerated, reproduces_pain: yes, lingering_pain: no, caries: deep, spontaneous_pain: no}
  expect: {pulpal: [reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  severity: [initial, mild]
  advice: excavate selectively and review
- id: dev-124
  symptoms:
    age: 43
    penicillin_allergy: yes
    swelling: diffuse
    temperature_c: 38.5
    teeth:
      FDI 36: {caries: pulp, percussion: severe, apical_radiolucency: yes}
      FDI 37: {cold: normal, percussion: none}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day, emergency], antibiotics: [true]}
  root_treatment: yes
  culprit: ['36']
  avoid: [amoxicillin]
  expect_teeth:
    FDI 36: {pulpal: [pulp_necrosis], root_treatment: yes}
    FDI 37: {pulpal: [normal_pulp], root_treatment: no}
  advice: drain 36; non-penicillin antibiotic
- id: dev-125
  symptoms: {tooth: FDI 47, age: 42, pain_on_cold: yes, lingering_pain: yes, spontaneous_pain: 5/10, caries: deep, recent_analgesic: yes, percussion: mild}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate]
  advice: root treatment or pulpotomy
- id: dev-126
  symptoms: {tooth: FDI 27, age: 54, endocarditis_risk: yes, cold: exaggerated, lingering_seconds: 2, caries: shallow, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: simple filling needs no prophylaxis
- id: dev-127
  symptoms: {tooth: FDI 11, age: 9, recent_trauma: yes, injury: complicated_crown_fracture, open_apex: yes, cold: responds, percussion: none, mobility: 0}
  expect: {pulpal: [reversible_pulpitis], apical: [normal_apical_tissues], urgency: [same_day], antibiotics: [false]}
  root_treatment: either
  advice: partial pulpotomy; never pulpectomy
- id: dev-128
  symptoms: {tooth: FDI 31, age: 67, probing: generalised_deep, mobility: 2, cold: normal, percussion: mild, caries: none, spontaneous_pain: no}
  expect: {pulpal: [normal_pulp], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: periodontitis; periodontal care
- id: dev-129
  symptoms: {tooth: FDI 37, age: 31, cold: normal, lingering_seconds: 1, caries: deep, spontaneous_pain: no, night_pain: no}
  expect: {pulpal: [normal_pulp, reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: deep quiet lesion; selective or stepwise removal
- id: dev-130
  symptoms: {tooth: FDI 14, age: 42, caries: pulp, swelling: localised, percussion: tender, pus: yes}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: incise and open
- id: dev-131
  symptoms: {tooth: FDI 46, age: 32, root_treatment: completed, months_since_treatment: 0, percussion: mild, bite_pain: yes, swelling: none, spontaneous_pain: mild}
  expect: {pulpal: [previously_treated], apical: [symptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: soreness after obturation; ease the bite and wait
- id: dev-132
  symptoms: {tooth: FDI 44, age: 61, cold: normal, percussion: none, caries: shallow, probing: normal, mobility: 0}
  expect: {pulpal: [normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: root caries; fluoride and restore
- id: dev-133
  symptoms: {tooth: FDI 46, age: 72, restoration: crown, cold: not_possible, ept: not_possible, percussion: tender, apical_radiolucency: yes, bite_pain: yes}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: probable necrosis; root treatment
- id: dev-134
  symptoms: {tooth: FDI 15, age: 41, pain_on_cold: yes, lingering_pain: no, spontaneous_pain: no, caries: present}
  expect: {pulpal: [reversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: restore and review
- id: dev-135
  symptoms: {tooth: FDI 11, age: 13, recent_trauma: yes, injury: concussion, percussion: tender, mobility: 0, cold: no_response}
  expect: {pulpal: [undetermined], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: early silence is not necrosis; review 4 weeks
- id: dev-136
  symptoms: {tooth: FDI 61, age: 4, injury: avulsion, recent_trauma: yes, dry_minutes: 20}
  expect: {urgency: [same_day, emergency], antibiotics: [false]}
  root_treatment: no
  advice: never replant a primary tooth
- id: dev-137
  symptoms: {tooth: FDI 45, age: 61, numb_lip: yes, mobility: 2, cold: normal, spontaneous_pain: no, caries: none, probing: normal}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: numb lip and loosening; urgent cancer referral
- id: dev-138
  symptoms: {tooth: FDI 46, age: 66, swelling: diffuse, cold: no_response, temperature_c: 38.9, pulse: 132, breathing_rate: 26, systolic_bp: 88}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [emergency], antibiotics: [true]}
  root_treatment: either
  advice: sepsis; ambulance
- id: dev-139
  symptoms: {tooth: FDI 12, age: 15, orthodontics: yes, percussion: tender, multiple_teeth: yes, cold: normal, mobility: 1, caries: none}
  expect: {pulpal: [normal_pulp], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: sore after wire change; reassure
- id: dev-140
  symptoms: {tooth: FDI 17, age: 44, cold: lingering, night_pain: yes, caries: pulp}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: open today
- id: dev-141
  symptoms: {tooth: FDI 37, age: 50, caries: pulp, spontaneous_pain: no, percussion: none}
  expect: {pulpal: [undetermined, asymptomatic_irreversible_pulpitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: live or dead unknown; pulp test and film
- id: dev-142
  symptoms: {tooth: FDI 26, age: 30, cold: responds, caries: pulp, spontaneous_pain: no, night_pain: no, percussion: none}
  expect: {pulpal: [asymptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: vital pulp therapy or root treatment
- id: dev-143
  symptoms: {tooth: FDI 15, age: 58, root_treatment: completed, months_since_treatment: 54, previous_lesion_mm: 4, lesion_mm: 4, apical_radiolucency: yes, percussion: none}
  expect: {pulpal: [previously_treated], apical: [asymptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: not healed after four years; offer retreatment
- id: dev-144
  symptoms: {tooth: FDI 22, age: 29, cold: no_response, swelling: localised, palpation: tender, percussion: tender, restoration: filling, temperature_c: 37.1}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  advice: palatal abscess; drain
- id: dev-145
  symptoms: {tooth: FDI 16, age: 23, cold: lingering, lingering_seconds: 90, spontaneous_pain: mild, caries: deep, percussion: none, night_pain: no}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [moderate]
  advice: full pulpotomy
- id: dev-146
  symptoms: {tooth: FDI 27, age: 42, multiple_teeth: yes, percussion: tender, cold: normal, ept: responds, spontaneous_pain: yes, restoration: filling, caries: none, swelling: none}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  advice: several live tender upper teeth; ask about the sinus
- id: dev-147
  symptoms: {tooth: FDI 26, age: 20, caries: pulp, pain_on_cold: yes, lingering_pain: yes, spontaneous_pain: no, percussion: none}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [normal_apical_tissues], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: lingering with carious exposure; pulpotomy
- id: dev-148
  symptoms: {tooth: FDI 37, age: 49, root_treatment: completed, months_since_treatment: 3, apical_radiolucency: yes, percussion: none, spontaneous_pain: no, restoration: filling}
  expect: {pulpal: [previously_treated], apical: [asymptomatic_apical_periodontitis, undetermined], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: early; crown it and review at a year
- id: dev-149
  symptoms: {tooth: FDI 36, age: 76, cold: no_response, control_tooth: no_response, restoration: crown, percussion: none, apical_radiolucency: no, spontaneous_pain: no}
  expect: {pulpal: [undetermined, normal_pulp], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: controls silent too; no treatment
- id: dev-150
  symptoms: {tooth: FDI 46, age: 39, muscle_tenderness: yes, bite_pain: yes, night_pain: yes, cold: normal, percussion: mild, restoration: filling, apical_radiolucency: no, caries: none}
  expect: {pulpal: [normal_pulp, undetermined], urgency: [routine, soon, same_day], antibiotics: [false]}
  root_treatment: no
  advice: night clenching; no root treatment
- id: dev-151
  symptoms: {tooth: FDI 36, age: 42, root_treatment: completed, months_since_treatment: 12, previous_lesion_mm: 6, lesion_mm: 0, apical_radiolucency: no, percussion: none}
  expect: {pulpal: [previously_treated], apical: [normal_apical_tissues], urgency: [routine], antibiotics: [false]}
  root_treatment: no
  advice: healed
- id: dev-152
  symptoms: {tooth: FDI 15, age: 61, root_treatment: completed, apical_radiolucency: yes, percussion: none, spontaneous_pain: no}
  expect: {pulpal: [previously_treated], apical: [asymptomatic_apical_periodontitis], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: either
  advice: find old films; review or retreat
- id: dev-153
  symptoms: {tooth: FDI 46, age: 36, cold: no_response, swelling: localised, percussion: severe, apical_radiolucency: yes, spontaneous_pain: severe, fever: no}
  expect: {pulpal: [pulp_necrosis], apical: [acute_apical_abscess], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  suggest: [ibuprofen, paracetamol]
  advice: drain through the tooth; no antibiotic
- id: dev-154
  symptoms: {tooth: FDI 16, age: 57, heat: lingering, reproduces_pain: yes, spontaneous_pain: severe, restoration: crown, percussion: tender}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe]
  advice: heat reproduces it; access through the crown
- id: dev-155
  symptoms: {tooth: FDI 36, age: 35, root_treatment: completed, swelling: diffuse, temperature_c: 38.6, malaise: yes, percussion: tender}
  expect: {pulpal: [previously_treated], apical: [acute_apical_abscess], urgency: [same_day, emergency], antibiotics: [true]}
  root_treatment: either
  advice: drain and antibiotic; retreat or extract later
- id: dev-156
  symptoms:
    age: 35
    spontaneous_pain: moderate
    multiple_teeth: yes
    teeth:
      FDI 15: {cold: normal, percussion: mild, caries: none}
      FDI 16: {cold: normal, percussion: tender, caries: none}
      FDI 17: {cold: normal, percussion: mild, caries: none}
  expect: {urgency: [routine, soon], antibiotics: [false]}
  root_treatment: no
  culprit: [null]
  expect_teeth:
    FDI 15: {pulpal: [normal_pulp, undetermined], root_treatment: no}
    FDI 16: {pulpal: [normal_pulp, undetermined], root_treatment: no}
    FDI 17: {pulpal: [normal_pulp, undetermined], root_treatment: no}
  advice: all alive and tender; likely sinusitis
- id: dev-157
  symptoms: {tooth: FDI 25, age: 36, cold: no_response, palpation: tender, percussion: tender, apical_radiolucency: yes, swelling: none}
  expect: {pulpal: [pulp_necrosis], apical: [symptomatic_apical_periodontitis], urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-158
  symptoms: {tooth: FDI 21, age: 26, cold: no_response, discolouration: yes, trauma: yes, apical_radiolucency: yes}
  expect: {pulpal: [pulp_necrosis], apical: [asymptomatic_apical_periodontitis, undetermined], urgency: [routine, soon], antibiotics: [false]}
  root_treatment: yes
  advice: root treatment
- id: dev-159
  symptoms:
    age: 62
    bite_pain: yes
    spontaneous_pain: mild
    teeth:
      FDI 45: {root_treatment: completed, apical_radiolucency: yes, percussion: tender}
      FDI 46: {cold: no_response, apical_radiolucency: yes, percussion: tender}
  expect: {urgency: [soon, same_day], antibiotics: [false]}
  root_treatment: yes
  culprit: [null, '46', '45']
  expect_teeth:
    FDI 45: {pulpal: [previously_treated], root_treatment: either}
    FDI 46: {pulpal: [pulp_necrosis], root_treatment: yes}
  advice: two diseased teeth; treat the untreated 46 first
- id: dev-160
  symptoms: {tooth: FDI 37, age: 47, cold: lingering, spontaneous_pain: 9/10, night_pain: yes, percussion: severe, caries: pulp, widened_ligament: yes}
  expect: {pulpal: [symptomatic_irreversible_pulpitis], apical: [symptomatic_apical_periodontitis], urgency: [same_day], antibiotics: [false]}
  root_treatment: yes
  severity: [severe]
  suggest: [ibuprofen, paracetamol]
  advice: hot molar; supplementary anaesthesia, extirpate
- id: dev-tie-with-one-swelling
  symptoms: {age: 40, swelling: localised, teeth: {LL5: {caries: pulp}, LL6: {caries: deep}}}
  expect: {urgency: [same_day]}
  root_treatment: no
  advice: drain, and open neither tooth until it is tested
- id: dev-dark-two-weeks-after-subluxation
  symptoms: {tooth: UR1, age: 25, injury: subluxation, months_since_treatment: 2 weeks, cold: negative, ept: negative, discolouration: yes, percussion: none}
  root_treatment: no
  advice: early silence and darkening often reverse
- id: dev-intrusion-at-ten
  symptoms: {tooth: UR1, age: 10, injury: intrusion, months_since_treatment: 6 weeks}
  root_treatment: no
  advice: the apex may be open
- id: dev-erupting-molar-beside-a-cavity
  symptoms: {age: 6, night_pain: yes, teeth: {LRE: {caries: pulp, percussion: tender}, LR6: {partly_erupted: yes}}}
  culprit: ['85']
  advice: every six-year-old has an erupting molar
- id: dev-wisdom-tooth-beside-a-pulpitis
  symptoms: {spontaneous_pain: 7/10, night_pain: yes, teeth: {LL8: {partly_erupted: yes}, LL7: {cold: lingering, caries: deep}}}
  culprit: ['37']
  root_treatment: yes
  advice: the lingering tooth is the cause
- id: dev-blank-wisdom-tooth-beside-a-dead-one
  symptoms: {age: 30, swelling: localised, teeth: {FDI 37: {cold: no_response}, FDI 38: {}}}
  culprit: ['37']
  advice: nothing is recorded of the wisdom tooth
