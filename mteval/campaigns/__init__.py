"""Creating campaigns, and moving texts, people and judgments in and out of them."""
