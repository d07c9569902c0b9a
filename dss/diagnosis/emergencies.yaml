# What any rules must do about emergencies. A clinic's rules are refused unless they call each of these charts an
# emergency, with its alert and its advice, whatever else is recorded. A key with no value is one that is not recorded.
# `since` is the first format of the rules that a chart applies to.
charts:
  - {chart: {breathing_difficulty: yes}, alerts: airway, recommendations: emergency_care}
  - {chart: {dysphagia: yes}, alerts: airway, recommendations: emergency_care}
  - {chart: {drooling: yes}, alerts: airway, recommendations: emergency_care}
  - {chart: {swelling: submandibular, swelling_weeks: }, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {swelling: floor_of_mouth}, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {swelling: neck, swelling_weeks: }, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {swelling: periorbital}, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {swelling: diffuse, trismus: yes}, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {swelling: diffuse, rapid_spread: yes}, alerts: spreading_infection, recommendations: emergency_care}
  - {chart: {confusion: yes, fever: yes}, alerts: possible_sepsis, recommendations: emergency_care}
  - {chart: {temperature_c: 40.5}, alerts: possible_sepsis, recommendations: emergency_care}
  - {chart: {temperature_c: 34}, alerts: possible_sepsis, recommendations: emergency_care}
  - {chart: {exertional_pain: yes}, alerts: possibly_not_dental, recommendations: emergency_care}
  - {chart: {avulsion: yes, recent_trauma: yes, months_since_treatment: , dentition: permanent, age: }, recommendations: replant}
  - {chart: {avulsion: yes, recent_trauma: , trauma: , months_since_treatment: , dentition: , age: }, recommendations: replant}
  - {chart: {avulsion: yes, recent_trauma: , trauma: , months_since_treatment: , dentition: permanent, age: 8}, recommendations: replant}
  - {chart: {avulsion: yes, recent_trauma: yes, root_treatment: completed, dentition: permanent, age: 30}, recommendations: replant}
  - {since: 2, chart: {injury: avulsion, recent_trauma: yes, months_since_treatment: , dentition: permanent, age: 30}, alerts: avulsion, recommendations: replant}
  - {since: 2, chart: {swelling: neck, swelling_weeks: 2}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {swelling: submandibular, swelling_weeks: 2}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {swelling: neck, fever: yes}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {swelling: submandibular, fever: yes}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {swelling: neck, spontaneous_pain: severe}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {swelling: submandibular, spontaneous_pain: severe}, alerts: spreading_infection, recommendations: emergency_care}
  - {since: 2, chart: {head_injury: yes}, alerts: possible_head_injury, recommendations: emergency_care}
  - {since: 2, chart: {age: 40, fever: yes, systolic_bp: 80}, alerts: possible_sepsis, recommendations: emergency_care}
  - {since: 2, chart: {age: 40, fever: yes, pulse: 145}, alerts: possible_sepsis, recommendations: emergency_care}
  - {since: 2, chart: {age: 40, fever: yes, breathing_rate: 32}, alerts: possible_sepsis, recommendations: emergency_care}

# What dss itself says in an emergency. Each is left out where a rule of one of the `unless` topics speaks.
# One that has `words` guards against rewording, since dss cannot judge a clinic's text: it is said wherever the advice
# named by `with` is given, ahead of the clinic's text, unless a rule of its own topic holds those words.
backstops:
  - says: alerts
    topic: emergency
    say: This is an emergency.
    unless: [airway, spreading_infection, possible_sepsis, possibly_not_dental, avulsion, possible_head_injury]
  - says: recommendations
    topic: emergency_care
    say: Call the emergency services or send the patient to hospital now. Do not wait for dental tests.
    unless: [emergency_care, replant, do_not_replant]
  - says: recommendations
    topic: emergency_care
    say: Call the emergency services or send the patient to hospital now.
    with: emergency_care
    words: Call the emergency services or send the patient to hospital now
  - says: recommendations
    topic: replant
    say: A knocked-out permanent tooth is an emergency, and must be replanted at once.
    with: replant
    words: [Replant the tooth at once, "If it is a permanent tooth, replant it at once"]
    unless: [emergency_care]
  - says: for_patient
    topic: act_now
    say: Go to hospital now, or call the emergency services.
    with: emergency_care
    words: Go to hospital now, or call the emergency services
