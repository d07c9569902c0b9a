# A made-up chart for the simulated film beside it.
tooth: FDI 36
age: 41
cold: lingering
lingering_seconds: 25
spontaneous_pain: 6/10
percussion: TTP
palpation: none
swelling: none
