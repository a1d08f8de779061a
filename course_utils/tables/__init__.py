"""From a user's file to a numeric table: grid, then layout, then numbers, then prepare."""
