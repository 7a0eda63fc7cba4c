//! Colours for PowerShell, whose grammar needs a regex engine in C.

use std::ops::Range;

use crate::syntax::Token;

const KEYWORDS: [&str; 24] = [
    "begin", "break", "catch", "class", "continue", "do", "else", "elseif", "end", "exit", "finally", "for", "foreach",
    "function", "if", "in", "param", "process", "return", "switch", "throw", "trap", "try", "while",
];

/// What opens and closes each, the longest opener first.
const SPANS: [(&str, &str, Token); 6] = [
    ("<#", "#>", Token::Comment),
    ("@\"", "\n\"@", Token::String),
    ("@'", "\n'@", Token::String),
    ("#", "\n", Token::Comment),
    ("\"", "\"", Token::String),
    ("'", "'", Token::String),
];

pub fn tokens(code: &str) -> Vec<(Range<usize>, Token)> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < code.len() {
        let (length, token) = first_token(&code[at..]);
        tokens.extend(token.map(|token| (at..at + length, token)));
        at += length;
    }
    tokens
}

/// With its length.
fn first_token(code: &str) -> (usize, Option<Token>) {
    if let Some((opener, closer, token)) = SPANS.into_iter().find(|(opener, ..)| code.starts_with(opener)) {
        let inside = &code[opener.len()..];
        let is_escaped = |at: usize| closer == "\"" && inside[..at].ends_with('`');
        let end = inside.match_indices(closer).find(|(at, _)| !is_escaped(*at));
        return (end.map_or(code.len(), |(at, _)| opener.len() + at + closer.len()), Some(token));
    }
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-' | '$');
    let word = &code[..code.find(|character| !is_in_word(character)).unwrap_or(code.len())];
    let token = match word.chars().next() {
        None => return (code.ceil_char_boundary(1), None),
        Some('$' | '0'..='9') => Some(Token::Constant),
        _ if KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)) => Some(Token::Keyword),
        Some(first) => (first != '-' && word.contains('-')).then_some(Token::Function),
    };
    (word.len(), token)
}
