"""Results computed independently with SciPy and scikit-learn."""

# model, features, training and test answers right, P(Water) for numbers 503 and 564
WATER_NORMAL = [
    ("separate", "defense,sp_def", 92, 36, [0.630512, 0.889727]),
    ("tied", "defense,sp_def", 87, 34, [0.687803, 0.75072]),
    ("naive-bayes", "defense,sp_def", 91, 36, [0.656668, 0.812899]),
    ("logistic", "defense,sp_def", 86, 34, [0.702855, 0.781882]),
    ("least-squares", "defense,sp_def", 87, 34, None),
    ("separate", "attack,defense", 92, 39, [0.54992, 0.973493]),
    ("tied", "attack,defense", 99, 40, [0.653627, 0.82074]),
    ("naive-bayes", "attack,defense", 85, 35, [0.731663, 0.871023]),
    ("logistic", "attack,defense", 98, 39, [0.674153, 0.867264]),
    ("least-squares", "attack,defense", 99, 40, None),
    ("separate", "stats", 104, 45, [0.885895, 0.999684]),
    ("tied", "stats", 102, 54, [0.783741, 0.851161]),
    ("naive-bayes", "stats", 96, 40, [0.959936, 0.732747]),
    ("logistic", "stats", 101, 55, [0.858785, 0.919615]),
    ("least-squares", "stats", 102, 54, None),
    ("separate", "all", 104, 45, [0.885895, 0.999684]),
    ("tied", "all", 102, 54, [0.783741, 0.851161]),
    ("naive-bayes", "all", 94, 39, [0.974174, 0.682346]),
    ("logistic", "all", 101, 55, [0.858785, 0.919615]),
    ("least-squares", "all", 102, 54, None),
]
# model, features, w, b
BOUNDARIES = [
    ("tied", "defense,sp_def", [0.025632, 0.005951], -1.805419),
    ("logistic", "defense,sp_def", [0.028699, 0.004034], -1.860869),
    ("tied", "attack,defense", [-0.01135, 0.035369], -1.236309),
    ("logistic", "attack,defense", [-0.01594, 0.044403], -1.453209),
    ("tied", "stats", [-0.017848, -0.01215, 0.024079, 0.029562, 0.009009, -0.018224], -0.396158),
    ("logistic", "stats", [-0.021161, -0.016096, 0.03643, 0.038785, 0.00112, -0.019075], -0.603329),
]
# type: mean and covariance on Defense and Sp. Def
GAUSSIANS = {
    "Water": ([75.038, 71.3291], [[873.8593, 327.2027], [327.2027, 928.6765]]),
    "Normal": ([55.5574, 59.8361], [[468.2795, 197.7635], [197.7635, 552.6944]]),
}
# model, training and test answers right, on stats
ALL_TYPES = [("tied", 133, 66), ("naive-bayes", 130, 58), ("logistic", 140, 66)]
