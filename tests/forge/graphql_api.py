"""Validates and runs a GraphQL request against GitHub's schema, within GitHub's limits."""

from functools import cache
from pathlib import Path
from typing import Any

import graphql
from graphql_objects import Objects, TypedError
from state import GitHub, Json

MAX_PAGE = 100
MAX_NODES = 500_000

# GitHub sends a `databaseId` of more than 32 bits as an Int, which graphql-core would otherwise refuse.
graphql.GraphQLInt.serialize = int  # type: ignore[method-assign, assignment]


@cache
def load_schema(path: Path) -> graphql.GraphQLSchema:
    return graphql.build_schema(path.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


def page_size(name: str, arguments: Json) -> int:
    sizes = {bound: arguments[bound] for bound in ["first", "last"] if arguments.get(bound) is not None}
    if len(sizes) != 1:
        message = f"You must provide a `first` or `last` value to properly paginate the `{name}` connection."
        raise TypedError("MISSING_PAGINATION_BOUNDARIES", message)
    bound, size = sizes.popitem()
    if not 1 <= size <= MAX_PAGE:
        message = f"Requesting {size} records on the `{name}` connection exceeds the `{bound}` limit of 100 records."
        raise TypedError("EXCESSIVE_PAGINATION", message)
    return int(size)


def count_nodes(context: graphql.ExecutionContext, parent: Any, selections: Any) -> int:
    """The most nodes that the selections could return, which GitHub counts before it runs a query."""
    total = 0
    for node in selections.selections if selections else ():
        if not isinstance(node, graphql.FieldNode):
            fragment = context.fragments[node.name.value] if node.kind == "fragment_spread" else node
            condition = fragment.type_condition
            narrowed = context.schema.get_type(condition.name.value) if condition else parent
            total += count_nodes(context, narrowed, fragment.selection_set)
        elif field := parent.fields.get(node.name.value):
            nested = count_nodes(context, graphql.get_named_type(field.type), node.selection_set)
            if "first" in field.args:
                arguments = graphql.get_argument_values(field, node, context.variable_values)
                nested = page_size(node.name.value, arguments) * (1 + nested)
            total += nested
    return total


def check_limits(context: graphql.ExecutionContext) -> None:
    root = context.schema.get_root_type(context.operation.operation)
    nodes = count_nodes(context, root, context.operation.selection_set)
    if nodes > MAX_NODES:
        message = f"This query requests up to {nodes:,} possible nodes which exceeds the maximum limit of 500,000."
        raise TypedError("MAX_NODE_LIMIT_EXCEEDED", message)


def resolve_field(source: Json, info: graphql.GraphQLResolveInfo, **arguments: Any) -> Any:
    if info.field_name not in source:
        raise NotImplementedError(f"The mock does not serve {info.parent_type.name}.{info.field_name}.")
    value = source[info.field_name]
    return value(**arguments) if callable(value) else value


def error_json(error: graphql.GraphQLError) -> Json:
    cause = error.original_error
    return ({"type": cause.kind} if isinstance(cause, TypedError) else {}) | dict[str, Any](error.formatted)


def answer(github: GitHub, schema_file: Path, host: str, request: Json) -> Json:
    schema = load_schema(schema_file)
    options: Json = {"variable_values": request.get("variables"), "operation_name": request.get("operationName")}
    try:
        document = graphql.parse(request.get("query") or "")
        context = graphql.validate(schema, document) or graphql.ExecutionContext.build(
            schema, document, None, None, options["variable_values"], options["operation_name"]
        )
        if isinstance(context, list):
            return {"errors": [error_json(error) for error in context]}
        check_limits(context)
    except graphql.GraphQLError as error:
        return {"errors": [error_json(error)]}
    except TypedError as error:
        return {"errors": [{"type": error.kind, "message": str(error)}]}
    result = graphql.execute_sync(
        schema, document, Objects(github, host).root(), field_resolver=resolve_field, **options
    )
    return {"data": result.data} | ({"errors": [error_json(error) for error in result.errors]} if result.errors else {})
