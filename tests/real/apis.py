"""The three model APIs, each reduced to reading a conversation and streaming one step."""

import json
import re
import uuid

from conversation import Call, Conversation, Heard, Say


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content or [])


def spoken(role, text):
    return Say(text) if role in ("assistant", "model") else Heard(text)


def named_event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


class Anthropic:
    """Claude Code, and opencode."""

    def read(self, body):
        conversation = Conversation(tools=[tool["name"] for tool in body.get("tools", [])])
        for message in body["messages"]:
            blocks = message["content"]
            if isinstance(blocks, str):
                blocks = [{"type": "text", "text": blocks}]
            for block in blocks:
                if block["type"] == "text":
                    conversation.steps.append(spoken(message["role"], block["text"]))
                elif block["type"] == "tool_use":
                    conversation.steps.append(Call(block["name"], block["input"]))
                elif block["type"] == "tool_result":
                    conversation.steps.append(Heard(text_of(block.get("content"))))
        return conversation

    def stream(self, step):
        if isinstance(step, Call):
            opening = {"type": "tool_use", "id": new_id("toolu"), "name": step.tool, "input": {}}
            content = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
            reason = "tool_use"
        else:
            opening = {"type": "text", "text": ""}
            content = {"type": "text_delta", "text": step.text}
            reason = "end_turn"
        tokens = {"input_tokens": 10, "output_tokens": 10}
        message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": []}
        yield named_event("message_start", message={**message, "usage": tokens})
        yield named_event("content_block_start", index=0, content_block=opening)
        yield named_event("content_block_delta", index=0, delta=content)
        yield named_event("content_block_stop", index=0)
        yield named_event("message_delta", delta={"stop_reason": reason}, usage=tokens)
        yield named_event("message_stop")


class Responses:
    """Codex, whose model reaches MCP tools by writing JavaScript for the tool `exec`."""

    PROGRAM = re.compile(r"text\(await tools\.(\w+)\((.*)\)\)")

    def read(self, body):
        conversation = Conversation()
        # A request for a title asks for a format, and lists the tools all the same.
        if not body.get("text", {}).get("format"):
            conversation.tools.append("exec")
        for item in body["input"]:
            kind = item.get("type", "message")
            if kind == "message":
                conversation.steps.append(spoken(item["role"], text_of(item["content"])))
            elif kind == "custom_tool_call":
                tool, arguments = self.PROGRAM.fullmatch(item["input"]).groups()
                conversation.steps.append(Call(tool, json.loads(arguments)))
            elif kind == "custom_tool_call_output":
                conversation.steps.append(Heard(text_of(item["output"])))
        return conversation

    def stream(self, step):
        if isinstance(step, Call):
            program = f"text(await tools.{step.tool}({json.dumps(step.arguments)}))"
            item = {"type": "custom_tool_call", "call_id": new_id("call"), "name": "exec", "input": program}
        else:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
        identity = {"id": new_id("resp")}
        yield named_event("response.created", response=identity)
        yield named_event("response.output_item.done", item=item)
        yield named_event("response.completed", response=identity)


class Gemini:
    def read(self, body):
        conversation = Conversation()
        for group in body.get("tools", []):
            conversation.tools += [tool["name"] for tool in group.get("functionDeclarations", [])]
        for content in body["contents"]:
            for part in content["parts"]:
                if "text" in part:
                    conversation.steps.append(spoken(content["role"], part["text"]))
                elif call := part.get("functionCall"):
                    conversation.steps.append(Call(call["name"], call["args"]))
                elif result := part.get("functionResponse"):
                    conversation.steps.append(Heard("\n".join(map(str, result["response"].values()))))
        return conversation

    def whole(self, step):
        if isinstance(step, Call):
            part = {"functionCall": {"name": step.tool, "args": step.arguments}}
        else:
            part = {"text": step.text}
        return json.dumps({"candidates": [{"finishReason": "STOP", "content": {"parts": [part], "role": "model"}}]})

    def stream(self, step):
        yield f"data: {self.whole(step)}\n\n"
