"""The sides of each doubt about a table. If the evidence favours none, the user picks one by its name."""

GUESSES = {
    "rows": "Each student has a row",
    "columns": "Each student has a column",
    "plain": "The table is as it stands",
    "shifted": "The first column has no heading, and each heading belongs to the next column",
    "answers": "The figures in the key's row are right answers",
    "marks": "The figures in the key's row are maximum marks",
    "label": "The row above the students holds the key or the maximum marks",
    "student": "The row that might be the key, or the maximum marks, is a student's",
}
