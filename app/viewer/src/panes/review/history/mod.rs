//! A set's rounds and the current file's versions: the list of them, and an earlier version on the page.

mod list;
mod past;
mod summaries;

use std::sync::Arc;

use chrono::{Datelike, Local};
use egui::{Context, Ui};
use mindle_document::VersionId;
use mindle_library::{DocumentEdit, DocumentId, Entry, FileView, Maker, Timeline};
use mindle_session::Access;
use mindle_typeset::controls::wake;
use mindle_typeset::look::Face;
use parking_lot::Mutex;

pub use self::past::PastVersion;
use self::summaries::Summaries;
use crate::panes::Advice;
use crate::panes::page::Page;
use crate::shared::Shared;
use crate::widgets::wrapped;
use crate::worker::Lane;

/// What another thread works out for the window. It is `None` until then.
type Pending<T> = Arc<Mutex<Option<Result<T, String>>>>;

fn work_out<T: Send + 'static>(
    ctx: &Context,
    view: &FileView,
    shared: &Shared,
    into: &Pending<T>,
    work: impl FnOnce(&FileView, Timeline) -> Result<T, mindle_library::Error> + Send + 'static,
) {
    let session = shared.session.clone();
    let path = view.path.clone();
    let into = into.clone();
    let ctx = ctx.clone();
    shared.worker.run(Lane::History, move || {
        let read = session.read_history(&path, Access::Person).map_err(|error| error.to_string());
        let result = read.and_then(|(view, timeline)| work(&view, timeline).map_err(|error| error.to_string()));
        *into.lock() = Some(result);
        drop(into);
        wake(&ctx);
        None
    });
}

/// They are read when they are first wanted, and again after each change.
#[derive(Default)]
pub struct Versions {
    entries: Pending<Arc<[Entry]>>,
    /// The file, its text, its accepted text and the count of verdicts that they were asked for at.
    asked_at: Option<(DocumentId, VersionId, VersionId, usize)>,
}

impl Versions {
    /// The oldest first. There are none until they have been read.
    pub fn of(&mut self, ctx: &Context, view: &FileView, shared: &Shared) -> Result<Arc<[Entry]>, String> {
        if self.asked_at.is_some_and(|(file, ..)| file != view.id) {
            self.entries = Pending::default();
        }
        let now = Some((
            view.id,
            view.document.version(),
            view.baselines.accepted().document.version(),
            view.verdict_count(),
        ));
        if self.asked_at != now {
            self.asked_at = now;
            work_out(ctx, view, shared, &self.entries, |_, timeline| Ok(timeline.entries.into()));
        }
        self.entries.lock().clone().unwrap_or_else(|| Ok(Arc::new([])))
    }

    fn is_being_read(&self) -> bool {
        Arc::strong_count(&self.entries) > 1
    }
}

#[derive(Default)]
pub struct History {
    summaries: Pending<Arc<Summaries>>,
    /// The versions that those are of.
    summarised: Option<Arc<[Entry]>>,
    pub versions: Versions,
    /// The version that is on the page in place of the file.
    pub past: Option<PastVersion>,
    /// To the version before the one on the page, or after it. It waits until the versions have been read.
    pub wanted_step: Option<isize>,
}

impl History {
    pub fn show_list(&mut self, ui: &mut Ui, page: &Page, shared: &Shared) {
        ui.add_space(6.0);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(set) = &page.files.set {
                list::show_rounds(ui, set);
            }
            let Some(view) = file_of(page) else { return };
            if !page.files.is_alone() {
                crate::widgets::menu_heading(ui, &format!("Versions of {}", view.name()));
            }
            match self.versions.of(ui, view, shared) {
                Ok(entries) => {
                    if !entries.is_empty() && self.summarised.as_ref().is_none_or(|own| !Arc::ptr_eq(own, &entries)) {
                        self.summarised = Some(entries.clone());
                        work_out(ui, view, shared, &self.summaries, |_, timeline| {
                            Ok(Arc::new(summaries::of(&timeline)))
                        });
                    }
                    let summaries = self.summaries.lock().clone().and_then(Result::ok).unwrap_or_default();
                    if let Some(index) =
                        list::show(ui, (&entries, &summaries), self.past.as_ref().map(|past| past.entry.id))
                    {
                        self.open(ui, page, &entries, index, shared);
                    }
                }
                Err(problem) => {
                    ui.add_space(6.0);
                    wrapped(ui, &problem, Face::UI, shared.theme.danger);
                }
            }
        });
    }

    pub fn take_step(&mut self, ctx: &Context, page: &Page, shared: &Shared) -> Result<(), Advice> {
        let Some((step, view)) = self.wanted_step.take().zip(file_of(page)) else { return Ok(()) };
        let entries = self
            .versions
            .of(ctx, view, shared)
            .map_err(|_| "This file’s versions cannot be read. History says why.")?;
        if self.versions.is_being_read() {
            self.wanted_step = Some(step);
            return Ok(());
        }
        let entries = self.versions.of(ctx, view, shared).unwrap_or(entries);
        let open = self.past.as_ref().and_then(|past| entries.iter().position(|entry| *entry == past.entry));
        let index = open.or(entries.len().checked_sub(1)).and_then(|at| at.checked_add_signed(step));
        let index = index.filter(|&index| index < entries.len()).ok_or("There is no further version.")?;
        self.open(ctx, page, &entries, index, shared);
        Ok(())
    }

    /// Writes the version that is on the page, once that has been shown.
    pub fn restore(&mut self, page: &Page, shared: &Shared) -> Result<(), Advice> {
        let past = self.past.take_if(|past| past.page().is_some()).ok_or("That version has not been shown yet.")?;
        let view =
            page.files.views().find(|view| view.id == past.file.id).ok_or("That file is no longer among these.")?;
        shared.edit_document(view, DocumentEdit::Restore(past.entry.id));
        Ok(())
    }

    fn open(&mut self, ctx: &Context, page: &Page, entries: &[Entry], index: usize, shared: &Shared) {
        let base = entries[..index].last().cloned();
        // An earlier version of a PDF is known by its text alone.
        let file = file_of(page).filter(|view| index + 1 < entries.len() && view.pdf.is_none());
        self.past = file.map(|file| PastVersion::open(ctx, file.clone(), entries[index].clone(), base, shared));
        ctx.request_repaint();
    }
}

/// The current file, if the page shows it as it is.
fn file_of(page: &Page) -> Option<&Arc<FileView>> {
    page.file().filter(|file| file.row.is_in_file())?.view()
}

/// Its time and maker, and its verdict.
pub fn title_of(entry: &Entry) -> (String, Option<&'static str>) {
    let verdict =
        entry.verdicts.last().map(|verdict| if verdict.is_approval { "Approved" } else { "Changes requested" });
    (format!("{} · {}", time_of(entry.at), name_of(&entry.by)), verdict)
}

fn time_of(at: mindle_sidecar::Timestamp) -> String {
    let then = at.utc().with_timezone(&Local);
    let now = Local::now();
    let format = match (then.year() == now.year(), then.ordinal() == now.ordinal()) {
        // An agent makes several versions in a minute.
        (true, true) => "%H:%M:%S",
        (true, false) => "%-d %b, %H:%M",
        (false, _) => "%-d %b %Y",
    };
    then.format(format).to_string()
}

fn name_of(maker: &Maker) -> &str {
    if *maker == Maker::Person { "you" } else { mindle_exchange::name_of(maker) }
}
