//! Gathers a page's glyphs into lines, in the order that they are drawn. A PDF need not hold any spaces.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache, SoftMask,
    TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, Point, Rect, Vec2};
use unicode_normalization::UnicodeNormalization;

use crate::text::Letter;

/// Gaps in ems: the least that is a space, and the least that may be the gutter between two columns.
const SPACE: f64 = 0.14;
const GUTTER: f64 = 0.9;
/// A space that was drawn may be narrower, but browsers draw a soft hyphen as one with no width.
const DRAWN_SPACE: f64 = 0.03;
/// Glyphs are measured in thousandths of an em.
const EM: f64 = 1000.0;

/// Glyphs that follow each other closely on one baseline.
pub struct Stretch {
    pub text: String,
    pub letters: Vec<Letter>,
    pub rect: Rect,
    /// Of its largest glyph.
    pub size: f64,
    last: Placed,
}

#[derive(Clone, Copy)]
struct Placed {
    start: Point,
    end: Point,
    /// The way that the text runs.
    along: Vec2,
    size: f64,
}

pub fn lines_of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Vec<Stretch> {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, bounds, cache, page.xref(), crate::fonts::settings());
    let mut gatherer = Gatherer { bounds, stretches: Vec::new(), is_after_space: false };
    interpret_page(page, &mut context, &mut gatherer);
    gatherer.stretches
}

struct Gatherer {
    bounds: Rect,
    stretches: Vec<Stretch>,
    is_after_space: bool,
}

impl Gatherer {
    fn add(&mut self, text: &str, glyph: Placed) {
        let up = Vec2::new(glyph.along.y, -glyph.along.x) * glyph.size;
        let rect = Rect::from_points(glyph.start + up * 0.86, glyph.end - up * 0.26);
        if text.trim().is_empty() {
            self.is_after_space = true;
            return;
        }
        if !rect.is_finite() || !rect.overlaps(self.bounds) {
            return;
        }
        let is_after_space = std::mem::take(&mut self.is_after_space);
        match self.stretches.last_mut().and_then(|open| Some((open.last.gap_to(glyph)?, open))) {
            // Bold that is faked by drawing twice.
            Some((_, open)) if open.last.is_under(glyph) && open.text.ends_with(text) => {}
            Some((gap, open)) => open.push(text, glyph, rect, gap, is_after_space),
            None => {
                let letters = vec![Letter { start: 0, left: rect.x0 as f32, right: rect.x1 as f32 }];
                self.stretches.push(Stretch { text: text.to_owned(), letters, rect, size: glyph.size, last: glyph });
            }
        }
    }
}

impl Placed {
    /// In ems, if `next` goes on along the same line.
    fn gap_to(self, next: Self) -> Option<f64> {
        let step = next.start - self.end;
        let em = self.size.max(next.size);
        let gap = step.dot(self.along) / em;
        let rise = step.cross(self.along) / em;
        (self.along.dot(next.along) > 0.9 && rise.abs() < 0.6 && (-1.2..GUTTER).contains(&gap)).then_some(gap)
    }

    fn is_under(self, next: Self) -> bool {
        self.start.distance(next.start) < 0.2 * self.start.distance(self.end)
    }
}

impl Stretch {
    fn push(&mut self, text: &str, glyph: Placed, rect: Rect, gap: f64, is_after_space: bool) {
        let left = rect.x0 as f32;
        let right = rect.x1 as f32;
        // TeX draws an accent, then steps back for its letter.
        if let Some(mark) = self.text.chars().next_back().and_then(combining_form).filter(|_| gap < -0.15)
            && let Some(accent) = self.letters.pop()
        {
            self.text.truncate(accent.start as usize);
            self.letters.push(Letter { left, right, ..accent });
            self.text.extend(text.replace('ı', "i").chars().chain([mark]).nfc());
        } else {
            if let Some(before) = self.letters.last().filter(|_| gap > if is_after_space { DRAWN_SPACE } else { SPACE })
            {
                self.letters.push(Letter { start: self.text.len() as u32, left: before.right.min(left), right: left });
                self.text.push(' ');
            }
            self.letters.push(Letter { start: self.text.len() as u32, left, right });
            self.text.push_str(text);
        }
        self.rect = self.rect.union(rect);
        self.size = self.size.max(glyph.size);
        self.last = glyph;
    }
}

fn combining_form(accent: char) -> Option<char> {
    match accent {
        '`' => Some('\u{300}'),
        'ˆ' => Some('\u{302}'),
        'ˇ' => Some('\u{30C}'),
        '´' | '¨' | '¸' | '˜' | '¯' | '˘' | '˙' | '˚' | '˝' => accent.nfkd().last(),
        _ => None,
    }
}

/// With ligatures spelled out.
fn write_text(glyph: &Glyph<'_>, text: &mut String) {
    let mut write = |character: char| match character {
        'ﬀ'..='ﬆ' => text.extend(character.nfkc()),
        '\u{AD}' => text.push('-'),
        _ if character.is_control() => {}
        _ => text.push(character),
    };
    match glyph.as_unicode() {
        Some(BfString::Char(character)) => write(character),
        Some(BfString::String(string)) => {
            for character in string.chars() {
                write(character);
            }
        }
        None => {
            if let Some(character) = unnamed_character(glyph) {
                write(character);
            }
        }
    }
}

/// TeX's bitmap fonts name no characters, but keep to ASCII's codes.
fn unnamed_character(glyph: &Glyph<'_>) -> Option<char> {
    if !matches!(glyph, Glyph::Type3(_)) {
        return None;
    }
    match glyph.char_code() {
        code @ 11..=15 => char::from_u32(0xFB00 + code - 11),
        code => char::from_u32(code).filter(char::is_ascii),
    }
}

fn advance_of(glyph: &Glyph<'_>) -> f64 {
    let advance = match glyph {
        Glyph::Outline(glyph) => glyph.advance_width(),
        Glyph::Type3(glyph) => glyph.advance_width(),
    };
    advance.map_or(EM / 2.0, f64::from)
}

impl<'a> Device<'a> for Gatherer {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        // A font of drawn glyphs chooses its own units, so only their widths tell its size.
        let em = match run.glyphs().first().map(|first| &**first) {
            Some(Glyph::Type3(_)) => {
                let mean = run.glyphs().iter().map(|glyph| advance_of(glyph)).sum::<f64>() / run.glyphs().len() as f64;
                if (0.15 * EM..1.5 * EM).contains(&mean) { EM } else { 2.0 * mean }
            }
            _ => EM,
        };
        let mut text = String::new();
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let at = |x, y| transform * Point::new(x, y);
            let start = at(0.0, 0.0);
            let end = at(advance_of(glyph), 0.0);
            let along = (at(1.0, 0.0) - start).normalize();
            let size = at(0.0, em).distance(start);
            text.clear();
            write_text(glyph, &mut text);
            if !text.is_empty() {
                self.add(&text, Placed { start, end, along, size });
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
