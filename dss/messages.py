"""The catalogue of every sentence and heading in a report that does not come from the rules."""

from collections.abc import Sequence

NOTICE = "A second opinion from model-written rules, not a cleared medical device. The decision is the dentist's."

# Why the rules in use cannot be trusted
RULES_OUT_OF_DATE = (
    "These rules were made with an earlier dss and have faults that are now mended, such as advising a drug that the "
    "medical history rules out. Run 'dss rules upgrade' on them."
)
RULES_REFUSED = "these rules are refused, since they miss emergencies: {fault}"
RULES_FAIL_CASES = "These rules fail {count} of their own test cases. The rule editor and 'dss rules test' show why."
RULES_UNREADABLE_CASES = "The test cases of these rules cannot be read ({place}). Run 'dss rules check'."
RULES_WITHOUT_CASES = "These rules have no test cases, so nothing checks them. Restore cases.yaml."
RULES_TWICE = "The rule '{rule}' stands in both {first} and {second}. If one file is a copy, move it out of the folder."

# Reasons
REASON = "{conclusion}: {findings}."
REASON_WITHOUT_FINDINGS = "{conclusion}, on what is recorded so far."
MAY_BE = "may be {diagnoses}"
WITH_SYMPTOMS = "with {symptoms}"
WITH_FEATURES = "in a tooth with {features}"
FINDING = "{label}: {value}"
ABSENT = "no {label}"
UNITS = {"Cel": "°C", "mm": "mm", "mm[Hg]": "mmHg", "/min": "a minute"}
"""By UCUM code. A length of time has its unit in its label."""
WOULD_CHANGE = "With “{finding}” the {output} would be: {diagnosis}."
WAITS_ON = "The {test} could settle the {output}: {results}."
RESULT_GIVES = "{values} gives {diagnosis}"

# Advice
ASSUMES = "This answer holds provided {assumptions}."
ASSUMES_ABSENT = "there is no {signs}"
ASSUMES_AGREEING = "what was not recorded ({tests}) agrees"
ASSUMES_SOURCE = "Not recorded on the chart"
NOT_RECORDED = "not recorded"
TIME_AND_DATE = "{time} ({date})"
DRUGS_TOGETHER = " with "
DRUG_ALONE = "{drug} alone"
DRUG_OR_ELSE = "{first}, or else {alternative}"
NO_DRUG_LEFT = "the medical history rules out every drug in the formulary, so take medical advice"
DIFFICULTY = "As far as the chart shows, the case difficulty is {level}: {factors}. {advice}"
FILM_CONFLICT = "{name} was not used for this chart: {reason}."
FILM_CONFLICT_SOURCE = "The image and its header"

# The diagnosis
COULD_BE = "could be {diagnoses}"
ICD_10_CM = "ICD-10-CM {code}"
ANTIBIOTICS = {True: "indicated", False: "not indicated", None: "cannot tell"}
CULPRIT = "{tooth}, which explains the complaint"
LIKELIEST = "{tooth}, the likeliest cause of the complaint"
SUSPECTS = "{teeth} could each explain the complaint"
NO_TOOTH_NUMBER = "tooth not stated"
WHOLE_VISIT = "the whole visit"
NOTHING = "nothing"
SCORES_EXPLAINED = "The shaded shape is what the rules conclude, and the line is its centroid."

# Films
FILM = "{name}, {modality}: {how}"
TOOK = "took {how}"
SIDE = {
    True: "the patient's right is on the {side} of the picture, as stated",
    False: "the patient's right was taken to be on the {side} of the picture",
}
NOT_READ = "not read: {reason}"
NOT_READ_BY = "nothing from {plugin}: {reason}"
NOT_ASSESSED = "not assessed: {parts}"
NOT_ASSESSED_ON = "not assessed on {tooth}: {parts}"
NOTHING_MARKED = "no lesion is marked on {tooth}, which does not rule one out"
THIS_TOOTH = "this tooth"
UNNUMBERED_TOOTH = "a tooth at {x},{y} of {image}"
LETTERED = "mark {letter} of {image}"
LIKELIHOODS = ((0.7, "{kind}"), (0.5, "probable {kind}"), (0.3, "possible {kind}"), (0.0, "no {kind} seen"))
"""How a finding is worded from each probability up."""
PROBABLY_DEEP = "probably deep"
SIZE = "{size:g} mm"
ABOUT_SIZE = "about {size:g} mm"
SHORT_OF_APEX = "short of the apex"
SIMULATED = "by a model trained on simulations"
MARKED_BY_DENTIST = "marked by the dentist"
ELSEWHERE = "elsewhere: "
NO_ANSWER = "no answer from {plugins}: {reason}"

# Marked pictures
PATIENTS_SIDES = ("Patient's right", "Patient's left")
FRONT_AND_BACK = ("Front", "Back")
HEAD_AND_FOOT = ("Head", "Foot")
SIDES_KNOWN = {True: "sides as stated", False: "sides assumed; check them"}
SIDES_UNKNOWN = "The patient's sides are not known"
KEY_TOOTH = "tooth; numbers are {notation}"
KEY_EXAMINED = "the tooth examined"
KEY_TINT = "tint: where the model sees it"
KEY_UNLETTERED = "{count} less probable marks have no letter."
KEY_NOTHING_MARKED = "No lesion is marked, which does not rule one out."
KEY_NOT_READ = "This image was not read."

# The note and the referral
NOTE_TITLE = "Dental note"
REFERRAL_TITLE = "Referral"
OVERRULED = "The dentist's own {part}: {text}"
WHOSE = {True: "{part} (the dentist's)", False: "{part} (suggested by dss)"}
NO_PLAN = "Not stated. The plan that dss suggested is left out, since it rests on a diagnosis that was overruled."
FILMS_READ = "{films}. Marks are made by software unless stated."
DISMISSED = "Marks that the dentist dismissed are left out."
NOT_ON_A_NUMBERED_TOOTH = "not on a numbered tooth"
TIMES = "{finding} ({count} marks)"
FILM_NUMBER = "Film {number}"
FROM_THE_NOTES = "{label} (from the notes)"
NONE_REPORTED = "none reported"
NOT_TESTED = "{teeth}: not tested."
SLICE = "slice {number}"
SLICE_SIDE = "on the left of the picture: {side}"
MORE_FILMS = "Not every film of the visit is shown."
MODALITIES = {"cbct": "CBCT", "unknown": "unrecognised image"}
REFERRAL_LINES = ("Patient's name and date of birth", "Referred to", "Referring dentist")

# The patient's sheet. What it says of the patient is in the rules.
SHEET_TITLE = "About your visit"
SHEET_PARTS = {
    "act_now": "What to do now",
    "what_is_wrong": "What we found",
    "choices": "Your choices",
    "dentist_plan": "Your dentist's plan",
    "meanwhile": "Until your next visit",
    "seek_help": "When to get help at once",
}
SHEET_EMERGENCY = "This is an emergency. Follow your dentist's instructions now."
SHEET_WITHOUT_WORDING = "Your dentist will explain what was found, your choices, and when to get help."
SHEET_FILM = "Your X-ray. The marks point to places for your dentist to check."
SHEET_POSSIBLE = "Possible {kind}"
SHEET_KINDS = {
    "caries": "decay",
    "apical_lesion": "inflammation at a root tip",
    "bone_loss": "loss of bone",
    "resorption": "wearing away of a root",
    "root_fracture": "crack in a root",
    "mb2_canal": "extra root canal",
}
SHEET_OTHER_KIND = "change"
SHEET_NOTICE = "This sheet was prepared with software. It does not replace what your dentist tells you."

HEADINGS = {
    "dentist": "Dentist",
    "account": "History",
    "complaint": "Complaint",
    "general": "General",
    "history": "Medical history",
    "absent": "Asked about, and absent",
    "tests": "Tests",
    "films": "Films",
    "diagnosis": "Diagnosis",
    "plan": "Plan",
    "difficulty": "Case difficulty",
    "reference": "Patient",
    "rules_notice": "Rules",
    "tooth": "Tooth",
    "urgency": "Urgency",
    "alerts": "Alerts",
    "conditions": "Diagnosis",
    "pulpal": "Pulp",
    "severity": "Severity",
    "apical": "Apex",
    "antibiotics": "Antibiotics",
    "next_tests": "Next tests",
    "recommendations": "What to do",
    "reasons": "Why",
    "images": "Images",
    "chart": "On the films",
    "teeth": "Teeth",
    "other_teeth": "Other teeth",
    "recorded": "Recorded",
    "details": "Details",
    "would_change": "What would change it",
    "scores": "Scores",
    "rules": "Rules and models",
    "read_as": "Read as",
    "notes": "Notes",
}


def in_words(value: str | float) -> str:
    return value.replace("_", " ") if isinstance(value, str) else f"{round(value, 2):g}"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def probable(diagnosis: str) -> str:
    """As in "probable pulp necrosis" and "probably previously treated"."""
    return f"probably {diagnosis}" if diagnosis.startswith("previously") else f"probable {diagnosis}"
