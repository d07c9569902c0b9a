"""Diagnose one tooth from a program: python examples/embed.py examples/periapical.png"""

import sys

import dss

diagnoser = dss.Diagnoser()  # make it once; any thread may then use it
chart = {"tooth": "FDI 36", "cold": "lingering", "spontaneous_pain": "6/10", "percussion": "tender"}
diagnosis = diagnoser.diagnose(symptoms=chart, image=sys.argv[1])
print(diagnosis.urgency, diagnosis.pulpal, diagnosis.apical)
for advice in (*diagnosis.fields["alerts"], *diagnosis.fields["recommendations"]):
    print("-", advice["text"])
