//! The changes that no note accounts for.

use egui::Ui;
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_review::Flagged;

use super::Drawing;
use super::rows::{Row, Section};
use crate::intent::Intent;
use crate::shared::{Destination, Line};

impl Drawing<'_> {
    pub(super) fn flagged(&mut self, ui: &mut Ui, section: Section, indexes: &[usize]) {
        let sign = if section == Section::Unasked { Icon::CircleQuestionMark } else { Icon::CircleDotDashed };
        let ink = self.shared.theme.alert(Alert::Warning);
        let shown = section.show_heading(ui, indexes.len(), self.opened);
        for &index in &indexes[..shown] {
            let own = &self.set.overview.flagged[index];
            let (place, words) = (self.place(&own.path, Some(own.line.1)), words_of(own));
            let row = Row {
                id: (section, index),
                sign,
                ink,
                place: &place,
                within: own.within.as_deref(),
                words: &words,
                is_code: true,
            };
            if row.show(ui, &[]).is_some() {
                let line = Line { at: Some(own.line), is_of_base: false, note: None };
                self.intents.push(Intent::GoTo(own.path.clone(), Destination::Line(line)));
            }
        }
    }
}

fn words_of(Flagged { words, is_move, count, .. }: &Flagged) -> String {
    let words = match (words.before.is_empty(), words.after.is_empty()) {
        (true, true) => "only white space".to_owned(),
        (_, false) if *is_move => format!("moved: {}", words.after),
        _ if *is_move => format!("moved: {}", words.before),
        (true, false) => format!("+ {}", words.after),
        (false, true) => format!("− {}", words.before),
        (false, false) => format!("{} → {}", words.before, words.after),
    };
    if *count > 1 { format!("in {count} places: {words}") } else { words }
}
