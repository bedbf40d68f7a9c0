"""Running the real command."""

import asyncio
import json
from asyncio.subprocess import PIPE

from tests.serving import COMMAND


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out.decode(), err.decode()

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def fails(self, status, words):
        """With that status, one plain line that holds these words, and no other output."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self.err
        return words in self.err


async def start(*arguments, command=COMMAND):
    return await asyncio.create_subprocess_exec(
        *command, *map(str, arguments), stdin=PIPE, stdout=PIPE, stderr=PIPE
    )


async def finish(process, stdin=b""):
    out, err = await process.communicate(stdin)
    return Outcome(process.returncode, out, err)


async def run(*arguments, stdin=b"", command=COMMAND):
    return await finish(await start(*arguments, command=command), stdin)
