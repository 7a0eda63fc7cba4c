//! Signs for the characters that draw nothing, so that no two texts that differ look the same.

use std::borrow::Cow;

use egui::{Context, Id};
use mindle_document::{Alert, invisible_in};

use super::{Look, Paragraph};
use crate::look::{Face, Family, Theme};

fn switch() -> Id {
    Id::unique("leaves out signs")
}

/// For a document that goes to someone who only reads it.
pub fn leave_out_signs(ctx: &Context) {
    ctx.data_mut(|data| data.insert_temp(switch(), true));
}

/// With a span of its own for each.
pub fn with_signs<'a, 'text>(ctx: &Context, paragraph: &'a Paragraph<'text>) -> Cow<'a, Paragraph<'text>> {
    let start = paragraph.range.start;
    let found = invisible_in(&paragraph.text[paragraph.range.clone()], paragraph.is_code());
    if found.is_empty() || ctx.data(|data| data.get_temp(switch())) == Some(true) {
        return Cow::Borrowed(paragraph);
    }
    let ink = Theme::of(ctx).alert(Alert::Warning);
    let ranges = found.into_iter().map(|range| start + range.start..start + range.end);
    let with_kinds = ranges.map(|range| (range.clone(), paragraph.text[range].starts_with(['\u{A0}', '\u{202F}'])));
    let mut marked = paragraph.clone();
    marked.restyle(with_kinds.collect(), |span, is_space| {
        let look = Look { color: ink, is_sign: true, may_overprint: false, ..span.look };
        // A no-break space is common in prose, so its sign takes no more room than it does.
        span.look = match is_space {
            true => look,
            false => Look {
                face: Face::new(Family::Mono, look.face.size * 0.78),
                ground: Some(ink.gamma_multiply(0.16)),
                ..look
            },
        };
    });
    Cow::Owned(marked)
}

/// With each signed character as neutral as it is drawn, so that it reorders nothing. Offsets stay the same.
pub fn without_signed<'a>(paragraph: &Paragraph<'a>) -> Cow<'a, str> {
    let start = paragraph.range.start;
    let mut text = Cow::Borrowed(&paragraph.text[paragraph.range.clone()]);
    for span in paragraph.spans.iter().filter(|span| span.look.is_sign) {
        text.to_mut().replace_range(span.range.start - start..span.range.end - start, &"_".repeat(span.range.len()));
    }
    text
}
