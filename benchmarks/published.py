"""The figures that others report, to stand beside ours. `docs/benchmark-data.md` says which rows they cover."""

BARISTA = "Rhino 98.1, LUIS 90.6, Dialogflow 78.9"
REAL = {
    ("slurp", "transcripts"): "HerMiT 78.3, NeMo 90.1",
    ("german", "clean"): "mBERT 94.1",
    ("german", "whisper-base"): "mBERT 85.8",
    ("german", "whisper-small"): "mBERT 90.9",
    ("german", "xls-r-300m"): "mBERT 89.8",
    ("clinc150", "typed"): "ICDA 94.8",
    ("banking77", "typed"): "ICDA 89.8",
}

# The best model of the EmbraceBERT paper that was trained on clean text.
BEST_INTENTS = {
    ("chatbot", "clean"): 98.7,
    ("chatbot", "witai"): 90.9,
    ("chatbot", "sphinx"): 79.7,
    ("snips", "clean"): 98.9,
    ("snips", "witai"): 94.3,
    ("snips", "sphinx"): 51.1,
}

# Its Table 2, in the order of VARIANTS: trained on clean (three test sets), then on witai and on sphinx.
EMBRACEBERT = [
    (98.5, 88.1, 76.4, 93.2, 87.5),
    (97.8, 83.6, 67.3, 93.0, 86.4),
    (98.0, 89.7, 78.1, 93.6, 87.6),
    (97.9, 87.1, 73.4, 91.8, 87.2),
    (97.6, 85.1, 69.3, 92.6, 86.7),
    (97.8, 86.5, 71.9, 92.9, 86.2),
    (98.6, 89.8, 73.8, 94.4, 87.8),
    (97.9, 87.0, 69.4, 92.2, 85.7),
    (98.0, 90.3, 77.0, 93.7, 87.3),
    (97.6, 85.7, 69.7, 92.3, 85.8),
    (98.4, 90.9, 79.7, 93.1, 87.6),
    (97.6, 88.5, 75.4, 92.7, 87.1),
    (98.7, 90.1, 76.9, 93.9, 88.5),
    (97.8, 86.9, 72.1, 92.5, 86.5),
    (98.4, 90.2, 76.9, 94.0, 87.4),
    (97.9, 86.7, 70.9, 92.2, 86.5),
    (98.5, 89.1, 76.7, 93.4, 86.8),
    (98.2, 84.7, 70.3, 92.2, 87.2),
    (98.1, 89.3, 77.6, 93.7, 87.6),
    (97.4, 86.6, 73.7, 92.6, 86.6),
    (98.5, 89.1, 74.1, 94.9, 88.9),
]

PSSAT_METHODS = (
    "none char-random word-del syn-sub word-insert hom-sub augmentation stability "
    "pssat word-only context-only no-filter no-pretraining"
).split()
PSSAT_TABLE_1 = {
    "none": (95.8, 81.5, 87.5, 81.6, 85.3),
    "char-random": (96.0, 84.1, 87.6, 83.2, 88.1),
    "word-del": (95.9, 83.2, 89.3, 82.6, 87.5),
    "syn-sub": (96.1, 83.5, 89.3, 82.2, 86.8),
    "word-insert": (95.8, 81.2, 88.2, 81.3, 86.2),
    "hom-sub": (96.0, 83.7, 89.3, 82.3, 87.7),
    "augmentation": (96.0, 84.3, 87.7, 82.8, 87.3),
    "stability": (96.0, 83.9, 87.4, 83.0, 87.3),
    "pssat": (96.2, 84.6, 90.1, 84.0, 89.3),
    "word-only": (96.2, 83.8, 89.6, 83.5, 87.4),
    "context-only": (96.3, 83.3, 89.9, 83.8, 88.9),
    "no-filter": (96.3, 84.0, 90.0, 83.4, 88.3),
    "no-pretraining": (95.9, 83.1, 89.4, 83.0, 86.9),
}
PSSAT_TABLE_2 = {"none": (47.9, 54.2, 73.4, 45.7), "pssat": (59.6, 61.8, 78.3, 53.9)}
PSSAT_TABLE_5 = {
    "none": (96.2, 82.8, 90.4, 84.4, 87.7),
    "char-random": (96.0, 85.0, 89.9, 84.9, 88.1),
    "word-del": (95.9, 84.5, 90.0, 84.5, 88.0),
    "syn-sub": (96.3, 84.1, 90.2, 84.1, 88.2),
    "word-insert": (96.3, 84.3, 90.5, 83.9, 88.5),
    "hom-sub": (95.8, 85.8, 90.2, 82.4, 87.5),
    "augmentation": (96.0, 85.2, 90.5, 85.4, 88.0),
    "stability": (96.0, 85.1, 90.3, 85.2, 88.0),
    "pssat": (96.4, 85.6, 91.5, 85.8, 89.7),
    "word-only": (96.6, 84.7, 91.3, 85.1, 88.4),
    "context-only": (96.4, 83.5, 91.5, 85.7, 89.4),
    "no-pretraining": (95.9, 83.1, 90.7, 84.9, 88.2),
}
PSSAT_TABLE_6 = {
    "none": (93.9, 62.2, 71.2, 85.0),
    "char-random": (93.7, 75.8, 74.0, 85.2),
    "word-del": (93.8, 61.6, 69.2, 85.3),
    "syn-sub": (93.8, 65.7, 73.3, 84.1),
    "word-insert": (92.8, 63.9, 80.5, 82.1),
    "hom-sub": (93.7, 70.1, 72.8, 86.4),
    "augmentation": (93.6, 69.1, 74.7, 85.5),
    "stability": (93.6, 68.4, 74.3, 85.4),
    "pssat": (94.14, 71.5, 82.7, 86.7),
}
