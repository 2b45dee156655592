"""Challenges and submissions for the server's tests."""

from serving import numbers

RIGHT = "print(int(input()) * 2)\n"
WRONG = "print(input())\n"


def doubling(**more):
    cases = [
        {"input": "1\n", "output": "2\n"},
        {"input": "40404\n", "output": "80808\n", "hidden": True},
    ]
    return {
        "title": f"Doubling {next(numbers)}",
        "kind": "cases",
        "statement": "Print twice the number.",
        "cases": cases,
        "languages": {"python": {"starter": "input()\n", "reference": RIGHT, "wrong": [WRONG]}},
        **more,
    }


def add_challenge(client, visibility="private", **more):
    return client.post(
        "/api/challenges", {"definition": doubling(**more), "visibility": visibility}
    )


def import_file(client, suite, content, expect=None, **query):
    return client.post(
        "/api/challenges/import", data=content, params={"suite": suite, **query}, expect=expect
    )


def submit(client, challenge, expect=None, **fields):
    return client.post(
        "/api/submissions", {"challenge_id": challenge["id"], **fields}, expect=expect
    )


def ended(client, thing, kind="submissions"):
    *_, last = client.events(f"/api/{kind}/{thing['id']}/events")
    assert last["is_final"]
    return last


def graded(client, challenge, **fields):
    return ended(client, submit(client, challenge, **fields))
