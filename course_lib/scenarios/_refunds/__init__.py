"""The capstone's refund desk: its shop, its tickets, a stand-in for its agents, and the judge of one ticket."""
