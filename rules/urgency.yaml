# Red flags and urgency. A further red flag can only raise the urgency.
# Model-written; no dentist has reviewed it.
version: 2
title: Red flags and urgency

outputs:
  urgency:
    choose: highest
    values:
      routine: {label: routine}
      soon: {label: "soon, within days"}
      same_day: {label: same day}
      emergency: {label: emergency}
  swollen: swelling
  active_tooth: a tooth that hurts or drains
  neck_lump: a lasting lump of the neck with no sign of infection
  space_swelling: swelling of a fascial space
  febrile: fever
  red_flag_fever: fever, for the red flags
  systemic: systemic involvement
  airway_at_risk: a threat to the airway
  spreading_infection: a spreading infection
  possible_sepsis: possible sepsis
  possible_arteritis: possible giant cell arteritis
  needs_hospital: a need for hospital

rules:
  swollen: if swelling is not none or swelling_weeks is above 0 then swollen
  active_tooth: if tender or bite_pain or unprovoked or sinus_tract or pus is not none then active_tooth
  neck_lump:
    if: >-
      swelling is one of (submandibular, neck) and painless_lump
      and not (red_flag_fever or malaise or temperature_c is below 36 or pulse is above 100 or breathing_rate is above 20
      or trismus or mouth_opening_mm is below 35 or immunocompromised or active_tooth or another_tooth_active)
    then: neck_lump
    source: After NICE NG12 and the Scottish referral guidelines for suspected cancer
  space_swelling: if swelling is one of (submandibular, floor_of_mouth, neck, periorbital) and not neck_lump then space_swelling
  febrile: if fever or temperature_c is at least 38 then febrile
  systemic:
    if: febrile or malaise or temperature_c is below 36 or (swollen_nodes and not painless_lump)
    then: systemic
    source: SDCEP Drug Prescribing for Dentistry, dental abscess
  fast_pulse_or_breathing:
    if: (swollen or abscess_sign) and not young_child and (pulse is above 100 or breathing_rate is above 20)
    then: systemic
    source: After NICE NG51

  # Red flags count 38 °C as a fever, even if the limit in `febrile` is raised.
  red_flag_fever: if febrile or temperature_c is at least 38 then red_flag_fever
  airway_at_risk: if dysphagia or drooling or breathing_difficulty then airway_at_risk
  spreading_infection:
    if: space_swelling or rapid_spread or (trismus and (red_flag_fever or swelling is not one of (none, localised, mild)))
    then: spreading_infection
  marked_trismus: if mouth_opening_mm is below 20 and (swollen or red_flag_fever) then spreading_infection

  temperature: if temperature_c is at least 40 or temperature_c is below 35 then possible_sepsis
  confused: if confusion and (red_flag_fever or not injured) then possible_sepsis
  vital_signs:
    if: not young_child and (systolic_bp is at most 90 or pulse is at least 130 or breathing_rate is at least 25)
    then: possible_sepsis
    source: After NICE NG51, high-risk criteria
  two_vital_signs:
    if: >-
      not young_child and (swollen or abscess_sign or red_flag_fever)
      and ((breathing_rate is at least 22 and (systolic_bp is at most 100 or pulse is above 100))
      or (swelling is one of (diffuse, severe) and red_flag_fever and (pulse is above 100 or breathing_rate is above 20)))
    then: possible_sepsis
    source: Model-written, after qSOFA
  vital_signs_of_a_child:
    if: >-
      young_child and (systolic_bp is at most 70 or ((swollen or abscess_sign or red_flag_fever)
      and (pulse is at least 140 or breathing_rate is at least 40
      or (age is at least 5 and (pulse is at least 130 or breathing_rate is at least 29))
      or (age is at least 6 and (pulse is at least 120 or breathing_rate is at least 27))
      or (age is at least 8 and (pulse is at least 115 or breathing_rate is at least 25)))))
    then: possible_sepsis
    source: After NICE NG51
  vulnerable_patient:
    if: >-
      (immunocompromised and red_flag_fever)
      or (swelling is one of (diffuse, severe) and (systemic or red_flag_fever) and (young_child or immunocompromised or diabetes))
    then: possible_sepsis
    source: Model-written judgement

  hospital:
    if: airway_at_risk or spreading_infection or possible_sepsis or confusion or head_injury or exertional_pain
    then: needs_hospital
  emergency: if needs_hospital then urgency is emergency
  avulsion: if knocked_out and not primary_tooth then urgency is emergency

  infection: if (swollen and not painless_lump) or systemic or trismus or mouth_opening_mm is below 20 then urgency is same_day
  pus: if pus is not none and not sinus_tract then urgency is same_day
  bad_pain: if spontaneous_pain is severe or night_pain or percussion is severe then urgency is same_day
  injury: if injured then urgency is same_day
  overdose_or_bleeding: if overdose or bleeding_socket then urgency is same_day
  possible_arteritis: if temporal_headache and age is not below 50 then possible_arteritis
  unsettled_red_flag: if possible_arteritis or signs_in_notes is above 0 then urgency is same_day

  possible_cancer: if numb_lip or painless_lump or persistent_ulcer then urgency is soon
  headache: if temporal_headache then urgency is soon
  pain:
    if: unprovoked or lingering_pain or test_lingers is above 0.5 or cold is lingering or tender or bite_pain or cracked
    then: urgency is soon
  disease:
    if: >-
      necrotic or (silent_test and not (vital or unreliable_test or treated)) or abscess_sign or resorption or pericoronitis
      or (lucency and outcome is not healing and not (outcome is uncertain and months_since_treatment is below 12))
    then: urgency is soon
  unfinished: if root_treatment is initiated or (mobility is 3 and not shedding) then urgency is soon
  review_of_injury: if healing_injury and not (treated or responsive_test) then urgency is soon
  threat_to_pulp:
    if: caries is one of (deep, pulp) or (caries is unknown and film_caries_deep is above 0.5)
    then: urgency is soon
  # A mark on this tooth is judged above, where the chart outranks it.
  lesion_at_recall:
    if: >-
      (any_deep_lesion is above 0.5 and film_caries_deep is not above 0.5)
      or (any_apical_lesion is above 0.5 and film_apical_lesion is not above 0.5)
    then: urgency is soon
