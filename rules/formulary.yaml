# Every drug that dss names. Model-written; no dentist has reviewed it. It gives no doses.
#
# `choices` are in order of preference. A report names the first two that no `avoid` rule rules out, in place of
# {choices}. To change the practice's drugs, change these lists, and add each new drug to the `avoid` rules that it falls under.
version: 2
title: Formulary
says: recommendations
order: 60

outputs:
  in_pain: pain that calls for a painkiller

rules:
  in_pain:
    if: >-
      unprovoked or percussion is one of (tender, severe) or pericoronitis or gum_infection or (injured and tender)
      or apical is acute_apical_abscess or (swollen and abscess_sign) or (extracted and complaint)
    then: in_pain
  pain_relief:
    if: in_pain and not needs_hospital
    about: patient
    choices: [ibuprofen with paracetamol, paracetamol, ibuprofen]
    say: "For pain: {choices}."
    source: ADA guideline on acute dental pain, 2024
  antibiotics:
    if: needs_antibiotics and not needs_hospital
    about: patient
    choices: [amoxicillin, phenoxymethylpenicillin, azithromycin, metronidazole, clindamycin]
    say: "Antibiotics are indicated, as well as drainage and not in its place: {choices}. Review within {3 days}."
    source: &prescribing After the ADA antibiotic guideline 2019 and SDCEP Drug Prescribing for Dentistry
  antibiotics_before_transfer:
    if: needs_antibiotics and needs_hospital and not airway_at_risk
    about: patient
    choices: [amoxicillin, azithromycin, metronidazole, clindamycin]
    say: "The hospital gives the antibiotics. Give a first dose only if the transfer is delayed: {choices}."
    source: *prescribing
  ask_about_allergy:
    topic: antibiotics
    if: needs_antibiotics and penicillin_allergy is unknown and not (needs_hospital or methotrexate)
    about: patient
    say: Check for penicillin allergy first.
    source: *prescribing
  antibiotics_after_avulsion:
    if: knocked_out and not (primary_tooth or needs_hospital)
    about: patient
    choices: [amoxicillin, phenoxymethylpenicillin, doxycycline, azithromycin, clindamycin]
    say: "Give antibiotics after replanting: {choices}."
    source: After the IADT trauma guidelines 2020
  endocarditis_prophylaxis:
    if: endocarditis_risk and not needs_hospital
    choices: [amoxicillin, azithromycin, doxycycline]
    say: "Give endocarditis prophylaxis before any extraction, root treatment or work under the gum: {choices}."
    source: After the AHA statement on endocarditis, 2021; NICE does not advise it routinely
  antibiotics_if_no_drainage:
    if: antibiotics is no and apical is acute_apical_abscess
    say: Antibiotics are needed only if the abscess cannot be drained today, or fever or malaise appears.
    source: After the ADA antibiotic guideline 2019

  # What the chart rules out. Each sentence is shown only where it explains why a choice was passed over.
  nsaid_allergy:
    if: nsaid_allergy
    avoid: &nsaids [ibuprofen, naproxen, diclofenac, aspirin]
    say: Avoid NSAIDs, because of the allergy.
    source: &cautions After the usual cautions of the drugs' labels
  nsaids_and_bleeding:
    if: anticoagulants or bleeding_disorder or peptic_ulcer or liver_disease or head_injury
    avoid: *nsaids
    say: Avoid NSAIDs, because of the risk of bleeding.
    source: *cautions
  nsaids_in_pregnancy:
    if: pregnant
    avoid: *nsaids
    say: Avoid NSAIDs in pregnancy.
    source: After the FDA, 2020, which warns against them from 20 weeks
  nsaids_and_heart_or_kidneys:
    if: kidney_disease or heart_failure or exertional_pain or possible_sepsis
    avoid: *nsaids
    say: Avoid NSAIDs, which strain the kidneys and the heart.
    source: *cautions
  nsaids_and_asthma:
    if: asthma
    avoid: *nsaids
    say: Avoid NSAIDs in asthma, unless the patient is known to take them without wheezing.
    source: *cautions
  nsaids_and_other_medicines:
    if: methotrexate or nsaid_interaction
    avoid: *nsaids
    say: Avoid NSAIDs, which clash with the patient's medicines.
    source: *cautions
  nsaids_and_other_conditions:
    if: nsaid_risk
    avoid: *nsaids
    say: Avoid NSAIDs, which can worsen disease of the arteries or the gut.
    source: *cautions
  paracetamol_allergy:
    if: paracetamol_allergy
    avoid: [paracetamol]
    say: Avoid paracetamol, because of the allergy.
    source: *cautions
  overdose:
    if: overdose
    avoid: [paracetamol, ibuprofen, naproxen, diclofenac, aspirin]
    say: Advise no more painkillers until the possible overdose has been assessed.
    source: *cautions
  penicillin_allergy:
    if: penicillin_allergy
    avoid: &penicillins [amoxicillin, phenoxymethylpenicillin, penicillin, co-amoxiclav, cefalexin]
    say: Avoid penicillins, because of the allergy.
    source: *cautions
  cephalosporin_allergy:
    if: cephalosporin_allergy
    avoid: *penicillins
    say: An allergy to a cephalosporin can extend to penicillins.
    source: *cautions
  macrolide_interaction:
    if: macrolide_interaction
    avoid: &macrolides [azithromycin, clarithromycin, erythromycin]
    say: Macrolides clash with the patient's medicines or heart rhythm.
    source: *cautions
  macrolide_allergy:
    if: macrolide_allergy
    avoid: *macrolides
    say: Avoid macrolides, because of the allergy.
    source: *cautions
  metronidazole_allergy:
    if: metronidazole_allergy
    avoid: [metronidazole]
    say: Avoid metronidazole, because of the allergy.
    source: *cautions
  clindamycin_allergy:
    if: clindamycin_allergy
    avoid: [clindamycin]
    say: Avoid clindamycin, because of the allergy.
    source: *cautions
  tetracycline_allergy:
    if: tetracycline_allergy
    avoid: [doxycycline, tetracycline]
    say: Avoid tetracyclines, because of the allergy.
    source: *cautions
  antibiotics_and_methotrexate:
    if: methotrexate
    avoid: [amoxicillin, phenoxymethylpenicillin, penicillin, co-amoxiclav, doxycycline, tetracycline]
    say: Penicillins and tetracyclines can raise the level of methotrexate.
    source: *cautions
  antibiotics_and_anticoagulants:
    if: anticoagulants
    avoid: [metronidazole, azithromycin, clarithromycin, erythromycin]
    say: Macrolides and metronidazole strengthen anticoagulants.
    source: After SDCEP's guidance on anticoagulants, 2022
  antibiotics_in_pregnancy:
    if: pregnant
    avoid: [doxycycline, tetracycline, metronidazole, clarithromycin]
    say: Tetracyclines and metronidazole are best avoided in pregnancy.
    source: *cautions
  antibiotics_and_heart_or_liver:
    if: heart_failure or liver_disease
    avoid: *macrolides
    say: Macrolides are best avoided in heart or liver disease.
    source: *cautions
  metronidazole_and_liver:
    if: liver_disease
    avoid: [metronidazole]
    say: Metronidazole builds up in liver disease.
    source: *cautions
  drugs_for_young_children:
    if: young_child
    avoid: [doxycycline, tetracycline, codeine]
    say: Tetracyclines stain a child's teeth.
    source: After the IADT trauma guidelines 2020
  aspirin_for_children:
    if: age is below 16 or young_child
    avoid: [aspirin]
    say: Aspirin is not given under 16.
    source: *cautions
