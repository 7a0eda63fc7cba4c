//! The list of a set's files, with what has happened to each and whether it has been viewed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Align, Color32, Frame, Layout, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_review::{Status, Viewed};
use mindle_survey::Standing;
use mindle_typeset::look::{Face, Theme};

use crate::actions::UiAction;
use crate::panes::file::FilePane;
use crate::panes::file::header::{COUNT_FACE, summary};
use crate::panes::page::files::Files;
use crate::panes::page::{Aim, Jump, Page};
use crate::shared::Shared;
use crate::widgets::{Field, MenuItem, context_menu, icon, label, paint_focus, paint_icon, region, row};

const ROW_HEIGHT: f32 = 28.0;
const INDENT: f32 = 12.0;
/// Fewer are taken in at a glance.
const FILES_FOR_A_FILTER: usize = 8;
const MAX_FUNCTIONS: usize = 12;

#[derive(Default)]
pub struct FileList {
    filter: String,

    closed_folders: HashSet<PathBuf>,
    /// The files whose changed functions are listed.
    open_files: HashSet<PathBuf>,
    /// The current file that it has last scrolled to.
    followed: Option<usize>,
}

/// Each has the index of a file.
#[derive(Clone, Copy, PartialEq)]
enum Row {
    /// That of the file below it.
    Chapter(usize),
    Folder(usize),
    File(usize),
    /// With its index among the file's changed ones.
    Function(usize, usize),
}

impl FileList {
    /// Returns whether the person has gone somewhere.
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page, shared: &Shared) -> bool {
        let area = ui.available_rect_before_wrap();
        let ui = &mut region(ui, "files", area, Layout::top_down(Align::Min));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(6.0);
        let wants_overview = page.overview.height.is_some()
            && ui.add(MenuItem::new("Overview").icon(Icon::ListChecks).lit(page.is_at_overview())).clicked();
        self.show_filter(ui, &page.files);
        let functions = self.functions_of(ui, page, shared);
        let (current, rows) = (page.current_file(), self.rows_of(&page.files, &functions));
        let match_counts: Vec<_> = page.match_counts().filter(|_| page.find.is_open).collect();
        let has_moved = std::mem::replace(&mut self.followed, current) != current;
        let mut chosen = wants_overview.then_some((0, Aim::Overview(0.0)));
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            if let Some(at) =
                current.filter(|_| has_moved).and_then(|own| rows.iter().position(|row| *row == Row::File(own)))
            {
                let corner = ui.cursor().min + vec2(0.0, (at as f32 - shown.start as f32) * ROW_HEIGHT);
                let rect = Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand2(vec2(0.0, ROW_HEIGHT));
                ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
            }
            let files = &page.files;
            for &own in &rows[shown] {
                match own {
                    Row::Chapter(index) => {
                        show_chapter(ui, files.order.chapter_of(files.all[index].path()).unwrap_or_default())
                    }
                    Row::Folder(index) => self.show_folder(ui, files, index),
                    Row::File(index) => {
                        let found = match_counts.get(index).copied().unwrap_or(0);
                        let response = show_row(
                            ui,
                            files,
                            &files.all[index],
                            current == Some(index) && !page.is_at_overview(),
                            found,
                        );
                        if self.show_menu(&response, files, index, shared) || response.clicked() {
                            chosen = Some((index, Aim::Top));
                        }
                    }
                    Row::Function(index, number) => {
                        let (name, stop) = &functions[&index][number];
                        if show_function(ui, (index, number), name) {
                            chosen = Some((index, Aim::Stop(Jump::At(*stop))));
                        }
                    }
                }
            }
        });
        chosen.map(|(index, aim)| page.go_to(index, aim)).is_some()
    }

    fn show_filter(&mut self, ui: &mut Ui, files: &Files) {
        if files.all.len() >= FILES_FOR_A_FILTER || !self.filter.is_empty() {
            let field = Field::line(ui.scope_id().with("filter"), &mut self.filter, "Filter");
            let typed = Frame::new().inner_margin([4, 4]).show(ui, |ui| field.boxed(ui)).inner;
            if typed.is_escaped || typed.is_submitted {
                typed.response.surrender_focus();
            }
            self.filter.truncate(if typed.is_escaped { 0 } else { usize::MAX });
        }
    }

    /// For each file whose functions are listed: each one's name, and its first change.
    fn functions_of(&self, ui: &Ui, page: &mut Page, shared: &Shared) -> HashMap<usize, Vec<(String, usize)>> {
        let mut all = HashMap::new();
        for index in self.open_files.iter().filter_map(|path| page.files.index_of(path)).collect::<Vec<_>>() {
            let file = &mut page.files.all[index];
            let Some(text) = &file.text else { continue };
            let units: Vec<_> =
                (0..text.stops.all.len()).take(200).map(|stop| text.stops.units_of(&text.body, stop)).collect();
            let named = |(stop, units): (usize, Range<usize>)| {
                Some((file.holder_of(ui, shared, units.end.checked_sub(1)?)?, stop))
            };
            let mut own: Vec<_> = units.into_iter().enumerate().filter_map(named).collect();
            let mut names = HashSet::new();
            own.retain(|(name, _)| names.insert(name.clone()));
            own.truncate(MAX_FUNCTIONS);
            all.insert(index, own);
        }
        all
    }

    fn rows_of(&self, files: &Files, functions: &HashMap<usize, Vec<(String, usize)>>) -> Vec<Row> {
        let filter = self.filter.trim().to_lowercase();
        let (mut rows, mut last) = (Vec::new(), (None, None));
        for (index, path) in files.all.iter().map(FilePane::path).enumerate() {
            if !filter.is_empty() && !files.name_of(path).to_lowercase().contains(&filter) {
                continue;
            }
            let (chapter, folder) = (files.order.chapter_of(path), folder_of(files, path));
            rows.extend((chapter != last.0).then_some(Row::Chapter(index)));
            rows.extend((folder.is_some() && (chapter, folder) != last).then_some(Row::Folder(index)));
            last = (chapter, folder);
            if !filter.is_empty()
                || self.closed_folders.is_empty()
                || folder.is_none_or(|own| !self.closed_folders.contains(Path::new(own)))
            {
                rows.push(Row::File(index));
                rows.extend((0..functions.get(&index).map_or(0, Vec::len)).map(|number| Row::Function(index, number)));
            }
        }
        rows
    }

    fn show_folder(&mut self, ui: &mut Ui, files: &Files, index: usize) {
        let (theme, path) = (Theme::of(ui), files.all[index].path().parent().unwrap_or(Path::new("")));
        let (name, is_closed) = (files.name_of(path), self.closed_folders.contains(path));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("{} {name}", if is_closed { "Open" } else { "Close" }))
        });
        paint_focus(ui, &response, 6.0);
        let ui = &mut region(
            ui,
            &format!("folder {index}"),
            rect.shrink2(vec2(8.0, 0.0)),
            Layout::left_to_right(Align::Center),
        );
        icon(ui, if is_closed { Icon::ChevronRight } else { Icon::ChevronDown }, 12.0, theme.muted);
        label(ui, &end_that_fits(ui, &name), Face::SMALL, theme.muted);
        if response.clicked() && !self.closed_folders.remove(path) {
            self.closed_folders.insert(path.to_owned());
        }
    }

    /// Returns whether something was chosen, which then acts on that file.
    fn show_menu(&mut self, response: &Response, files: &Files, index: usize, shared: &Shared) -> bool {
        let (file, mut is_chosen) = (&files.all[index], false);
        context_menu(response, response.secondary_clicked(), 260.0, |ui| {
            let viewed = if file.row.viewed == Viewed::Yes { "Mark as Not Viewed" } else { "Mark as Viewed" };
            for (name, action) in [
                (viewed, UiAction::ToggleViewed),
                ("Open in a Tab", UiAction::OpenInTab),
                ("Open in Editor", UiAction::OpenInEditor),
                ("Open in Default App", UiAction::OpenInDefaultApp),
            ] {
                if MenuItem::new(name).aligned().detail(action.keys()).chosen(ui) {
                    shared.asked.borrow_mut().push(action);
                    is_chosen = true;
                }
            }
            if MenuItem::new("List Changed Functions").checked(self.open_files.contains(file.path())).chosen(ui) {
                is_chosen = !self.open_files.remove(file.path()) && self.open_files.insert(file.path().to_owned());
            }
            if MenuItem::new("Copy Path").aligned().chosen(ui) {
                ui.copy_text(files.name_of(file.path()));
            }
        });
        is_chosen
    }
}

/// `None` for a file at the top. It is worked out for every file in each frame, so it only cuts bytes.
fn folder_of<'a>(files: &Files, path: &'a Path) -> Option<&'a OsStr> {
    let bytes = path.as_os_str().as_bytes();
    let end = bytes.iter().rposition(|byte| *byte == b'/')?;
    (end > files.set.as_ref()?.folder.as_os_str().len()).then(|| OsStr::from_bytes(&bytes[..end]))
}

fn show_chapter(ui: &mut Ui, title: &str) {
    row(
        ui,
        ROW_HEIGHT,
        |_| (),
        |ui| {
            ui.add_space(8.0);
            label(ui, title, Face::SMALL.weight(600.0), Theme::of(ui).text)
        },
    );
}

/// Returns whether it was clicked.
fn show_function(ui: &mut Ui, id: (usize, usize), name: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, format!("Go to {name}")));
    paint_focus(ui, &response, 6.0);
    let inner = rect.with_min_x(rect.left() + 29.0 + INDENT);
    let ink = if response.hovered() { Theme::of(ui).text } else { Theme::of(ui).muted };
    label(
        &mut region(ui, &format!("{id:?}"), inner, Layout::left_to_right(Align::Center)),
        name.rsplit(" › ").next().unwrap_or(name),
        Face::SMALL,
        ink,
    );
    response.clicked()
}

fn show_row(ui: &mut Ui, files: &Files, file: &FilePane, is_current: bool, match_count: usize) -> Response {
    let theme = Theme::of(ui);
    let path = files.name_of(file.path());
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (sign, sign_ink, state) = state_of(files, file, theme);
    let found = (match_count > 0).then(|| format!("{match_count} found"));
    let state = found.as_ref().map_or(state.to_owned(), |found| format!("{state}, {found}"));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_current, format!("{path}, {state}")));
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 6.0, theme.wash.gamma_multiply(if is_current { 1.0 } else { 0.55 }));
    }
    let rect = rect.with_min_x(rect.left() + if folder.is_empty() { 0.0 } else { INDENT });
    paint_icon(ui.painter(), pos2(rect.left() + 15.0, rect.center().y), sign, 13.0, sign_ink);
    paint_focus(ui, &response, 6.0);

    let inner = Rect::from_min_max(rect.min + vec2(29.0, 0.0), rect.max - vec2(8.0, 0.0));
    let ui = &mut region(ui, &path, inner, Layout::top_down(Align::Min));
    ui.spacing_mut().item_spacing.x = 4.0;
    let right = |ui: &mut Ui| {
        let mut parts = found.map_or_else(|| summary(&file.row, theme), |found| vec![(found, theme.accent)]);
        // But for a new file, whose size is news, a status says enough, and the name needs the room.
        if !matches!(file.row.entry.status, Status::Modified | Status::Added) || file.row.is_generated {
            parts.truncate(1);
        }
        for (text, ink) in parts.into_iter().rev() {
            label(ui, &text, COUNT_FACE.size(11.5), ink);
        }
        if file.row.view().is_some_and(|view| view.open_count() > 0) || !file.notes.attention.unread.is_empty() {
            let ink = if file.notes.attention.unread.is_empty() { theme.muted } else { theme.accent };
            icon(ui, Icon::MessageSquare, 11.0, ink);
        }
    };
    row(ui, ROW_HEIGHT, right, |ui| label(ui, name, Face::UI, if file.is_due() { theme.text } else { theme.muted }));
    response.on_hover_text(format!("{path}\n{state}"))
}

/// It is the last folders that tell files of one name apart.
fn end_that_fits(ui: &Ui, folder: &str) -> String {
    let ends = folder.match_indices('/').map(|(at, _)| format!("…{}", &folder[at..]));
    let fits =
        |text: &String| ui.painter().layout_job(Face::SMALL.job(text, Color32::BLACK)).size().x <= ui.available_width();
    let last = || folder.rsplit('/').next().unwrap_or(folder).to_owned();
    [folder.to_owned()].into_iter().chain(ends).find(fits).unwrap_or_else(last)
}

fn state_of(files: &Files, file: &FilePane, theme: &Theme) -> (Icon, Color32, &'static str) {
    let faint = theme.muted.gamma_multiply(0.45);
    match file.row.viewed {
        Viewed::Yes => (Icon::Check, theme.accent, "viewed"),
        _ if !file.is_due() => (Icon::Minus, faint, "unchanged"),
        _ if files.has_flagged(file, Standing::Unasked) => {
            (Icon::CircleQuestionMark, theme.alert(Alert::Warning), "with a change that no note asked for")
        }
        _ if files.has_flagged(file, Standing::Claimed) => {
            (Icon::CircleDotDashed, theme.alert(Alert::Warning), "with a change that only the agent ties to a note")
        }
        _ if !file.seen.is_settled() => (Icon::CircleDot, theme.accent, "changed while out of view"),
        Viewed::InPart => (Icon::CircleDashed, theme.accent, "viewed in part"),
        Viewed::No => (Icon::Circle, faint, "not viewed"),
    }
}
