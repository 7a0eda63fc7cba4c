//! A document's versions: the list of them, and an earlier one on the page.

mod list;
mod past;

use std::sync::Arc;

use chrono::{Datelike, Local};
use egui::{Context, Ui};
use mindle_document::VersionId;
use mindle_library::{Entry, FileView, Maker, Timeline};
use mindle_session::Access;
use mindle_typeset::controls::wake;
use mindle_typeset::look::Face;
use parking_lot::Mutex;

pub use self::past::PastVersion;
use super::Reading;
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
        wake(&ctx);
        None
    });
}

/// They are read when they are first wanted, and again after each change.
#[derive(Default)]
pub struct Versions {
    entries: Pending<Arc<[Entry]>>,
    /// The text, the accepted text and the count of verdicts that they were asked for at.
    asked_at: Option<(VersionId, VersionId, usize)>,
}

impl Versions {
    /// The oldest first. There are none until they have been read.
    pub fn of(&mut self, ctx: &Context, view: &FileView, shared: &Shared) -> Result<Arc<[Entry]>, String> {
        let now = Some((view.document.version(), view.baselines.accepted().document.version(), view.verdict_count()));
        if self.asked_at != now {
            self.asked_at = now;
            work_out(ctx, view, shared, &self.entries, |_, timeline| Ok(timeline.entries.into()));
        }
        self.entries.lock().clone().unwrap_or_else(|| Ok(Arc::new([])))
    }
}

#[derive(Default)]
pub struct History {
    pub versions: Versions,
    /// The version that is on the page in place of the file.
    pub past: Option<PastVersion>,
}

impl History {
    pub fn show_list(&mut self, ui: &mut Ui, now: &Reading, shared: &Shared) {
        match self.versions.of(ui, &now.view, shared) {
            Ok(entries) => {
                if let Some(index) = list::show(ui, &entries, self.past.as_ref().map(|past| past.entry.id)) {
                    self.open(ui, now, &entries, index, shared);
                }
            }
            Err(problem) => {
                ui.add_space(12.0);
                wrapped(ui, &problem, Face::UI, shared.theme.danger);
            }
        }
    }

    /// To the version before the one on the page, or after it.
    pub fn step(&mut self, ctx: &Context, now: &Reading, is_back: bool, shared: &Shared) -> Result<(), &'static str> {
        let entries = self.versions.of(ctx, &now.view, shared).unwrap_or_default();
        let open = self.past.as_ref().and_then(|past| entries.iter().position(|entry| *entry == past.entry));
        let index =
            open.or(entries.len().checked_sub(1)).and_then(|at| at.checked_add_signed(if is_back { -1 } else { 1 }));
        let index = index.filter(|&index| index < entries.len()).ok_or("There is no further version.")?;
        self.open(ctx, now, &entries, index, shared);
        Ok(())
    }

    fn open(&mut self, ctx: &Context, now: &Reading, entries: &[Entry], index: usize, shared: &Shared) {
        let base = entries[..index].last().cloned();
        // An earlier version of a PDF is known by its text alone.
        let is_the_file = index + 1 == entries.len() || now.view.pdf.is_some();
        self.past = (!is_the_file).then(|| PastVersion::open(ctx, now, entries[index].clone(), base, shared));
        ctx.request_repaint();
    }
}

/// Its time and maker, and its verdict.
pub fn title_of(entry: &Entry) -> (String, Option<&'static str>) {
    let verdict =
        entry.verdicts.last().map(|verdict| if verdict.is_approval { "Approved" } else { "Changes requested" });
    (format!("{} · {}", time_of(entry), name_of(&entry.by)), verdict)
}

fn time_of(entry: &Entry) -> String {
    let then = entry.at.utc().with_timezone(&Local);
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
