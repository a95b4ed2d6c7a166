"""How far annotators agree: labels become a tally, the tally becomes sums, and the sums are resampled."""
