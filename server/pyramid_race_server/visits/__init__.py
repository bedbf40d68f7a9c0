"""One client's visit, from its hello on: its requests, whatever carries them."""
