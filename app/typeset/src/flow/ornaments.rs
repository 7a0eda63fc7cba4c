//! What is drawn around a block's text: bullets, numbers, quote bars, rules and grounds.

use egui::{Align2, Painter, Pos2, Rangef, Rect, Stroke, StrokeKind, pos2, vec2};
use lucide_icons::Icon;
use mindle_document::{Alert, BlockKind, Container, ContainerKind};

use super::typography::CHECKBOX_EMS;
use super::{Flow, Placed};
use crate::controls::paint_icon;
use crate::look::Face;

impl Flow {
    pub fn paint_ornaments(&self, painter: &Painter, placed: &Placed) {
        let block = &self.document.blocks()[placed.index];
        let theme = self.typography.theme;
        let body = placed.body();
        match block.kind {
            BlockKind::Code(listing) => self.paint_listing_ground(painter, placed, listing),
            BlockKind::Page => self.paint_paper(painter, placed),
            BlockKind::Row(table) => {
                let table = self.document.table(table);
                let is_header = table.has_header && table.blocks.start == placed.index;
                let stroke = if is_header { Stroke::new(1.0, theme.muted.gamma_multiply(0.7)) } else { theme.line() };
                let origin = placed.rect.left() - self.shift_of(&placed.layout);
                for cell in &placed.layout.wide_cells {
                    let rect = Rect::from_x_y_ranges(origin + cell.min..=origin + cell.max, body.y_range());
                    painter.rect_filled(rect.shrink(2.0).intersect(body), 4.0, theme.code_fill);
                }
                let mut left = body.left();
                for gap in &placed.layout.rule_gaps {
                    let end = (origin + gap.min).clamp(left, body.right());
                    painter.hline(left..=end, body.bottom() - 0.5, stroke);
                    left = (origin + gap.max).clamp(end, body.right());
                }
                painter.hline(left..=body.right(), body.bottom() - 0.5, stroke);
            }
            BlockKind::Rule => {
                painter.hline(body.x_range(), body.center().y, theme.line());
            }
            BlockKind::Paragraph | BlockKind::Heading(_) => {}
        }

        self.paint_hidden_marks(painter, placed);
        if self.is_at_edge_of_footnotes(placed.index) {
            let left = placed.rect.left();
            let em = self.typography.body.size;
            painter.hline(left..=left + 8.0 * em, (body.top() - 0.7 * em).round() + 0.5, theme.line());
        }

        let mut containers: Vec<_> = self.document.containers(block).collect();
        containers.reverse();
        let mut left = placed.rect.left();
        let mut depth = 0;
        for container in containers {
            let right = (left + self.typography.indent(&container.kind)).min(body.left());
            self.paint_container(painter, placed, container, [left, right], depth);
            depth += usize::from(matches!(container.kind, ContainerKind::Item { .. }));
            left = right;
        }
    }

    /// The box of the task that starts with this block, and whether it is ticked.
    pub fn task_box(&self, placed: &Placed) -> Option<(Rect, bool)> {
        let item = self.document.containers(&self.document.blocks()[placed.index]).next()?;
        let ContainerKind::Item { checked: Some(is_checked), .. } = item.kind else { return None };
        let (em, (corner, text)) = (self.typography.body.size, &placed.layout.texts[0]);
        let from_the_edge = placed.layout.indent - em * 0.85;
        let x = if placed.layout.is_mirrored {
            placed.rect.right() - from_the_edge
        } else {
            placed.rect.left() + from_the_edge
        };
        let middle = pos2(x, placed.rect.top() + corner.y + text.lines[0].baseline - em * 0.3);
        (item.blocks.start == placed.index).then(|| (Rect::from_center_size(middle, vec2(em, em) * 1.15), is_checked))
    }

    fn paint_container(
        &self,
        painter: &Painter,
        placed: &Placed,
        container: &Container,
        gutter: [f32; 2],
        depth: usize,
    ) {
        let theme = self.typography.theme;
        let em = self.typography.body.size;
        let is_first = container.blocks.start == placed.index;
        let (corner, text) = &placed.layout.texts[0];
        let baseline = placed.rect.top() + corner.y + text.lines[0].baseline;
        let is_mirrored = placed.layout.is_mirrored;
        let across = |x: f32| if is_mirrored { placed.rect.left() + placed.rect.right() - x } else { x };
        let middle = pos2(across(gutter[1] - em * 0.85), baseline - em * 0.3);
        let number = |number: String, scale: f32, end: f32| {
            let label = if is_mirrored { format!(".{number}") } else { format!("{number}.") };
            let side = if is_mirrored { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
            self.paint_label(painter, &label, scale, (side, pos2(across(end), baseline)), end - gutter[0]);
        };
        match &container.kind {
            ContainerKind::Quote(alert) => {
                let top = if is_first { placed.body().top() - placed.layout.title_height } else { placed.rect.top() };
                let bar = Rect::from_x_y_ranges(
                    Rangef::point(across(gutter[0] + 1.5)).expand(1.5),
                    top..=placed.rect.bottom(),
                );
                let plain = theme.hairline.lerp_to_gamma(theme.muted, 0.2);
                painter.rect_filled(bar, 0.0, alert.map_or(plain, |alert| theme.alert(alert)));
                if let Some(alert) = alert.filter(|_| is_first) {
                    self.paint_alert_title(
                        painter,
                        pos2(gutter[1], top + placed.layout.title_height / 2.0),
                        alert,
                        container,
                    );
                }
            }
            ContainerKind::Fold { .. } => {}
            _ if !is_first => {}
            ContainerKind::Item { number: count, checked: Some(is_checked) } => {
                let start = self.document.blocks()[placed.index].text.start;
                if self.hunks_near(&(start..start)).1.iter().any(|hunk| hunk.task.is_some()) {
                    let ground = Rect::from_center_size(middle - vec2(1.0, 0.5), vec2(em, em) * 1.3);
                    painter.rect_filled(ground, 6.0, theme.success.gamma_multiply(0.3));
                }
                self.paint_checkbox(painter, middle, *is_checked);
                if let Some(count) = count {
                    number(count.to_string(), 1.0, gutter[1] - em * (0.45 + CHECKBOX_EMS));
                }
            }
            ContainerKind::Item { number: Some(count), .. } => number(count.to_string(), 1.0, gutter[1] - em * 0.45),
            ContainerKind::Footnote(count) => number(count.to_string(), 0.88, gutter[1] - em * 0.45),
            ContainerKind::Item { .. } => {
                match depth % 3 {
                    0 => painter.circle_filled(middle, em * 0.14, theme.muted),
                    1 => painter.circle_stroke(middle, em * 0.13, Stroke::new(1.1, theme.muted)),
                    _ => painter.rect_filled(Rect::from_center_size(middle, vec2(em, em) * 0.23), 0.0, theme.muted),
                };
            }
        }
    }

    fn paint_alert_title(&self, painter: &Painter, start: Pos2, alert: Alert, container: &Container) {
        let (sign, title) = match alert {
            Alert::Note => (Icon::Info, "Note"),
            Alert::Tip => (Icon::Lightbulb, "Tip"),
            Alert::Important => (Icon::MessageSquareWarning, "Important"),
            Alert::Warning => (Icon::TriangleAlert, "Warning"),
            Alert::Caution => (Icon::OctagonAlert, "Caution"),
        };
        let title = container.label.as_deref().unwrap_or(title);
        let color = self.typography.theme.alert(alert);
        let side = self.typography.em(0.9);
        paint_icon(painter, start + vec2(side / 2.0, 0.0), sign, side, color);
        let galley = painter.layout_job(Face::STRONG.size(self.typography.em(0.8)).job(title, color));
        painter.galley(start + vec2(side * 1.45, -galley.size().y / 2.0), galley, color);
    }

    fn paint_checkbox(&self, painter: &Painter, middle: Pos2, is_checked: bool) {
        let theme = self.typography.theme;
        let side = self.typography.em(0.82);
        let rect = Rect::from_center_size(middle - vec2(1.0, 0.5), vec2(side, side));
        if is_checked {
            painter.rect_filled(rect, 3.5, theme.accent);
            paint_icon(painter, rect.center(), Icon::Check, side * 0.85, theme.on_accent);
        } else {
            painter.rect_stroke(rect, 3.5, Stroke::new(1.2, theme.muted), StrokeKind::Inside);
        }
    }

    /// `end` is on the baseline. A long label shrinks to fit its room.
    fn paint_label(&self, painter: &Painter, label: &str, scale: f32, (side, end): (Align2, Pos2), room: f32) {
        let face = self.typography.body;
        let color = self.typography.theme.muted;
        let galley = |face: Face| painter.layout_job(face.job(label, color));
        let fit = ((room + face.size) / galley(face).size().x).clamp(0.5, scale);
        let galley = galley(face.size((face.size * fit).round()));
        let ascent = galley.rows[0].glyphs.first().map_or(0.0, |glyph| glyph.pos.y);
        painter.galley(side.anchor_size(end - vec2(0.0, ascent), galley.size()).min, galley, color);
    }
}
