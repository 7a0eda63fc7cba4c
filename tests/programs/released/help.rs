//! Reads a command's grammar from its `--help`.

use std::process::Command;

use super::record::Observed;

/// Notes the arguments and flags of the command that `words` name, and of every subcommand under it.
pub fn observe(observed: &mut Observed, program: &dyn Fn() -> Command, words: &[&str]) {
    let output = program().args(&words[1..]).arg("--help").output().unwrap();
    assert!(output.status.success(), "{words:?} is gone");
    let help = String::from_utf8(output.stdout).unwrap();
    let subject = words.join(" ");
    let mut section = "";
    let mut argument = String::new();
    let mut position = 0;
    for line in help.lines() {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        if text.is_empty() {
            continue;
        }
        if let Some(usage) = line.strip_prefix("Usage: ") {
            for flag in usage.split(' ').filter(|word| word.starts_with("--")) {
                observed.requirement(&subject, flag);
            }
        }
        if indent == 0 {
            section = line;
            continue;
        }
        // Descriptions stand after two spaces, or on lines of their own that are indented further.
        let head = text.split("  ").next().unwrap();
        match section {
            "Commands:" if indent == 2 && head != "help" => {
                let mut subcommand = words.to_vec();
                subcommand.push(head);
                observe(observed, program, &subcommand);
            }
            "Arguments:" if indent == 2 => {
                position += 1;
                argument = format!("argument {position}");
                observed.fact(&subject, &argument, if head.ends_with("...") { "values" } else { "value" });
                if head.starts_with('<') {
                    observed.requirement(&subject, &argument);
                }
            }
            "Options:" if indent <= 6 => {
                for flag in head.split([' ', ',']).filter(|word| word.starts_with('-')) {
                    observed.fact(&subject, flag, if head.contains('<') { "value" } else { "switch" });
                    argument = flag.to_owned();
                }
            }
            _ => {}
        }
        if let Some(default) = bracketed(text, "[default: ") {
            observed.fact(&subject, &format!("{argument} by default"), default);
        }
        if let Some(choices) = bracketed(text, "[possible values: ") {
            for choice in choices.split(", ") {
                observed.fact(&subject, &format!("{argument} = {choice}"), "yes");
            }
        }
    }
}

fn bracketed<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(opening)?;
    rest.split(']').next()
}
