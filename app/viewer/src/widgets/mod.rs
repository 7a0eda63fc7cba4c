//! The small parts that the chrome and the cards are made of.

pub mod bidi;
mod buttons;
mod choices;
mod diff;
mod field;
mod labels;
pub mod marks;
mod menu;
mod notices;

use egui::{Align, Align2, Color32, Frame, Layout, Margin, Modal, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
pub use mindle_typeset::controls::{IconButton, paint_focus, paint_icon};
use mindle_typeset::look::{Face, Theme};

pub use self::buttons::Button;
pub use self::choices::{choice, segments, setting, swatch, switch};
pub use self::diff::{marked, one_marked_line, word_diff};
pub use self::field::{Field, Typed};
pub use self::labels::{chip, copyable, excerpt, label, pill, wrapped};
pub use self::menu::{ITEM_HEIGHT, MenuItem, Tally, context_menu, menu, menu_heading, menu_rule, menu_with_id};
pub use self::notices::{Tone, empty_state, notice};

pub fn icon(ui: &mut Ui, icon: Icon, size: f32, color: Color32) {
    let rect = ui.allocate_space(vec2(size, size + 3.0)).1;
    paint_icon(ui.painter(), rect.center(), icon, size, color);
}

/// In the corner of what `response` is of, as a browser shows where a link leads.
pub fn show_address(ui: &Ui, response: &egui::Response, address: &str) {
    let theme = Theme::of(ui);
    let mut job = Face::SMALL.job(address, theme.muted);
    job.wrap = egui::text::TextWrapping::truncate_at_width(response.rect.width() * 0.7);
    let galley = ui.painter().layout_job(job);
    let rect = Align2::LEFT_BOTTOM.align_size_within_rect(galley.size(), ui.max_rect().shrink(12.0));
    ui.painter().rect(rect.expand2(vec2(7.0, 4.0)), 5.0, theme.raised, theme.line(), egui::StrokeKind::Inside);
    ui.painter().galley(rect.min, galley, theme.muted);
}

/// A part of the window, which draws nothing outside `rect`.
pub fn region(ui: &mut Ui, name: &str, rect: Rect, layout: Layout) -> Ui {
    let builder = UiBuilder::new().scope_id(ui.scope_id().with(name)).max_rect(rect).layout(layout);
    let mut child = ui.new_child(builder);
    child.shrink_clip_rect(rect);
    child
}

/// The same, lying over whatever is there.
pub fn overlay(ui: &Ui, name: &str, rect: Rect, fill: Color32, content: impl FnOnce(&mut Ui)) {
    egui::Area::new(ui.scope_id().with(name)).fixed_pos(rect.min).constrain(false).fade_in(false).show(ui, |ui| {
        ui.set_min_size(rect.size());
        ui.painter().add(Theme::of(ui).lift(18).as_shape(rect, 0));
        ui.painter().rect_filled(rect, 0.0, fill);
        content(&mut region(ui, name, rect, Layout::top_down(Align::Min)));
    });
}

/// A bar along the bottom of `area`, as tall as its content. Returns the room above it, where no text has moved.
pub fn bottom_bar(ui: &mut Ui, name: &str, area: Rect, content: impl FnOnce(&mut Ui)) -> Rect {
    let theme = Theme::of(ui);
    let id = ui.scope_id().with(name);
    let height = ui.data(|data| data.get_temp(id)).unwrap_or(0.0);
    let (rest, bar) = area.split_top_bottom_at_y(area.bottom() - height);
    ui.painter().rect_filled(bar, 0.0, theme.chrome);
    ui.painter().with_clip_rect(bar).hline(bar.x_range(), bar.top() + 0.5, theme.line());
    let needed = region(ui, name, bar, Layout::top_down(Align::Min)).scope(content).response.rect.height();
    if (needed - height).abs() > 0.5 {
        ui.data_mut(|data| data.insert_temp(id, needed));
        ui.request_discard("a bar has another height");
    }
    rest
}

/// A row whose `right` end is filled first, from the right, so that the left gets what remains.
pub fn row<T, U>(ui: &mut Ui, height: f32, right: impl FnOnce(&mut Ui) -> T, left: impl FnOnce(&mut Ui) -> U) -> T {
    let size = vec2(ui.available_width(), height);
    let both = |ui: &mut Ui| {
        ui.set_min_size(size);
        let result = right(ui);
        let rest = ui.available_rect_before_wrap();
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rest).layout(Layout::left_to_right(Align::Center)));
        ui.shrink_clip_rect(rest.expand(2.0));
        left(&mut ui);
        result
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), both).inner
}

/// The frame of something that floats over the page.
pub fn floating(theme: &Theme, padding: impl Into<Margin>) -> Frame {
    Frame::new().fill(theme.raised).stroke(theme.line()).corner_radius(9).shadow(theme.lift(18)).inner_margin(padding)
}

/// A dialog over the dimmed window, near its top.
pub fn dialog(ui: &Ui, name: &str, padding: i8) -> Modal {
    let theme = Theme::of(ui);
    let id = ui.scope_id().with(name);
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, (ui.content_rect().height() * 0.12).round()]);
    let frame = floating(theme, padding).corner_radius(12).shadow(theme.lift(40));
    Modal::new(id).area(area.fade_in(false)).frame(frame).backdrop_color(theme.page.gamma_multiply(0.55))
}

/// The top of a dialog that asks for one line: its title, and a field that has the keyboard.
pub fn prompt(ui: &mut Ui, title: &str, field: Field<'_>) -> Typed {
    ui.set_width(480.0f32.min(ui.content_rect().width() - 72.0));
    ui.spacing_mut().item_spacing.y = 10.0;
    label(ui, title, Face::STRONG.size(15.0), Theme::of(ui).text);
    if ui.is_sizing_pass() {
        ui.request_discard("the field must have the keyboard before the next key");
    } else if ui.memory(|memory| memory.focused().is_none()) {
        Field::focus(ui, field.id, field.text, false);
    }
    Field { face: Face::UI.size(14.0), ..field }.boxed(ui)
}
