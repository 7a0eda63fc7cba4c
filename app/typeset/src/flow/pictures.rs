//! Images, formulas and diagrams in the text: the room that they take, and drawing them.

use std::ops::Range;
use std::sync::Arc;

use egui::{Context, Painter, Rect, StrokeKind, Vec2, vec2};
use lucide_icons::Icon;
use mindle_document::{Image, Length, Listing, Object, ObjectKind};

use super::{Flow, Medium};
use crate::controls::paint_icon;
use crate::look::{Face, Family, hex};
use crate::media::{Media, Progress, Slot, Source};
use crate::text::{Inset, Look, Paragraph, Span};

/// The TeX fonts are smaller than a text font of the same size.
const MATH_SCALE: f32 = 1.08;

/// A picture in a block, with the text that it stands for.
#[derive(Clone)]
pub struct Figure {
    pub text: Range<usize>,
    pub slot: Arc<Slot>,
}

impl Figure {
    pub fn can_zoom(&self) -> bool {
        !matches!(self.slot.source, Source::Math { .. }) && matches!(self.slot.progress(), Progress::Ready(_))
    }

    pub fn is_unasked(&self) -> bool {
        matches!(self.slot.progress(), Progress::Unasked)
    }

    pub(super) fn problem(&self) -> Option<String> {
        let Progress::Failed(cause) = self.slot.progress() else { return None };
        let what = match &self.slot.source {
            Source::File(_, target) | Source::Web(target) | Source::OnHost(target) => {
                format!("Cannot show {}", target.trim_end_matches(mindle_document::BY_NAME))
            }
            Source::Data(_) | Source::Bytes(_) | Source::Page => "Cannot show this image".to_owned(),
            Source::Math { .. } => "Cannot draw this formula".to_owned(),
            Source::Diagram(..) => "Cannot draw this diagram".to_owned(),
        };
        Some(format!("{what}: {}", cause[..cause.floor_char_boundary(400)].trim()))
    }
}

impl Flow {
    /// Puts the pictures of a paragraph in place of their text. One that has failed keeps its text.
    pub(super) fn set_figures(&self, ctx: &Context, paragraph: &mut Paragraph<'_>) -> Vec<Figure> {
        let mut figures = Vec::new();
        let mut insets = Vec::new();
        for object in self.document.objects(&paragraph.range) {
            let figure = self.figure(ctx, object, paragraph.font_size);
            let inset = match (&object.kind, &figure) {
                (ObjectKind::Hidden(name), _) => self.mark_inset(ctx, object, name),
                (ObjectKind::Math { is_display }, Some(figure)) => self.inset(figure, *is_display),
                (ObjectKind::Image(image), Some(figure)) => self.image_inset(ctx, figure, image),
                (_, None) => Some(Inset { size: Vec2::ZERO, depth: 0.0, is_display: false }),
            };
            insets.push((object.text.clone(), inset));
            figures.extend(figure);
        }
        paragraph.restyle(insets, |span, inset| match inset {
            Some(_) => span.inset = *inset,
            None if span.look.face.is_italic => {}
            None => span.look.face = Face::new(Family::Mono, span.look.face.size * 0.82),
        });
        figures
    }

    pub fn figure(&self, ctx: &Context, object: &Object, font_size: f32) -> Option<Figure> {
        let source = match &object.kind {
            ObjectKind::Math { is_display } => self.math(self.document.tex_of(object), *is_display, font_size),
            ObjectKind::Image(image) => self.base.image(image.target_on(self.typography.theme.is_dark)?),
            ObjectKind::Hidden(_) => return None,
        };
        Some(Figure { text: object.text.clone(), slot: self.media(ctx).slot(ctx, source) })
    }

    /// A fenced diagram or formula, and the paragraph that shows it unless it has failed.
    pub(super) fn fenced_figure(&self, ctx: &Context, listing: &Listing) -> (Figure, Option<Paragraph<'_>>) {
        let range = self.document.listing_text(listing);
        let typography = &self.typography;
        let code = &self.document.reading()[range.clone()];
        let source = match listing.language.as_str() {
            "math" => self.math(code, true, typography.body.size),
            _ => Source::Diagram(code.to_owned(), typography.theme.diagram_palette()),
        };
        let figure = Figure { text: range.clone(), slot: self.media(ctx).slot(ctx, source) };
        let paragraph = self.inset(&figure, true).map(|inset| {
            let look = Look::plain(typography.body, typography.theme.text);
            let spans = vec![Span { range: range.clone(), look, inset: Some(inset) }];
            Paragraph { range, spans, ..Paragraph::plain(self.document.reading(), look, typography.em(1.5)) }
        });
        (figure, paragraph)
    }

    pub(super) fn media(&self, ctx: &Context) -> Arc<Media> {
        let media = Media::of(ctx);
        self.generation.set(self.generation.get().or(Some(media.generation())));
        media
    }

    fn math(&self, tex: &str, is_display: bool, font_size: f32) -> Source {
        let size = (font_size * MATH_SCALE * 10.0) as u32;
        let ink = hex(self.typography.theme.text);
        Source::Math { tex: tex.to_owned(), is_display, size, ink }
    }

    fn inset(&self, figure: &Figure, is_display: bool) -> Option<Inset> {
        let em = self.typography.body.size;
        let is_diagram = matches!(figure.slot.source, Source::Diagram(..));
        let (size, depth) = match figure.slot.progress() {
            Progress::Failed(_) => return None,
            Progress::Ready(picture) if is_diagram => (Vec2::from(picture.size) * em / 18.0, 0.0),
            Progress::Ready(picture) => (picture.size.into(), picture.depth),
            _ if is_diagram => (vec2(self.typography.width, em * 10.0), 0.0),
            _ => (vec2(em * 0.3 * figure.text.len() as f32, em * if is_display { 2.0 } else { 0.7 }), 0.0),
        };
        Some(Inset { size: self.no_taller_than_allowed(size), depth, is_display })
    }

    fn image_inset(&self, ctx: &Context, figure: &Figure, image: &Image) -> Option<Inset> {
        let scale = self.typography.body.size / 18.0;
        let em = self.typography.body.size;
        let width = image.width.map(|width| match width {
            Length::Pixels(pixels) => pixels * scale,
            Length::Percent(percent) => self.typography.width * percent / 100.0,
        });
        let height = if let Some(Length::Pixels(pixels)) = image.height { Some(pixels * scale) } else { None };
        let size = match figure.slot.progress() {
            Progress::Failed(_) => return None,
            Progress::Ready(picture) => {
                let own = Vec2::from(picture.size);
                let fits = [width.map(|width| width / own.x), height.map(|height| height / own.y)];
                own * fits.into_iter().flatten().reduce(f32::min).unwrap_or(scale)
            }
            _ if matches!(figure.slot.source, Source::Web(_)) => {
                let label = ctx.fonts_mut(|fonts| fonts.layout_job(self.placeholder_label(figure, 18.0 * em)));
                vec2(label.size().x + 2.1 * em, 1.3 * em)
            }
            _ => vec2(width.unwrap_or(em), height.unwrap_or(em)),
        };
        let size = self.no_taller_than_allowed(size).round().max(Vec2::ONE);
        // A badge is centred on the small letters; anything larger stands on the baseline.
        let depth = if size.y < 2.0 * em { (size.y / 2.0 - 0.3 * em).max(0.0) } else { 0.0 };
        Some(Inset { size, depth, is_display: false })
    }

    fn no_taller_than_allowed(&self, size: Vec2) -> Vec2 {
        let most = match self.typography.medium {
            Medium::Print { height } => height,
            Medium::Page | Medium::Card => self.typography.em(500.0),
        };
        size * (most / size.y).min(1.0)
    }

    fn placeholder_label(&self, figure: &Figure, width: f32) -> egui::text::LayoutJob {
        let face = Face::new(Family::Sans, self.typography.em(0.66));
        let mut job = face.job(&self.document.reading()[figure.text.clone()], self.typography.theme.muted);
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        job
    }

    pub fn paint_figure(&self, painter: &Painter, figure: &Figure, rect: Rect) {
        let theme = self.typography.theme;
        let em = self.typography.body.size;
        match (figure.slot.progress(), &figure.slot.source) {
            (Progress::Ready(_), _) => {
                figure.slot.paint(painter, rect, (rect.width() * painter.pixels_per_point()).round() as u32);
            }
            (progress, Source::Web(_)) => {
                painter.rect(rect, 5.0, theme.wash.gamma_multiply(0.5), theme.line(), StrokeKind::Inside);
                let sign = if matches!(progress, Progress::Unasked) { Icon::ImageDown } else { Icon::Ellipsis };
                paint_icon(painter, rect.left_center() + vec2(0.8 * em, 0.0), sign, 0.75 * em, theme.muted);
                let label = painter.layout_job(self.placeholder_label(figure, rect.width() - 1.9 * em));
                painter.galley(rect.left_center() + vec2(1.5 * em, -label.size().y / 2.0), label, theme.muted);
            }
            (_, Source::Diagram(..)) => {
                painter.rect_filled(rect, 8.0, theme.code_fill);
            }
            _ => {}
        }
    }
}
