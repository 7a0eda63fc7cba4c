//! The small values in a PDF's dictionaries.

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

use crate::area::Area;

/// From the page's own coordinates to points from its top left corner, as it is shown.
pub fn to_shown(page: &Page<'_>) -> Affine {
    page.initial_transform(true).to_kurbo()
}

pub fn shown_area(page: &Page<'_>, [x0, y0, x1, y1]: [f64; 4]) -> Area {
    let rect = to_shown(page).transform_rect_bbox(Rect::new(x0, y0, x1, y1));
    [rect.x0, rect.y0, rect.x1, rect.y1].map(|side| side as f32)
}

pub fn annotations<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    let listed = page.raw().get::<Array<'_>>("Annots");
    listed.iter().flat_map(|listed| listed.iter::<object::Object<'_>>()).filter_map(object::Object::into_dict).collect()
}

pub fn name(dict: &Dict<'_>, key: &str) -> String {
    dict.get::<Name<'_>>(key).map(|name| name.as_str().to_owned()).unwrap_or_default()
}

pub fn text(dict: &Dict<'_>, key: &str) -> String {
    let Some(string) = dict.get::<object::String<'_>>(key) else { return String::new() };
    let decoded = |bytes: &[u8]| lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).unwrap_or_default();
    let bytes = string.as_bytes();
    let text = if bytes.starts_with(b"\xFE\xFF") || bytes.starts_with(b"\xEF\xBB\xBF") {
        decoded(bytes)
    } else {
        // lopdf's table of the older encoding has no line ends.
        let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        lines.flat_map(|line| line.split(|&byte| byte == b'\r')).map(decoded).collect::<Vec<_>>().join("\n")
    };
    text.replace("\r\n", "\n").replace('\r', "\n").trim_matches(['\u{FEFF}', '\0']).to_owned()
}

/// As in `D:20260301093000+01'00'`, where all after the day may be left out.
pub fn date(dict: &Dict<'_>, key: &str) -> Option<DateTime<Utc>> {
    let text = text(dict, key);
    let text = text.trim_start_matches("D:");
    let (digits, zone) = text.split_at(text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len()));
    let local = NaiveDateTime::parse_from_str(&format!("{digits:0<14}"), "%Y%m%d%H%M%S").ok()?;
    let part = |range| zone.get(range).and_then(|digits: &str| digits.parse::<i64>().ok()).unwrap_or(0);
    let east = TimeDelta::minutes(60 * part(1..3) + part(4..6));
    Some(local.and_utc() - if zone.starts_with('-') { -east } else { east })
}
