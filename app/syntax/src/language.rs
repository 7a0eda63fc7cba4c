//! The languages that have a grammar, and what each grammar calls the things that an outline lists.

use tree_sitter::Node;

use crate::outline::DefinitionKind;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Go,
    Java,
    JavaScript,
    Python,
    Rust,
    Swift,
    Tsx,
    TypeScript,
}

/// What a node of the tree is to an outline.
#[derive(Clone, Copy)]
pub enum Role {
    Definition(DefinitionKind),
    /// It binds a name, which is a function if its value is one.
    Binding,
    /// In JavaScript, it may declare a test.
    Call,
    Import,
    Comment,
    String,
    Reference,
}

impl Language {
    /// From a file's extension, or the program that its `#!` line names.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "c" | "h" => Self::C,
            "go" => Self::Go,
            "java" => Self::Java,
            "js" | "jsx" | "mjs" | "cjs" | "node" => Self::JavaScript,
            "py" | "pyi" | "python" | "python3" => Self::Python,
            "rs" => Self::Rust,
            "swift" => Self::Swift,
            "tsx" => Self::Tsx,
            "ts" | "mts" | "cts" => Self::TypeScript,
            _ => return None,
        })
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Swift => tree_sitter_swift::LANGUAGE,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        }
        .into()
    }

    /// The grammars use one name for one thing, so a single table serves them all.
    pub fn role_of(self, node: Node<'_>) -> Option<Role> {
        let is_script = matches!(self, Self::JavaScript | Self::Tsx | Self::TypeScript);
        Some(match node.kind() {
            "identifier"
            | "simple_identifier"
            | "type_identifier"
            | "field_identifier"
            | "property_identifier"
            | "package_identifier"
            | "shorthand_field_identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern"
            | "private_property_identifier" => Role::Reference,
            "comment" | "line_comment" | "block_comment" | "multiline_comment" => Role::Comment,
            "string"
            | "template_string"
            | "regex"
            | "string_literal"
            | "raw_string_literal"
            | "interpreted_string_literal"
            | "line_string_literal"
            | "multi_line_string_literal" => Role::String,
            // A string that stands alone is a docstring.
            "expression_statement"
                if self == Self::Python
                    && node.child(0).is_some_and(|own| own.kind() == "string")
                    && node.child_count() == 1 =>
            {
                Role::Comment
            }
            "function_definition"
            | "function_declaration"
            | "function_item"
            | "generator_function_declaration"
            | "method_declaration"
            | "method_definition"
            | "constructor_declaration"
            | "init_declaration"
            | "macro_definition"
            | "preproc_function_def" => Role::Definition(DefinitionKind::Function),
            "class_definition"
            | "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "protocol_declaration"
            | "record_declaration"
            | "enum_declaration"
            | "type_alias_declaration"
            | "typealias_declaration"
            | "type_spec"
            | "type_definition"
            | "struct_item"
            | "enum_item"
            | "union_item"
            | "trait_item"
            | "type_item"
            | "impl_item" => Role::Definition(DefinitionKind::Type),
            "struct_specifier" | "enum_specifier" | "union_specifier" if node.child_by_field_name("body").is_some() => {
                Role::Definition(DefinitionKind::Type)
            }
            "mod_item" | "internal_module" => Role::Definition(DefinitionKind::Module),
            "variable_declarator" | "public_field_definition" | "field_definition" if is_script => Role::Binding,
            "call_expression" if is_script => Role::Call,
            "import_statement"
            | "import_from_statement"
            | "import_declaration"
            | "use_declaration"
            | "extern_crate_declaration"
            | "preproc_include" => Role::Import,
            _ => return None,
        })
    }

    /// Whether the usual runners take a function for a test. `lead` is its source before its name, with its attributes.
    pub fn is_test(self, name: &str, lead: &str) -> bool {
        let mut attributes = lead.lines().map(str::trim_start).flat_map(|line| line.split_inclusive([']', ' ', '(']));
        match self {
            Self::Go => ["Test", "Benchmark", "Fuzz", "Example"].iter().any(|start| {
                name.strip_prefix(start).is_some_and(|rest| !rest.starts_with(char::is_lowercase) && rest != "Main")
            }),
            Self::Python | Self::C => name.starts_with("test"),
            Self::Rust => {
                attributes.any(|word| word.starts_with("#[") && word.trim_end_matches([']', '(']).ends_with("test"))
            }
            Self::Java => {
                attributes.any(|word| word.starts_with('@') && word.trim_end_matches([' ', '(']).ends_with("Test"))
            }
            Self::Swift => name.starts_with("test") || attributes.any(|word| word.starts_with("@Test")),
            Self::JavaScript | Self::Tsx | Self::TypeScript => false,
        }
    }
}
