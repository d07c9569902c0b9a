# Primary teeth and immature roots. Model-written; no dentist has reviewed it.
# Pulp tests are unreliable in young children, so none is asked for; pulpal.yaml judges by history and signs.
version: 2
title: Children
says: recommendations
order: 20

outputs:
  primary_tooth: a primary tooth
  young_child: a child under 12
  immature_root: an immature root
  shedding: a primary tooth that is near shedding

rules:
  primary_tooth: if dentition is primary or age is below 5 or (dentition is unknown and age is below 6) then primary_tooth
  young_child: if age is below 12 or (age is unknown and dentition is primary) then young_child
  shedding:
    if: >-
      dentition is primary and not injured
      and (age is at least 11 or (mobility is one of (1, 2, 3) and (age is at least 9 or (age is at least 6 and tooth_type is incisor))))
    then: shedding
  open_apex: if open_apex and not primary_tooth then immature_root
  # A root closes about three years after its tooth erupts.
  immature_by_age:
    if: >-
      open_apex is unknown and not (primary_tooth or root_treatment is completed)
      and (age is below 10 or (tooth_type is incisor and (jaw is upper or tooth_position is at least 2) and age is below 11)
      or (tooth_type is one of (canine, premolar) and age is below 14) or (tooth_position is at least 7 and age is below 15))
    then: immature_root

  immature_tooth:
    says: alerts
    if: immature_root and (complaint or deep_caries or silent_test)
    say: The root is taken as immature, so pulp tests are less reliable and keeping the pulp alive matters more.
    source: &judgement Model-written judgement
  check_the_apex:
    if: immature_root and open_apex is unknown and (injured or irreversible or necrotic or silent_test) and not needs_hospital
    say: At this age the apex may still be open. Check it on a film.
    source: *judgement
    ask: [open_apex]

  primary_no_pulp_test:
    if: primary_tooth and not needs_hospital
    say: Pulp tests are unreliable in a primary tooth, so it is judged by its history and signs.
    source: &aapd After the AAPD Reference Manual 2022-23, pulp therapy for primary teeth
    skip: [cold, ept, heat, control_tooth, lingering_seconds, reproduces_pain]
  primary_look_further:
    if: >-
      primary_tooth and not (injured or needs_hospital or shedding or trauma or injury is not none)
      and (pulpal is undetermined or ((irreversible or necrotic) and not own_sign))
    say: Record the depth of the caries, and take a film that shows the furcation.
    if_no_test_left: Watch the tooth, and see the child again if it hurts unprovoked or the gum swells.
    source: *aapd
    ask: [caries, apical_radiolucency]
  primary_after_injury:
    if: primary_tooth and (trauma or injury is not none) and pulpal is undetermined and not (injured or needs_hospital)
    say: After an injury a primary tooth needs only watching, even if it darkens. Treat it if a sinus tract, a swelling or a lucency appears.
    source: After the IADT trauma guidelines 2020
    skip: [pulpal, apical]
  let_it_shed:
    if: shedding and not (necrotic or irreversible or deep_caries or abscess_sign or needs_hospital)
    say: The primary tooth is near shedding, which can make it loose and sore. Leave it, or extract it if it stops the child eating.
    source: *judgement
    skip: [pulpal, apical]
  primary_restore:
    if: primary_tooth and (healthy or reversible) and caries is one of (shallow, present) and not (injured or needs_hospital)
    say: Restore the primary tooth, with a steel crown if more than one surface is lost.
    source: *aapd
  primary_indirect_treatment:
    if: primary_tooth and reversible and deep_caries and not (injured or needs_hospital)
    say: >-
      Remove the caries selectively and seal the primary tooth, or fit a Hall crown. If the pulp is exposed, do a pulpotomy
      with a calcium silicate cement.
    treatment: restoration
    source: *aapd
  primary_pulpotomy:
    if: >-
      primary_tooth and irreversible and own_sign
      and not (pain_history or abscess_sign or lucency or tender or unrestorable or needs_hospital)
      and not (shedding or immunocompromised or endocarditis_risk)
    say: Do a pulpotomy with a calcium silicate cement and fit a steel crown. If the bleeding does not stop, do a pulpectomy or extract.
    treatment: pulpotomy
    source: *aapd
  primary_pulpectomy:
    if: >-
      primary_tooth and (necrotic or (irreversible and (pain_history or abscess_sign or lucency or tender)))
      and own_sign and not (unrestorable or resorption or needs_hospital or shedding or immunocompromised or endocarditis_risk)
    say: >-
      Do a pulpectomy if the primary tooth can be restored and its roots are sound; if not, extract it and consider a space
      maintainer.
    treatment: root_treatment
    source: *aapd
  primary_extraction:
    if: primary_tooth and resorption and (necrotic or irreversible) and not (unrestorable or needs_hospital)
    say: The roots are resorbed, so extract the primary tooth and consider a space maintainer.
    treatment: extraction
    source: *aapd
  extract_near_shedding:
    if: shedding and (necrotic or irreversible) and own_sign and not (unrestorable or resorption or needs_hospital)
    say: The primary tooth is near shedding, so extract it. Check on a film that its successor is there.
    treatment: extraction
    source: *aapd
  extract_for_health:
    if: >-
      primary_tooth and (immunocompromised or endocarditis_risk) and (necrotic or irreversible) and own_sign
      and not (unrestorable or resorption or shedding or needs_hospital)
    say: With this medical history a failed pulp treatment is dangerous, so extract the primary tooth or refer.
    treatment: extraction
    source: *aapd
