//! The text of a PDF's page, laid over its picture so that it can be selected and marked.

use std::ops::Range;

use egui::{Color32, Vec2};
use mindle_pdf::{Letter, Page};

use super::{Cluster, Fragment, Line, Look, TextLayout};
use crate::look::Face;

impl TextLayout {
    /// `range` is the page's text. On a page that has none, it stands for the whole page.
    pub fn over_page(page: &Page, range: Range<usize>, scale: f32) -> Self {
        let whole = page.lines.is_empty().then(|| mindle_pdf::Line {
            top: 0.0,
            bottom: page.size[1],
            letters: vec![Letter { start: 0, left: 0.0, right: page.size[0] }],
            end: range.len() as u32,
        });
        let mut lines = Vec::new();
        let mut clusters = Vec::<Cluster>::new();
        for line in page.lines.iter().chain(&whole) {
            let first = clusters.len();
            let ends = line.letters[1..].iter().map(|next| next.start).chain([line.end]);
            clusters.extend(line.letters.iter().zip(ends).map(|(letter, end)| Cluster {
                range: range.start + letter.start as usize..range.start + end as usize,
                piece: 0,
                left: letter.left * scale,
                width: (letter.right - letter.left) * scale,
                is_space: false,
            }));
            let head = &clusters[first];
            let tail = &clusters[clusters.len() - 1];
            let words = head.range.start..tail.range.end;
            let top = line.top * scale;
            let bottom = line.bottom * scale;
            let fragment = Fragment {
                clusters: first..clusters.len(),
                words: words.clone(),
                left: head.left.min(tail.left),
                right: (head.left + head.width).max(tail.left + tail.width),
                lead: 0.0,
                look: Look::plain(Face::UI, Color32::TRANSPARENT),
                is_right_to_left: false,
                inset: None,
            };
            lines.push(Line { range: words, top, bottom, baseline: bottom, fragments: vec![fragment] });
        }
        let size = Vec2::from(page.size) * scale;
        Self {
            range,
            size,
            lines,
            min_width: size.x,
            font_size: 0.0,
            clusters,
            ghosts: None,
            own_text: None,
            is_overlay: true,
            is_right_to_left: false,
        }
    }

    /// Beside a line is nearer to it than below it, so that a drag into the margin stays on its line.
    pub(super) fn nearest_line(&self, x: Option<f32>, y: f32) -> &Line {
        let distance = |line: &&Line| {
            let Fragment { left, right, .. } = line.fragments[0];
            let beside = x.map_or(0.0, |x| (left - x).max(x - right).max(0.0));
            beside + 8.0 * (line.top - y).max(y - line.bottom).max(0.0)
        };
        self.lines.iter().min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(&self.lines[0])
    }
}
