//! The menus inside the window.

use egui::Ui;
use egui::containers::menu::SubMenu;
use lucide_icons::Icon;

use crate::actions::{MENUS, UiAction};
use crate::widgets::{IconButton, MenuItem, menu, menu_rule};

pub fn show(ui: &mut Ui) -> Option<UiAction> {
    let mut chosen = None;
    menu(&ui.add(IconButton::new(Icon::Menu, "Menu")), 140.0, |ui| {
        for menu in MENUS {
            let title = ui.add(MenuItem::new(menu.title).detail(Some("›".to_owned())));
            SubMenu::new().show(ui, &title, |ui| {
                ui.set_width(350.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, group) in menu.groups.iter().enumerate() {
                    if index > 0 {
                        menu_rule(ui);
                    }
                    for entry in *group {
                        if MenuItem::new(entry.name).detail(entry.action.keys()).chosen(ui) {
                            chosen = Some(entry.action);
                        }
                    }
                }
            });
        }
    });
    chosen
}
