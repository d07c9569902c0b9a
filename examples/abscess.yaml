# A made-up chart: an abscess with a fever, for which antibiotics are indicated.
tooth: FDI 46
caries: pulp
cold: no_response
percussion: severe
swelling: localised
temperature_c: 38.6
