//! Draws egui's shapes on a PDF page. Text stays text.

use egui::epaint::{RectShape, TextShape};
use egui::{Color32, CornerRadius, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use krilla::color::rgb;
use krilla::geom::{self, Path, PathBuilder, Transform};
use krilla::image::Image;
use krilla::num::NormalizedF32;
use krilla::paint::{self, Fill};
use krilla::surface::Surface;

use mindle_media::Picture;
use mindle_typeset::look::{Face, Family};
use mindle_typeset::media::{MAX_PIXELS_A_SIDE, guarded};
use unicode_segmentation::UnicodeSegmentation;

use super::SCALE;
use super::typeface::Typefaces;

/// Of pictures, for each of the layout's points: 360 to the inch.
const PIXELS: f32 = 3.0;
/// How far along its tangent a quarter circle's control point is.
const KAPPA: f32 = 0.552_284_8;

pub struct Canvas<'a> {
    surface: Surface<'a>,
    typefaces: &'a mut Typefaces,
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        self.surface.pop();
    }
}

impl<'a> Canvas<'a> {
    pub fn new(mut surface: Surface<'a>, typefaces: &'a mut Typefaces) -> Self {
        surface.push_transform(&Transform::from_scale(SCALE, SCALE));
        Self { surface, typefaces }
    }

    /// What lies outside `clip` belongs to another page.
    pub fn draw(&mut self, shape: &Shape, clip: Rect) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.draw(shape, clip);
                }
            }
            Shape::Rect(RectShape { rect, corner_radius, fill, stroke, .. }) => {
                let rect = rect.intersect(clip);
                self.draw_path(rounded(rect, *corner_radius).filter(|_| rect.is_positive()), *fill, *stroke);
            }
            Shape::Text(text) if clip.contains(text.pos + text.galley.size() / 2.0) => self.draw_text(text),
            Shape::Circle(circle) if clip.contains(circle.center) => {
                let square = Rect::from_center_size(circle.center, Vec2::splat(2.0 * circle.radius));
                self.draw_path(rounded(square, CornerRadius::same(u8::MAX)), circle.fill, circle.stroke);
            }
            Shape::LineSegment { points: [from, to], stroke } if clip.contains(*from) => {
                let mut line = PathBuilder::new();
                line.move_to(from.x, from.y);
                line.line_to(to.x, to.y);
                self.draw_path(line.finish(), Color32::TRANSPARENT, *stroke);
            }
            _ => {}
        }
    }

    pub fn draw_picture(&mut self, picture: &Picture, rect: Rect) {
        let pixels = guarded(|| picture.pixels((rect.width() * PIXELS) as u32, MAX_PIXELS_A_SIDE));
        let (Ok(mut pixels), Some(size)) = (pixels, geom::Size::from_wh(rect.width(), rect.height())) else { return };
        for pixel in pixels.rgba.as_chunks_mut::<4>().0 {
            let [r, g, b, a] = *pixel;
            // Readers blend neighbouring pixels, and would outline shapes if the clear ones were black.
            *pixel = if a == 0 {
                [255, 255, 255, 0]
            } else {
                Color32::from_rgba_premultiplied(r, g, b, a).to_srgba_unmultiplied()
            };
        }
        self.surface.push_transform(&Transform::from_translate(rect.left(), rect.top()));
        self.surface.draw_image(Image::from_rgba8(pixels.rgba, pixels.size[0], pixels.size[1]), size);
        self.surface.pop();
    }

    fn draw_path(&mut self, path: Option<Path>, fill: Color32, stroke: Stroke) {
        if let Some(path) = path.filter(|_| fill.a() > 0 || !stroke.is_empty()) {
            self.set_paint(fill, stroke);
            self.surface.draw_path(&path);
        }
    }

    /// The flow paints one line in one format at a time. It is cut here where the font changes.
    fn draw_text(&mut self, TextShape { pos, galley, fallback_color, .. }: &TextShape) {
        let (Some(section), Some(row)) = (galley.job.sections.first(), galley.rows.first()) else { return };
        let format = &section.format;
        let text = if galley.elided { &row.text() } else { &galley.job.text };
        self.set_paint(if format.color == Color32::PLACEHOLDER { *fallback_color } else { format.color }, Stroke::NONE);
        let is_icon = format.font_id.family == Face::new(Family::Icons, 0.0).font_id().family;

        let font_of =
            |(at, cluster)| (at, (cluster != "\t").then(|| self.typefaces.font_for(format, cluster)).flatten());
        let clusters: Vec<_> = text.grapheme_indices(true).map(font_of).collect();
        let mut runs = clusters.chunk_by(|one, other| one.1 == other.1).map(|run| &run[0]).peekable();
        let mut glyphs = row.glyphs.iter();
        while let Some((start, font)) = runs.next() {
            let words = &text[*start..runs.peek().map_or(text.len(), |next| next.0)];
            let left = glyphs.by_ref().take(words.chars().count()).map(|glyph| glyph.pos.x).reduce(f32::min);
            if let Some((typeface, left)) = font.as_ref().zip(left) {
                let start = point(*pos + vec2(left, row.glyphs[0].pos.y));
                let (glyphs, font) = (typeface.glyphs_of(words), typeface.font.clone());
                self.surface.draw_glyphs(start, &glyphs, font, words, format.font_id.size, is_icon);
            }
        }
    }

    fn set_paint(&mut self, fill: Color32, stroke: Stroke) {
        let split = |color: Color32| {
            let [r, g, b, a] = color.to_srgba_unmultiplied();
            NormalizedF32::new(f32::from(a) / 255.0)
                .filter(|_| a > 0)
                .map(|opacity| (rgb::Color::new(r, g, b).into(), opacity))
        };
        self.surface.set_fill(split(fill).map(|(paint, opacity)| Fill { paint, opacity, ..Fill::default() }));
        let ink = split(stroke.color).filter(|_| !stroke.is_empty());
        self.surface.set_stroke(ink.map(|(paint, opacity)| paint::Stroke {
            paint,
            opacity,
            width: stroke.width,
            ..Default::default()
        }));
    }
}

pub fn point(position: Pos2) -> geom::Point {
    geom::Point::from_xy(position.x, position.y)
}

pub fn rect(rect: Rect) -> Option<geom::Rect> {
    geom::Rect::from_ltrb(rect.left(), rect.top(), rect.right(), rect.bottom())
}

fn rounded(rect: Rect, radius: CornerRadius) -> Option<Path> {
    // Clockwise: each corner, and the way that the edge before it runs.
    let corners = [
        (rect.left_top(), radius.nw, Vec2::UP),
        (rect.right_top(), radius.ne, Vec2::RIGHT),
        (rect.right_bottom(), radius.se, Vec2::DOWN),
        (rect.left_bottom(), radius.sw, Vec2::LEFT),
    ];
    let mut path = PathBuilder::new();
    path.move_to(rect.left(), rect.center().y);
    for (corner, radius, arriving) in corners {
        let radius = f32::from(radius).min(rect.size().min_elem() / 2.0);
        let from = corner - arriving * radius;
        let to = corner - arriving.rot90() * radius;
        let first = from.lerp(corner, KAPPA);
        let second = to.lerp(corner, KAPPA);
        path.line_to(from.x, from.y);
        path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }
    path.close();
    path.finish()
}
