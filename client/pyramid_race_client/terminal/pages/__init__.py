"""What the terminal can show, a file each."""
