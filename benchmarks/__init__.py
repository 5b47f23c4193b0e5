"""The scripts behind every figure in the manual and in reports/."""
