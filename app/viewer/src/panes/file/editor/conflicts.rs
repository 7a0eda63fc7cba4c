//! Both sides of an edit that could not be merged.

use std::ops::Range;

use egui::{Frame, ScrollArea, Ui};
use mindle_document::{Conflict, VersionId, word_differences};
use mindle_session::Error;
use mindle_typeset::look::{Face, Theme};

use crate::cards::SOURCE_FACE;
use crate::widgets::{label, marked, wrapped};

const MAX_HEIGHT: f32 = 180.0;

pub fn conflict_in(failure: &Error) -> Option<(VersionId, &[Conflict])> {
    let Error::Library(mindle_library::Error::Conflict { version, conflicts }) = failure else { return None };
    Some((*version, conflicts))
}

fn show_side(ui: &mut Ui, name: &str, text: &str, differing: impl Iterator<Item = Range<usize>>) {
    let theme = Theme::of(ui);
    label(ui, name, Face::SMALL.weight(560.0), theme.muted);
    Frame::new().fill(theme.wash).corner_radius(6).inner_margin([8, 6]).show(ui, |ui| {
        if text.trim().is_empty() {
            wrapped(ui, "(removed)", SOURCE_FACE, theme.muted);
        } else {
            marked(ui, text, differing, SOURCE_FACE, theme.accent);
        }
    });
}

pub fn show(ui: &mut Ui, conflicts: &[Conflict]) {
    ScrollArea::vertical().id_salt("conflicts").max_height(MAX_HEIGHT).min_scrolled_height(MAX_HEIGHT).show(ui, |ui| {
        for Conflict { ours, theirs } in conflicts {
            let [ours, theirs] = [ours, theirs].map(|text| text.replace('\r', ""));
            let differences = word_differences(&ours, &theirs);
            ui.columns_const(|[left, right]| {
                show_side(left, "Yours", &ours, differences.iter().map(|difference| difference.before.clone()));
                show_side(
                    right,
                    "In the file now",
                    &theirs,
                    differences.iter().map(|difference| difference.after.clone()),
                );
            });
        }
    });
}
