"""`course grade`: from what a class handed in to marks, feedback pages and a report."""
