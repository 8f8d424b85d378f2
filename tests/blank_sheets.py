"""Sheets with empty cells."""

UNCLEAR_BLANKS = "id,Q1,Q2\n" + "\n".join(f"s{at},{at // 2 % 2},{'1' * (at % 2)}" for at in range(40))
"""Half the class, weak and strong alike, has Q2 empty, and nobody has any other blank."""
