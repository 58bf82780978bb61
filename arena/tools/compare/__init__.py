"""`arena compare`: whether one bot is better than another."""
