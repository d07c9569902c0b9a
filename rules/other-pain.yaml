# What hurts besides the pulp: dentine, the bite, cracks, the gums, the sinus, and what must be referred.
# Model-written; no dentist has reviewed it.
version: 2
title: Other causes of pain
says: recommendations
order: 30

outputs:
  under_sinus: sinus symptoms that could reach this tooth
  other_cause: a cause of pain outside the pulp
  hypersensitive: dentine hypersensitivity
  pericoronitis: pericoronitis
  gum_infection: an abscess that comes from the gum
  poor_outlook: a tooth that is probably beyond saving
  painless_lump: a long-standing painless swelling
  persistent_ulcer: an ulcer that does not heal

rules:
  under_sinus: if nasal_symptoms and jaw is not lower and tooth_type is not incisor then under_sinus
  other_cause:
    if: >-
      multiple_teeth or under_sinus or muscle_tenderness or failed_treatment or exertional_pain
      or reproduces_pain is no or injured or orthodontics or pericoronitis or gum_infection or complaint_source is several_teeth
    then: other_cause
  hypersensitive:
    if: >-
      provoked and (exposed_dentine or (multiple_teeth and not has_cause)) and test_lingers is at most 0.5
      and caries is not one of (shallow, deep, pulp, present) and not (pain_history or cracked or injured or silent_test)
    then: hypersensitive
  flap_of_gum:
    if: partly_erupted and (swollen or pus is not none or trismus or (unprovoked and not (deep_caries or thermal_pain)))
    then: pericoronitis
  wisdom_tooth:
    if: >-
      tooth_position is at least 8 and partly_erupted is unknown and (swollen or pus is not none)
      and (age is at most 35 or (age is unknown and caries is none)) and not (has_cause or silent_test or lucency or injured)
      and not another_tooth_diseased
    then: pericoronitis
  gum_infection:
    if: >-
      abscess_sign and (pericoronitis or (deep_pocket and (responsive_test or not has_cause)))
      and not (lucency or silent_test or treated or exposed)
    then: gum_infection
  painless_lump:
    if: swelling_weeks is at least 3 and not (unprovoked or percussion is one of (tender, severe) or pus is not none or sinus_tract or febrile)
    then: painless_lump
  poor_outlook:
    if: (mobility is 3 and deep_pocket and not (injured or primary_tooth)) or (cracked and probing is one of (deep, isolated_deep))
    then: poor_outlook
  persistent_ulcer: if ulcer_weeks is at least 3 then persistent_ulcer

  # What must be referred
  possible_cancer:
    says: alerts
    if: painless_lump or persistent_ulcer
    about: patient
    say: A swelling or an ulcer that has lasted for weeks may be cancer.
    source: &cancer After NICE NG12, suspected cancer
  name_possible_cancer:
    says: conditions
    topic: possible_cancer
    if: painless_lump or persistent_ulcer
    about: patient
    say: possible cancer, for urgent referral
    source: *cancer
  review_ulcer:
    if: ulcer_weeks is above 0 and not persistent_ulcer
    say: Remove anything that rubs the ulcer, and refer if it has not healed in {2 weeks}.
    source: *cancer
  name_ulcer:
    says: conditions
    topic: ulcer
    if: ulcer_weeks is above 0 and not (persistent_ulcer or complaint or has_cause)
    say: mouth ulcer
    source: *cancer
    skip: [pulpal, apical]
  refer_numbness:
    if: numb_lip
    say: Refer promptly to oral and maxillofacial surgery for the numbness.
    source: &judgement Model-written judgement
  refer_loosening:
    if: mobility is one of (2, 3) and probing is normal and not (trauma or injured or abscess_sign or primary_tooth or orthodontics)
    say: Nothing recorded explains why the tooth is loose. Refer promptly if a film shows no cause.
    source: *judgement
  refer_resorption:
    if: (resorption or film_resorption is above 0.5) and not primary_tooth
    say: Resorption can advance without symptoms. Refer to an endodontist, who may want a CBCT.
    source: After the ESE's statement on root resorption, 2023

  # Dentine and the bite
  desensitise:
    if: hypersensitive and reversible
    say: >-
      For the hypersensitivity, advise a desensitising toothpaste, gentle brushing and less acid; apply fluoride
      varnish or a bonding agent if it persists.
    source: *judgement
  name_hypersensitivity:
    says: conditions
    topic: dentine_hypersensitivity
    if: hypersensitive and reversible
    say: dentine hypersensitivity
    source: *judgement
  dentine_sensitivity:
    if: reversible and caries is none and not (hypersensitive or recent_filling or cracked or injured)
    say: With no caries, look for exposed dentine, a crack, or a leaking or high filling, and treat that. Root treatment is not indicated.
    source: AAE 2013
  high_filling:
    if: recent_filling and (bite_pain or tender) and not (irreversible or dead_or_treated or abscess_sign)
    say: A new filling that hurts on biting is usually high. Check the bite and adjust it, then review in {2 weeks}.
    source: *judgement
  sensitive_filling:
    if: recent_filling and reversible and not (bite_pain or tender or near_the_line or deep_caries or injured)
    say: >-
      Brief sensitivity after a new filling usually settles within weeks. Check the bite and the margins, and leave the
      filling. Review in {4 weeks}, or sooner if the pain lingers or comes unprovoked.
    source: *judgement
  tender_neighbour:
    if: healthy and percussion is mild and complaint_source is another_tooth and not (recent_filling or cracked or injured or needs_hospital)
    say: Slight tenderness can spread from a neighbour. Test the tooth again once the other one is treated.
    source: *judgement
  check_bite:
    if: >-
      apex_hurts and (healthy or reversible)
      and not (recent_filling or injured or orthodontics or gum_infection or deep_caries or pericoronitis)
      and not (shedding or needs_hospital or (healthy and percussion is mild and complaint_source is another_tooth))
    say: The tenderness is unlikely to come from the pulp. Check the bite and adjust a high spot, ask about grinding, and look for a crack.
    source: *judgement
  orthodontic_load:
    if: orthodontics and (complaint or silent_test) and not (necrotic or irreversible or injured)
    say: >-
      A tooth that is being moved can ache, darken and ignore pulp tests for weeks. Ask the orthodontist to ease the force,
      and test it again in {3 months}.
    source: After J Endod 2014;40:1265, transient apical breakdown
    skip: [pulpal]

  # The sinus and the muscles
  sinusitis:
    if: under_sinus and not (necrotic or irreversible) and complaint_source is not another_tooth
    about: patient
    say: Aching upper back teeth with a blocked nose suggest sinusitis. Leave the teeth alone, and refer to the patient's doctor if it lasts.
    source: &mimics Model-written, after J Oral Med Pain 2022;47:144
  sinusitis_from_a_tooth:
    if: nasal_symptoms and jaw is upper and tooth_type is one of (premolar, molar) and necrotic and not needs_hospital
    say: The sinusitis may come from this tooth. Treat the tooth first, and refer if the nose does not settle.
    source: *judgement
  name_sinusitis:
    says: conditions
    topic: sinusitis
    if: under_sinus and jaw is upper and healthy and complaint_source is not another_tooth
    about: patient
    say: probable sinusitis
    source: *mimics
  ask_about_the_sinus:
    if: >-
      healthy and unprovoked and jaw is not lower and tooth_type is not one of (incisor, canine)
      and not (nasal_symptoms or injured or abscess_sign or pericoronitis or orthodontics or needs_hospital)
    say: Ask about the sinus, since sinusitis makes sound upper back teeth ache.
    source: *mimics
    ask: [nasal_symptoms]
  look_beyond_the_tooth:
    if: >-
      (muscle_tenderness or failed_treatment or reproduces_pain is no or (multiple_teeth and not (hypersensitive or nasal_symptoms)))
      and complaint_source is not one of (another_tooth, no_tooth) and not (plainly_diseased or needs_hospital)
    say: Examine the muscles, joints and sinuses before treating the tooth. Refer if no cause is found.
    source: *mimics
  pain_at_a_sound_tooth:
    if: >-
      pain_history and healthy and complaint_source is unknown and not (has_cause or other_cause or apex_hurts or abscess_sign or needs_hospital)
    say: If no tooth explains the pain, examine the muscles and joints, ask about neuralgia, and refer.
    source: *mimics
  tender_muscles:
    if: muscle_tenderness and complaint_source is no_tooth and not needs_hospital
    about: patient
    say: The jaw muscles are tender and can refer pain to the teeth. Advise rest, warmth and a soft diet, and ask about clenching.
    source: *mimics

  # The gums
  name_dry_socket:
    says: conditions
    topic: dry_socket
    if: extracted and unprovoked and not (abscess_sign or systemic)
    say: probable dry socket
    source: &acute After SDCEP's guidance on acute dental problems
  name_infected_socket:
    says: conditions
    topic: infected_socket
    if: extracted and (abscess_sign or (complaint and systemic))
    say: probable infection of the socket
    source: *acute
  treat_infected_socket:
    if: extracted and (abscess_sign or (complaint and systemic)) and not needs_hospital
    say: Irrigate the socket with saline, drain any pus today, and take a film to look for a fragment.
    source: *acute
    skip: [pulpal, apical]
  treat_socket:
    if: extracted and complaint and not (abscess_sign or systemic or needs_hospital)
    say: Irrigate the socket with saline, look for a fragment, and dress it if it is empty. A dry socket needs no antibiotic.
    source: *acute
    skip: [pulpal, apical]
  find_the_bleeding:
    if: extracted and bleeding_socket
    say: Clear away any loose clot, and see whether the gum or the bone is bleeding.
    source: *acute
    skip: [pulpal, apical]
  bleeding_socket:
    if: bleeding_socket
    about: patient
    say: Have the patient bite on damp gauze, then pack and suture the socket if it still bleeds. Bleeding that does not stop needs hospital.
    source: *acute
  quiet_socket:
    if: extracted and not (complaint or bleeding_socket or needs_hospital)
    say: >-
      A socket with no symptoms needs only warm salt rinses and gentle cleaning. If it is bleeding, apply pressure, then pack
      and suture it; bleeding that does not stop needs hospital.
    source: *acute
    skip: [pulpal, apical]
  name_pericoronitis:
    says: conditions
    topic: pericoronitis
    if: pericoronitis
    say: probable pericoronitis
    source: *acute
  name_periodontal_abscess:
    says: conditions
    topic: periodontal_abscess
    if: gum_infection and not pericoronitis
    say: probable periodontal abscess
    source: *acute
  treat_pericoronitis:
    if: pericoronitis and not needs_hospital
    say: >-
      For the pericoronitis, irrigate under the flap, drain any pus, ease the opposing tooth, and advise warm salt
      rinses.
    source: *acute
    skip: [pulpal, apical]
  recurring_pericoronitis:
    topic: treat_pericoronitis
    if: pericoronitis and tooth_position is not below 8 and age is not below 15 and not needs_hospital
    say: Consider extraction if it comes back.
    source: *acute
  periodontal_abscess:
    says: alerts
    if: gum_infection and not pericoronitis
    say: Swelling or pus at a deep pocket, with no sign of a dead pulp, suggests a periodontal abscess.
    source: *judgement
  treat_pocket:
    if: gum_infection and not (pericoronitis or needs_hospital)
    say: Drain and clean the pocket today, then test the pulp again.
    source: *judgement
  combined_lesion:
    if: necrotic and deep_pocket and not (primary_tooth or needs_hospital or poor_outlook or painless_lump)
    say: >-
      A dead pulp with a deep pocket is a combined periodontal and endodontic lesion. Treat the canals first, and the pocket
      if it is still there after {3 months}.
    source: *judgement
  poor_support:
    if: mobility is 3 and deep_pocket and not (injured or primary_tooth or painless_lump or needs_hospital)
    say: With this little support the outlook is poor. Discuss extraction before any other treatment.
    treatment: extraction
    source: *judgement
  single_pocket:
    if: healthy and probing is one of (deep, isolated_deep) and not (gum_infection or cracked or thermal_pain or needs_hospital)
    say: Clean the pocket and chart the other teeth. If it is the only one and it stays, look for a crack or a groove in the root.
    source: *judgement
  periodontal_care:
    if: (probing is generalised_deep or film_bone_loss is above 0.5) and not (necrotic or gum_infection)
    say: Chart the pockets of the whole mouth, and treat the periodontitis.
    source: *judgement

  # Cracks and fractures
  cracked_tooth:
    says: alerts
    if: >-
      cracked or (vital and bite_pain and percussion is none and caries is none and not (recent_filling or injured))
      or (vital and thermal_pain and probing is isolated_deep)
    say: The tooth may be cracked.
    source: &crack Textbook signs and care of cracked tooth syndrome
  confirm_crack:
    if: (cracked or (vital and thermal_pain and probing is isolated_deep)) and not (poor_outlook or needs_hospital)
    say: Confirm the crack by bite test, transillumination and probing, and protect the cusps if the tooth can be restored.
    source: *crack
    ask: [probing]
  crack_with_pocket:
    if: probing is one of (deep, isolated_deep) and (cracked or (vital and thermal_pain)) and not needs_hospital
    say: A deep pocket beside a crack means that the crack runs down the root. The outlook is poor, so discuss extraction first.
    treatment: extraction
    source: *crack
  root_treatment_despite_outlook:
    if: needs_pulp_treatment and poor_outlook
    say: Only if the patient wants to try to keep the tooth, do root canal treatment.
    treatment: root_treatment
    source: *judgement
  fracture_signs:
    says: alerts
    topic: root_fracture_suspected
    if: >-
      (j_shaped_radiolucency and (treated or probing is isolated_deep))
      or (probing is one of (deep, isolated_deep) and (treated or (crack_visible and not vital)))
      or (restoration is post and sinus_tract)
    say: A vertical root fracture is suspected. Confirm it before any decision.
    source: Published signs of vertical root fracture; the combination is model-written
  confirm_fracture:
    if: treated and (probing is one of (deep, isolated_deep) or j_shaped_radiolucency)
    say: >-
      Rule out a root fracture by CBCT or direct inspection. A fractured root must come out; a sound one can be retreated,
      and its tract and pocket can heal.
    source: *judgement
