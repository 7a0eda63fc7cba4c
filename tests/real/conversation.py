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
