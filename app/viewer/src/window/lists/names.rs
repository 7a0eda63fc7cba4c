//! A name's definitions, with their first lines, and the lines of the project that have it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Frame, Ui};
use mindle_document::LineChanges;
use mindle_finder::Hit;
use mindle_typeset::look::{Face, Family};

use super::ListIntent;
use super::rows::{self, Rows};
use crate::panes::file::in_hand::Name;
use crate::panes::review::ReviewPane;
use crate::shared::{Destination, Shared};
use crate::widgets::{label, one_marked_line, wrapped};
use crate::window::menus::name_of;
use crate::window::name_search::{Found, NameSearch};

const ROW_HEIGHT: f32 = 24.0;
const TITLE_HEIGHT: f32 = 28.0;
const CODE_FACE: Face = Face::new(Family::Mono, 11.5);

pub struct NameList {
    name: Name,
    pub(super) search: NameSearch,
    /// Of each file of the review, as it is on disk.
    changes: HashMap<PathBuf, Arc<LineChanges>>,
    /// With how much had been found when they were made.
    rows: (Vec<Row>, [usize; 4]),
    current: Option<usize>,
}

struct Row {
    title: Option<String>,
    path: PathBuf,
    line: usize,
    words: String,
    /// Where the name is in the words of a reference.
    marked: Option<std::ops::Range<usize>>,
}

impl NameList {
    pub fn new(ctx: &Context, name: Name, pane: Option<&ReviewPane>, shared: &Shared) -> Self {
        let pane = pane.filter(|pane| pane.set().is_none_or(|set| set.listing.is_of_working_tree()));
        let changes = pane.iter().flat_map(|pane| pane.review.files()).filter_map(|row| {
            let told = row.told.as_ref().or_else(|| Some(row.comparison()?.told()))?;
            Some((row.entry.path.clone(), told.lines.clone()?))
        });
        let search = NameSearch::start(ctx, name.clone(), shared);
        Self { name, search, changes: changes.collect(), rows: Default::default(), current: None }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> Option<ListIntent> {
        let (theme, found) = (shared.theme, self.search.found());
        let progress = [found.definitions.len(), found.uses.len(), found.uses_of_replaced.len(), found.is_done.into()];
        if progress != self.rows.1 {
            self.rows = (self.rows_of(&found), progress);
        }
        let remark = match found.definitions.len() {
            _ if !found.is_done => "Searching…",
            _ if found.is_cut => "Matched by name. There are more than are listed.",
            0 => "Matched by name. No function or type has it.",
            1 => "Matched by name.",
            _ => "Matched by name, so any of these definitions may be the one.",
        };
        drop(found);
        let closes = rows::head(ui, &self.name.name, |_| ());
        Frame::new().inner_margin([16, 0]).show(ui, |ui| wrapped(ui, remark, Face::SMALL, theme.muted));
        let all = &self.rows.0;
        let chosen = rows::step(ui, self.current, all.len());
        self.current = chosen.or(self.current);
        let lead = |index: usize| if all[index].title.is_some() { TITLE_HEIGHT } else { 0.0 };
        let rows = Rows {
            count: all.len(),
            height: ROW_HEIGHT,
            lead: &lead,
            current: self.current,
            reveals_current: chosen.is_some(),
        };
        let clicked = rows.show(ui, |ui, index, is_above| {
            let row = &all[index];
            match (&row.title, &row.marked) {
                (Some(title), _) if is_above => label(ui, title, Face::SMALL.weight(600.0), theme.muted),
                (_, Some(marked)) => {
                    let number = |ui: &mut Ui| label(ui, &row.line.to_string(), Face::SMALL, theme.muted);
                    crate::widgets::row(ui, 16.0, number, |ui| one_marked_line(ui, &row.words, marked.clone()))
                }
                (_, None) => label(ui, &row.words, CODE_FACE, theme.text),
            };
            format!("{}:{}: {}", name_of(&row.path), row.line, row.words.trim())
        });
        self.current = clicked.or(self.current);
        let go_to = |row: &Row| {
            let source = row.marked.clone().map_or("", |marked| &row.words[marked]).to_owned();
            let destination = if source.is_empty() {
                Destination::Fragment(Some(format!("L{}", row.line)))
            } else {
                Destination::Source { line: row.line, source }
            };
            ListIntent::Show(row.path.clone(), destination)
        };
        if closes { Some(ListIntent::Close) } else { clicked.or(chosen).map(|index| go_to(&all[index])) }
    }

    fn rows_of(&self, found: &Found) -> Vec<Row> {
        let mut rows = Vec::new();
        for own in &found.definitions {
            let mut title = Some(format!("Defined in {}:{}", name_of(&own.path), own.line));
            for (line, words) in (own.line..).zip(&own.lines) {
                rows.push(Row {
                    title: title.take(),
                    path: own.path.clone(),
                    line,
                    words: words.clone(),
                    marked: None,
                });
            }
        }
        let defining: HashSet<_> = found.definitions.iter().map(|own| (&own.path, own.line)).collect();
        let uses = found.uses.iter().filter(|hit| !defining.contains(&(&hit.path, hit.line)));
        let (changed, others): (Vec<_>, Vec<_>) = uses.partition(|hit| self.is_changed(hit));
        let replaced = self.name.replaced.as_deref().unwrap_or_default();
        let rest = if replaced == self.name.name { "Left unchanged" } else { "Unchanged" };
        let left_behind = (format!("Still “{replaced}”"), found.uses_of_replaced.iter().collect());
        for (group, hits) in [left_behind, ("In the change".to_owned(), changed), (rest.to_owned(), others)] {
            for of_file in hits.chunk_by(|one: &&Hit, next| one.path == next.path) {
                let name = &of_file[0].name;
                let mut title =
                    Some(if self.changes.is_empty() { name.clone() } else { format!("{group} · {}", end_of(name)) });
                for Hit { path, line, excerpt, within, .. } in of_file {
                    rows.push(Row {
                        title: title.take(),
                        path: path.clone(),
                        line: *line,
                        words: excerpt.clone(),
                        marked: Some(within.clone()),
                    });
                }
            }
        }
        rows
    }

    fn is_changed(&self, hit: &Hit) -> bool {
        self.changes.get(&hit.path).is_some_and(|lines| {
            lines
                .runs
                .get(lines.runs.partition_point(|run| run.after.end < hit.line))
                .is_some_and(|run| run.after.start < hit.line)
        })
    }
}

/// The file with its own folder.
fn end_of(name: &str) -> &str {
    name.rmatch_indices('/').nth(1).map_or(name, |(at, _)| &name[at + 1..])
}
