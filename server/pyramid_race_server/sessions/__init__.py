"""One client from its hello on: who it is, and its requests, whatever carries them."""
