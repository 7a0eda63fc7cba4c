//! What the two lists share: their head, their keys, and rows of which only those in view are drawn.

use egui::accesskit::Role;
use egui::{Align, Frame, Key, Layout, Modifiers, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};

use crate::widgets::{IconButton, label, paint_focus, region, row};

/// Returns whether it is to be closed. `right` is drawn beside the button for that.
pub fn head(ui: &mut Ui, title: &str, right: impl FnOnce(&mut Ui)) -> bool {
    let left = |ui: &mut Ui| label(ui, title, Face::STRONG, Theme::of(ui).text);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let closes = ui.add(IconButton::new(Icon::X, "Close the list")).clicked();
        right(ui);
        closes
    };
    let margin = egui::Margin { left: 16, right: 8, ..egui::Margin::ZERO };
    Frame::new().inner_margin(margin).show(ui, |ui| row(ui, 40.0, buttons, left)).inner
}

/// The row that the arrows lead to from `current`. They are the list's unless something else has the keyboard.
pub fn step(ui: &Ui, current: Option<usize>, count: usize) -> Option<usize> {
    if !has_keys(ui) || count == 0 {
        return None;
    }
    let mut distance = 0;
    // With Shift they select in the page.
    for (key, way) in [(Key::ArrowDown, 1), (Key::ArrowUp, -1)] {
        distance += way * take(ui, key) as isize;
    }
    if distance == 0 {
        return None;
    }
    Some(current.map_or(0, |at| at.saturating_add_signed(distance)).min(count - 1))
}

pub fn has_keys(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && !egui::Popup::is_any_open(ui)
}

/// How often it was pressed with no modifier.
pub fn take(ui: &Ui, key: Key) -> usize {
    let is_it = |event: &mut egui::Event| match event {
        egui::Event::Key { key: pressed, pressed: true, modifiers: Modifiers::NONE, .. } => *pressed == key,
        _ => false,
    };
    ui.input_mut(|input| input.events.extract_if(.., is_it).count())
}

pub struct Rows<'a> {
    pub count: usize,
    pub height: f32,
    /// The height of what stands above a row, such as the title of its group.
    pub lead: &'a dyn Fn(usize) -> f32,
    pub current: Option<usize>,
    pub reveals_current: bool,
}

impl Rows<'_> {
    /// `content` draws a row, or with `true` what stands above it, and returns its name. Returns the one that was clicked.
    pub fn show(self, ui: &mut Ui, mut content: impl FnMut(&mut Ui, usize, bool) -> String) -> Option<usize> {
        let theme = Theme::of(ui);
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let area = ui.max_rect().shrink2(vec2(8.0, 0.0));
            let mut y = area.top();
            for index in 0..self.count {
                let above = Rect::from_min_size(pos2(area.left(), y), vec2(area.width(), (self.lead)(index)));
                let rect = Rect::from_min_size(above.left_bottom(), vec2(area.width(), self.height));
                y = rect.bottom();
                if self.current == Some(index) && self.reveals_current {
                    ui.scroll_to_rect(rect.union(above).expand(6.0), None);
                }
                if !ui.is_rect_visible(rect.union(above)) {
                    continue;
                }
                if above.height() > 0.0 {
                    let layout = Layout::left_to_right(Align::Center);
                    content(
                        &mut region(ui, &format!("above {index}"), above.shrink2(vec2(8.0, 0.0)), layout),
                        index,
                        true,
                    );
                }
                // It takes no focus, which would keep digits and arrows from their work.
                let response = ui.interact(rect, ui.scope_id().with(("row", index)), Sense::CLICK);
                let is_current = self.current == Some(index);
                if is_current || response.hovered() {
                    ui.painter().rect_filled(rect, 6.0, theme.wash.gamma_multiply(if is_current { 1.0 } else { 0.55 }));
                }
                paint_focus(ui, &response, 6.0);
                let inner =
                    &mut region(ui, &index.to_string(), rect.shrink2(vec2(8.0, 4.0)), Layout::top_down(Align::Min));
                inner.spacing_mut().item_spacing = vec2(6.0, 1.0);
                let name = content(inner, index, false);
                response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_current, &name));
                if response.clicked() {
                    clicked = Some(index);
                }
            }
            ui.allocate_space(vec2(area.width(), y - area.top() + 8.0));
        });
        clicked
    }
}
