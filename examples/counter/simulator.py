"""A whole simulator for "fathom play": add 1 or double, to get from 1 to 37 in few steps."""

import json
import sys

saved: dict[int, int] = {}
print(json.dumps({"protocol": 1, "actions": 2}), flush=True)
for request in map(json.loads, sys.stdin):
    if request["do"] == "reset":
        saved.clear()
        count = 1
    else:
        count = saved[request["from"]]
        count = min(count * 2 if request["action"] else count + 1, 100)
    for number in request.get("release", ()):
        del saved[number]
    saved[request["save"]] = count
    print(json.dumps({"reward": -1, "done": count == 37, "floats": [count]}), flush=True)
