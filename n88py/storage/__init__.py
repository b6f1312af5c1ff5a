"""Programs and data at rest: listings, tokenised saves, drives and disk images."""
