//! What catches an error and does nothing with it, in each language.

use std::ops::Range;

use tree_sitter::Node;

/// From the word that catches to the end of the empty body.
pub fn empty_handler(node: Node<'_>, text: &str) -> Option<Range<usize>> {
    let field = |name: &str| node.child_by_field_name(name);
    let reads = |name: &str, words: &str| field(name).is_some_and(|own| text[own.byte_range()] == *words);
    let is_empty = match node.kind() {
        "except_clause" => does_nothing(parts_of(node).last()?),
        "catch_clause" => does_nothing(field("body")?),
        "catch_block" => parts_of(node).all(|part| part.kind() != "statements"),
        "match_arm" => reads("pattern", "Err(_)") && does_nothing(field("value")?),
        "if_statement" => {
            reads("condition", "err != nil") && field("alternative").is_none() && does_nothing(field("consequence")?)
        }
        "call_expression" => {
            let method =
                field("function")?.child_by_field_name("property").filter(|own| &text[own.byte_range()] == "catch")?;
            let body = parts_of(field("arguments")?).next()?.child_by_field_name("body")?;
            return does_nothing(body).then(|| method.start_byte()..node.end_byte());
        }
        _ => false,
    };
    is_empty.then(|| node.byte_range())
}

fn parts_of(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let children = std::iter::successors(node.named_child(0), Node::next_named_sibling);
    children.filter(|child| !child.kind().ends_with("comment"))
}

fn does_nothing(body: Node<'_>) -> bool {
    let is_filler = |part: Node<'_>| {
        matches!(part.kind(), "pass_statement" | "empty_statement" | "ellipsis")
            || (part.kind() == "expression_statement" && parts_of(part).all(|inner| inner.kind() == "ellipsis"))
    };
    matches!(body.kind(), "block" | "statement_block" | "unit_expression") && parts_of(body).all(is_filler)
}
