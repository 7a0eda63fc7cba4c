//! Cuts a shell line into its simple commands. It expands nothing.

use std::iter::Peekable;
use std::str::Chars;

/// These start another command, which comes after their own options.
const WRAPPERS: [&str; 21] = [
    "!",
    "{",
    "do",
    "then",
    "else",
    "if",
    "time",
    "env",
    "exec",
    "command",
    "nice",
    "nohup",
    "sudo",
    "timeout",
    "gtimeout",
    "stdbuf",
    "xvfb-run",
    "npx",
    "bunx",
    "uvx",
    "cross-env",
];
/// These do after `run` or `exec`.
const LAUNCHERS: [&str; 11] =
    ["uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda", "bundle", "coverage", "mise", "rye"];
const SHELLS: [&str; 3] = ["sh", "bash", "zsh"];

#[derive(Debug, PartialEq)]
pub struct Simple {
    /// As it was typed.
    pub program: String,
    pub arguments: Vec<String>,
    /// Its output goes to a file that may be the project's.
    pub writes_a_file: bool,
}

impl Simple {
    pub fn name(&self) -> &str {
        self.program.rsplit('/').next().unwrap_or_default()
    }
}

/// In the order in which they stand, without the variables, wrappers and redirections around each.
pub fn commands_in(line: &str) -> Vec<Simple> {
    let mut all = Vec::new();
    for simple in pieces_of(line).iter().filter_map(|piece| parse(shlex::split(piece)?)) {
        match &simple.arguments[..] {
            [option, script, ..]
                if SHELLS.contains(&simple.name()) && option.starts_with('-') && option.ends_with('c') =>
            {
                all.extend(commands_in(script));
            }
            _ => all.push(simple),
        }
    }
    all
}

/// What stands between the operators. A here-document is only text, whatever it holds.
fn pieces_of(line: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    let mut letters = line.chars().peekable();
    let mut quote = None;
    let mut end_of_document = None;
    while let Some(letter) = letters.next() {
        let piece = pieces.last_mut().expect("it starts with one");
        match letter {
            '\\' if quote != Some('\'') => piece.extend([letter].into_iter().chain(letters.next())),
            _ if quote.is_some() => {
                quote.take_if(|quote| *quote == letter);
                piece.push(letter);
            }
            '\'' | '"' => {
                quote = Some(letter);
                piece.push(letter);
            }
            '#' if piece.is_empty() || piece.ends_with(' ') => while letters.next_if(|next| *next != '\n').is_some() {},
            '<' if letters.next_if_eq(&'<').is_some() && letters.next_if_eq(&'<').is_none() => {
                end_of_document = Some(delimiter(&mut letters));
            }
            '&' if piece.ends_with('>') || letters.peek() == Some(&'>') => piece.push(letter),
            ';' | '&' | '|' | '(' | ')' | '`' | '\n' => {
                if let Some(end) = end_of_document.take_if(|_| letter == '\n') {
                    while letters.peek().is_some()
                        && letters.by_ref().take_while(|next| *next != '\n').collect::<String>().trim() != end
                    {
                    }
                }
                pieces.push(String::new());
            }
            _ => piece.push(letter),
        }
    }
    pieces
}

fn delimiter(letters: &mut Peekable<Chars<'_>>) -> String {
    while letters.next_if(|next| matches!(next, ' ' | '-' | '\'' | '"')).is_some() {}
    let word = std::iter::from_fn(|| letters.next_if(|next| next.is_alphanumeric() || *next == '_')).collect();
    letters.next_if(|next| matches!(next, '\'' | '"'));
    word
}

fn parse(words: Vec<String>) -> Option<Simple> {
    let mut plain = Vec::new();
    let mut writes_a_file = false;
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let Some(target) = word.trim_start_matches(['1', '2', '&']).strip_prefix('>') else {
            plain.push(word);
            continue;
        };
        let target = Some(target.trim_start_matches('>').to_owned())
            .filter(|target| !target.is_empty())
            .or_else(|| words.next())?;
        writes_a_file |= !["&", "/dev/", "/tmp/"].iter().any(|elsewhere| target.starts_with(elsewhere));
    }
    let mut rest = &plain[..];
    loop {
        // A variable, or a wrapper's option or number.
        let is_no_program =
            |word: &str| word.contains('=') || word.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        rest = match rest {
            [option, _, after @ ..]
                if matches!(&**option, "--with" | "--extra" | "--group" | "--python" | "-n" | "-u") =>
            {
                after
            }
            [first, after @ ..] if WRAPPERS.contains(&&**first) || is_no_program(first) => after,
            [first, verb, after @ ..] if LAUNCHERS.contains(&&**first) && matches!(&**verb, "run" | "exec") => after,
            [first, verb, after @ ..]
                if matches!(&**first, "npm" | "pnpm" | "yarn") && matches!(&**verb, "exec" | "dlx") =>
            {
                after
            }
            _ => break,
        };
    }
    let (program, arguments) = rest.split_first()?;
    Some(Simple { program: program.clone(), arguments: arguments.to_vec(), writes_a_file })
}
