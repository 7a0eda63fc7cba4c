"""Cuts GitHub's published schema down to the types that the mock serves: prune_schema.py PUBLISHED PRUNED.

Every test starts a mock of its own, and building the whole schema would cost each most of a second. A field that is
kept has its published type and arguments, so GitHub's schema accepts every query that the pruned one accepts.
"""

import sys
from pathlib import Path
from typing import Any

import graphql

CONNECTED_TYPES = ["PullRequest", "PullRequestReview", "PullRequestReviewThread", "PullRequestReviewComment"]
SERVED_TYPES = {
    *("Query", "Mutation", "Node", "PageInfo", "Repository", "Commit"),
    *("Actor", "RepositoryOwner", "User", "Bot"),
    *("ResolveReviewThreadPayload", "UnresolveReviewThreadPayload"),
    *(name + suffix for name in CONNECTED_TYPES for suffix in ["", "Connection", "Edge"]),
}


def drop_prose(node: Any) -> None:
    """Removes descriptions and directives, which are most of the text and play no part in running a query."""
    node.description, node.directives = None, ()
    for children in ["fields", "arguments", "values"]:
        for child in getattr(node, children, ()):
            drop_prose(child)


def type_name(field: Any) -> str:
    return graphql.print_ast(field.type).strip("[]!")


def prune(published: str) -> str:
    nodes: Any = graphql.parse(published, no_location=True).definitions
    definitions = {node.name.value: node for node in nodes if node.kind.endswith("_type_definition")}
    composite = {"object_type_definition", "interface_type_definition", "union_type_definition"}
    unserved = {name for name, node in definitions.items() if node.kind in composite} - SERVED_TYPES
    kept: dict[str, Any] = {}
    wanted = list(SERVED_TYPES)
    while wanted:
        name = wanted.pop()
        if name in kept or name not in definitions:
            continue
        node = kept[name] = definitions[name]
        if name in SERVED_TYPES:
            node.fields = tuple(field for field in node.fields if type_name(field) not in unserved)
            node.interfaces = tuple(interface for interface in node.interfaces if interface.name.value in SERVED_TYPES)
        drop_prose(node)
        for field in getattr(node, "fields", ()):
            wanted += map(type_name, [field, *getattr(field, "arguments", ())])
    document = graphql.DocumentNode(definitions=tuple(kept[name] for name in sorted(kept)))
    return graphql.print_ast(document) + "\n"


if __name__ == "__main__":
    pruned = prune(Path(sys.argv[1]).read_text(encoding="utf-8"))
    graphql.assert_valid_schema(graphql.build_schema(pruned))
    Path(sys.argv[2]).write_text(pruned, encoding="utf-8")
