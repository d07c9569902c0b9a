# How the medical history changes the plan. Model-written; no dentist has reviewed it. The drugs are in formulary.yaml.
version: 2
title: Medical history
says: alerts
order: 70

rules:
  history_in_notes:
    if: history_in_notes is above 0
    about: patient
    say: "Taken from the notes, and allowed for: {history_in_notes}. If that is wrong, reword the notes."
    source: The chart
  allergy:
    topic: medical_history
    if: penicillin_allergy
    say: The patient is allergic to penicillin.
    source: The chart
  other_allergies:
    if: other_allergies is above 0
    about: patient
    say: "dss has no rule for these allergies, so check them against every drug and material yourself: {other_allergies}."
    source: The chart
  other_conditions:
    if: other_conditions is above 0
    about: patient
    say: "dss has no rule for these conditions, so judge yourself whether they change the drugs or the plan: {other_conditions}."
    source: The chart
  osteonecrosis_risk:
    topic: medical_history
    if: antiresorptives or radiotherapy
    say: Extraction or surgery carries a risk of osteonecrosis. Prefer keeping the tooth, and take advice first.
    source: After SDCEP's guidance on osteonecrosis of the jaw, 2017
  bleeding_risk:
    topic: medical_history
    if: anticoagulants
    say: >-
      The patient takes an anticoagulant or antiplatelet drug. Do not stop it without advice. For any incision or
      extraction, check the INR if it is warfarin, and pack and suture.
    source: After SDCEP's guidance on anticoagulants, 2022
  bleeding_disorder:
    topic: medical_history
    if: bleeding_disorder
    say: The patient has a bleeding disorder. Take advice from their haematologist before a nerve block, an incision or an extraction.
    source: Model-written judgement
  bleeding_in_liver_disease:
    topic: medical_history
    if: liver_disease
    say: Liver disease can cause bleeding, so check clotting before any incision or extraction.
    source: Model-written judgement
  pregnancy:
    topic: medical_history
    if: pregnant
    say: Pregnancy changes the choice of drugs. It is no reason to delay a film, a local anaesthetic or urgent care.
    source: After the ADA's advice on pregnancy
  poor_immunity:
    topic: medical_history
    if: immunocompromised
    say: With poor immunity an infection can spread fast and with few signs. Speak to the patient's doctor before surgery.
    source: &judgement Model-written judgement
  diabetes:
    topic: medical_history
    if: diabetes
    say: In diabetes an infection upsets glucose control and heals slowly. Ask about recent readings, and review early.
    source: *judgement
  endocarditis:
    topic: medical_history
    if: endocarditis_risk
    say: The patient is at high risk of endocarditis, so treat infection promptly.
    source: After the AHA statement on endocarditis, 2021
  high_blood_pressure:
    topic: medical_history
    if: systolic_bp is at least 180
    say: The systolic pressure is {systolic_bp} mmHg. Measure it again at rest; if it stays this high, take medical advice before treatment.
    source: After the ADA's advice on hypertension
  possible_osteonecrosis:
    if: (antiresorptives or radiotherapy) and (ulcer_weeks is at least 8 or (abscess_sign and (healthy or extracted)))
    about: patient
    say: With this history, exposed bone or a tract that has no dental cause may be osteonecrosis. Refer to oral surgery.
    source: After SDCEP's guidance on osteonecrosis of the jaw, 2017

  other_medicines:
    says: recommendations
    if: other_medicines is above 0 and (complaint or antibiotics is yes or endocarditis_risk) and not needs_hospital
    about: patient
    say: "dss has no rule for these medicines, so check them against any drug that you give: {other_medicines}."
    source: The chart
  drugs_in_notes:
    says: recommendations
    if: drugs_in_notes is above 0 and (in_pain or antibiotics is yes) and not overdose
    about: patient
    say: "The notes mention {drugs_in_notes}. Before you advise more, ask how much was taken and whether it helped. An overdose needs hospital."
    source: The chart
  lower_doses:
    says: recommendations
    if: (liver_disease or kidney_disease) and (in_pain or antibiotics is yes) and not needs_hospital
    about: patient
    say: In liver or kidney disease, check each dose with the patient's doctor or a pharmacist; paracetamol may need to be reduced.
    source: *judgement
  doses_for_children:
    says: recommendations
    if: (age is below 18 or young_child) and (in_pain or antibiotics is yes) and not needs_hospital
    about: patient
    say: Dose a child by age and weight.
    source: *judgement
