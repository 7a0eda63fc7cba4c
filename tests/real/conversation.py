"""What a request to a model holds, and what the model may do next, whichever API carries them."""

from dataclasses import dataclass, field


@dataclass
class Say:
    text: str


@dataclass
class Call:
    tool: str
    arguments: dict


@dataclass
class Heard:
    """Text that reached the model: a prompt, a background event or a tool's result."""

    text: str


@dataclass
class Conversation:
    tools: list[str] = field(default_factory=list)
    steps: list[Heard | Say | Call] = field(default_factory=list)

    def heard(self):
        return "\n".join(step.text for step in self.steps if isinstance(step, Heard))

    def calls(self, tool):
        return [step for step in self.steps if isinstance(step, Call) and step.tool.endswith(tool)]

    def full_name(self, tool):
        """Each client puts a prefix of its own before an MCP tool's name."""
        return next((name for name in self.tools if name.endswith(tool)), None)


@dataclass
class Shell:
    command: str

    def as_call(self, conversation):
        if "exec" in conversation.tools:
            return Call("exec_command", {"cmd": self.command})
        return Call("Bash" if "Bash" in conversation.tools else "run_shell_command", {"command": self.command})


@dataclass
class Write:
    """With the client's own tool for files. The name is from the project's folder."""

    name: str
    text: str

    def as_call(self, conversation):
        if "exec" in conversation.tools:
            return Call("apply_patch", f"*** Begin Patch\n*** Add File: {self.name}\n+{self.text}*** End Patch")
        tool = "Write" if "Write" in conversation.tools else "write_file"
        return Call(tool, {"file_path": self.name, "content": self.text})
