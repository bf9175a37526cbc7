format: 1
"16.1": {points: 2, note: Checked on the device}
"17.1": {points: 1}
"9.10": {points: N/A, note: Not a goal}
