//! The text in an SVG: how wide it is in the font that draws it, and whether it can be read on what lies under it.

use std::collections::HashMap;
use std::sync::Arc;

use merman::svg::{DeterministicTextMeasurer, TextMeasurer, TextStyle};
use parking_lot::Mutex;
use resvg::{tiny_skia, usvg};
use skrifa::instance::Size;
use skrifa::{FontRef, MetadataProvider};

use crate::picture::parse_svg;
use crate::{Result, SANS_FONT};

/// The ratio that WCAG asks of text.
const MIN_CONTRAST: f32 = 4.5;
/// The grounds are looked up in a picture of about this size.
const GROUND_PIXELS: f32 = 900.0;

pub fn measurer() -> Arc<dyn TextMeasurer + Send + Sync> {
    // A label is measured many times as it is wrapped, and a width in a variable font is slow to work out.
    let known = Mutex::new(HashMap::new());
    DeterministicTextMeasurer::default().with_width_callback(move |text, style| {
        let weight = weight_of(style);
        let mut known = known.lock();
        let mut width = 0.0;
        for character in text.chars().filter(|&character| character != '\u{AD}') {
            width += *known.entry((character, weight)).or_insert_with(|| ems(character, weight));
        }
        width * style.font_size
    })
}

fn weight_of(style: &TextStyle) -> u16 {
    match style.font_weight.as_deref() {
        Some("bold" | "bolder") => 700,
        other => other.and_then(|number| number.parse().ok()).unwrap_or(400),
    }
}

fn ems(character: char, weight: u16) -> f64 {
    let in_our_font = FontRef::new(SANS_FONT).ok().and_then(|font| {
        let location = font.axes().location([("wght", f32::from(weight))]);
        font.glyph_metrics(Size::new(1000.0), &location).advance_width(font.charmap().map(character)?)
    });
    // What the font lacks comes from one of the system's, where CJK is square and emoji are wider.
    let guess = match character {
        '\u{1F000}'..='\u{1FAFF}' | '\u{2600}'..='\u{27BF}' => 1250.0,
        '\u{2E80}'.. => 1000.0,
        _ => 620.0,
    };
    f64::from(in_our_font.unwrap_or(guess)) / 1000.0
}

/// Parses a diagram, and turns black or white each label that is too faint on its ground.
pub fn parse_legibly(svg: &str, page: &str) -> Result<usvg::Tree> {
    let tree = parse_svg(svg.as_bytes())?;
    let faint = faint_labels(&tree, &with_style(svg, "text { display: none !important }"), page)?;
    if faint.is_empty() {
        return Ok(tree);
    }
    // A parsed label has lost its place in the markup, so each is given its number as a colour to be known by.
    let numbered = parse_svg(with_fills(svg, |number| Some(format!("#{number:06x}"))).as_bytes())?;
    let numbered = labels_in(numbered.root());
    let mut colors = HashMap::new();
    for (index, color) in faint {
        if let Some(ink) = numbered.get(index).and_then(|label| ink_of(label)) {
            colors.insert(u32::from_be_bytes([0, ink.red, ink.green, ink.blue]), color);
        }
    }
    parse_svg(with_fills(svg, |number| colors.get(&number).map(|&color| color.to_owned())).as_bytes())
}

/// `color_of` is given each label's number.
fn with_fills(svg: &str, color_of: impl Fn(u32) -> Option<String>) -> String {
    let mut filled = String::with_capacity(svg.len());
    for (number, part) in (0..).zip(svg.split_inclusive("</text>")) {
        let start = part.find("<text ").or_else(|| part.find("<text>")).unwrap_or(part.len());
        filled += &part[..start];
        match color_of(number) {
            Some(color) => filled += &with_fill(&part[start..], &color),
            None => filled += &part[start..],
        }
    }
    filled
}

fn ink_of(label: &usvg::Text) -> Option<usvg::Color> {
    match label.chunks().iter().flat_map(|chunk| chunk.spans()).find_map(|span| span.fill())?.paint() {
        usvg::Paint::Color(color) => Some(*color),
        _ => None,
    }
}

/// Gives a label's own tag and each one in it a style that no sheet can override.
fn with_fill(label: &str, color: &str) -> String {
    let fill = format!("fill:{color} !important");
    let mut filled = String::new();
    for piece in label.split_inclusive('>') {
        let (words, tag) = piece.split_at(piece.find('<').unwrap_or(0));
        filled += words;
        let style_end = tag.find(" style=\"").and_then(|start| Some(start + 8 + tag[start + 8..].find('"')?));
        match (style_end, tag.strip_suffix('>')) {
            (_, None) => filled += tag,
            _ if tag.starts_with("</") || tag.ends_with("/>") => filled += tag,
            (Some(end), _) => {
                let own = tag[..end].replace("!important", "");
                filled += &format!("{};{fill}{}", own.trim_end_matches([';', ' ']), &tag[end..]);
            }
            (None, Some(open)) => filled += &format!("{open} style=\"{fill}\">"),
        }
    }
    filled
}

/// The indices of the labels that cannot be read, each with the colour that can.
fn faint_labels(tree: &usvg::Tree, without_labels: &str, page: &str) -> Result<Vec<(usize, &'static str)>> {
    let grounds = parse_svg(without_labels.as_bytes())?;
    let scale = (GROUND_PIXELS / tree.size().width().max(tree.size().height())).min(1.0);
    let size = tree.size().to_int_size().scale_by(scale).ok_or("it has no size")?;
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("it has no size")?;
    let [_, red, green, blue] = u32::from_str_radix(page.trim_start_matches('#'), 16).unwrap_or(u32::MAX).to_be_bytes();
    pixels.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
    resvg::render(&grounds, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());

    let mut faint = Vec::new();
    for (index, label) in labels_in(tree.root()).into_iter().enumerate() {
        let Some(ink) = ink_of(label) else { continue };
        let Some(ground) = ground_of(label.abs_bounding_box(), &pixels, scale) else { continue };
        let ink = luminance([ink.red, ink.green, ink.blue]);
        if contrast(ink, ground) < MIN_CONTRAST {
            let best = if contrast(0.0, ground) > contrast(1.0, ground) { "#000000" } else { "#ffffff" };
            faint.push((index, best));
        }
    }
    Ok(faint)
}

pub fn labels_in(group: &usvg::Group) -> Vec<&usvg::Text> {
    let mut labels = Vec::new();
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => labels.extend(labels_in(inner)),
            usvg::Node::Text(label) => labels.push(&**label),
            _ => {}
        }
    }
    labels
}

/// The median of a few places, so that a line behind the label does not count.
fn ground_of(label: usvg::Rect, pixels: &tiny_skia::Pixmap, scale: f32) -> Option<f32> {
    let mut samples = Vec::new();
    for (across, down) in [(0.2, 0.4), (0.35, 0.65), (0.5, 0.5), (0.65, 0.35), (0.8, 0.6)] {
        let x = label.x() + label.width() * across;
        let y = label.y() + label.height() * down;
        let pixel = pixels.pixel((x * scale) as u32, (y * scale) as u32)?;
        samples.push(luminance([pixel.red(), pixel.green(), pixel.blue()]));
    }
    samples.sort_by(f32::total_cmp);
    Some(samples[samples.len() / 2])
}

fn luminance(color: [u8; 3]) -> f32 {
    let [red, green, blue] = color.map(|channel| (f32::from(channel) / 255.0).powf(2.2));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

fn contrast(one: f32, other: f32) -> f32 {
    (one.max(other) + 0.05) / (one.min(other) + 0.05)
}

fn with_style(svg: &str, style: &str) -> String {
    let (body, end) = svg.split_at(svg.rfind("</svg>").unwrap_or(svg.len()));
    format!("{body}<style>{style}</style>{end}")
}
