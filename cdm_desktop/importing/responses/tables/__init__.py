"""Reading one table: the roles of its rows and columns, and its cells."""
