"""What the reports of all analyses are made with: phrases, pages and plots."""
