# What the patient's sheet says, in everyday words. Model-written; no dentist or patient has reviewed it.
#
# The `topic` is the part of the sheet: act_now, what_is_wrong, choices, meanwhile or seek_help. Where the dentist
# overrules dss, their own words replace what_is_wrong, choices and meanwhile; the other two parts always stay.
version: 2
title: The patient's sheet
says: for_patient
order: 90

outputs:
  nerve_in_doubt: an undetermined pulp that matters to the patient

rules:
  nerve_in_doubt:
    if: >-
      pulpal is undetermined and (complaint or not persistent_ulcer) and (deep_caries or abscess_sign or not shedding)
      and not (injured or healing_injury or needs_hospital or gum_infection or pericoronitis or painless_lump or extracted)
    then: nerve_in_doubt

  # What cannot wait
  go_to_hospital:
    topic: act_now
    if: needs_hospital or (urgency is emergency and not knocked_out)
    about: patient
    say: Go to hospital now, or call the emergency services. Do not drive yourself, and take this sheet with you.
    source: &plain Model-written wording
  breathing:
    topic: act_now
    if: airway_at_risk
    about: patient
    say: Your throat could become blocked. Stay sitting up, and do not eat or drink.
    source: *plain
  spreading:
    topic: act_now
    if: spreading_infection or possible_sepsis
    about: patient
    say: You may have an infection that is spreading. This can become dangerous within hours.
    source: *plain
  head:
    topic: act_now
    if: head_injury or (confusion and injured)
    about: patient
    say: You may have hurt your head, which must be checked before your teeth.
    source: *plain
  heart:
    topic: act_now
    if: exertional_pain
    about: patient
    say: Jaw pain that comes with effort can come from the heart.
    source: *plain
  put_it_back:
    topic: act_now
    if: knocked_out and not primary_tooth
    about: patient
    say: A knocked-out adult tooth must go back at once. Until then keep it in milk, and do not touch its root.
    source: *plain
  see_a_specialist:
    topic: act_now
    if: painless_lump or persistent_ulcer or numb_lip
    about: patient
    say: >-
      A lump or sore that lasts, or a numb lip, must be checked soon by a specialist. It is often harmless, but it can be
      serious. Ring us if you have no appointment within {1 week}.
    source: *plain

  # The nerve of the tooth
  healthy_nerve:
    topic: what_is_wrong
    if: pulpal is normal_pulp and not injured
    say: The nerve inside the tooth seems healthy.
    source: *plain
  irritated_nerve:
    topic: what_is_wrong
    if: pulpal is reversible_pulpitis
    say: The nerve inside the tooth seems irritated, but it should recover once the cause is treated.
    source: *plain
  inflamed_nerve:
    topic: what_is_wrong
    if: pulpal is symptomatic_irreversible_pulpitis and not near_the_line
    say: The nerve inside the tooth seems badly inflamed. It is unlikely to heal without treatment, even if the pain eases.
    source: *plain
  quietly_inflamed_nerve:
    topic: what_is_wrong
    if: pulpal is asymptomatic_irreversible_pulpitis and not near_the_line
    say: The nerve inside the tooth seems inflamed, although it does not hurt. It is unlikely to heal without treatment.
    source: *plain
  borderline_nerve:
    topic: what_is_wrong
    if: near_the_line and irreversible
    say: The nerve inside the tooth seems inflamed. It may still recover, but we cannot be sure.
    source: *plain
  dead_nerve:
    topic: what_is_wrong
    if: pulpal is pulp_necrosis
    say: The nerve inside the tooth seems to have died. Germs can then grow inside the root.
    source: *plain
  root_filled:
    topic: what_is_wrong
    if: pulpal is previously_treated
    say: The tooth has had root canal treatment before.
    source: *plain
  treatment_begun:
    topic: what_is_wrong
    if: pulpal is previously_initiated_therapy
    say: The nerve of this tooth has been partly treated before.
    source: *plain
  cannot_tell:
    topic: what_is_wrong
    if: nerve_in_doubt
    say: We cannot yet tell whether the nerve inside the tooth is healthy.
    source: *plain

  # Round the root
  sore_root:
    topic: what_is_wrong
    if: apical is symptomatic_apical_periodontitis and not injured
    say: The area round the root is inflamed, which makes the tooth sore to touch or bite on.
    source: *plain
  quiet_root:
    topic: what_is_wrong
    if: apical is asymptomatic_apical_periodontitis and outcome is not healing
    say: The bone at the tip of the root shows signs of inflammation, although it does not hurt.
    source: *plain
  healing_root:
    topic: what_is_wrong
    if: outcome is healing
    say: The bone at the tip of the root is healing.
    source: *plain
  abscess:
    topic: what_is_wrong
    if: apical is acute_apical_abscess
    say: "There is an abscess: an infection has formed pus at the root."
    source: *plain
  draining_abscess:
    topic: what_is_wrong
    if: apical is chronic_apical_abscess
    say: A slow infection at the root is draining through the gum. It will not clear up by itself.
    source: *plain
  dense_bone:
    topic: what_is_wrong
    if: apical is condensing_osteitis
    say: The bone at the root has thickened in answer to a long irritation. That in itself is harmless.
    source: *plain

  # Other causes
  decay:
    topic: what_is_wrong
    if: caries is one of (shallow, present)
    say: The tooth has decay.
    source: *plain
  deep_decay:
    topic: what_is_wrong
    if: deep_caries
    say: The tooth has deep decay, close to the nerve or into it.
    source: *plain
  crack:
    topic: what_is_wrong
    if: cracked and not injured
    say: The tooth may be cracked.
    source: *plain
  sensitive:
    topic: what_is_wrong
    if: hypersensitive and reversible
    say: The tooth is sensitive where its outer layer has worn or the gum has drawn back.
    source: *plain
  gum_flap:
    topic: what_is_wrong
    if: pericoronitis
    say: The gum over a tooth that is still coming through is inflamed.
    source: *plain
  gum_abscess:
    topic: what_is_wrong
    if: gum_infection and not pericoronitis
    say: There is an infection in the gum beside the tooth.
    source: *plain
  empty_socket:
    topic: what_is_wrong
    if: extracted and unprovoked and not (abscess_sign or systemic)
    say: >-
      You probably have a dry socket: the blood clot has come away, and the bone is bare. It hurts, but it is not an
      infection, and it usually settles within a week or two.
    source: *plain
  sore_socket:
    topic: what_is_wrong
    if: extracted and complaint and (abscess_sign or systemic or not unprovoked)
    say: The place where the tooth was taken out has not settled yet.
    source: *plain
  about_to_fall_out:
    topic: what_is_wrong
    if: shedding and not injured
    say: This baby tooth is nearly ready to fall out, which can make it loose and sore.
    source: *plain
  sinus:
    topic: what_is_wrong
    if: under_sinus and not (necrotic or irreversible) and complaint_source is not another_tooth
    about: patient
    say: The ache may come from your sinuses and not from a tooth. See your doctor if it lasts.
    source: *plain

  # Injuries
  knocked:
    topic: what_is_wrong
    if: injured and injury is one of (none, concussion) and not knocked_out
    say: The tooth has had a knock.
    source: *plain
  still_healing:
    topic: what_is_wrong
    if: healing_injury
    say: The tooth is still recovering from its injury.
    source: *plain
  chipped:
    topic: what_is_wrong
    if: injured and injury is one of (infraction, enamel_fracture, enamel_dentine_fracture) and not traumatic_exposure
    say: The tooth is cracked or chipped, but the break does not reach the nerve.
    source: *plain
  broken_to_the_nerve:
    topic: what_is_wrong
    if: traumatic_exposure
    say: The tooth has broken, and its nerve is uncovered.
    source: *plain
  broken_root:
    topic: what_is_wrong
    if: injured and injury is one of (crown_root_fracture, root_fracture)
    say: The tooth has broken below the gum.
    source: *plain
  broken_bone:
    topic: what_is_wrong
    if: injured and injury is alveolar_fracture
    say: The bone that holds the tooth has broken.
    source: *plain
  loosened:
    topic: what_is_wrong
    if: injured and injury is subluxation
    say: The tooth has been knocked loose, but it is still in its place.
    source: *plain
  pushed_aside:
    topic: what_is_wrong
    if: injured and injury is one of (extrusion, lateral_luxation)
    say: The tooth has been pushed out of its place.
    source: *plain
  pushed_in:
    topic: what_is_wrong
    if: injured and injury is intrusion
    say: The tooth has been pushed into the gum.
    source: *plain
  out_of_its_socket:
    topic: what_is_wrong
    if: knocked_out
    say: The tooth has been knocked out.
    source: *plain

  # The choices
  drain:
    topic: choices
    if: apical is acute_apical_abscess and not needs_hospital
    say: The pus should be let out today. Antibiotics alone do not cure an abscess.
    source: *plain
  more_tests:
    topic: choices
    if: >-
      (nerve_in_doubt or (irreversible and not (responsive_test or deep_caries or primary_tooth)))
      and not (injured or needs_hospital or unrestorable or extracted)
    say: More tests, or another look in a while, should come before any treatment that cannot be undone.
    source: *plain
  filling:
    topic: choices
    if: >-
      (((healthy or reversible) and caries is one of (shallow, present, deep)) or (near_the_line and irreversible and (responsive_test or deep_caries)))
      and not (injured or unrestorable or needs_hospital)
    say: A filling or a cap can seal the tooth and let the nerve settle. If it does not settle, the nerve may need treatment later.
    source: *plain
  find_the_irritation:
    topic: choices
    if: >-
      pulpal is reversible_pulpitis and caries is not one of (shallow, present, deep)
      and not (hypersensitive or injured or unrestorable or needs_hospital)
    say: Treating the cause, such as a worn or high filling, is usually enough. We then check the tooth again.
    source: *plain
  toothpaste:
    topic: choices
    if: hypersensitive and reversible and not needs_hospital
    say: Toothpaste for sensitive teeth and gentle brushing often help. If not, we can coat the tooth.
    source: *plain
  keep_part_of_the_nerve:
    topic: choices
    if: >-
      irreversible and (needs_pulp_treatment or (immature_root and (responsive_test or deep_caries) and not near_the_line))
      and not (abscess_sign or lucency or unrestorable or needs_hospital)
    say: Removing only the inflamed part of the nerve may keep the rest alive. Whether that is possible is seen during treatment.
    source: *plain
  root_canal_treatment:
    topic: choices
    if: needs_pulp_treatment
    say: Root canal treatment cleans and seals the inside of the tooth, so that you can keep it if it can be repaired.
    source: *plain
  take_it_out:
    topic: choices
    if: needs_pulp_treatment
    say: Taking the tooth out also ends the problem, but leaves a gap that you may want filled.
    source: *plain
  take_it_out_with_care:
    topic: choices
    if: (needs_pulp_treatment or (unrestorable and not needs_hospital)) and (antiresorptives or radiotherapy)
    say: With your medical history the jaw may heal poorly after a tooth is taken out, so that needs special advice first.
    source: *plain
  do_nothing:
    topic: choices
    if: needs_pulp_treatment
    say: Without treatment, pain and infection are likely, and the tooth may be lost.
    source: *plain
  young_root:
    topic: choices
    if: necrotic and immature_root and not (unrestorable or needs_hospital)
    say: The root has not finished growing, so a specialist should treat it.
    source: *plain
  baby_tooth:
    topic: choices
    if: >-
      primary_tooth and (necrotic or irreversible)
      and not (injured or unrestorable or needs_hospital or shedding or resorption or immunocompromised or endocarditis_risk)
    say: A baby tooth can sometimes be kept by treating its nerve and capping it. Otherwise it is taken out.
    source: *plain
  baby_tooth_out:
    topic: choices
    if: >-
      primary_tooth and (necrotic or irreversible) and (shedding or resorption or immunocompromised or endocarditis_risk)
      and not (injured or unrestorable or needs_hospital)
    say: This baby tooth is best taken out.
    source: *plain
  let_it_fall_out:
    topic: choices
    if: shedding and not (necrotic or irreversible or deep_caries or abscess_sign or injured or needs_hospital)
    say: It can be left to fall out, or taken out if it makes eating hard.
    source: *plain
  rinse_the_socket:
    topic: choices
    if: extracted and complaint and not needs_hospital
    say: We can rinse the place, and may put in a soothing dressing. Not smoking helps it to heal.
    source: *plain
  beyond_repair:
    topic: choices
    if: unrestorable and not needs_hospital
    say: Too little of the tooth is left to repair, so it should come out. Ask us about ways to fill the gap.
    source: *plain
  finish_treatment:
    topic: choices
    if: root_treatment is initiated and not (primary_tooth or unrestorable or needs_hospital)
    say: The root canal treatment needs to be finished, even if the pain has gone.
    source: *plain
  treat_again:
    topic: choices
    if: treated and root_treatment is not initiated and outcome is not_healing and not (unrestorable or needs_hospital)
    say: The tooth has not settled. It may need treating again, a small operation at the root tip, or taking out.
    source: *plain
  watch:
    topic: choices
    if: treated and root_treatment is not initiated and outcome is not not_healing and not (unrestorable or needs_hospital)
    say: Check-ups, with an X-ray when needed, will show whether the tooth needs anything more.
    source: *plain
  clean_the_gum:
    topic: choices
    if: (gum_infection or pericoronitis) and not needs_hospital
    say: We can clean under the gum. Rinsing with warm salt water helps it to heal.
    source: *plain
  repair:
    topic: choices
    if: >-
      injured and not needs_hospital and (traumatic_exposure
      or injury is one of (enamel_fracture, enamel_dentine_fracture, crown_root_fracture))
    say: A broken tooth can often be smoothed or repaired. If the break is deep, the nerve may need treatment or the tooth may not be saved.
    source: *plain
  splint:
    topic: choices
    if: >-
      injured and not (primary_tooth or needs_hospital)
      and (knocked_out or injury is one of (root_fracture, alveolar_fracture, subluxation, extrusion, lateral_luxation, intrusion))
    say: The tooth may need to be put back in place and fixed to its neighbours for some weeks. It may need root canal treatment later.
    source: *plain
  injured_baby_tooth:
    topic: choices
    if: injured and primary_tooth and not (knocked_out or needs_hospital)
    say: An injured baby tooth is often left to settle. It is taken out if it is very loose or in the way.
    source: *plain
  lost_baby_tooth:
    topic: choices
    if: knocked_out and primary_tooth
    say: A baby tooth is not put back, since that could harm the adult tooth growing under it.
    source: *plain
  injury_checks:
    topic: choices
    if: (injured or healing_injury) and not (needs_hospital or (knocked_out and primary_tooth))
    say: The nerve can fail months after an injury, so please come to every check-up.
    source: *plain

  # Until the next visit
  soft_food:
    topic: meanwhile
    if: injured and not needs_hospital
    about: patient
    say: Eat soft food, brush gently, and avoid contact sports.
    source: *plain
  press_on_the_socket:
    topic: meanwhile
    if: bleeding_socket
    about: patient
    say: Do not rinse today. If it bleeds again, sit up and bite on damp gauze for {20 minutes}, and ring us if it does not stop.
    source: *plain
  look_after_the_socket:
    topic: meanwhile
    if: extracted and complaint and not (needs_hospital or bleeding_socket)
    say: Rinse gently with warm salt water after meals, and come back if it is no better in {3 days}.
    source: *plain
  look_after_a_loose_tooth:
    topic: meanwhile
    if: shedding and not (necrotic or irreversible or deep_caries or abscess_sign or injured or needs_hospital)
    say: Keep brushing round the loose tooth. A little bleeding when it comes out is normal.
    source: *plain
  painkillers:
    topic: meanwhile
    if: (unprovoked or percussion is one of (tender, severe) or pericoronitis) and not (needs_hospital or young_child or overdose)
    about: patient
    say: Ask us which painkiller is safe for you, and never take more than the packet says.
    source: *plain
  painkillers_for_a_child:
    topic: meanwhile
    if: young_child and (unprovoked or percussion is one of (tender, severe) or injured) and not (needs_hospital or overdose)
    about: patient
    say: Ask us which painkiller is safe for your child, and keep to the dose for their age. Do not give aspirin.
    source: *plain
  no_more_painkillers:
    topic: meanwhile
    if: overdose
    about: patient
    say: Too many painkillers can do serious harm before you feel ill. Take no more, and get medical advice now.
    source: *plain
  blood_thinner:
    topic: meanwhile
    if: anticoagulants and complaint and not needs_hospital
    about: patient
    say: Keep taking your blood-thinning medicine. Do not take ibuprofen or extra aspirin for the pain.
    source: *plain

  # When to seek help
  danger_signs:
    topic: seek_help
    if: not (needs_hospital or young_child)
    about: patient
    say: >-
      Call the emergency services if it becomes hard to breathe, swallow or open your mouth, if a swelling spreads to your
      eye or neck or under your tongue, or if you feel confused or very ill.
    source: *plain
  after_a_blow:
    topic: seek_help
    if: injured and not (needs_hospital or young_child)
    about: patient
    say: Go to hospital if you vomit, are unusually sleepy or see double after the injury.
    source: *plain
  getting_worse:
    topic: seek_help
    if: not (needs_hospital or young_child)
    about: patient
    say: Ring us the same day if your face or gum swells, you have a fever, or painkillers no longer help.
    source: *plain
  danger_signs_in_a_child:
    topic: seek_help
    if: young_child and not needs_hospital
    about: patient
    say: >-
      Call the emergency services if your child finds it hard to breathe, swallow or open their mouth, if a swelling
      spreads to the eye or neck or under the tongue, or if your child is drowsy or seems very ill.
    source: *plain
  after_a_blow_to_a_child:
    topic: seek_help
    if: young_child and injured and not needs_hospital
    about: patient
    say: Go to hospital if your child vomits, is unusually sleepy or behaves oddly after the injury.
    source: *plain
  a_child_getting_worse:
    topic: seek_help
    if: young_child and not needs_hospital
    about: patient
    say: Ring us the same day if the face or gum swells, or your child has a fever or will not eat or drink.
    source: *plain
