//! The blocks as a screen reader meets them: lists, links, added and removed words, and text that a caret can be in.

use std::ops::Range;

use egui::accesskit::{Node, Role, TextPosition, TextSelection};
use egui::{Id, Rect, Sense, Ui, UiBuilder};
use mindle_document::{BlockKind, ContainerKind};

use super::Flow;

/// A run's words are counted in bytes of one.
const MAX_RUN_CHARS: usize = 250;

/// What has been put in the tree in this pass.
#[derive(Default)]
pub struct Spoken {
    pass: u64,
    /// The last list at each depth, by the node around it.
    lists: Vec<(Id, Id)>,
    runs: Vec<(Range<usize>, Id)>,
}

fn add_node(ui: &mut Ui, (parent, id): (Id, Id), rect: Rect, role: Role, fill: impl FnOnce(&mut Node)) -> Id {
    // Only a `Ui` can be given a parent.
    let builder = UiBuilder::new().scope_id(id.with("around")).accessibility_parent(parent).max_rect(rect);
    ui.new_child(builder).interact(rect, id, Sense::hover());
    ui.accesskit_node_builder(id, |node| {
        node.set_role(role);
        let [x0, y0, x1, y1] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
        fill(node);
    });
    id
}

impl Flow {
    /// Puts a block in the accessibility tree under `page`, if anyone has asked for that. Blocks must come from the top.
    pub fn describe(&mut self, ui: &mut Ui, page: Id, index: usize, rect: Rect) -> Option<Id> {
        ui.accesskit_node_builder(egui::accesskit_root_id(), |_| ())?;
        let is_first = self.spoken.pass != ui.cumulative_pass_nr() + 1;
        if is_first {
            self.spoken = Spoken { pass: ui.cumulative_pass_nr() + 1, ..Spoken::default() };
        }
        let document = self.document.clone();
        let (block, id) = (&document.blocks()[index], page.with(index));
        let words = &document.reading()[block.text.clone()];
        let mut parent = self.describe_containers(ui, page, (index, is_first), rect);
        if self.is_removed {
            parent = add_node(ui, (ui.unique_id(), id.with("removed")), rect, Role::ContentDeletion, |node| {
                node.set_label("Removed")
            });
        }
        match block.kind {
            BlockKind::Heading(level) => add_node(ui, (parent, id), rect, Role::Heading, |node| {
                node.set_label(words);
                node.set_level(level.into());
            }),
            _ => add_node(ui, (parent, id), rect, Role::Label, |node| node.set_value(words)),
        };
        self.describe_words(ui, id, block.text.clone(), rect);
        Some(id)
    }

    /// Returns the innermost.
    fn describe_containers(&mut self, ui: &mut Ui, page: Id, (index, is_first): (usize, bool), rect: Rect) -> Id {
        let document = self.document.clone();
        let mut containers: Vec<_> =
            document.containers(&document.blocks()[index]).filter(|_| !self.is_removed).collect();
        containers.reverse();
        let (mut parent, mut lists) = (page, Vec::new());
        for (depth, container) in containers.into_iter().enumerate() {
            let (id, is_new) =
                (page.with(("container", depth, container.blocks.start)), is_first || container.blocks.start == index);
            let role = match container.kind {
                ContainerKind::Item { .. } => {
                    let known = self.spoken.lists.iter().find(|(around, _)| *around == parent).map(|(_, list)| *list);
                    let list =
                        known.unwrap_or_else(|| add_node(ui, (parent, id.with("list")), rect, Role::List, |_| ()));
                    lists.push((std::mem::replace(&mut parent, list), list));
                    Role::ListItem
                }
                ContainerKind::Quote(_) => Role::Blockquote,
                ContainerKind::Footnote(_) => Role::DocFootnote,
                ContainerKind::Fold { .. } => Role::Details,
            };
            parent = if is_new { add_node(ui, (parent, id), rect, role, |_| ()) } else { id };
        }
        self.spoken.lists = lists;
        parent
    }

    fn describe_words(&mut self, ui: &mut Ui, block: Id, text: Range<usize>, rect: Rect) {
        let (document, changes) = (self.document.clone(), self.changes.clone());
        let hunks = changes.as_ref().map_or(&[][..], |changes| changes.near(&text).1);
        let added: Vec<_> = hunks.iter().flat_map(|hunk| &hunk.insertions).collect();
        let mut removed: Vec<_> = hunks.iter().flat_map(|hunk| &hunk.deletions).collect();
        removed.retain(|own| !own.is_whole && (text.start..=text.end).contains(&own.at));
        let mut cuts: Vec<_> = document.runs(&text).iter().flat_map(|run| [run.text().start, run.text().end]).collect();
        cuts.extend(added.iter().flat_map(|own| [own.start, own.end]).chain(removed.iter().map(|own| own.at)));
        cuts.retain(|cut| text.contains(cut));
        cuts.extend([text.start, text.end]);
        cuts.sort_unstable();
        cuts.dedup();
        let kind_at = |at: usize| (document.link_at(at), added.iter().any(|own| own.contains(&at)));
        cuts.dedup_by(|next, first| {
            *next < text.end && kind_at(*next) == kind_at(*first) && removed.iter().all(|own| own.at != *next)
        });
        for (number, &start) in cuts.iter().enumerate() {
            for own in removed.iter().filter(|own| own.at == start) {
                let words = changes.as_ref().map_or("", |changes| &changes.before.reading()[own.text.clone()]);
                let id = block.with(("removed", own.text.start));
                add_node(ui, (block, id), rect, Role::ContentDeletion, |node| {
                    node.set_label(format!("Removed: {words}"))
                });
            }
            let Some(&end) = cuts.get(number + 1) else { break };
            let ((link, is_added), words, mut parent) = (kind_at(start), &document.reading()[start..end], block);
            if is_added {
                let label = |node: &mut Node| node.set_label(format!("Added: {words}"));
                parent = add_node(ui, (parent, block.with(("added", start))), rect, Role::ContentInsertion, label);
            }
            if let Some(link) = link {
                parent = add_node(ui, (parent, block.with(("link", start))), rect, Role::Link, |node| {
                    node.set_label(words);
                    node.set_url(link);
                });
            }
            self.describe_runs(ui, parent, start..end, rect);
        }
        // The end of its line, without which the next block would run on.
        self.describe_runs(ui, block, text.end..document.reading().ceil_char_boundary(text.end + 1), rect);
    }

    fn describe_runs(&mut self, ui: &mut Ui, parent: Id, text: Range<usize>, rect: Rect) {
        let words = &self.document.reading()[text.clone()];
        let mut starts: Vec<_> = words.char_indices().step_by(MAX_RUN_CHARS).map(|(at, _)| at).collect();
        starts.push(words.len());
        for ends in starts.windows(2) {
            let (own, range) = (&words[ends[0]..ends[1]], text.start + ends[0]..text.start + ends[1]);
            let before = [' '].into_iter().chain(own.chars());
            let word_starts = (0..=u8::MAX)
                .zip(before.zip(own.chars()))
                .filter(|(_, (last, own))| last.is_whitespace() && !own.is_whitespace());
            let id = add_node(ui, (parent, parent.with(("run", range.start))), rect, Role::TextRun, |node| {
                node.set_value(own);
                node.set_character_lengths(own.chars().map(|letter| letter.len_utf8() as u8).collect::<Vec<_>>());
                node.set_word_starts(word_starts.map(|(index, _)| index).collect::<Vec<_>>());
            });
            self.spoken.runs.push((range, id));
        }
    }

    /// After the blocks that hold its ends.
    pub fn describe_selection(&self, ui: &Ui, page: Id, selection: &Range<usize>) -> Option<()> {
        let position = |offset: usize| {
            let (range, id) =
                self.spoken.runs.iter().rfind(|(range, _)| range.start <= offset && offset <= range.end)?;
            Some(TextPosition {
                node: id.accesskit_id(),
                character_index: self.document.reading().get(range.start..offset)?.chars().count(),
            })
        };
        let (anchor, focus) = position(selection.start)
            .zip(position(selection.end))
            .filter(|_| self.spoken.pass == ui.cumulative_pass_nr() + 1)?;
        ui.accesskit_node_builder(page, |node| node.set_text_selection(TextSelection { anchor, focus }))
    }
}
