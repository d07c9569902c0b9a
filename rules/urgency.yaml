# Red flags and urgency. These rules need no image and no pulp test, and never read the diagnosis,
# so that a further red flag can only raise the urgency. Model-written; no dentist has reviewed them.
version: 1

outputs:
  urgency:
    choose: highest
    values:
      routine: {label: routine}
      soon: {label: "soon, within days"}
      same_day: {label: same day}
      emergency: {label: emergency}
  swollen: swelling
  space_swelling: swelling of a fascial space
  febrile: fever
  systemic: systemic involvement
  airway_at_risk: a threat to the airway
  spreading_infection: a spreading infection
  trouble: pain or a sign of disease
  complaint: a complaint or an abnormal finding

rules:
  swollen: if swelling is not none then swollen
  space_swelling: if swelling is submandibular or floor_of_mouth or neck or periorbital then space_swelling
  febrile: if fever or temperature_c is at least 38 then febrile
  systemic: if febrile or malaise or swollen_nodes then systemic
  airway_at_risk: if dysphagia or drooling or breathing_difficulty then airway_at_risk
  spreading_infection: if space_swelling or rapid_spread or (trismus and (swollen or febrile)) then spreading_infection

  airway: if airway_at_risk then urgency is emergency
  spread: if spreading_infection then urgency is emergency
  sepsis: if confusion or temperature_c is at least 40 or temperature_c is below 35 then urgency is emergency
  heart: if exertional_pain then urgency is emergency
  avulsion: if avulsion then urgency is emergency

  infection: if swollen or systemic or trismus then urgency is same_day
  pus: if pus is not none and not sinus_tract then urgency is same_day
  bad_pain: if spontaneous_pain is severe or night_pain or percussion is severe then urgency is same_day
  injury: if recent_trauma then urgency is same_day

  numbness: if numb_lip then urgency is soon
  pain: if unprovoked or lingering_pain or test_lingers or tender or bite_pain or single_cusp_pain then trouble
  disease: if silent_test or draining or apical_radiolucency or j_shaped_radiolucency or crack_visible then trouble
  unfinished: if root_treatment is initiated or mobility is 3 then trouble
  trouble: if trouble then urgency is soon
  threat_to_pulp: if caries is deep or pulp or (caries is unknown and cnn_deep is above 0.5) then urgency is soon

  complaint:
    if: >-
      urgency is same_day or emergency or trouble or provoked or mimic_clue or caries is deep or pulp
      or discolouration or widened_ligament or apical_radiopacity
    then: complaint
