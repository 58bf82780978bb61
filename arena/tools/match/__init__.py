"""`arena match`: one match, told as it is played."""
