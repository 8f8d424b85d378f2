"""What each report says, and its workbook."""
