"""A bot that asks a language model for each move, through any OpenAI-compatible service."""

import contextlib
import os
import re
import time

import openai

from arena import Bot, String, Turn, Unavailable

INSTRUCTIONS = (
    "You are playing a game, and want to win. Think briefly, and then end your answer with a line "
    "that has the word 'Move:' and one of the legal moves, exactly as it is listed."
)
TOKENS = ("prompt_tokens", "completion_tokens")


class TooSlow(Unavailable):
    """The service did not answer in time. Nothing tells a slow model from a lost request."""


def find_move(reply: str, names: list[str]) -> str:
    """The legal move after the last 'Move:', or else the only one that the reply names."""
    *thoughts, answer = re.split(r"(?i)\bmove\W?\W?:", reply)
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # A name counts only as a whole, so a1 is found in neither a10 nor a1:e.
    named = re.findall(rf"(?i)(?<![\w-])(?<!\w\S)(?:{any_name})(?!\S?\w)", answer)
    if named and (thoughts or len({name.lower() for name in named}) == 1):
        return named[0]
    # The arena refuses what is no move, and asks again if the engine has `retries` left. Quotes
    # keep it from playing the first word of a sentence, or a number that the model was not shown.
    answer = answer.strip()
    return answer if re.fullmatch(r"\S+", answer) and not answer.isdigit() else repr(answer[:60])


class Model(Bot):
    model = String()
    base_url = String()
    key_variable = String("OPENAI_API_KEY")  # options are stored, so the key itself is never one

    client = None

    def new_game(self, seat) -> None:
        """A first question, off the clock, lets a wrong key or model fail the start-up check."""
        if self.client is None:
            if not (self.model and self.base_url):
                raise SystemExit("error: give this engine the options 'model' and 'base_url'")
            self.key = os.environ.get(self.key_variable, "").strip()
            # The client's own retries know nothing of the clock, so `ask` does that job.
            self.client = openai.OpenAI(
                base_url=self.base_url, api_key=self.key or "not-set", max_retries=0
            )
            with contextlib.suppress(TooSlow):  # a refusal would have come sooner
                self.ask([{"role": "user", "content": "Say only: OK"}], 10)

    def choose(self, turn: Turn) -> str:
        """Your prompt goes here."""
        if turn.refusal is None:
            self.messages = [
                {"role": "system", "content": f"{INSTRUCTIONS}\n\n{turn.rules_text}"},
                {"role": "user", "content": turn.text(legal=True)},
            ]
        else:
            again = f"That was refused: {turn.refusal}\nEnd with 'Move:' and one legal move."
            self.messages.append({"role": "user", "content": again})
        seconds = 600 if turn.time_left is None else 0.9 * turn.time_left
        completion = self.ask(self.messages, seconds)
        reply = completion.choices[0].message.content or ""
        self.messages.append({"role": "assistant", "content": reply})
        usage = completion.usage  # some services send none
        tokens = {name: getattr(usage, name) for name in TOKENS if getattr(usage, name, None)}
        turn.info(**tokens, string=reply)
        return find_move(reply, turn.names)

    def ask(self, messages: list[dict[str, str]], seconds: float):
        """The model's completion. A failure of the service voids the game, and is never a loss."""
        deadline, pause = time.monotonic() + seconds, 0.5
        while True:
            try:
                completion = self.client.chat.completions.create(
                    model=self.model, messages=messages, timeout=deadline - time.monotonic()
                )
                if getattr(completion, "choices", None):
                    return completion
                problem, status = f"it sent no answer, but {completion}", 502
            except (openai.APIError, ValueError) as error:  # the latter is for broken JSON
                problem, status = error, getattr(error, "status_code", 503)
            may_pass = status in (408, 409, 429) or status >= 500
            if not may_pass or pause > 30 or time.monotonic() + 2 * pause > deadline:
                said = f"{self.model} at {self.base_url}: {problem}"
                if self.key:  # an error may repeat the key, and this text is stored
                    said = said.replace(self.key, f"${self.key_variable}")
                slow = isinstance(problem, openai.APITimeoutError)
                raise TooSlow(said) if slow else Unavailable(said)
            time.sleep(pause)
            pause *= 2


if __name__ == "__main__":
    Model().run()
