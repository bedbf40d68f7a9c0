"""How strangers find each other: the quick match queue, and the list of public rooms."""
