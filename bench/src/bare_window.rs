//! The baseline for launch and memory: an eframe window of Mindle's size with one label.

use std::sync::Arc;

use egui::{Color32, FontData, FontDefinitions, FontFamily, RichText, Ui, ViewportBuilder};

struct Label;

impl eframe::App for Label {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        ui.add_space(90.0);
        ui.label(RichText::new("One label in a bare window").size(30.0).color(Color32::BLACK));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [1.0; 4]
    }
}

fn main() -> eframe::Result {
    let viewport = ViewportBuilder::default().with_inner_size([1180.0, 820.0]);
    let create = |creation: &eframe::CreationContext<'_>| {
        let mut fonts = FontDefinitions::empty();
        let font = include_bytes!("../../assets/fonts/Inter.ttf");
        fonts.font_data.insert("sans".to_owned(), Arc::new(FontData::from_static(font)));
        fonts.families.insert(FontFamily::Proportional, vec!["sans".to_owned()]);
        creation.egui_ctx.set_fonts(fonts);
        Ok(Box::new(Label) as Box<dyn eframe::App>)
    };
    eframe::run_native(
        "Bare",
        eframe::NativeOptions { viewport, dithering: false, ..Default::default() },
        Box::new(create),
    )
}
