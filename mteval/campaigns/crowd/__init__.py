"""What a campaign needs for strangers: joining, known answers, exclusion and erasure."""
