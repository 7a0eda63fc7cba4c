//! What is said and shown of a file above its text: what has happened to it, and its pictures before and after.

use std::sync::Arc;

use egui::{Align, Align2, Context, Layout, Rect, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_review::{Fate, ReviewFile, Status};
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::media::{Media, Progress, Slot, Source};
use mindle_typeset::text::{Look, Paragraph, TextLayout};

use super::items::Item;
use super::text::Text;
use super::vanished::Vanished;
use crate::actions::UiAction;
use crate::widgets::{Button, icon, label, region, wrapped};

const NARROWED_HEIGHT: f32 = 34.0;
const CAPTION_HEIGHT: f32 = 34.0;
const MAX_PICTURE_HEIGHT: f32 = 320.0;
const PADDING: f32 = 10.0;

#[derive(Default)]
pub struct Preamble {
    narrowed: Option<&'static str>,
    remarks: Vec<String>,
    /// So many of them, at the start, are warnings.
    warnings: usize,
    pictures: Vec<(&'static str, Arc<Slot>)>,
}

impl Preamble {
    pub fn new(ctx: &Context, row: &ReviewFile, text: Option<&Text>, vanished: &Vanished) -> Self {
        let mut preamble = Self::default();
        let Some(detail) = &row.detail else { return preamble };
        preamble.narrowed = match (detail.is_narrowed, detail.is_rebased) {
            (false, _) => None,
            (true, false) => Some("Only what you have not viewed is marked."),
            (true, true) => Some("Only what you have not viewed is marked, without what a new base has brought."),
        };
        let is_empty = text.is_some_and(|text| text.body.unit_count() == 0);
        let is_same = detail.changes().is_some_and(|changes| changes.before.source() == changes.after.source());
        let of_status = match row.entry.status {
            Status::Unknown => Some("Mindle has no earlier version of this file, so it cannot mark what has changed."),
            Status::Unchanged if let Some(fate) = row.entry.withdrawn => Some(match fate {
                Fate::Absorbed => "It differed when the review was asked for. Those changes are in the base now.",
                Fate::Removed => "It was there when the review was asked for, and has been removed.",
                Fate::Changed => {
                    "It differed when the review was asked for, and has been changed back to what the base has."
                }
            }),
            Status::Unchanged => {
                Some("It does not differ here. It is listed for its notes, or for what you have done on it.")
            }
            Status::Renamed { .. } if is_same && detail.remarks.is_empty() => Some("Only its name has changed."),
            Status::Deleted if is_empty => Some("It was empty."),
            _ if is_empty => Some("It is empty."),
            _ => None,
        };
        preamble.remarks = vanished.remarks();
        preamble.warnings = preamble.remarks.len();
        preamble.remarks.extend(of_status.map(str::to_owned));
        preamble.remarks.extend(detail.remarks.iter().cloned());
        if let Some(view) = row.view() {
            preamble.remarks.extend([&view.sidecar_problem, &view.storage_problem].into_iter().flatten().cloned());
        }
        for (name, bytes) in ["Before", "After"].into_iter().zip(detail.pictures.iter()) {
            if let Some(bytes) = bytes {
                preamble.pictures.push((name, Media::of(ctx).slot(ctx, Source::Bytes(bytes.clone()))));
            }
        }
        preamble
    }

    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::from_iter(self.narrowed.map(|_| Item::Narrowed));
        items.extend((0..self.remarks.len()).map(Item::Remark));
        if !self.pictures.is_empty() {
            items.push(Item::Pictures);
        }
        items
    }

    pub fn height(&self, ctx: &Context, item: Item, width: f32) -> f32 {
        match item {
            Item::Remark(index) => {
                let look = Look::plain(Face::UI, Theme::of(ctx).muted);
                let paragraph = Paragraph::plain(&self.remarks[index], look, (Face::UI.size * 1.42).round());
                TextLayout::new(ctx, &paragraph, width - 2.0 * PADDING).size.y + PADDING
            }
            Item::Pictures => {
                let heights = self.pictures.iter().map(|(_, slot)| self.size_of(slot, width).y);
                CAPTION_HEIGHT + heights.fold(40.0, f32::max) + PADDING
            }
            _ => NARROWED_HEIGHT,
        }
    }

    pub fn show(&self, ui: &mut Ui, item: Item, rect: Rect) -> Option<UiAction> {
        let theme = Theme::of(ui);
        let name = format!("{item:?}");
        let inner = rect.shrink2(vec2(PADDING, 0.0));
        match item {
            Item::Remark(index) => {
                let ui = &mut region(ui, &name, inner.with_min_y(rect.top() + PADDING), Layout::top_down(Align::Min));
                let ink = if index < self.warnings { theme.alert(Alert::Warning) } else { theme.muted };
                wrapped(ui, &self.remarks[index], Face::UI, ink);
            }
            Item::Pictures => self.show_pictures(ui, rect),
            _ => {
                let ui = &mut region(ui, &name, inner, Layout::right_to_left(Align::Center));
                let is_clicked = ui.add(Button::quiet("Show all").color(theme.accent)).clicked();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    icon(ui, Icon::History, 13.0, theme.muted);
                    label(ui, self.narrowed.unwrap_or_default(), Face::UI.size(12.5), theme.muted);
                });
                return is_clicked.then_some(UiAction::ShowViewedChanges);
            }
        }
        None
    }

    fn show_pictures(&self, ui: &mut Ui, rect: Rect) {
        let theme = Theme::of(ui);
        let width = rect.width() / self.pictures.len() as f32;
        for (index, (name, slot)) in self.pictures.iter().enumerate() {
            let corner = rect.min + vec2(width * index as f32 + PADDING, 0.0);
            let caption = match slot.progress() {
                Progress::Ready(picture) => format!("{name} · {:.0} × {:.0}", picture.size[0], picture.size[1]),
                Progress::Failed(cause) => format!("{name} · It cannot be shown: {cause}"),
                Progress::Loading | Progress::Unasked => (*name).to_owned(),
            };
            let room = Rect::from_min_size(corner, vec2(width - 2.0 * PADDING, CAPTION_HEIGHT));
            label(
                &mut region(ui, name, room, Layout::left_to_right(Align::Center)),
                &caption,
                Face::SMALL,
                theme.muted,
            );
            let picture = Align2::LEFT_TOP.anchor_size(room.left_bottom(), self.size_of(slot, rect.width()));
            if picture.is_positive() {
                slot.paint(ui.painter(), picture, (picture.width() * ui.pixels_per_point()).round().max(1.0) as u32);
                ui.painter().rect_stroke(picture, 0.0, theme.line(), StrokeKind::Outside);
            }
        }
    }

    /// `width` is the room of all the pictures.
    fn size_of(&self, slot: &Slot, width: f32) -> Vec2 {
        let Progress::Ready(picture) = slot.progress() else { return Vec2::ZERO };
        let room = vec2(width / self.pictures.len() as f32 - 2.0 * PADDING, MAX_PICTURE_HEIGHT);
        let size = Vec2::from(picture.size);
        (size * (room / size).min_elem().min(1.0)).round()
    }
}
