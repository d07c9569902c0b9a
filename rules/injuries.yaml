# Injuries to permanent and primary teeth, after the guidelines of the International Association of Dental Traumatology
# (2020; doi 10.1111/edt.12578, edt.12573 and edt.12576), read second-hand. Model-written; no dentist has reviewed it.
# Splints are passive and flexible. Review dates are counted from the visit.
version: 2
title: Injuries
says: recommendations
order: 10

outputs:
  injured: a fresh injury
  knocked_out: a tooth that was just knocked out
  healing_injury: an injury that was treated in the last three months
  reviewed_injury: an injury that is being reviewed
  displaced: a tooth that was displaced or had its root broken
  pulp_cannot_survive: a mature tooth that was replanted or intruded
  traumatic_exposure: a pulp exposed by an injury

rules:
  # An injury is fresh unless the chart says that it is old, or was treated three days ago or more.
  recent:
    if: recent_trauma and (months_since_treatment is not at least 0.1 or months_since_treatment is above 3 or root_treatment is not none)
    then: injured
  recorded:
    if: injury is not none and recent_trauma is unknown and not trauma and months_since_treatment is not at least 0.1
    then: injured
  # A knocked-out tooth cannot wait, so it also takes a sign that the tooth is back in its socket.
  recorded_avulsion:
    if: >-
      (avulsion or injury is avulsion) and months_since_treatment is not at least 0.1
      and ((recent_trauma is unknown and not trauma) or (cold is unknown and ept is unknown and percussion is unknown and root_treatment is none))
    then: injured
  healing_injury:
    if: (recent_trauma or avulsion or injury is not none) and months_since_treatment is at most 3 and not injured
    then: healing_injury
  reviewed_injury: if (avulsion or injury is not none) and months_since_treatment is at most 60 and not injured then reviewed_injury
  displaced:
    if: avulsion or injury is one of (crown_root_fracture, root_fracture, alveolar_fracture, extrusion, lateral_luxation, intrusion, avulsion)
    then: displaced
  pulp_cannot_survive:
    if: >-
      (avulsion or injury is one of (avulsion, intrusion)) and months_since_treatment is known
      and not (injured or primary_tooth or immature_root or treated or responsive_test)
    then: pulp_cannot_survive
  knocked_out: if (avulsion or injury is avulsion) and injured then knocked_out
  traumatic_exposure: if injured and (injury is complicated_crown_fracture or caries is pulp) then traumatic_exposure

  # What the report calls it
  name_of_injury:
    says: conditions
    topic: injury
    if: injured and injury is not one of (none, avulsion) and not knocked_out
    say: "{injury}"
    source: &iadt After the IADT trauma guidelines 2020
  name_of_avulsion:
    says: conditions
    topic: injury
    if: knocked_out
    say: avulsion
    source: *iadt
  name_of_reviewed_injury:
    says: conditions
    topic: injury_review
    if: reviewed_injury and injury is not none
    say: "review after {injury}"
    source: *iadt

  # Avulsion
  too_young:
    says: alerts
    if: dentition is permanent and primary_tooth
    say: At this age no permanent tooth has erupted, so it is taken as a primary tooth. Check the number and the age.
    source: &judgement Model-written judgement
  avulsion:
    says: alerts
    if: knocked_out and not primary_tooth
    say: A permanent tooth that is out of its socket must go back within minutes.
    source: *iadt
  hospital_before_replanting:
    topic: replant
    if: knocked_out and needs_hospital and not primary_tooth
    say: >-
      Hospital comes first. Unless the patient is fully conscious and it causes no delay, send the tooth along in milk.
      Otherwise go on as follows.
    source: *iadt
  check_dentition:
    if: knocked_out and not primary_tooth and (age is below 7 or (dentition is unknown and age is not at least 13))
    say: First make sure that it is a permanent tooth. A primary tooth is never replanted.
    source: *iadt
  replant:
    if: knocked_out and not primary_tooth
    say: >-
      Replant the tooth at once if it is still out: hold it by the crown and rinse it gently, or keep it in milk until then.
      Splint it for {2 weeks}, and check tetanus cover.
    source: *iadt
    skip: [pulpal, apical]
    ask: [dry_minutes]
  replanting_and_health:
    if: knocked_out and (immunocompromised or endocarditis_risk) and not primary_tooth
    say: Severe immunosuppression or a severe heart condition can rule replanting out. Take medical advice at once, with the tooth in milk.
    source: *iadt
  long_dry_time:
    if: knocked_out and dry_minutes is above 60 and not primary_tooth
    say: After more than an hour dry, expect ankylosis and resorption. Replant all the same, and tell the patient.
    source: *iadt
  root_treatment_after_avulsion:
    if: knocked_out and not (primary_tooth or immature_root or treated or needs_hospital)
    say: If the apex is closed, start root canal treatment within {2 weeks} of replanting, before the splint comes off.
    treatment: root_treatment
    source: *iadt
  revascularisation:
    if: knocked_out and immature_root
    say: >-
      With an open apex the pulp may recover, so treat the canal only on clear signs of necrosis and infection. Review at
      {2 weeks}, {4 weeks}, {2 months}, {3 months}, {6 months} and {1 year}, then yearly for five years.
    source: *iadt
  avulsion_reviews:
    if: knocked_out and not (primary_tooth or immature_root)
    say: Review at {2 weeks}, {4 weeks}, {3 months}, {6 months} and {1 year}, then yearly for five years.
    source: *iadt
  do_not_replant:
    if: knocked_out and primary_tooth
    say: >-
      Do not replant a primary tooth. If it was not found, have the child examined today in case it was inhaled.
      Review at {6 weeks}, and when the permanent tooth is due.
    source: *iadt
    skip: [pulpal, apical]

  # Every injury
  head_injury_check:
    if: injured and not needs_hospital
    about: patient
    say: >-
      Rule out a head injury and a broken jaw first: loss of consciousness, vomiting, confusion, double vision or a changed
      bite needs hospital. Look for fragments in the lips, and check tetanus cover if a wound is dirty.
    source: *iadt
    ask: [head_injury]
  blow_on_anticoagulant:
    says: alerts
    if: injured and anticoagulants and not needs_hospital
    about: patient
    say: After a blow to the face, a patient on an anticoagulant needs a medical check for head injury today, even with no signs of one.
    source: After NICE NG232, head injury
  injury_swelling:
    if: injured and swollen and not (abscess_sign or needs_hospital)
    about: patient
    say: The swelling is taken as bruising from the injury, so it needs neither drainage nor antibiotics.
    source: *judgement
  assess_trauma:
    if: injured and not needs_hospital and injury is none and not (knocked_out or traumatic_exposure or necrotic)
    say: >-
      Examine the tooth for fracture and displacement, take a film, and record the kind of injury. Reposition and splint it
      if it is displaced or very loose. Review at {2 weeks} and {6 weeks}.
    source: *iadt
    ask: [injury, mobility]
    skip: [pulpal]
  wait_for_the_pulp:
    if: >-
      (injured or another_tooth_injured or (healing_injury and (immature_root or not (avulsion or injury is one of (avulsion, intrusion)))))
      and not (knocked_out or primary_tooth or necrotic or treated or needs_hospital)
    say: An injured pulp can be silent for three months. Test it at each review, and never open it on a silent test alone.
    source: *iadt
    skip: [pulpal]
  safeguarding:
    if: injured and young_child
    about: patient
    say: Consider abuse if the story does not fit the injury.
    source: *iadt

  # Reviews
  overdue_root_treatment:
    if: pulp_cannot_survive and not (necrotic or needs_hospital)
    say: The pulp of a mature tooth does not survive replanting or intrusion, and the root will resorb. Start root canal treatment now.
    treatment: root_treatment
    source: *iadt
    skip: [pulpal]
  necrosis_after_root_fracture:
    if: injury is root_fracture and necrotic and not (injured or primary_tooth or unrestorable or needs_hospital)
    say: After a root fracture, treat the canal only as far as the fracture line. The apical part usually stays alive.
    source: *iadt
  resorption_after_injury:
    if: displaced and resorption and not (injured or primary_tooth or treated or responsive_test or needs_hospital)
    say: Resorption from an infected pulp can destroy an injured root within weeks. Clean and dress the canal at once, or refer today.
    source: *iadt
  remove_splint_at_two_weeks:
    topic: remove_splint
    if: >-
      healing_injury and not primary_tooth and months_since_treatment is at least 0.4 and months_since_treatment is below 2
      and (avulsion or injury is one of (subluxation, extrusion, avulsion))
    say: Take a film, and take off any splint today.
    source: *iadt
  remove_splint_at_four_weeks:
    topic: remove_splint
    if: >-
      healing_injury and not primary_tooth and months_since_treatment is at least 0.85 and months_since_treatment is below 2
      and injury is one of (lateral_luxation, intrusion, root_fracture, alveolar_fracture)
    say: Take a film, and take off any splint today. Only that of a root fracture near the neck stays, for up to four months.
    source: *iadt
  leave_splint:
    if: >-
      healing_injury and not primary_tooth
      and ((months_since_treatment is below 0.4 and (avulsion or injury is one of (subluxation, extrusion, avulsion)))
      or (months_since_treatment is below 0.85 and injury is one of (lateral_luxation, intrusion, root_fracture, alveolar_fracture)))
    say: >-
      Leave any splint on. It comes off two weeks after an avulsion, subluxation or extrusion, and four weeks after other
      injuries.
    source: *iadt
  review_in_two_weeks:
    topic: next_review
    if: reviewed_injury and displaced and months_since_treatment is below 0.85 and not (primary_tooth or needs_hospital)
    say: Review the injury again in {2 weeks}.
    source: *iadt
  review_in_a_month:
    topic: next_review
    if: >-
      reviewed_injury and months_since_treatment is below 2.5 and not needs_hospital
      and (primary_tooth or not displaced or months_since_treatment is at least 0.85)
    say: Review the injury again in {4 weeks}.
    source: *iadt
  review_in_three_months:
    topic: next_review
    if: reviewed_injury and months_since_treatment is at least 2.5 and months_since_treatment is below 5 and not needs_hospital
    say: Review the injury again in {3 months}, with a film.
    source: *iadt
  review_in_six_months:
    topic: next_review
    if: reviewed_injury and months_since_treatment is at least 5 and months_since_treatment is below 11 and not needs_hospital
    say: Review the injury again in {6 months}, with a film.
    source: *iadt
  review_yearly:
    topic: next_review
    if: reviewed_injury and displaced and months_since_treatment is at least 11 and not (primary_tooth or needs_hospital)
    say: Review the injury again in {1 year}, and yearly until five years after it.
    source: *iadt

  # Fractures of permanent teeth
  infraction:
    if: injured and not needs_hospital and injury is infraction and not primary_tooth
    say: An infraction needs no treatment or review. Seal it with resin if it is marked.
    source: *iadt
  enamel_fracture:
    if: injured and not needs_hospital and injury is enamel_fracture and not primary_tooth
    say: Smooth the edge, or bond the fragment or composite. Review at {6 weeks} and {1 year}.
    source: *iadt
  enamel_dentine_fracture:
    if: injured and not needs_hospital and injury is enamel_dentine_fracture and not (primary_tooth or traumatic_exposure)
    say: >-
      Cover the dentine today: bond the fragment or composite, over a liner if the pulp shows pink. Review at {6 weeks} and {1 year}.
    source: *iadt
  exposed_by_injury:
    if: traumatic_exposure and not (primary_tooth or necrotic or treated or needs_hospital)
    say: >-
      Do a partial pulpotomy with a calcium silicate cement, or cap a small fresh exposure, and restore the crown. Review at
      {6 weeks}, {3 months}, {6 months} and {1 year}.
    treatment: partial_pulpotomy
    source: *iadt
  crown_root_fracture:
    if: injured and not needs_hospital and injury is crown_root_fracture and not primary_tooth
    say: >-
      Stabilise or remove the loose fragment and cover the dentine. If the pulp is exposed, do a partial pulpotomy in an
      immature tooth and usually remove the pulp of a mature one. Refer for the lasting repair. Review at {1 week},
      {6 weeks}, {3 months}, {6 months} and {1 year}, then yearly for five years.
    source: *iadt
  root_fracture:
    if: injured and not needs_hospital and injury is root_fracture and not primary_tooth
    say: >-
      Reposition the crown, check it on a film, and splint it for {4 weeks}, or for up to {4 months} if the fracture is near
      the neck. Do not open the pulp today. Review at {4 weeks}, {8 weeks}, {4 months}, {6 months} and {1 year}, then yearly
      for five years.
    source: *iadt
  alveolar_fracture:
    if: injured and not needs_hospital and injury is alveolar_fracture
    say: >-
      Reposition the segment, suture the gum, and splint the teeth for {4 weeks}. Review at {4 weeks}, {8 weeks},
      {4 months}, {6 months} and {1 year}, then yearly for five years.
    source: *iadt

  # Luxations of permanent teeth
  concussion:
    if: injured and not needs_hospital and injury is concussion and not primary_tooth
    say: A concussed tooth needs no treatment and no splint. Advise a soft diet, and review at {4 weeks} and {1 year}.
    source: *iadt
  subluxation:
    if: injured and not needs_hospital and injury is subluxation and not primary_tooth
    say: >-
      Splint for up to {2 weeks}, and only if the tooth is very loose or tender. Review at {2 weeks}, {12 weeks}, {6 months} and {1 year}.
    source: *iadt
  extrusion:
    if: injured and not needs_hospital and injury is extrusion and not primary_tooth
    say: Press the tooth gently back into its socket, and splint it for {2 weeks}. Treat the canal only if the pulp dies.
    source: *iadt
  lateral_luxation:
    if: injured and not needs_hospital and injury is lateral_luxation and not primary_tooth
    say: Free the tooth from the bone, reposition it, and splint it for {4 weeks}.
    source: *iadt
  lateral_luxation_of_mature_tooth:
    if: injured and not needs_hospital and injury is lateral_luxation and not (primary_tooth or immature_root or treated)
    say: The pulp of a mature tooth will probably die. Assess it at {2 weeks}, and start root treatment then if it has.
    source: *iadt
  intrusion_of_immature_tooth:
    if: injured and not needs_hospital and injury is intrusion and immature_root
    say: Let the tooth erupt again, and move it orthodontically if it has not started to within {4 weeks}. It needs no splint.
    source: *iadt
  intrusion_of_mature_tooth:
    if: injured and not needs_hospital and injury is intrusion and not (primary_tooth or immature_root)
    say: >-
      If it is intruded by under 3 mm, wait up to {8 weeks} for it to erupt. If by more, reposition it surgically and splint
      it for {4 weeks}. The pulp almost always dies, so start root canal treatment at {2 weeks}.
    treatment: root_treatment
    source: *iadt
  luxation_reviews:
    if: injured and not needs_hospital and injury is one of (extrusion, lateral_luxation, intrusion) and not primary_tooth
    say: Review at {2 weeks}, {4 weeks}, {8 weeks}, {12 weeks}, {6 months} and {1 year}, then yearly for five years.
    source: *iadt

  # Primary teeth
  primary_chip:
    if: injured and not needs_hospital and primary_tooth and injury is one of (infraction, enamel_fracture, enamel_dentine_fracture)
    say: Smooth the edge of the primary tooth, and cover any dentine with glass ionomer or composite.
    source: *iadt
  primary_exposure:
    if: traumatic_exposure and primary_tooth and not (necrotic or needs_hospital)
    say: Do a partial pulpotomy and restore the primary tooth, or extract it if the child cannot manage that.
    treatment: partial_pulpotomy
    source: *iadt
  primary_crown_root_fracture:
    if: injured and not needs_hospital and primary_tooth and injury is crown_root_fracture
    say: Remove the loose fragment. Restore the primary tooth if you can, treating the pulp if it is exposed; if not, extract it.
    source: *iadt
  primary_root_fracture:
    if: injured and not needs_hospital and primary_tooth and injury is root_fracture
    say: >-
      Leave the primary tooth if it is firm. If it is very loose or in the bite, remove the crown and leave the apex to
      resorb, or reposition it and splint it for {4 weeks}.
    source: *iadt
  primary_concussion:
    if: injured and not needs_hospital and primary_tooth and injury is one of (concussion, subluxation)
    say: The primary tooth needs only watching and a soft diet.
    source: *iadt
  primary_extrusion:
    if: injured and not needs_hospital and primary_tooth and injury is extrusion and mobility is not 3
    say: Leave the primary tooth to settle, but extract it if it is out by more than 3 mm or is very loose.
    source: *iadt
  loose_primary_extrusion:
    if: injured and not needs_hospital and primary_tooth and injury is extrusion and mobility is 3
    say: The primary tooth is very loose and could be inhaled, so extract it.
    treatment: extraction
    source: *iadt
  primary_lateral_luxation:
    if: injured and not needs_hospital and primary_tooth and injury is lateral_luxation
    say: >-
      Leave the primary tooth to settle if it is clear of the bite. If it is badly displaced, extract it, or reposition it
      and splint it for {4 weeks}.
    source: *iadt
  primary_intrusion:
    if: injured and not needs_hospital and primary_tooth and injury is intrusion
    say: Let the primary tooth erupt again, which takes six months to a year. The permanent tooth may have been marked.
    source: *iadt
  primary_reviews:
    if: injured and not needs_hospital and primary_tooth and injury is not one of (none, avulsion, alveolar_fracture)
    say: Review at {1 week} and {6 weeks}, and again if the tooth darkens or the gum swells.
    source: *iadt
    skip: [pulpal]
