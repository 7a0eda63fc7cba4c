//! One walk through a syntax tree, which gathers its outline.

use tree_sitter::{Node, Tree};

use crate::handlers::empty_handler;
use crate::language::{Language, Role};
use crate::outline::{Definition, DefinitionKind, Outline};

/// How far the walk has got among the children of one node.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The innermost definition around them.
    within: Option<usize>,
    /// Where the comments and attributes right above the next child start, and the line on which they end.
    lead: Option<(usize, usize)>,
    /// The line on which the last child that was neither ended.
    last_row: Option<usize>,
}

pub fn read(language: Language, text: &str, tree: &Tree) -> Outline {
    let mut outline = Outline { has_errors: tree.root_node().has_error(), ..Outline::default() };
    let mut cursor = tree.walk();
    let mut levels = vec![Level::default()];
    while let Some(level) = levels.last_mut() {
        let node = cursor.node();
        let mut inner = Level { within: level.within, ..Level::default() };
        let role = node.is_named().then(|| language.role_of(node)).flatten();
        let row = node.start_position().row;
        let lead = level.lead.take().filter(|(_, end_row)| row <= end_row + 1).map(|(start, _)| start);
        let start = lead.unwrap_or(node.start_byte());
        let is_comment = matches!(role, Some(Role::Comment));
        if (is_comment && level.last_row != Some(row)) || is_prefix(node) {
            // A Rust doc comment takes in the end of its line.
            let end = node.end_position();
            level.lead = Some((start, end.row - usize::from(end.column == 0 && end.row > row)));
        } else if is_wrapper(node) {
            inner.lead = Some((start, row));
        }
        if !is_comment && node.is_named() {
            level.last_row = Some(node.end_position().row);
        }
        if node.is_named() && !matches!(role, Some(Role::Reference)) {
            outline.empty_handlers.extend(empty_handler(node, text));
        }
        match role {
            Some(Role::String) => {
                let is_outermost = outline.strings.last().is_none_or(|last| last.end <= node.start_byte());
                outline.strings.extend(is_outermost.then(|| node.byte_range()));
            }
            Some(Role::Reference) => outline.references.push(node.byte_range()),
            Some(Role::Import) => outline.imports.push(node.byte_range()),
            Some(Role::Comment) => outline.comments.push(node.byte_range()),
            Some(role) if let Some(own) = definition(language, text, node, role, start) => {
                inner.within = Some(outline.definitions.len());
                outline.definitions.push(Definition { parent: level.within, ..own });
            }
            _ => {}
        }
        if !is_comment && cursor.goto_first_child() {
            levels.push(inner);
            continue;
        }
        while !levels.is_empty() && !cursor.goto_next_sibling() {
            cursor.goto_parent();
            levels.pop();
        }
    }
    outline
}

/// It belongs to the definition after it.
fn is_prefix(node: Node<'_>) -> bool {
    matches!(node.kind(), "attribute_item" | "decorator" | "export" | "default" | "const" | "let" | "var" | "type")
}

/// The definition inside it starts where it does.
fn is_wrapper(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "export_statement"
            | "decorated_definition"
            | "lexical_declaration"
            | "variable_declaration"
            | "type_declaration"
            | "expression_statement"
    )
}

fn definition(language: Language, text: &str, node: Node<'_>, role: Role, start: usize) -> Option<Definition> {
    let field = |name: &str| node.child_by_field_name(name);
    let (mut kind, name, body) = match role {
        Role::Definition(kind) => (kind, name_of(node)?, field("body")),
        Role::Binding => {
            let value = field("value").filter(|value| is_function(*value))?;
            (DefinitionKind::Function, field("name").or_else(|| field("property"))?, value.child_by_field_name("body"))
        }
        _ => {
            let callee = &text[field("function")?.byte_range()];
            let kind = match callee.split(['.', '(']).next()? {
                "test" | "it" | "xit" | "xtest" | "fit" => DefinitionKind::Test,
                "describe" | "suite" | "xdescribe" | "fdescribe" => DefinitionKind::Module,
                _ => return None,
            };
            let title = field("arguments")?.named_child(0)?;
            (kind, title.kind().ends_with("string").then_some(title)?, Some(title.next_named_sibling()?))
        }
    };
    if node.has_error() {
        return None;
    }
    let written = text[name.byte_range()].trim_matches(['"', '\'', '`']);
    if kind == DefinitionKind::Function && language.is_test(written, &text[start..name.start_byte()]) {
        kind = DefinitionKind::Test;
    }
    let signature = name.start_byte()..body.map_or(name.end_byte(), |body| body.start_byte());
    Some(Definition { name: written.to_owned(), kind, range: start..node.end_byte(), signature, parent: None })
}

fn name_of(node: Node<'_>) -> Option<Node<'_>> {
    // In C the name lies within its pointers and parameters.
    let declared = std::iter::successors(Some(node), |outer| outer.child_by_field_name("declarator")).skip(1).last();
    node.child_by_field_name("name").or(declared).or_else(|| node.child_by_field_name("type"))
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}
