"""What the scripted model does. It keeps no state: each step follows from the conversation so far."""

import json
import re
from collections import Counter

from conversation import Call, Heard, Say, Shell, Write

ANSWER = "The scripted model has read this."
# Worded so that they occur in none of Mindle's own instructions, which the model hears too.
LIST_FILES = "Kindly list my open Mindle files."
WATCH = "Kindly watch my Mindle notes."

# For each prompt, the files to write and the commands to run, in order.
JOBS = {
    "Kindly write a greeting.": [Write("greeting.txt", "hello\n")],
    "Kindly break the sum.": [
        Shell("sed -i s/+/-/ sum.js"),
        Shell("node --test 2>&1 | tail -n 30"),
    ],
    "Kindly try the tests.": [Shell("node --test")],
    "Kindly mend the sum.": [Shell("sed -i s/-/+/ sum.js && node --test")],
    "Kindly take your time.": [Shell("echo half > half.txt"), Shell("touch waiting.log && tail -f sum.js")],
}

WAKE_LINE = re.compile(r'Mindle: note ([0-9A-Fa-f-]{36}) on ("(?:[^"\\]|\\.)*") waits for you\.')
SUM = re.compile(r"Add (\d+) and (\d+)\.")
WAIT_RESULT = re.compile(r'^\{.*"last_event_id".*\}$', re.MULTILINE)


def next_step(conversation):
    # Titles and other side requests come without tools.
    if not conversation.tools:
        return Say("Notes")
    heard = conversation.heard()
    if comment := owed_comment(conversation):
        return call_mindle(conversation, "comment_on_annotation", comment)
    if step := step_of_job(conversation):
        return step
    if WATCH in heard:
        # Gemini takes five equal calls in a row for a loop.
        waits = len(conversation.calls("wait_for_annotation_event"))
        return call_mindle(conversation, "wait_for_annotation_event", {"timeout_seconds": 50 + waits % 2})
    if LIST_FILES in heard and not conversation.calls("list_open_files"):
        return call_mindle(conversation, "list_open_files", {})
    for left, right in SUM.findall(heard):
        answer = Say(f"That makes {int(left) + int(right)}.")
        if answer not in conversation.steps:
            return answer
    return Say("Nothing is left to do.")


def step_of_job(conversation):
    """Only the job that was asked for last goes on, so one that was interrupted stays so."""
    calls = 0
    for step in reversed(conversation.steps):
        calls += isinstance(step, Call)
        asked = [prompt for prompt in JOBS if isinstance(step, Heard) and prompt in step.text]
        if asked:
            prompt = max(asked, key=step.text.rfind)
            left = JOBS[prompt][calls:]
            return left[0].as_call(conversation) if left else Say(f"Done: {prompt.removeprefix('Kindly ')}")
    return None


def owed_comment(conversation):
    """Every mention of a note gets a comment, so a note that is delivered twice shows as two answers."""
    comments = Counter(call.arguments["id"] for call in conversation.calls("comment_on_annotation"))
    mentions = Counter()
    for note, path in mentioned_notes(conversation.heard()):
        mentions[note] += 1
        if mentions[note] > comments[note]:
            return {"path": path, "id": note, "text": ANSWER}
    return None


def mentioned_notes(heard):
    for note, path in WAKE_LINE.findall(heard):
        yield note, json.loads(path)
    for result in WAIT_RESULT.findall(heard):
        for event in json.loads(result)["events"]:
            yield event["annotation"]["id"], event["path"]


def call_mindle(conversation, tool, arguments):
    if name := conversation.full_name(tool):
        return Call(name, arguments)
    name = f"mcp__mindle__{tool}"
    if "exec" in conversation.tools:
        return Call(name, arguments)
    # Claude Code offers a deferred tool only once the model has asked for it.
    search = Call("ToolSearch", {"query": f"select:{name}", "max_results": 1})
    if search.tool in conversation.tools and conversation.steps.count(search) < 3:
        return search
    return Say(f"The client offers no {tool}.")
