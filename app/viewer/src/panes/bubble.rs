//! The small bar that offers what can be done with a selection.

use egui::{Align2, Area, Rect, Ui, pos2};
use lucide_icons::Icon;
use mindle_notes::MAX_CHOICES;
use mindle_typeset::look::Theme;

use crate::actions::UiAction;
use crate::widgets::{Button, IconButton, MenuItem, floating, menu_with_id};

pub type Choice = (UiAction, &'static str, Icon);

pub const HIGHLIGHT: Choice = (UiAction::Highlight, "Highlight", Icon::Highlighter);
pub const NOTE: Choice = (UiAction::Note, "Note", Icon::MessageSquarePlus);
pub const SUGGEST: Choice = (UiAction::Suggest, "Suggest", Icon::Replace);
pub const COPY: Choice = (UiAction::Copy, "Copy", Icon::Copy);

/// `rects` are the selection's.
pub fn offer(ui: &Ui, rects: &[Rect], choices: &[Choice], presets: &[String]) -> Option<UiAction> {
    // A right-click's menu offers the same.
    let own_menu = egui::Id::unique("presets");
    if egui::Popup::is_any_open(ui) && !egui::Popup::is_id_open(ui, own_menu) {
        return None;
    }
    let theme = Theme::of(ui);
    let viewport = ui.max_rect();
    let first = rects.first()?;
    let last = rects.last()?;
    let (pivot, position) = match first.top() - viewport.top() {
        48.0.. => (Align2::CENTER_BOTTOM, pos2(first.center().x, first.top() - 6.0)),
        _ => (Align2::CENTER_TOP, pos2(last.center().x, last.bottom() + 6.0)),
    };
    let mut chosen = None;
    let names: Vec<_> = choices.iter().map(|(_, name, _)| name).collect();
    let area = Area::new(ui.scope_id().with(("bubble", names))).pivot(pivot).fixed_pos(position);
    area.constrain_to(viewport.shrink(6.0)).show(ui, |ui| {
        floating(theme, 3).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for &(action, name, icon) in choices {
                    // In a narrow page, the icons must do.
                    let is_roomy = viewport.width() > 86.0 * choices.len() as f32 + 30.0;
                    let button = if is_roomy {
                        ui.add(Button::quiet(name).icon(icon).color(theme.text))
                            .on_hover_text(action.keys().unwrap_or_default())
                    } else {
                        ui.add(IconButton::new(icon, name).keys(action.keys()))
                    };
                    if button.clicked() {
                        chosen = Some(action);
                    }
                }
                if !presets.is_empty() {
                    let button = ui.add(IconButton::new(Icon::ChevronDown, "Preset notes"));
                    menu_with_id(&button, own_menu, 220.0, |ui| {
                        for (action, preset) in (0..MAX_CHOICES).map(UiAction::Preset).zip(presets) {
                            chosen =
                                chosen.or(MenuItem::new(preset).detail(action.keys()).chosen(ui).then_some(action));
                        }
                    });
                }
            });
        });
    });
    chosen
}
