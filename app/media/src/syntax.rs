//! Sorts code into a few kinds of token, which each theme colours in its own way.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::Cancel;

/// A longer line is minified, and can take the grammars' patterns minutes, so it stays plain.
const MAX_LINE_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    Keyword,
    String,
    Constant,
    Function,
    Type,
    Inserted,
    Deleted,
}

/// The first that fits a scope decides; `None` is plain text.
const KINDS: [(&str, Option<Token>); 22] = [
    ("comment", Some(Token::Comment)),
    ("markup.inserted", Some(Token::Inserted)),
    ("markup.deleted", Some(Token::Deleted)),
    ("markup.heading", Some(Token::Keyword)),
    ("meta.diff", Some(Token::Comment)),
    ("meta.interpolation", None),
    ("string.unquoted", None),
    ("string", Some(Token::String)),
    ("constant", Some(Token::Constant)),
    ("keyword.operator.word", Some(Token::Keyword)),
    ("keyword.operator", None),
    ("keyword", Some(Token::Keyword)),
    ("storage", Some(Token::Keyword)),
    ("variable.language", Some(Token::Keyword)),
    ("entity.name.function", Some(Token::Function)),
    ("variable.function", Some(Token::Function)),
    ("support.function", Some(Token::Function)),
    ("support.macro", Some(Token::Function)),
    ("entity.name.tag", Some(Token::Function)),
    ("entity", Some(Token::Type)),
    ("support", Some(Token::Type)),
    ("meta.mapping.key", Some(Token::Function)),
];

/// The coloured ranges of `code` in order; none for a language that is not known.
pub fn tokens(language: &str, code: &str, cancel: &Cancel) -> Vec<(Range<usize>, Token)> {
    static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
    if matches!(language, "ps1" | "psm1" | "psd1" | "powershell" | "pwsh") {
        return crate::powershell::tokens(code);
    }
    let Some(grammar) = GRAMMARS.find_syntax_by_token(usual_name(language)) else { return Vec::new() };
    let kinds: Vec<_> = KINDS.iter().filter_map(|(scope, token)| Some((Scope::new(scope).ok()?, *token))).collect();
    let kind_of = |scope: &Scope| kinds.iter().find(|(kind, _)| kind.is_prefix_of(*scope)).map(|kind| kind.1);

    let mut state = ParseState::new(grammar);
    let mut stack = ScopeStack::new();
    let mut start = 0;
    let mut tokens: Vec<(Range<usize>, Token)> = Vec::new();
    for line in code.split('\n').take_while(|_| !cancel.is_cancelled()) {
        if line.len() > MAX_LINE_BYTES {
            start += line.len() + 1;
            continue;
        }
        let ended = format!("{line}\n");
        let Ok(changes) = state.parse_line(&ended, &GRAMMARS) else { break };
        for (range, change) in ScopeRangeIterator::new(&changes, &ended) {
            if stack.apply(change).is_err() {
                return tokens;
            }
            let range = start + range.start..start + range.end.min(line.len());
            match (stack.scopes.iter().rev().find_map(kind_of).flatten(), tokens.last_mut()) {
                _ if range.is_empty() => {}
                (Some(token), Some(last)) if (last.0.end, last.1) == (range.start, token) => last.0.end = range.end,
                (token, _) => tokens.extend(token.map(|token| (range, token))),
            }
        }
        start += ended.len();
    }
    tokens
}

/// The licences of the grammars, in Markdown.
pub fn grammar_licences() -> String {
    two_face::acknowledgement::listing().to_md()
}

fn usual_name(language: &str) -> &str {
    match language {
        "shell" | "console" | "shell-session" | "shellscript" | "terminal" => "bash",
        "jsonc" | "json5" | "jsonl" => "json",
        "jsx" | "mjs" | "cjs" => "tsx",
        "golang" => "go",
        "csharp" => "cs",
        "objc" => "m",
        "docker" => "dockerfile",
        "python3" => "python",
        "node" => "js",
        "containerfile" => "dockerfile",
        "gemfile" | "rakefile" => "ruby",
        "cmakelists" => "cmake",
        "jenkinsfile" => "groovy",
        "procfile" => "yaml",
        "codeowners" | "owners" => "gitignore",
        "justfile" => "makefile",
        "build" | "workspace" | "tiltfile" => "python",
        other => other,
    }
}
