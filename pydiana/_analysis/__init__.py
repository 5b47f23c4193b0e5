"""What a tree says about its data, and how two trees compare."""
