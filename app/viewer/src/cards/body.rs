//! The Markdown of a note or a reply, set like the page and selectable like it.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Sense, Ui, vec2};
use mindle_document::Document;
use mindle_sidecar::Id;
use mindle_typeset::flow::{Flow, Gesture, Mark, Medium, Selector, Sheet, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::look::Face;

use super::{CardIntent, FileContext};

pub const BODY_FACE: Face = Face::UI.size(13.5);

/// The bodies that are on screen, by the id of their note or reply.
#[derive(Default)]
pub struct Bodies(HashMap<Id, Body>);

struct Body {
    flow: Flow,
    selector: Selector,
    is_used: bool,
}

impl Bodies {
    pub fn selected_text(&self) -> Option<&str> {
        let selected = self.0.values().map(|body| &body.flow.document.reading()[body.selector.range.clone()]);
        selected.into_iter().find(|text| !text.is_empty())
    }

    pub fn clear_selection(&mut self) {
        self.0.values_mut().for_each(|body| body.selector.clear());
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, body| std::mem::take(&mut body.is_used));
    }

    /// `noted` are words of it that are to be highlighted.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        file: FileContext<'_>,
        id: Id,
        text: &str,
        noted: &[String],
    ) -> Option<CardIntent> {
        let theme = file.shared.theme;
        let width = ui.available_width();
        let pixels_per_point = ui.pixels_per_point();
        let typography = Typography {
            theme,
            body: BODY_FACE,
            leading: 1.45,
            width,
            pixels_per_point,
            paper_width: width,
            medium: Medium::Card,
            is_bionic: false,
        };
        let known = self.0.remove(&id);
        let known = known.filter(|body| body.flow.typography == typography && body.flow.document.source() == text);
        let mut body = known.unwrap_or_else(|| {
            let flow = Flow::new(
                Arc::new(Document::from_message(text.to_owned())),
                Base { pdf: None, ..mindle_exchange::base_of(file.view) },
                typography,
            );
            Body { flow, selector: Selector::default(), is_used: true }
        });

        body.flow.catch_up(ui);
        let mut sheet = Sheet::default();
        let corner = ui.cursor().min;
        let mut height = 0.0;
        for index in 0..body.flow.block_count() {
            let layout = body.flow.layout(ui, index);
            let placed = body.flow.place(index, layout, corner + vec2(0.0, height));
            height += placed.rect.height();
            sheet.blocks.push(placed);
        }
        let response = ui.allocate_response(vec2(width, height), Sense::CLICK | Sense::DRAG);
        if ui.input(|input| input.pointer.primary_pressed()) && !response.hovered() {
            body.selector.clear();
        }
        let mut intent = None;
        if let Some(Gesture::Clicked(offset)) = body.selector.track(ui, &response, &body.flow.document, &sheet) {
            if let Some(figure) = offset.and_then(|offset| sheet.figure_at(&body.flow.document, offset)) {
                figure.slot.fetch(ui);
            }
            match offset.and_then(|offset| body.flow.document.link_at(offset)) {
                Some(link) => intent = Some(CardIntent::FollowLink(link.into_owned())),
                None => intent = Some(CardIntent::GoTo),
            }
        }
        let selection = Mark { range: body.selector.range.clone(), fill: theme.selection, underline: None };
        let highlight = |words: &String| {
            let start = body.flow.document.reading().find(words)?;
            let color = file.shared.color_of(file.view, &file.shared.me().alias);
            Some(Mark { range: start..start + words.len(), fill: color.gamma_multiply(0.25), underline: None })
        };
        let marks: Vec<_> = noted.iter().filter_map(highlight).chain([selection]).collect();
        body.flow.show(ui, response.id, &sheet, &marks);
        self.0.insert(id, Body { is_used: true, ..body });
        intent
    }
}
