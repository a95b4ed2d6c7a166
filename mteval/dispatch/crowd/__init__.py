"""What a crowd adds to handing out work: consent, training, hidden checks, flags and endings."""
