//! What the agent has said with its request, as Markdown whose places lead into the review.

use std::collections::HashMap;
use std::path::Path;

use egui::{Frame, Margin, Ui};
use mindle_agents::Awaiting;
use mindle_review::SetView;
use mindle_sidecar::Id;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::cards::{Bodies, CardIntent, FileContext};
use crate::intent::Intent;
use crate::panes::page::files::Files;
use crate::shared::Shared;

#[derive(Default)]
pub struct Messages {
    bodies: Bodies,
    /// Each request's message with its links, by the request and the number of files that it was made for.
    linked: HashMap<(Id, usize), String>,
}

/// Those for this branch that have a message.
pub fn requests<'a>(set: &'a SetView, shared: &'a Shared) -> impl Iterator<Item = &'a Awaiting> {
    let all = shared.reviews_of(&set.whole);
    all.filter(|request| !request.message.trim().is_empty() && request.record.is_none_or(|own| own == set.review))
}

impl Messages {
    pub fn selected_text(&self) -> Option<&str> {
        self.bodies.selected_text()
    }

    pub fn show(&mut self, ui: &mut Ui, files: &Files, set: &SetView, shared: &Shared, intents: &mut Vec<Intent>) {
        let mut known = std::mem::take(&mut self.linked);
        for request in requests(set, shared) {
            let key = (request.id, files.all.len());
            let is_in_set = |name: &str| files.index_of(&set.folder.join(Path::new(name))).is_some();
            let text = known.remove(&key).unwrap_or_else(|| with_links(&request.message, is_in_set));
            let file = FileContext { view: &set.whole, shared };
            let frame = Frame::new().inner_margin(Margin::symmetric(6, 6));
            if let Some(CardIntent::FollowLink(link)) =
                frame.show(ui, |ui| self.bodies.show(ui, file, request.id, &text)).inner
            {
                intents.push(Intent::FollowLink(set.whole.clone(), link));
            }
            self.linked.insert(key, text);
        }
        self.bodies.forget_unused();
    }
}

/// Makes a link of each word that names a file of the set, with or without its line, unless it is in a fence or a link.
fn with_links(message: &str, is_in_set: impl Fn(&str) -> bool) -> String {
    let mut linked = String::new();
    let mut is_fenced = false;
    for line in message.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        let (mut ticks, mut brackets) = (0, 0);
        for word in line.split_inclusive(char::is_whitespace) {
            let rest = word.trim_start_matches(['(', '*']);
            let core = rest.trim_end().trim_end_matches([')', '*', '.', ',', ';', ':', '!', '?']);
            let place = core.strip_prefix('`').and_then(|own| own.strip_suffix('`')).unwrap_or(core);
            let (name, line) = place.split_once(':').unwrap_or((place, ""));
            let is_free = !is_fenced && ticks % 2 == 0 && brackets == 0;
            if is_free
                && name.contains(['.', '/'])
                && line.chars().all(|sign| sign.is_ascii_digit() || sign == '-')
                && is_in_set(name)
            {
                let fragment = if line.is_empty() { String::new() } else { format!("#L{line}") };
                let target = utf8_percent_encode(name, NON_ALPHANUMERIC);
                linked +=
                    &format!("{}[{core}]({target}{fragment}){}", &word[..word.len() - rest.len()], &rest[core.len()..]);
            } else {
                linked += word;
            }
            ticks += word.matches('`').count();
            brackets = (brackets + word.matches('[').count()).saturating_sub(word.matches(']').count());
        }
    }
    linked
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_place_becomes_a_link_unless_it_is_in_one_or_in_code() {
        let linked = |message: &str| super::with_links(message, |name| name == "a/b.py");

        assert_eq!(linked("See a/b.py:7, (`a/b.py`).\n"), "See [a/b.py:7](a%2Fb%2Epy#L7), ([`a/b.py`](a%2Fb%2Epy)).\n");
        for plain in ["[the a/b.py file](x)", "`cat a/b.py now`", "```\na/b.py\n```", "c.py:3", "a/b.py:main"] {
            assert_eq!(linked(plain), plain);
        }
    }
}
