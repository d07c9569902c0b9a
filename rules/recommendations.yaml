# What to do, in the order in which a report shows it. Model-written; no dentist has reviewed it.
# "After" a source means that the rule was not checked against its text. No rule gives a dose or advises extraction alone.
#
# `ask` adds keys to the next tests if they are missing. `skip` stops the tests for a diagnosis from being asked for.
# A name in braces is replaced by its value, or by the plugin's own words for it.
version: 1
says: recommendations

rules:
  # Emergencies and infection
  emergency_care:
    if: airway_at_risk or spreading_infection or confusion or exertional_pain or temperature_c is at least 40 or temperature_c is below 35
    say: Call the emergency services or send the patient to hospital now. Do not wait for dental tests.
    source: Published signs of spreading dental infection; the tiers are model-written
    skip: [pulpal, apical]
  replant:
    if: avulsion and dentition is not primary
    say: If it is a permanent tooth, replant it at once or keep it in milk, then splint it. Check for head injury.
    source: After the IADT trauma guidelines 2020
    skip: [pulpal, apical]
  do_not_replant:
    if: avulsion and dentition is primary
    say: Do not replant a primary tooth. Check for head injury, and that the tooth was not inhaled.
    source: After the IADT trauma guidelines 2020
  check_red_flags:
    if: (swollen or systemic or trismus) and urgency is not emergency
    say: Check temperature, swallowing, breathing and mouth opening. Trouble with the last three, or fast spread, is an emergency.
    source: &judgement Model-written judgement
    ask: [temperature_c, dysphagia, breathing_difficulty, drooling, trismus, rapid_spread, malaise]
  locate_swelling:
    if: swelling is mild or moderate or severe or present
    say: Record where the swelling is. Under the jaw or tongue, in the neck or round the eye, it is an emergency.
    source: *judgement
  drain:
    if: (apical is acute_apical_abscess or diffuse_infection) and urgency is not emergency
    say: Drain the infection today, through the tooth or by incision, and treat its source.
    source: &ada ADA antibiotic guideline 2019
  antibiotics:
    if: antibiotics is yes
    say: Antibiotics are indicated, as well as drainage and not in its place. Check for allergy, and review within 3 days.
    source: After the ADA antibiotic guideline 2019
  antibiotics_if_no_drainage:
    if: antibiotics is no and apical is acute_apical_abscess
    say: Antibiotics are needed only if the abscess cannot be drained today, or fever or malaise appears.
    source: After the ADA antibiotic guideline 2019
  outside_guideline:
    if: outside_guideline and dental_infection
    say: Children and patients with poor immunity are outside the antibiotic guideline. Take medical or specialist advice.
    source: *ada
  refer_numbness:
    if: numb_lip
    say: Refer promptly to oral and maxillofacial surgery for the numbness.
    source: *judgement
  refer_loosening:
    if: mobility is 2 or 3 and probing is normal and not (trauma or recent_trauma or abscess_sign or dentition is primary)
    say: Nothing recorded explains why the tooth is loose. Refer promptly if a film shows no cause.
    source: *judgement
  refer_primary:
    if: dentition is primary
    say: Manage it by paediatric guidance, or refer to a paediatric dentist.
    source: *judgement
    skip: [pulpal, apical]
  assess_trauma:
    if: recent_trauma
    say: Assess the injury today and repeat the pulp tests at reviews. Do not start root treatment on a silent test alone.
    source: After the IADT trauma guidelines 2020

  # No diagnosis yet
  recall_film:
    if: image is known and not complaint and not responsive_test
    say: No complaint is recorded, so no pulp test is called for by the film alone. Record any symptoms and tests for a diagnosis.
    source: *judgement
    skip: [pulpal, apical]
  confirm_depth:
    if: pulpal is undetermined and image_says_deep and urgency is not emergency
    say: Confirm the depth. The lesion looks deep on the image, but an image alone never makes a pulpitis irreversible.
    source: *judgement
    ask: [caries]
  confirm_silence:
    if: pulpal is undetermined and silent
    say: One silent test does not prove a dead pulp. Confirm it by a second kind of test, against a control tooth.
    source: Mainkar and Kim 2018 (cold test, specificity 0.84)
    ask: [cold, ept, control_tooth]
  test_other_teeth:
    if: pulpal is undetermined and vital and pain_history and not points_here
    say: Test the neighbouring teeth and the opposing arch.
    source: *judgement
  no_treatment_yet:
    if: pulpal is undetermined and assessable and urgency is not emergency and (image is unknown or complaint or responsive_test)
    say: Start no irreversible treatment without a diagnosis. Do the next tests; if they settle nothing, reassess or refer.
    source: AAE 2013
  look_beyond_the_tooth:
    if: multiple_teeth or muscle_tenderness or failed_treatment or reproduces_pain is no
    say: Examine the muscles, joints and sinuses before treating the tooth. Refer if no cause is found.
    source: Model-written, after J Oral Med Pain 2022;47:144

  # Cracks, fractures and pockets
  confirm_crack:
    if: single_cusp_pain or crack_visible
    say: Confirm the crack by bite test, transillumination and probing, and protect the cusps if the tooth can be restored.
    source: Textbook care of cracked tooth syndrome
    ask: [probing]
  confirm_fracture:
    if: (treated or restoration is post) and (probing is isolated_deep or j_shaped_radiolucency)
    say: Rule out a root fracture by CBCT or direct inspection before retreating. A tract and pocket can heal without one.
    source: *judgement
  check_fracture_line:
    if: fracture_line is above 0.5
    say: Look at the line marked in the root, and probe for a narrow pocket. The model that marked it knows only simulations.
    source: *judgement
    ask: [probing]
  treat_pocket:
    if: periodontal_source
    say: Drain and clean the pocket, then test the pulp again.
    source: *judgement

  # By diagnosis
  no_pulp_treatment:
    if: pulpal is normal_pulp
    say: The pulp needs no treatment.
    source: &bdj AAE 2013; Br Dent J 2025, doi 10.1038/s41415-025-8441-9
  remove_cause:
    if: pulpal is reversible_pulpitis
    say: Remove the cause and seal the tooth, then test the pulp again in a few weeks. Root treatment is not indicated.
    source: *bdj
  dentine_sensitivity:
    if: pulpal is reversible_pulpitis and caries is none
    say: With no caries, look for exposed dentine or a leaking or high filling. Dentine sensitivity looks the same.
    source: *bdj
  selective_removal:
    if: pulpal is reversible_pulpitis and (caries is deep or image_says_deep)
    say: For deep caries remove it selectively or stepwise; if the pulp is exposed, cap it or do a partial pulpotomy.
    source: After ESE 2019 and ESE S3 2023; the AAE (2021) prefers complete removal
  root_treatment_or_pulpotomy:
    if: pulpal is symptomatic_irreversible_pulpitis or asymptomatic_irreversible_pulpitis and not open_apex and urgency is not emergency
    say: If the tooth can be restored, do root canal treatment, or a full pulpotomy if the bleeding stops.
    source: *bdj
  keep_immature_pulp:
    if: pulpal is symptomatic_irreversible_pulpitis or asymptomatic_irreversible_pulpitis and open_apex
    say: Use vital pulp therapy so that the root can finish growing, or refer.
    source: *judgement
  root_treatment:
    if: pulpal is pulp_necrosis and not open_apex and urgency is not emergency
    say: If the tooth can be restored, do root canal treatment. If not, weigh extraction against the medical history.
    source: AAE 2013
  immature_necrosis:
    if: pulpal is pulp_necrosis and open_apex
    say: Refer for regenerative treatment or an apical plug.
    source: *judgement
  complete_treatment:
    if: pulpal is previously_initiated_therapy and (root_treatment is initiated or apex_hurts or abscess_sign or lucency or pain_history)
    say: Complete the root canal treatment, or refer.
    source: *judgement
  review_pulpotomy:
    if: pulpal is previously_initiated_therapy and root_treatment is pulpotomy and not (apex_hurts or abscess_sign or lucency or pain_history)
    say: A pulpotomy with no symptoms needs only review.
    source: *judgement
  retreat:
    if: pulpal is previously_treated and (apex_hurts or abscess_sign or lucency)
    say: Compare with earlier films. If the disease is not healing, consider retreatment or apical surgery, or refer.
    source: After ESE S3 2023
  review_root_filling:
    if: pulpal is previously_treated and not (apex_hurts or abscess_sign or lucency)
    say: With no sign of apical disease, the root filling needs only review and a sound seal.
    source: *judgement
  trace_tract:
    if: sinus_tract
    say: Trace the sinus tract with a gutta-percha point, to be sure of its source.
    source: AAE 2013
  check_bite:
    if: apical is symptomatic_apical_periodontitis and pulpal is normal_pulp or reversible_pulpitis
    say: The tooth is tender although its pulp can recover. Check the bite, and look for a crack.
    source: *judgement
  opacity:
    if: apical_radiopacity
    say: An apical opacity needs no treatment of its own. Treat by the state of the pulp.
    source: *judgement
  pain_relief:
    if: unprovoked or tender_on_record
    say: For pain, ibuprofen with paracetamol is the first choice, if the medical history allows.
    source: *ada

  # By the image
  look_for_mb2:
    if: mb2_canal is above 0.5 and not mb2_filled and root_treatment is not completed
    say: "Before any root treatment of this tooth, look for MB2: {mb2_canal}. The model knows only simulated teeth."
    source: &mb2 About 70% of upper first molars have an MB2 (J Endod 2018, doi 10.1016/j.joen.2018.07.027)
  look_for_missed_mb2:
    if: mb2_canal is above 0.5 and not mb2_filled and root_treatment is completed and (apex_hurts or abscess_sign or lucency)
    say: "Possible missed canal. At retreatment, look for MB2: {mb2_canal}."
    source: *mb2
  mb2_not_excluded:
    if: mb2_canal is at most 0.5
    say: No MB2 was seen, but a narrow one is below what CBCT resolves. Look for it during any root treatment.
    source: *mb2
  lesion_here:
    if: cnn_lesion is known and caries is unknown and pulpal is normal_pulp or reversible_pulpitis or undetermined
    say: Examine the lesion marked on this tooth. Restore it if it is cavitated or well into dentine; if not, prevent and monitor.
    source: &iccms After ICCMS
  lesion_not_on_chart:
    if: cnn_lesion is known and caries is none
    say: The chart says no caries, and that is what counts, but a lesion is marked on this tooth. Look at it once more.
    source: *judgement
  early_lesion:
    if: fcm_stage is e1 or e2 and caries is unknown and cnn_lesion is unknown and not complaint
    say: The marked lesion seems to lie in enamel. If examination agrees and it is not cavitated, use fluoride and monitor it.
    source: *iccms
  little_dentine:
    if: (fcm_dentine_mm is below 1 or fcm_stage is d3) and caries is not none or shallow and pulpal is normal_pulp or reversible_pulpitis or undetermined
    say: Little dentine may be left over the pulp, by a method checked only on simulations. Plan for a possible exposure.
    source: *judgement
  examine_marks:
    if: any_lesion is known and (cnn_lesion is unknown or not complaint)
    say: Examine each marked tooth. Burn-out, overlaps and liners imitate caries, so restore nothing on a mark alone.
    source: *iccms
  deep_marks_first:
    if: any_deep_lesion is above 0.5 and not image_says_deep and caries is not deep or pulp
    say: See the lesions marked as probably deep first, as they may be near the pulp.
    source: *judgement
