# Whether antibiotics are indicated, after the ADA guideline of 2019, which covers immunocompetent adults and assumes
# that dental treatment is available now. Model-written; no dentist has reviewed it. It gives no drugs and no doses.
version: 1

outputs:
  antibiotics:
    values:
      no: {label: not indicated}
      yes: {label: indicated}
  dental_infection: a dental infection
  diffuse_infection: a diffuse or spreading swelling
  outside_guideline: a patient whom the antibiotic guideline does not cover

rules:
  dental_infection:
    if: >-
      abscess_sign or pulpal is pulp_necrosis
      or (dead_or_treated and apical is symptomatic_apical_periodontitis or asymptomatic_apical_periodontitis)
    then: dental_infection
  diffuse_infection: if swelling is diffuse or space_swelling or (swollen and spreading_infection) then diffuse_infection
  outside_guideline: if immunocompromised or age is below 18 or dentition is primary then outside_guideline

  diffuse: if diffuse_infection then antibiotics is yes
  systemic: if dental_infection and systemic then antibiotics is yes
  contained:
    if: >-
      (dental_infection or pulpal is not undetermined or vital) and swelling is none or localised and not systemic
      and urgency is not emergency and not (outside_guideline and dental_infection)
    then: antibiotics is no
  other_cause: if systemic and vital and not dental_infection and urgency is not emergency then antibiotics is no
