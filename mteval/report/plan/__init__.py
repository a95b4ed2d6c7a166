"""Before spending money: the size, hours and cost of a campaign that can answer its question."""
