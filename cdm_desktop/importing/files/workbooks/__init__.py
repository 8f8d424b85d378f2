"""What each kind of workbook knows beyond its values: extent, number formats and merged cells."""
