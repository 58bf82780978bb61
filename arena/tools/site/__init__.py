"""What a league and `arena play --web` both serve: the frame of a page, its assets, and replays."""
