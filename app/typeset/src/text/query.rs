//! Between offsets and positions in laid-out text, and drawing it. Positions are from the text's corner.

use std::ops::Range;

use egui::{Color32, Painter, Pos2, Rangef, Rect, Stroke, StrokeKind, pos2};

use super::pieces::{as_drawn, is_in_no_bundled_font};
use super::{Cluster, Fragment, Line, TextLayout};

impl TextLayout {
    pub fn line_at(&self, y: f32) -> &Line {
        if self.is_overlay {
            return self.nearest_line(None, y);
        }
        &self.lines[self.lines.partition_point(|line| line.bottom <= y).min(self.lines.len() - 1)]
    }

    pub fn line_of(&self, offset: usize) -> &Line {
        &self.lines[self.lines.partition_point(|line| line.range.start <= offset).saturating_sub(1)]
    }

    /// The gap between characters that is nearest to `position`, and the character under it if there is one.
    pub fn hit(&self, position: Pos2) -> (usize, Option<usize>) {
        let line =
            if self.is_overlay { self.nearest_line(Some(position.x), position.y) } else { self.line_at(position.y) };
        let Some(fragment) =
            line.fragments.iter().find(|fragment| position.x < fragment.right).or(line.fragments.last())
        else {
            return (line.range.start, None);
        };
        let distance = |cluster: &&Cluster| (cluster.left - position.x).max(position.x - cluster.left - cluster.width);
        let clusters = &self.clusters[fragment.clusters.clone()];
        let nearest = clusters.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&clusters[0]);
        let is_before = (position.x < nearest.left + nearest.width / 2.0) != fragment.is_right_to_left;
        let is_under = distance(&nearest) <= 0.0 && (line.top..=line.bottom).contains(&position.y);
        (if is_before { nearest.range.start } else { nearest.range.end }, is_under.then_some(nearest.range.start))
    }

    /// The rectangles that cover `range` within the heights `within`. Mixed directions give several on a line.
    pub fn rects(&self, range: &Range<usize>, within: Rangef) -> Vec<Rect> {
        let mut rects: Vec<Rect> = Vec::new();
        let lines = self.lines_within(within).iter().filter(|line| within.intersects((line.top..=line.bottom).into()));
        for line in lines.filter(|line| line.range.start < range.end && range.start <= line.range.end) {
            let half = (self.font_size * 0.68).min((line.bottom - line.top) / 2.0);
            let middle = line.baseline - self.font_size * 0.33;
            let heights = if self.is_overlay { line.top..=line.bottom } else { middle - half..=middle + half };
            for fragment in &line.fragments {
                let clusters = &self.clusters[fragment.clusters.clone()];
                let clusters = &clusters[clusters.partition_point(|cluster| cluster.range.end <= range.start)..];
                let clusters = &clusters[..clusters.partition_point(|cluster| cluster.range.start < range.end)];
                let (Some(first), Some(last)) = (clusters.first(), clusters.last()) else { continue };
                let x = first.left.min(last.left)..=(first.left + first.width).max(last.left + last.width);
                let rect = Rect::from_x_y_ranges(x, heights.clone());
                let rect = fragment.inset_rect(line).map_or(rect, |inset| rect | inset);
                match rects.last_mut() {
                    Some(open) if !self.is_overlay && open.intersects(rect.expand2([0.1, -1.0].into())) => {
                        *open |= rect
                    }
                    _ => rects.push(rect),
                }
            }
        }
        rects
    }

    /// The boxes behind code, which go under any highlight.
    pub fn paint_fills(&self, painter: &Painter, origin: Pos2) {
        for (line, fragment) in self.in_view(painter, origin) {
            if let Some(ground) = fragment.look.ground {
                let heights = line.baseline - self.font_size * 1.01..=line.baseline + self.font_size * 0.35;
                painter.rect_filled(
                    Rect::from_x_y_ranges(fragment.left..=fragment.right, heights).translate(origin.to_vec2()),
                    2.5,
                    ground,
                );
            }
            if let Some(fill) = fragment.look.fill {
                let size = fragment.look.face.size;
                let baseline = line.baseline - fragment.look.rise;
                let rect = Rect::from_x_y_ranges(
                    fragment.left..=fragment.right,
                    baseline - size * 1.04..=baseline + size * 0.36,
                );
                let edge = fragment.look.edge.map_or(Stroke::NONE, |color| Stroke::new(1.0, color));
                painter.rect(rect.translate(origin.to_vec2()), 4.0, fill, edge, StrokeKind::Inside);
            }
        }
    }

    /// Galleys are asked for on each frame, since egui may clear the glyph atlas that they point into.
    pub fn paint(&self, painter: &Painter, origin: Pos2, text: &str) {
        for (line, fragment) in self.in_view(painter, origin).filter(|(_, fragment)| fragment.inset.is_none()) {
            let look = fragment.look;
            let words = &self.own_text.as_deref().unwrap_or(text)[fragment.words.clone()];
            let baseline = origin.y + line.baseline - look.rise;
            if look.is_sign || !words.trim().is_empty() {
                let job = look.face.job(as_drawn(words, &look, fragment.is_right_to_left), Color32::PLACEHOLDER);
                let galley = painter.layout_job(job);
                let first = galley.rows.first().and_then(|row| row.glyphs.first());
                let ascent = first.map_or(0.0, |glyph| glyph.pos.y);
                let corner = pos2(origin.x + fragment.left + fragment.lead, baseline - ascent);
                if look.may_overprint && words.starts_with(is_in_no_bundled_font) {
                    let offset = (look.face.size / 30.0).max(1.0 / painter.pixels_per_point());
                    painter.galley(corner + egui::vec2(offset, 0.0), galley.clone(), look.color);
                }
                painter.galley(corner, galley, look.color);
            }
            let across = origin.x + fragment.left..=origin.x + fragment.right;
            if look.is_struck {
                painter.hline(across.clone(), baseline - look.face.size * 0.27, Stroke::new(1.0, look.color));
            }
            if look.is_underlined {
                let stroke = Stroke::new(1.0, look.color.gamma_multiply(0.35));
                painter.hline(across, baseline + self.font_size * 0.18, stroke);
            }
        }
    }

    /// The text that each inset stands for, and where it is.
    pub fn insets(&self) -> impl Iterator<Item = (&Range<usize>, Rect)> {
        self.lines.iter().flat_map(move |line| {
            line.fragments.iter().filter_map(move |fragment| {
                Some((&self.clusters[fragment.clusters.start].range, fragment.inset_rect(line)?))
            })
        })
    }

    fn in_view(&self, painter: &Painter, origin: Pos2) -> impl Iterator<Item = (&Line, &Fragment)> {
        let clip = painter.clip_rect().translate(-origin.to_vec2());
        let lines = self.lines_within(clip.y_range()).iter().filter(|_| !self.is_overlay);
        let fragments = lines.flat_map(|line| line.fragments.iter().map(move |fragment| (line, fragment)));
        fragments.filter(move |(_, fragment)| fragment.right >= clip.left() && fragment.left <= clip.right())
    }

    fn lines_within(&self, heights: Rangef) -> &[Line] {
        if self.is_overlay {
            return &self.lines;
        }
        let lines = &self.lines[self.lines.partition_point(|line| line.bottom < heights.min)..];
        &lines[..lines.partition_point(|line| line.top <= heights.max)]
    }
}

impl Fragment {
    fn inset_rect(&self, line: &Line) -> Option<Rect> {
        self.inset
            .map(|inset| Rect::from_min_size(pos2(self.left, line.baseline + inset.depth - inset.size.y), inset.size))
    }
}
