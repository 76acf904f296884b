"""What every auditor shares: agreement of frames, findings and doubts, clauses and the scoreboard. Pure."""
