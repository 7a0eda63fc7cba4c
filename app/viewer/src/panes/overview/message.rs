//! What the agent has said with its request, or an author of a pull request, as Markdown whose places lead into the review.

use std::borrow::Cow;
use std::collections::HashMap;

use egui::{Align, Frame, Layout, Margin, Ui};
use mindle_agents::Awaiting;

use mindle_sidecar::Id;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::actions::UiAction;
use crate::cards::{Bodies, CardIntent, FileContext};
use crate::intent::Intent;
use crate::panes::page::files::Files;
use crate::shared::Shared;
use crate::widgets::{Button, region};

#[derive(Default)]
pub struct Messages {
    bodies: Bodies,
    /// Each request's message with its links, by the request and the number of files that it was made for.
    linked: HashMap<(Id, usize), String>,
    /// Kept until the next press is over, since one on the button for a note clears the selection.
    selected: Option<String>,
}

/// Those for this branch that have a message.
pub fn requests<'a>(files: &'a Files, shared: &'a Shared) -> impl Iterator<Item = &'a Awaiting> {
    let is_for_this_branch =
        |request: &Awaiting| request.record.zip(files.set.as_ref()).is_none_or(|(own, set)| own == set.review);
    let all = files.subject().into_iter().flat_map(|view| shared.reviews_of(view));
    all.filter(move |request| !request.message.trim().is_empty() && is_for_this_branch(request))
}

/// Each with its id.
pub fn all<'a>(files: &'a Files, shared: &'a Shared) -> impl Iterator<Item = (Id, Cow<'a, str>)> {
    let of_author = files.set.as_deref().and_then(|set| set.listing.fetched.as_deref()).map(|fetched| {
        let text = fetched.introduction();
        (Id::of_words(&text), Cow::Owned(text))
    });
    of_author.into_iter().chain(requests(files, shared).map(|request| (request.id, Cow::Borrowed(&*request.message))))
}

/// How a note on some words of a message starts. The message is in no file, so the note is on the whole.
pub fn quotation_of(words: &str) -> String {
    format!("> {}\n\n", words.trim().replace('\n', "\n> "))
}

fn quoted_in(note: &str) -> Option<String> {
    let lines: Vec<_> = note.lines().map_while(|line| line.strip_prefix("> ")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl Messages {
    pub fn selected_text(&self) -> Option<&str> {
        self.selected.as_deref()
    }

    pub fn clear_selection(&mut self) {
        self.selected = None;
        self.bodies.clear_selection();
    }

    pub fn show(&mut self, ui: &mut Ui, files: &Files, shared: &Shared, intents: &mut Vec<Intent>) {
        let Some(view) = files.subject() else { return };
        let mut known = std::mem::take(&mut self.linked);
        let top = ui.cursor().top();
        for (id, message) in all(files, shared) {
            let key = (id, files.all.len());
            let text = known.remove(&key).unwrap_or_else(|| {
                let names: Vec<_> = files.all.iter().map(|file| files.name_of(file.path())).collect();
                with_links(&message, &names)
            });
            let open = view.sidecar.annotations.iter().filter(|note| note.is_open() && note.anchor.is_whole_document());
            let noted: Vec<_> = open.filter_map(|note| quoted_in(&note.note)).collect();
            let frame = Frame::new().inner_margin(Margin { right: 60, ..Margin::symmetric(6, 6) });
            let body = frame.show(ui, |ui| self.bodies.show(ui, FileContext { view, shared }, id, &text, &noted));
            if let Some(CardIntent::FollowLink(link)) = body.inner {
                intents.push(Intent::FollowLink(view.clone(), link));
            }
            self.linked.insert(key, text);
        }
        self.bodies.forget_unused();
        if self.selected.is_some() && !self.linked.is_empty() {
            let area = ui.max_rect().with_min_y(top.max(ui.clip_rect().top()) + 4.0);
            let button = region(ui, "note", area, Layout::top_down(Align::Max)).add(Button::outlined("Note"));
            if button.on_hover_text(UiAction::Note.keys().unwrap_or_default()).clicked() {
                return intents.push(Intent::Act(UiAction::Note));
            }
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.selected = self.bodies.selected_text().map(str::to_owned);
        }
    }
}

/// Makes a link of each word that names one of `names`, or by its end only one, or a line of any other path. Fences and links
/// are left alone.
fn with_links(message: &str, names: &[String]) -> String {
    let mut by_end = HashMap::new();
    for name in names {
        for (at, _) in name.match_indices('/') {
            by_end.entry(&name[at + 1..]).and_modify(|own| *own = None).or_insert(Some(name.as_str()));
        }
    }
    by_end.extend(names.iter().map(|name| (name.as_str(), Some(name.as_str()))));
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
                && let Some(name) = by_end.get(name).copied().unwrap_or_else(|| {
                    Some(name).filter(|name| !line.is_empty() && name.contains('/') && !name.starts_with('/'))
                })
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
        let linked = |message: &str| super::with_links(message, &["a/b.py", "a/c.py", "d/c.py"].map(String::from));

        assert_eq!(linked("See a/b.py:7, (`a/b.py`).\n"), "See [a/b.py:7](a%2Fb%2Epy#L7), ([`a/b.py`](a%2Fb%2Epy)).\n");
        assert_eq!(linked("b.py:2-4 e/f.py:1"), "[b.py:2-4](a%2Fb%2Epy#L2-4) [e/f.py:1](e%2Ff%2Epy#L1)");
        for plain in ["[the a/b.py file](x)", "`cat a/b.py now`", "```\na/b.py\n```", "c.py:3", "a/b.py:main"] {
            assert_eq!(linked(plain), plain);
        }
    }
}
