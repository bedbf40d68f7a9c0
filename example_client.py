"""Plays one race in JSON, with no SDK and no rules of its own. protocol.md explains each message.

Usage: python example_client.py ws://127.0.0.1:8765/ws [CODE]
"""

import json
import sys
import time

from websockets.sync.client import connect
from websockets.typing import Subprotocol

with connect(sys.argv[1], subprotocols=[Subprotocol("pyramid.v1.json")], proxy=None) as socket:

    def send(kind: str, **fields: object) -> None:
        socket.send(json.dumps({"type": kind, **fields}))

    send("hello", name="Example", bot=True, legal=True)
    if len(sys.argv) > 2:
        send("join", code=sys.argv[2])
    else:
        send("create", options={"players": 1, "countdown": 0})
    send("ready")

    played, raced = 0, False
    for frame in socket:
        received = json.loads(frame)
        for message in received.get("messages", [received]):  # a snapshot holds several
            if message["type"] == "error":
                sys.exit(message["message"])
            if message["type"] == "game":
                played, raced = len(message["moves"]), True
            if message["type"] == "moved":
                played = message["seq"]
            if "retry_ms" in message:  # too fast, or the clock is paused
                time.sleep(message["retry_ms"] / 1000)
                send("move", race=message["race"], seq=message["seq"], move=message["move"])
            elif message.get("legal"):  # on `game` and `moved`
                send("move", race=message["race"], seq=played + 1, move=message["legal"][0])
            if message["type"] == "results" and raced:
                for line in message["standings"]:
                    print(line["place"], line["name"], line["status"], line["score"])
                sys.exit()
