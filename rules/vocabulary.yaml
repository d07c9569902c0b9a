# The vocabulary: everything that a visit file, the web form and the rules can speak of.
# Model-written; no dentist has reviewed it.
#
# A key without `values` or `range` is yes or no. Its `role` says what a blank means:
#   sign        (the default) taken as absent, as in a paper chart; its first value means absent
#   supporting  a test that is taken to agree with the others
#   deciding    a test that is unknown: the rules are tried on every value that it could take
# `belongs_to` says whose it is: the patient's, the complaint's, a tooth's, or `either` (the default).
# After each value, in brackets, stand the other ways of writing it; * is any text. `names` are other names for the key.
# `phrase` is how a reason words it. A part in square brackets is left out unless the number in it was recorded.
# `codes` are a record system's codes for it, which CDS Hooks reads: see docs/service.md. Those of the system `name`
# are also looked for in a visit's allergies, medicines, conditions and notes, and a `sign` only in the notes.
version: 2

# To have bare tooth numbers read, and reports written, in your notation, add `notation:` with fdi, universal or palmer.

# What a recommendation may name as its `treatment`, from the least invasive to the most.
treatments: [restoration, partial_pulpotomy, pulpotomy, root_treatment, extraction]

# The editor's page of practice settings. Each points at the place where its number or its drugs are written.
settings:
  lingering:
    label: Cold pain counts as lingering from
    help: >-
      No limit is agreed: published cases are reversible at 5 to 7 seconds and irreversible at 8 and 12. Near the limit
      the other findings decide. As shipped, deep caries with no other symptom is irreversible from 2 seconds above it.
    unit: s
    finding: lingering_seconds
    terms: [long, brief]
  fever:
    label: A fever starts at
    help: With a fever the patient is seen the same day, and an abscess needs antibiotics.
    unit: °C
    finding: temperature_c
    rule: urgency/febrile
    limit: at least
  high_fever:
    label: A fever is an emergency from
    help: The patient is sent to hospital with possible sepsis.
    unit: °C
    finding: temperature_c
    rule: urgency/temperature
    limit: at least
  painkillers: {label: Painkillers, rule: formulary/pain_relief}
  antibiotics: {label: Antibiotics for an infection, rule: formulary/antibiotics}
  antibiotics_after_avulsion: {label: Antibiotics after replanting, rule: formulary/antibiotics_after_avulsion}
  prophylaxis: {label: Endocarditis prophylaxis, rule: formulary/endocarditis_prophylaxis}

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
      belongs_to: patient
      role: supporting
      range: [0, 120]
      units: {y: [1, 0], yo: [1, 0], yrs: [1, 0], year: [1, 0], years: [1, 0], mo: [0.083333, 0], months: [0.083333, 0]}
      ucum: a
      help: In years.
      phrase: ""

  Tests:
    cold:
      label: cold test
      belongs_to: tooth
      role: deciding
      group: sensibility
      names: [cold_test, cold_sensitivity, endo_ice, endo_frost, ethyl_chloride]
      measured_by: lingering_seconds
      help: Choose "responds" when the character of the response was not recorded.
      values: &thermal
        no_response: [negative, neg, -ve, non_responsive, nonresponsive, unresponsive, non_vital, nonvital]
        responds: [positive, pos, +ve, responsive, response, vital, brief, delayed, weak, reduced]
        normal: [wnl, within_normal_limits, nad, normal_cold, mild_hot]
        exaggerated: [extreme, extreme_cold, extreme_hot, hypersensitive, hyper_responsive, heightened, sharp, sensitive]
        lingering: [lingers, prolonged]
      phrase:
        no_response: no response to cold
        responds: "a response to cold[ that lasted {lingering_seconds} s]"
        normal: "a normal response to cold[ that lasted {lingering_seconds} s]"
        exaggerated: "a sharp response to cold[ that lasted {lingering_seconds} s]"
        lingering: "cold pain lingered[ {lingering_seconds} s]"
    lingering_seconds:
      label: seconds of lingering
      belongs_to: tooth
      role: supporting
      names: [lingering_time]
      help: Seconds for which the pain lasts after the stimulus is removed.
      range: [0, 86400]
      units: {s: [1, 0], sec: [1, 0], secs: [1, 0], seconds: [1, 0], min: [60, 0], minutes: [60, 0]}
      ucum: s
      try: [2, 5, 8, 12, 15, 30]
      phrase: "the response lasted {lingering_seconds} s"
      # No cut-off is agreed. Published cases are reversible at 5 to 7 s and irreversible at 8 and 12 s.
      # `long` decides. `brief` only tells when a response that was called lingering was too short for that.
      terms:
        brief: falls from 3 to 12
        long: rises from 3 to 15
        very_long: rises from 15 to 70
    ept:
      label: electric pulp test
      belongs_to: tooth
      role: deciding
      group: sensibility
      names: [electric, electric_pulp_test]
      help: Testers have different scales, so record whether the tooth responded and not the reading.
      values:
        no_response: [negative, neg, -ve, non_responsive, nonresponsive, unresponsive, non_vital, nonvital]
        responds: [positive, pos, +ve, responsive, response, vital, normal, wnl, delayed]
      phrase: {no_response: no response to the electric test, responds: a response to the electric test}
    heat:
      label: heat test
      belongs_to: tooth
      role: deciding
      group: sensibility
      names: [hot, heat_test, hot_test, hot_sensitivity]
      values: *thermal
      phrase:
        no_response: no response to heat
        responds: a response to heat
        normal: a normal response to heat
        exaggerated: a sharp response to heat
        lingering: pain on heat lingered
    control_tooth:
      belongs_to: either
      role: supporting
      names: [control]
      help: The same test on a sound neighbour. A charted tooth that tests normally counts as one.
      values: *thermal
      phrase: {no_response: no response from the control tooth, any: a control tooth that responds}
      cited_as: symptom
    percussion:
      belongs_to: tooth
      role: deciding
      names: [perc, ttp]
      values: &tenderness
        none: [no, n, false, negative, neg, -ve, normal, wnl, nad, nil, not_tender, non_tender, not_ttp]
        mild: [slight, slightly_tender, mildly_tender]
        tender: [yes, y, true, positive, pos, +ve, ttp, ttp+, pop, moderate, painful, sensitive]
        severe: [very_tender]
      phrase:
        none: no tenderness to percussion
        mild: slight tenderness to percussion
        tender: tenderness to percussion
        severe: marked tenderness to percussion
      cited_as: symptom
    palpation:
      belongs_to: tooth
      role: supporting
      names: [palp]
      values: *tenderness
      phrase: {none: no tenderness over the apex, any: tenderness over the apex}
      cited_as: symptom
    probing:
      belongs_to: tooth
      role: supporting
      help: A word, or the deepest pocket in millimetres.
      values:
        normal: [wnl, within_normal_limits, nad]
        deep: [pocket, deep_pocket]
        isolated_deep: [isolated, isolated_pocket]
        generalised_deep: [generalized_deep, generalised, generalized]
      numbers: {normal: 4, deep: 20}
      phrase: {deep: a deep pocket, isolated_deep: one narrow deep pocket, generalised_deep: deep pockets all round}
      cited_as: feature
    mobility:
      belongs_to: tooth
      role: supporting
      help: Miller's grade.
      values:
        0: [none, no, false, normal, wnl, grade_0]
        1: [i, grade_1, grade_i]
        2: [ii, grade_2, grade_ii]
        3: [iii, grade_3, grade_iii]
      phrase: {0: "", any: "grade {mobility} mobility"}
      cited_as: feature
    reproduces_pain:
      label: testing reproduces the pain
      belongs_to: tooth
      role: supporting
      help: Whether a test on this tooth brings on the pain that the patient came with.
      phrase: {yes: the test brought on the patient's pain, no: the tests did not bring on the patient's pain}
    caries:
      label: caries depth
      belongs_to: tooth
      role: deciding
      names: [decay, cavity, caries_depth]
      asked_as: a look for caries
      help: Deep is the inner quarter of dentine. Pulp is through all of it, so that exposure is unavoidable.
      values:
        none: [no, n, false, absent, nil, sound]
        shallow: [superficial, enamel, early, moderate, e1, e2, d1, d2]
        deep: [d3, gross, extensive]
        pulp: [into_pulp, to_pulp, exposure, pulp_exposure, extremely_deep]
        present: [yes, y, true, recurrent, secondary, dentine, dentin]
      could_be: {present: [shallow, deep]}
      phrase: {none: no caries, shallow: shallow caries, deep: deep caries, pulp: caries into the pulp, present: caries}
      cited_as: feature
    apical_radiolucency:
      belongs_to: tooth
      role: deciding
      names: [periapical_radiolucency, parl, radiolucency, pa_lesion, apical_lesion]
      asked_as: the apex on a film
      measured_by: lesion_mm
      help: On a film that shows the apex. Leave it blank if none does.
      phrase: {no: no apical radiolucency, yes: "an apical radiolucency[ of {lesion_mm} mm]"}
      cited_as: feature

  Pain:
    spontaneous_pain:
      label: unprovoked pain
      belongs_to: complaint
      worth_asking: yes
      names: [continuous_pain, unprovoked_pain]
      help: Yes or no, a grade, or a score such as 7/10.
      values: &graded
        none: [no, false, n, absent, nil, negative]
        mild: [slight]
        present: [yes, true, y, throbbing, constant]
        moderate: []
        severe: []
      out_of_ten: &scores {none: 0, mild: 3, moderate: 6, severe: 10}
      score: spontaneous_pain_score
      phrase:
        none: no unprovoked pain
        present: unprovoked pain
        any: "{spontaneous_pain} unprovoked pain[ ({spontaneous_pain_score}/10)]"
    spontaneous_pain_score:
      label: unprovoked pain out of 10
      belongs_to: complaint
      role: supporting
      range: [0, 10]
      units: {/10: [1, 0]}
      phrase: ""
      # Any unprovoked pain weighs much, so 1/10 already counts for over a third.
      terms: {intense: rises from -4 to 10}
    night_pain:
      belongs_to: complaint
      worth_asking: yes
      names: [nocturnal_pain]
      help: Pain that wakes the patient or is worse lying down.
      phrase: {yes: pain at night}
    lingering_pain:
      label: history of lingering pain
      belongs_to: complaint
      worth_asking: yes
      phrase: {yes: a history of lingering pain, no: no history of lingering pain}
    pain_on_cold: {belongs_to: complaint}
    pain_on_heat: {belongs_to: complaint, names: [pain_on_hot]}
    pain_on_sweet: {label: pain on sweet food, belongs_to: complaint, names: [pain_on_sweets]}
    bite_pain: {label: pain on biting, belongs_to: complaint, names: [mastication_pain, chewing_pain, pain_on_biting]}
    multiple_teeth: {label: complaint in several teeth, belongs_to: patient, phrase: {yes: a complaint in several teeth}}
    nasal_symptoms:
      label: sinus symptoms
      belongs_to: patient
      names: [sinus_symptoms, sinusitis, blocked_nose]
      help: A blocked or running nose, or pain that is worse on bending forward.
    muscle_tenderness: {label: tenderness of the jaw muscles, belongs_to: patient}
    failed_treatment: {label: pain that dental treatment did not help, belongs_to: patient}

  Swelling:
    swelling:
      belongs_to: complaint
      help: Say where it is. Mild, moderate and severe count as swelling whose site is not known.
      values:
        none: [no, false, n, absent, nil, nad]
        localised: [localized, local, fluctuant, intraoral, buccal, palatal, gum, gingival]
        diffuse: [cellulitis, facial, extraoral]
        submandibular: []
        floor_of_mouth: [sublingual]
        neck: []
        periorbital: []
        mild: []
        moderate: []
        severe: []
        present: [yes, true, y]
      codes:
        - sign name|ludwig* raised_floor floor_raised mouth_raised raised_tongue tongue_raised tongue_elevated sublingual_swelling=floor_of_mouth
        - sign name|submandibular_swelling=submandibular
        - sign name|neck_swelling swollen_neck neck_swollen=neck
        - sign name|periorbital eye_closing eye_closed eye_shut eye_swollen swollen_eye=periorbital
      phrase:
        none: no swelling
        present: swelling
        floor_of_mouth: swelling of the floor of the mouth
        neck: swelling of the neck
        any: "{swelling} swelling"
    pus:
      belongs_to: complaint
      names: [pus_discharge]
      values: *graded
      out_of_ten: *scores
      phrase: {none: "", any: pus}
    swelling_weeks:
      label: weeks of swelling
      belongs_to: complaint
      role: supporting
      range: [0, 2600]
      units: &weeks {w: [1, 0], week: [1, 0], weeks: [1, 0], day: [0.142857, 0], days: [0.142857, 0], month: [4.35, 0], months: [4.35, 0]}
      ucum: wk
      phrase: "a swelling of {swelling_weeks} weeks"
    ulcer_weeks:
      label: weeks of ulcer
      belongs_to: patient
      role: supporting
      help: For how long a mouth ulcer has been there.
      range: [0, 2600]
      units: *weeks
      ucum: wk
      phrase: "an ulcer of {ulcer_weeks} weeks"

  Tooth:
    sinus_tract:
      belongs_to: tooth
      names: [fistula, parulis]
      values:
        no: [false, n, absent, none, nil, negative, neg, -ve, nad, 0]
        yes: [true, y, present, positive, pos, +ve, 1, buccal, labial, palatal, lingual, draining]
      phrase: {yes: a sinus tract}
    restoration:
      belongs_to: tooth
      standing: yes
      values:
        none: [no, n, false, nil]
        filling: [yes, y, true, amalgam, composite, gic, inlay, large, temp, temporary, mo, do, mod, mod_amalgam, mod_composite]
        deep: [deep_filling, "deep_*"]
        crown: [crowned, onlay, pfm]
        post: [post_crown, post_and_core]
      phrase: {filling: a filling, deep: a deep filling, crown: a crown, post: a post}
    recent_filling: {belongs_to: tooth, help: Placed in the last few weeks., phrase: {yes: a recent filling}}
    single_cusp_pain: {label: pain on one cusp, belongs_to: tooth, help: On loading or releasing a single cusp.}
    crack_visible: {label: visible crack, belongs_to: tooth, standing: yes, phrase: {yes: a visible crack}}
    exposed_dentine: {belongs_to: tooth, help: "From recession, abrasion or erosion."}
    discolouration: {belongs_to: tooth, standing: yes, names: [discoloration]}
    partly_erupted: {belongs_to: tooth, names: [partially_erupted, operculum], phrase: {yes: a partly erupted crown}}
    orthodontics:
      label: orthodontic load
      belongs_to: either
      names: [braces]
      help: The tooth is being moved.
    extracted: {label: recent extraction, belongs_to: tooth, names: [extraction], help: "The tooth was taken out in the last two weeks, as in a dry socket."}
    unrestorable: {label: beyond repair, belongs_to: tooth, phrase: {yes: too little left to restore}}
    calcified: {label: calcification of the canal, belongs_to: tooth, standing: yes, phrase: {yes: a calcified canal}}
    open_apex: {belongs_to: tooth, names: [immature_root], phrase: {yes: an open apex}}
    widened_ligament: {belongs_to: tooth, names: [pdl_widening], phrase: {yes: a widened ligament space}}
    apical_radiopacity: {belongs_to: tooth, phrase: {yes: an apical radiopacity}}
    j_shaped_radiolucency: {label: J-shaped radiolucency, belongs_to: tooth, phrase: {yes: a J-shaped radiolucency}}
    resorption: {label: root resorption, belongs_to: tooth, help: Not that of a primary tooth which is being shed.}

  Earlier treatment:
    root_treatment:
      belongs_to: tooth
      standing: yes
      names: [rct]
      help: Pulpotomy is one that was meant as the final treatment.
      values:
        none: [no, n, false, nil]
        pulpotomy: []
        initiated: [started, extirpated, pulpectomy]
        completed: [complete, done, rct, root_filled, obturated]
      phrase: {pulpotomy: a pulpotomy, initiated: an unfinished root treatment, completed: a root filling}
      cited_as: test
    months_since_treatment:
      belongs_to: tooth
      role: supporting
      help: Since the root treatment, or since the injury was treated.
      range: [0, 1200]
      units: {month: [1, 0], months: [1, 0], mo: [1, 0], days: [0.033, 0], week: [0.23, 0], weeks: [0.23, 0], year: [12, 0], y: [12, 0], years: [12, 0]}
      ucum: mo
      phrase: ""
    lesion_mm:
      label: size of the apical lesion
      belongs_to: tooth
      role: supporting
      help: Its largest width today, in millimetres; 0 if it has gone.
      range: [0, 100]
      units: &millimetres {mm: [1, 0], cm: [10, 0]}
      ucum: mm
      phrase: {0.0: no apical lesion, any: "an apical lesion of {lesion_mm} mm"}
      cited_as: feature
    previous_lesion_mm:
      label: earlier size of the apical lesion
      belongs_to: tooth
      role: supporting
      help: Its largest width at the time of treatment, in millimetres.
      range: [0, 100]
      units: *millimetres
      ucum: mm
      phrase: ""

  Injury:
    recent_trauma: {label: recent injury, belongs_to: either, phrase: {yes: a recent injury}}
    injury:
      label: kind of injury
      belongs_to: tooth
      help: With both a fracture and a luxation, record the luxation.
      values:
        none: [no, n, false, nil]
        infraction: []
        enamel_fracture: []
        enamel_dentine_fracture: [enamel_dentin_fracture, uncomplicated_crown_fracture]
        complicated_crown_fracture: [enamel_dentine_pulp_fracture]
        crown_root_fracture: []
        root_fracture: []
        alveolar_fracture: []
        concussion: [concussed]
        subluxation: []
        extrusion: [extrusive_luxation, extruded]
        lateral_luxation: []
        intrusion: [intrusive_luxation, intruded]
        avulsion: [avulsed, knocked_out]
      phrase: {none: "", any: "{injury}"}
      cited_as: test
    avulsion: {belongs_to: tooth, help: The tooth was knocked out., cited_as: test}
    dry_minutes:
      label: minutes out of the mouth and dry
      belongs_to: either
      role: supporting
      range: [0, 100000]
      units: {min: [1, 0], minutes: [1, 0], mins: [1, 0], h: [60, 0], hr: [60, 0], hrs: [60, 0], hour: [60, 0], hours: [60, 0]}
      ucum: min
      phrase: ""
    head_injury:
      label: signs of head injury
      belongs_to: patient
      help: Loss of consciousness, vomiting, loss of memory, double vision or neck pain.
      codes: [sign name|unconscious consciousness blacked_out amnesia double_vision vomited head_injury]
    trauma: {label: old trauma, belongs_to: tooth, standing: yes, phrase: {yes: an old injury}}

  Red flags:
    temperature_c:
      label: temperature
      belongs_to: patient
      names: [temperature, temp]
      help: In degrees Celsius; write 101 F for Fahrenheit.
      range: [30, 45]
      units: {c: [1, 0], °c: [1, 0], f: [0.555556, -17.77778], °f: [0.555556, -17.77778]}
      ucum: Cel
      codes: [http://loinc.org|8310-5, loinc|8328-7 8331-1 8332-9 8333-7 75539-7 76011-6]  # then by where it was taken
      phrase: "a temperature of {temperature_c} °C"
    fever: {belongs_to: patient, names: [pyrexia]}
    malaise: {belongs_to: patient}
    swollen_nodes: {label: swollen lymph nodes, belongs_to: patient, names: [lymphadenopathy]}
    dysphagia: {label: trouble swallowing, belongs_to: patient, asked_as: ask about swallowing, codes: [sign name|dysphagia swallow swallowing]}
    drooling: {belongs_to: patient, codes: [sign name|drool*]}
    breathing_difficulty:
      label: trouble breathing
      belongs_to: patient
      names: [stridor]
      asked_as: ask about breathing
      codes: [sign name|breathe breathing breathless* of_breath stridor muffled]
    trismus: {belongs_to: patient, asked_as: mouth opening, help: The mouth opens markedly less than usual.}
    mouth_opening_mm:
      label: mouth opening
      belongs_to: patient
      role: supporting
      help: Between the incisors, in millimetres.
      range: [0, 80]
      units: *millimetres
      ucum: mm
      phrase: "a mouth that opens {mouth_opening_mm} mm"
    rapid_spread: {belongs_to: patient, codes: [sign name|spreading_fast spreading_quickly spreading_rapidly rapidly_spreading rapid_spread]}
    overdose:
      label: possible overdose
      belongs_to: patient
      help: More of a painkiller than its daily limit, in the last few days.
      codes:
        - condition name|overdose overdosed overdosing many_paracetamol* much_paracetamol many_painkillers
        - condition name|much_acetaminophen many_tylenol much_tylenol many_ibuprofen much_ibuprofen
    bleeding_socket:
      belongs_to: patient
      help: The socket of an extracted tooth is still bleeding.
      codes: [condition name|bleeding_socket socket_bleeding socket_bleeds extraction_bleed* extraction_h*morrhage]
    confusion: {belongs_to: patient, codes: [sign name|confused confusion drowsy]}
    pulse:
      belongs_to: patient
      role: supporting
      names: [heart_rate]
      help: Beats a minute.
      range: [20, 300]
      units: {bpm: [1, 0], /min: [1, 0]}
      ucum: /min
      codes: [http://loinc.org|8867-4]
      phrase: "a pulse of {pulse}"
    breathing_rate:
      belongs_to: patient
      role: supporting
      names: [respiratory_rate]
      help: Breaths a minute.
      range: [2, 100]
      units: {/min: [1, 0]}
      ucum: /min
      codes: [http://loinc.org|9279-1]
      phrase: "{breathing_rate} breaths a minute"
    systolic_bp:
      label: systolic blood pressure
      belongs_to: patient
      role: supporting
      names: [systolic, bp, blood_pressure]
      help: In mmHg. Of 120/80, the upper number counts.
      range: [30, 300]
      units: {mmhg: [1, 0], "/??": [1, 0], "/???": [1, 0], "/*mmhg": [1, 0]}
      ucum: "mm[Hg]"
      codes: [http://loinc.org|8480-6]
      phrase: "a systolic pressure of {systolic_bp} mmHg"
    exertional_pain: {label: jaw pain on exertion, belongs_to: patient, help: Or with chest symptoms., codes: [sign name|chest_pain chest_tight* exertion]}
    temporal_headache: {label: new headache at the temple, belongs_to: patient, help: "Over 50, with a jaw that aches on chewing or a change of sight."}
    numb_lip: {label: numbness of lip or chin, belongs_to: patient}

  History:
    penicillin_allergy:
      belongs_to: patient
      standing: yes
      values: &allergy
        no: [false, n, absent, none, nil, negative, neg, -ve, nad, 0, nkda]
        yes: [true, y, present, positive, pos, +ve, 1, rash, hives, swelling, anaphylaxis, "yes_*", "yes,*"]
      codes:
        - allergy rxnorm|723 7980
        - allergy snomed|91936005 373270004
        - allergy atc|J01C*
        - allergy icd10|Z88.0
        - allergy name|penicillin amoxicillin *cillin *cilin penicil* pcn pen_v pen_allerg* to_pen amox* augmentin beta_lactam*
        - condition snomed|91936005
        - condition icd10|Z88.0
    nsaid_allergy:
      label: NSAID allergy
      belongs_to: patient
      standing: yes
      names: [ibuprofen_allergy, aspirin_allergy]
      values: *allergy
      codes:
        - allergy rxnorm|1191 3355 5640
        - allergy snomed|372665008 387207008
        - allergy atc|M01A*
        - allergy name|nsaid* nonsteroidal steroidal aspirin asprin ibuprofen *profen naproxen diclofenac *fenac ketorolac *coxib advil motrin nurofen
        - allergy name|brufen aleve voltar* mefenamic anti_inflammator*
    paracetamol_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|paracetamol acetaminophen tylenol panadol calpol co_codamol]}
    cephalosporin_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|cef* cephalexin cephalosporin* cephradine keflex]}
    macrolide_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|macrolide* erythromycin azithromycin clarithromycin *thromycin zithromax]}
    metronidazole_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|metronidazole flagyl]}
    clindamycin_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|clindamycin cleocin dalacin]}
    tetracycline_allergy: {belongs_to: patient, standing: yes, values: *allergy, codes: [allergy name|doxycycline tetracycline *cycline *cyclines]}
    anticoagulants:
      label: anticoagulant medication
      belongs_to: patient
      standing: yes
      names: [anticoagulant, warfarin]
      help: Or antiplatelet drugs.
      codes:
        - medicine rxnorm|1191 5224 11289 32968 67108 1037042 1114195 1364430
        - medicine atc|B01AA* B01AB* B01AC* B01AE* B01AF*
        - medicine name|warfarin acenocoumarol phenprocoumon *xaban dabigatran *parin aspirin asprin *grel ticagrelor
        - medicine name|apixaban rivaroxaban edoxaban clopidogrel prasugrel
        - medicine name|coumadin marevan eliquis xarelto pradaxa lixiana savaysa plavix brilinta brilique
        - medicine name|clexane lovenox dipyridamole doac noac anticoagula* antiplatelet* blood_thinner* inr
        - condition icd10|Z79.01
    bleeding_disorder:
      belongs_to: patient
      standing: yes
      help: Such as haemophilia, von Willebrand disease or few platelets.
      codes:
        - condition icd10|D66 D67 D68* D69*
        - condition name|h*mophilia* willebrand* vwd thrombocytop* itp low_platelets bleeding_disorder* clotting_disorder*
    antiresorptives:
      label: antiresorptive medication
      belongs_to: patient
      standing: yes
      names: [bisphosphonates]
      codes:
        - ever medicine atc|M05BA* M05BB* M05BX04
        - ever medicine name|alendronate alendronic *dronate *dronic b*phosphonate* denosumab fosamax actonel boniva reclast aclasta zometa prolia xgeva
        - ever condition icd10|Z79.83
    methotrexate: {belongs_to: patient, standing: yes, codes: [medicine name|methotrexate metoject trexall]}
    nsaid_interaction:
      label: medicine that clashes with NSAIDs
      belongs_to: patient
      standing: yes
      help: Another NSAID, lithium, an SSRI or SNRI, a steroid by mouth, a strong diuretic, ciclosporin or tacrolimus.
      codes:
        - medicine name|lithium priadel ssri* snri* sertraline *oxetine *citalopram *venlafaxine prozac zoloft lexapro
        - medicine name|prednis* c?closporin* tacrolimus furosemide frusemide bumetanide spironolactone
        - medicine name|naproxen diclofenac *coxib meloxicam indomet*
    nsaid_risk:
      label: condition that NSAIDs can worsen
      belongs_to: patient
      standing: yes
      help: Coronary disease, an earlier stroke, inflammatory bowel disease or a gastric bypass.
      codes:
        - condition icd10|I20* I21* I25* K50* K51* Z98.84
        - condition name|heart_attack myocardial previous_mi prior_mi recent_mi ihd isch*mic_heart coronary cabg stable_angina unstable_angina
        - condition name|angina_pectoris a_stroke previous_stroke cva crohn* ulcerative_colitis ibd gastric_bypass bariatric
    macrolide_interaction:
      label: clash with macrolides
      belongs_to: patient
      standing: yes
      help: A long QT interval, a medicine that lengthens it, digoxin or colchicine.
      codes:
        - condition name|long_qt* prolonged_qt* lqts
        - medicine name|amiodarone dronedarone sotalol flecainide methadone *citalopram domperidone quetiapine digoxin colchicine
    radiotherapy: {label: radiotherapy to the jaws, belongs_to: patient, standing: yes, codes: [ever condition name|neck_radiotherapy neck_radiation jaw_radiotherapy osteoradio*]}
    immunocompromised:
      label: poor immunity
      belongs_to: patient
      standing: yes
      codes:
        - medicine atc|L04*
        - medicine name|chemo chemotherapy immunosuppress* azathioprine mycophenolate c?closporin* tacrolimus
        - medicine name|adalimumab humira infliximab etanercept rituximab
        - condition icd10|D70* D80* D81* D82* D83* D84* Z79.6*
        - condition name|immunocompromised neutropeni* leuk*mia myeloma lymphoma
        - condition name|kidney_transplant renal_transplant liver_transplant heart_transplant lung_transplant organ_transplant marrow_transplant
    diabetes:
      belongs_to: patient
      standing: yes
      names: [diabetic]
      values:
        no: [false, n, absent, none, nil, negative, neg, -ve, nad, 0]
        yes: [true, y, present, positive, pos, +ve, 1, type_1, type_2, type_i, type_ii]
      codes:
        - condition snomed|44054006 73211009
        - condition icd10|E08* E09* E10* E11* E13*
        - condition name|diabet* t1dm t2dm iddm niddm
        - medicine name|insulin metformin gliclazide
    endocarditis_risk:
      label: high risk of endocarditis
      belongs_to: patient
      standing: yes
      help: A prosthetic valve, earlier endocarditis, some congenital heart disease, or a transplant with valve disease.
      codes:
        - ever condition icd10|I33* Z95.2 Z95.3 Z95.4
        - ever condition name|endocarditis valve_replace* valve_repair* heart_valve* tavi tavr avr mvr
        - ever condition name|mechanical_valve mechanical_mitral mechanical_aortic *prosthetic_valve *prosthetic_mitral *prosthetic_aortic
    heart_failure:
      belongs_to: patient
      standing: yes
      codes: [condition snomed|84114007, condition icd10|I11.0 I50*, condition name|heart_failure cardiac_failure chf ccf]
    asthma:
      belongs_to: patient
      standing: yes
      codes: [condition snomed|195967001 389145006, condition icd10|J45*, condition name|asthma*, medicine name|salbutamol albuterol ventolin]
    kidney_disease:
      belongs_to: patient
      standing: yes
      codes: [condition snomed|46177005 433146000 709044004, condition icd10|N17* N18* N19 Z99.2, condition name|kidney_disease kidney_failure kidney_transplant renal ckd* dialysis egfr_1? egfr_2? egfr_3? egfr_4?]
    liver_disease:
      belongs_to: patient
      standing: yes
      codes: [condition snomed|19943007 420054005, condition icd10|K70* K72* K73* K74*, condition name|liver_disease liver_failure cirrho* hepatitis_b hepatitis_c alcoholi*]
    peptic_ulcer:
      belongs_to: patient
      standing: yes
      codes: [ever condition icd10|K25* K26* K27* K28* Z87.11, ever condition name|peptic stomach_ulcer* gastric_ulcer* duodenal_ulcer* gi_bleed* stomach_bleed* gastric_bleed*]
    pregnant:
      label: pregnancy
      belongs_to: patient
      standing: yes
      values:
        no: [false, n, absent, none, nil, negative, neg, -ve, nad, 0, not_pregnant]
        yes: [true, y, present, positive, pos, +ve, 1, "*weeks", "*months", "*_trimester"]
      codes:
        - loinc|82810-3
        - condition snomed|72892002 77386006=yes
        - condition icd10|O09* Z33.1 Z34* Z3A*
        - condition name|pregnant trimester gestation expecting
    recent_analgesic: {belongs_to: patient, help: A painkiller or local anaesthetic that may still be acting.}

# What the rules read from the findings on a tooth, from any plugin and any film; with `anywhere`, on any tooth.
# Each is `unknown` when there is no such finding, so finding nothing never counts as "no".
# `checked_only` leaves out models that have not been checked on real images.
image:
  film_caries: {label: caries on the film, kind: caries, checked_only: yes}
  film_caries_deep: {label: deep caries on the film, kind: caries, field: deep, checked_only: yes}
  caries_stage: {label: stage of the caries, kind: caries, field: stage, values: [E1, E2, D1, D2, D3]}
  dentine_left_mm: {label: dentine left over the pulp, kind: caries, field: remaining_dentine_mm, range: [0, 10], take: lowest}
  film_apical_lesion:
    label: apical lesion on the film
    kind: apical_lesion
    checked_only: yes
    phrase: an apical lesion on the film
  film_root_filling:
    label: root filling on the film
    kind: root_filling
    checked_only: yes
    phrase: a root filling on the film
    cited_as: test
  film_filling_short: {label: root filling short of the apex, kind: root_filling, field: short, values: [no, yes], checked_only: yes}
  film_crown: {label: crown on the film, kind: crown, checked_only: yes, phrase: a crown on the film}
  film_implant: {label: implant on the film, kind: implant, checked_only: yes}
  film_missing_tooth: {label: tooth missing on the film, kind: missing_tooth, checked_only: yes}
  film_bone_loss: {label: bone loss on the film, kind: bone_loss, checked_only: yes}
  film_resorption: {label: resorption on the film, kind: resorption, checked_only: yes}
  fracture_line: {label: fracture line on the image, kind: root_fracture}
  mb2_canal: {label: MB2 canal on the image, kind: mb2_canal}
  mb2_filled: {label: MB2 canal filled, kind: mb2_canal, field: filled, values: [no, yes]}
  canal_curvature: {label: curvature of the canals, kind: canal, field: curvature_deg, range: [0, 180]}
  any_lesion: {label: caries anywhere on the films, kind: caries, anywhere: yes, checked_only: yes}
  any_deep_lesion: {label: deep caries anywhere on the films, kind: caries, field: deep, anywhere: yes, checked_only: yes}
  any_apical_lesion: {label: an apical lesion anywhere on the films, kind: apical_lesion, anywhere: yes, checked_only: yes}

# What dss works out from the rest of the visit.
calculated:
  lesion_growth_mm: {label: growth of the apical lesion, difference: [lesion_mm, previous_lesion_mm], range: [-100, 100]}
  another_tooth_normal:
    label: another tooth that tests normally
    on_another_tooth: normal_response
    phrase: a control tooth that responds
    cited_as: symptom
  another_sound_tooth_silent: {label: a sound tooth that does not respond either, on_another_tooth: sound_but_silent}
  another_tooth_injured: {label: an injury to another tooth, on_another_tooth: injured, phrase: ""}
  another_tooth_diseased: {label: a sign of pulp disease in another tooth, on_another_tooth: own_sign, phrase: ""}
  another_tooth_active: {label: another tooth that hurts or drains, on_another_tooth: active_tooth, phrase: ""}
  complaint_at_visit: {label: a complaint at this visit, on_another_tooth: complaint, phrase: ""}
  history_in_notes: {label: history that only the notes give, from_notes: history, phrase: ""}
  other_allergies: {label: allergies that dss does not know, from_notes: allergy, phrase: ""}
  other_conditions: {label: conditions that dss does not know, from_notes: condition, phrase: ""}
  signs_in_notes: {label: red flags that only the notes give, from_notes: sign, phrase: ""}
  drugs_in_notes: {label: drugs that the notes mention, from_notes: drug, phrase: ""}
  other_medicines: {label: medicines that dss does not know, from_notes: medicine, phrase: ""}

# A report names these as not assessed, unless a plugin looked for that kind of finding and a rule reads it.
not_assessed:
  caries: caries
  apical_lesion: the apex
  bone_loss: bone
  resorption: resorption
  root_fracture: root fractures

# What the chairside page keeps under "More". It still shows whatever is recorded, searched for or picked as a next test,
# and every finding that is not named here.
form:
  rare: [
    heat, control_tooth, palpation, probing, mobility, reproduces_pain, spontaneous_pain_score, pain_on_sweet, multiple_teeth,
    nasal_symptoms, muscle_tenderness, failed_treatment, ulcer_weeks, sinus_tract, restoration, recent_filling, exposed_dentine,
    orthodontics, unrestorable, calcified, widened_ligament, apical_radiopacity, resorption, trauma,
    methotrexate, nsaid_interaction, nsaid_risk, macrolide_interaction, cephalosporin_allergy, bleeding_disorder, temporal_headache,
    overdose, avulsion, extracted, paracetamol_allergy, macrolide_allergy, metronidazole_allergy, clindamycin_allergy, tetracycline_allergy,
  ]
  # A finding under `shown_if` is rare too, until the one before the colon is present, or is marked on a film.
  shown_if:
    cold: [lingering_seconds]
    bite_pain: [single_cusp_pain, crack_visible, restoration, recent_filling]
    swelling: [pus, swelling_weeks, sinus_tract, partly_erupted, probing, temperature_c, malaise, swollen_nodes, drooling, rapid_spread, mouth_opening_mm]
    fever: [temperature_c, malaise, confusion, pulse, breathing_rate, systolic_bp]
    recent_trauma: [injury, mobility, head_injury, confusion, open_apex, discolouration]
    injury: [dry_minutes]
    extracted: [bleeding_socket]
    root_filling: [root_treatment]
    root_treatment: [months_since_treatment, lesion_mm, previous_lesion_mm, j_shaped_radiolucency, probing]
    age below 16: [open_apex, partly_erupted, mobility, sinus_tract]
  rare_values:
    cold: [responds]
    heat: [responds]
    control_tooth: [responds]
    caries: [present]
    spontaneous_pain: [present]
    pus: [present]
    swelling: [mild, moderate, severe, present]
