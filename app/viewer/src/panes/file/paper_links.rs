//! A PDF's links. Pointing at one shows where it leads, so that a citation can be read without leaving the line.

use std::sync::Arc;

use egui::{Align2, Area, CursorIcon, Order, Pos2, Rect, Response, Ui, vec2};
use mindle_pdf::{Link, Pdf, Target};
use mindle_typeset::look::Theme;
use mindle_typeset::media::Slot;

use super::body::Body;
use crate::intent::Intent;
use crate::shared::Destination;
use crate::widgets::{floating, show_address};

/// In the page's own points.
const PREVIEW_HEIGHT: f32 = 130.0;
const PREVIEW_MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct PaperLinks {
    /// The page that was last previewed.
    picture: Option<(usize, Arc<Slot>)>,
}

fn link_at(body: &Body, position: Pos2) -> Option<(Rect, Link)> {
    let paper = body.papers().find(|paper| paper.rect.contains(position))?;
    let (area, link) = body.flow()?.base.pdf.as_ref()?.link_at(paper.page, paper.point_at(position))?;
    Some((paper.rect_of(area), link))
}

pub fn click(view: &Arc<mindle_library::FileView>, body: &Body, position: Pos2) -> Option<Intent> {
    Some(match link_at(body, position)?.1 {
        Link::Within(target) => Intent::GoTo(view.path.clone(), Destination::Paper(target)),
        Link::Outside(address) => Intent::FollowLink(view.clone(), address),
    })
}

impl PaperLinks {
    pub fn show(&mut self, ui: &Ui, response: &Response, body: &Body) {
        let pointer =
            response.hover_pos().filter(|_| !ui.input(|input| input.is_scrolling() || input.pointer.any_down()));
        let Some((rect, link)) = pointer.and_then(|position| link_at(body, position)) else { return };
        ui.set_cursor_icon(CursorIcon::PointingHand);
        match (link, body.flow().and_then(|flow| flow.base.pdf.as_ref())) {
            (Link::Within(target), Some(pdf)) => self.preview(ui, rect, pdf, target),
            (Link::Outside(address), _) => show_address(ui, response, &address),
            (Link::Within(_), None) => {}
        }
    }

    fn preview(&mut self, ui: &Ui, link: Rect, pdf: &Arc<Pdf>, target: Target) {
        self.picture.take_if(|(page, _)| *page != target.page);
        let (_, picture) = self.picture.get_or_insert_with(|| (target.page, Slot::of_page(pdf, target.page)));
        let theme = Theme::of(ui);
        let viewport = ui.max_rect();
        let page = &pdf.pages()[target.page];
        let part = part_to_show(page, target);
        let scale = ((viewport.width() - 40.0).min(640.0) / part.width()).min(1.4);
        let (pivot, position) = if link.bottom() + part.height() * scale + 24.0 < viewport.bottom() {
            (Align2::CENTER_TOP, link.center_bottom() + vec2(0.0, 8.0))
        } else {
            (Align2::CENTER_BOTTOM, link.center_top() - vec2(0.0, 8.0))
        };
        let area = Area::new(ui.scope_id().with("preview")).order(Order::Tooltip).interactable(false);
        area.pivot(pivot).fixed_pos(position).constrain_to(viewport.shrink(8.0)).show(ui, |ui| {
            floating(theme, 4).fill(theme.paper()).show(ui, |ui| {
                let (rect, response) = ui.allocate_exact_size(part.size() * scale, egui::Sense::hover());
                let name = format!("Preview of page {}", target.page + 1);
                response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, &name));
                let whole =
                    Rect::from_min_size(rect.min - part.min.to_vec2() * scale, egui::Vec2::from(page.size) * scale);
                picture.paint(&ui.painter_at(rect), whole, (whole.width() * ui.pixels_per_point()).round() as u32);
            });
        });
    }
}

/// From the target down, and as wide as the column that it is in.
fn part_to_show(page: &mindle_pdf::Page, target: Target) -> Rect {
    let top = (target.top.unwrap_or(0.0) - PREVIEW_MARGIN).min(page.size[1] - PREVIEW_HEIGHT).max(0.0);
    let whole = Rect::from_min_size([0.0, top].into(), vec2(page.size[0], PREVIEW_HEIGHT.min(page.size[1])));
    let Some(first) = page.line_after(target.left, target.top).filter(|line| line.top < whole.bottom()) else {
        return whole;
    };
    let [mut left, _, mut right, _] = first.area();
    for line in &page.lines {
        if line.distance_to([left, whole.top(), right, whole.bottom()]) == [0.0; 2] {
            left = left.min(line.area()[0]);
            right = right.max(line.area()[2]);
        }
    }
    // A few short lines are a figure's labels, and no measure of it.
    let column = Rect::from_x_y_ranges(left - PREVIEW_MARGIN..=right + PREVIEW_MARGIN, whole.y_range());
    if column.width() < whole.width() / 4.0 { whole } else { column }
}
