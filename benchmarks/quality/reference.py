"""Other tools' percent right and mean size, where row i of each table is in fold i mod 5.

They are from Weka 3.6.14 and R's C50 0.2.0, at their defaults. JRip's size counts its default rule.
"""

TOOLS = ("JRip", "C5.0 tree", "C5.0 rules")
FIGURES = {
    "breast-cancer": ((73.43, 2.6), (73.43, 4.2), (73.43, 4.0)),
    "car": ((88.66, 35.4), (97.34, 47.2), (97.92, 37.2)),
    "contact-lenses": ((83.33, 3.0), (83.33, 3.2), (83.33, 3.2)),
    "credit-g": ((72.4, 3.8), (70.6, 57.0), (70.3, 20.8)),
    "diabetes": ((75.13, 4.2), (73.05, 11.8), (72.92, 7.4)),
    "glass": ((63.08, 8.2), (71.03, 20.2), (70.09, 11.8)),
    "hypothyroid": ((99.36, 5.0), (99.5, 12.4), (99.39, 9.4)),
    "ionosphere": ((88.6, 5.0), (90.88, 11.6), (90.88, 9.4)),
    "iris": ((92.67, 3.2), (91.33, 3.6), (91.33, 3.6)),
    "kr-vs-kp": ((98.94, 15.4), (99.31, 26.6), (99.31, 12.0)),
    "labor": ((75.44, 3.2), (77.19, 3.2), (75.44, 2.8)),
    "letter": ((86.12, 366.4), (87.23, 1109.0), (88.18, 721.6)),
    "mushroom": ((100.0, 8.6), (99.95, 7.6), (99.85, 6.8)),
    "nursery": ((97.25, 116.4), (99.55, 155.2), (99.75, 81.6)),
    "segment-challenge": ((94.27, 17.0), (95.6, 31.4), (95.2, 20.0)),
    "sick": ((98.38, 6.4), (98.97, 18.2), (98.49, 8.8)),
    "soybean": ((91.07, 26.2), (92.68, 53.4), (92.83, 31.8)),
    "tic-tac-toe": ((97.7, 10.4), (93.11, 38.6), (96.66, 22.0)),
    "vote": ((95.86, 2.4), (96.32, 4.8), (96.09, 4.2)),
}
# The method of `auto` was settled without these. Only its last small adjustment saw them.
SET_ASIDE = ("contact-lenses", "glass", "iris", "mushroom", "segment-challenge", "tic-tac-toe")
