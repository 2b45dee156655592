"""Rewards for reinforcement learning, from an assay server. It needs only the standard library.

export ASSAY_URL=http://127.0.0.1:8000 ASSAY_TOKEN=$(assay token create trainer --role member)
"""

import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]

BATCH = 256
TRIES = 5


def grade(samples: Sequence[Json]) -> list[Json | None]:
    """One result for each sample; None where the server, and not the model, was at fault."""
    request = urllib.request.Request(
        os.environ["ASSAY_URL"].rstrip("/") + "/api/grade",
        json.dumps({"samples": samples}, ensure_ascii=False).encode(errors="replace"),
        {
            "Authorization": f"Bearer {os.environ['ASSAY_TOKEN']}",
            "Content-Type": "application/json",
        },
    )
    try:
        with urllib.request.urlopen(request, timeout=3600) as reply:
            results = json.load(reply)["results"]
    except urllib.error.HTTPError as refusal:
        if refusal.code < 500:
            raise ValueError(refusal.read().decode()) from None
        return [None] * len(samples)
    except OSError:
        return [None] * len(samples)
    return [None if result["verdict"] == "RUNNER_UNAVAILABLE" else result for result in results]


def rewards(
    replies: Sequence[str],
    challenges: Sequence[Json | str],
    language: str = "python",
    partial_credit: bool = False,
) -> list[float]:
    """1 for a reply whose code passes every test, else 0 or the weighted share that passed.

    Each challenge is a definition, or a stored one's id. A fault of the server's is tried again
    and then raised, so that it never teaches the model that good code is bad.
    """
    samples = [
        {"reply": reply, "language": language}
        | {"challenge_id" if isinstance(challenge, str) else "challenge": challenge}
        for reply, challenge in zip(replies, challenges, strict=True)
    ]
    earned: dict[int, float] = {}
    for attempt in range(TRIES):
        time.sleep(2**attempt - 1)
        due = [index for index in range(len(samples)) if index not in earned]
        for start in range(0, len(due), BATCH):
            batch = due[start : start + BATCH]
            for index, result in zip(batch, grade([samples[i] for i in batch]), strict=True):
                if result:
                    share = (result["score"] or 0) / 100 if partial_credit else 0.0
                    earned[index] = 1.0 if result["verdict"] == "ACCEPTED" else share
        if len(earned) == len(samples):
            return [earned[index] for index in range(len(samples))]
    raise RuntimeError(f"assay could not grade {len(samples) - len(earned)} of the replies")


def compute_score(data_source: str, solution_str: str, ground_truth: str, **_: object) -> float:
    """For verl's custom_reward_function; `ground_truth` is a definition in JSON."""
    return rewards([solution_str], [json.loads(ground_truth)])[0]
