"""Programs that race: their levels, and the loop that plays for them."""
