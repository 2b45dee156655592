"""The OpenAPI document is whole, and keeps what api/baseline.json promises."""

import copy
import json

import jsonschema
import pytest
from serving import document, operations
from support import ROOT

BOUNDS = {
    "minimum": 1,
    "exclusiveMinimum": 1,
    "minLength": 1,
    "minItems": 1,
    "maximum": -1,
    "maxLength": -1,
    "maxItems": -1,
}


def promises(whole):
    """Each fact that a client may rely on, by its place. Those under `takes` limit the client."""
    found = {}

    def schema(node, place, seen=()):
        if "$ref" in node:
            name = node["$ref"].split("/")[-1]
            if name not in seen:
                schema(whole["components"]["schemas"][name], place, (*seen, name))
            return
        found.setdefault((*place, "exists"), True)
        for key in ("type", "enum", "const"):
            if key in node:
                values = node[key] if isinstance(node[key], list) else [node[key]]
                found[(*place, key)] = found.get((*place, key), set()) | set(values)
        found.update(
            {(*place, key): node[key] for key in (*BOUNDS, "pattern", "default") if key in node}
        )
        found.update({(*place, name, "required"): True for name in node.get("required", [])})
        for part in node.get("allOf", []) + node.get("anyOf", []) + node.get("oneOf", []):
            schema(part, place, seen)
        children = {
            **node.get("properties", {}),
            "[]": node.get("items"),
            "*": node.get("additionalProperties"),
        }
        for name, child in children.items():
            if isinstance(child, dict):
                schema(child, (*place, name), seen)

    for path, item in whole["paths"].items():
        for method, operation in item.items():
            takes, gives = (f"{method} {path}", "takes"), (f"{method} {path}", "gives")
            found[(*takes, "enum")] = set(operation["x-roles"])
            for parameter in operation.get("parameters", []):
                required = [parameter["name"]] * parameter.get("required", False)
                schema(
                    {"properties": {parameter["name"]: parameter["schema"]}, "required": required},
                    (*takes, parameter["in"]),
                )
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                schema(body.get("schema", {}), (*takes, kind))
            for status, response in operation["responses"].items():
                found[(*gives, status, "exists")] = True
                for kind, body in response.get("content", {}).items():
                    schema(body.get("schema", {}), (*gives, status, kind))
    return found


def is_kept(place, old, new):
    fact = place[-1]
    if fact == "exists" or (fact == "default" and old is not None):
        return new == old or old is None
    if place[1] == "gives":
        return old is None or (
            new is not None and (new <= old if isinstance(old, set) else new == old)
        )
    if old is None or new is None:
        return new is None or fact == "default"
    return (
        new >= old
        if isinstance(old, set)
        else (old - new) * BOUNDS[fact] >= 0
        if fact in BOUNDS
        else new == old
    )


def broken(baseline, current):
    old, new = promises(baseline), promises(current)

    def matters(place):
        """A limit on something new binds no client of the baseline."""
        owner = place[:-2] if place[-1] == "required" else place[:-1]
        return place in old or (*owner, "exists") in old

    return [
        " ".join(place)
        for place in old | new
        if matters(place) and not is_kept(place, old.get(place), new.get(place))
    ]


def test_every_operation_has_a_route_a_summary_and_sound_schemas():
    for method, path, operation in operations():
        assert operation.get("x-roles") and operation.get("summary"), f"{method} {path}"
    for name, schema in document()["components"]["schemas"].items():
        jsonschema.Draft202012Validator.check_schema(schema)
        # An unquoted comma in YAML makes a key of the rest of a sentence.
        assert '": null' not in json.dumps(schema).replace('"default": null', ""), name


def test_the_baseline_is_kept():
    assert broken(json.loads((ROOT / "api/baseline.json").read_text()), document()) == []


@pytest.mark.parametrize(
    "place, value, breaks",
    [
        ("paths /api/tokens", None, True),
        ("components schemas User properties email", None, True),
        ("components schemas User properties name type", ["string", "null"], True),
        ("components schemas User required", ["id"], True),
        ("components schemas NewPassword minLength", 11, True),
        ("components schemas ModelOptions required", ["seed"], True),
        ("paths /api/tokens get x-roles", ["admin"], True),
        ("components schemas NewPassword minLength", 9, False),
        ("components schemas User properties age", {"type": "integer"}, False),
        (
            "components schemas ModelOptions properties top_k",
            {"type": "integer", "minimum": 1},
            False,
        ),
    ],
)
def test_what_counts_as_breaking_it(place, value, breaks):
    changed = node = copy.deepcopy(document())
    *parents, key = place.split()
    for parent in parents:
        node = node[parent]
    if value is None:
        del node[key]
    else:
        node[key] = value
    assert bool(broken(document(), changed)) == breaks
