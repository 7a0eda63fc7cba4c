//! Writes the planned paragraphs with their markers, and what stands between them.

use std::ops::Range;

use super::inline::{Escaping, Inline, Setting};
use super::paragraphs::{Paragraph, Part, Plan};
use super::unit::Unit;
use super::{ParagraphKind, Piece, Retyper, Shape};
use crate::block::BlockKind;
use crate::diff::line_end_near;

/// How a paragraph is set, which decides what must stand between it and its neighbours.
#[derive(Clone, Default)]
struct Setup {
    /// Its quote marks, indentation and marker.
    lead: String,
    is_in_item: bool,
    /// As [`Retyper::quote_around`].
    quote: Option<usize>,
    is_row: bool,
}

struct Writer<'a> {
    retyper: &'a Retyper<'a>,
    plan: &'a Plan<'a>,
    inline: Inline<'a>,
    line_end: &'static str,
    /// The paragraph that was last written.
    above: Option<(&'a Paragraph<'a>, Setup)>,
}

/// The source of all the plan's lines, as it will be.
pub fn write(retyper: &Retyper<'_>, plan: &Plan<'_>, escaping: Escaping) -> Option<Vec<Piece>> {
    let line_end = line_end_near(&retyper.document.source, plan.lines().end);
    let inline = Inline::new(retyper, retyper.spans_in(&plan.lines()), escaping);
    let mut writer = Writer { retyper, plan, inline, line_end, above: None };
    if writer.beheads_a_table() {
        return None;
    }
    for paragraph in &plan.paragraphs {
        writer.write(paragraph)?;
    }
    let last = plan.paragraphs.last().and_then(|paragraph| paragraph.homes).map_or(0, |homes| homes[1]);
    let rest: Vec<_> = writer.gaps(last..plan.units.len() - 1).filter(|gap| writer.has_markup(gap)).collect();
    writer.inline.pieces.extend(rest.into_iter().map(Piece::Kept));
    Some(writer.inline.pieces)
}

impl<'a> Writer<'a> {
    fn write(&mut self, paragraph: &'a Paragraph<'a>) -> Option<()> {
        let [first, last] = paragraph.homes?;
        if self.gaps(first..last).any(|gap| self.has_markup(&gap)) {
            return None;
        }
        let setup = self.setup_of(paragraph)?;
        self.write_gap(paragraph, &setup)?;
        let new_line = format!("{}{}", self.line_end, continuation(&setup.lead));
        match (paragraph.own.map(|own| &self.plan.units[own]), paragraph.row) {
            (Some(unit), _) => self.write_own(unit, paragraph, &setup.lead, &new_line)?,
            (None, Some((cells, starts_table))) => {
                let cells: Vec<_> =
                    cells.iter().map(|cell| self.inline.escaped(cell.trim()).replace('\n', "<br>")).collect();
                let below =
                    if starts_table { format!("{new_line}|{}", "---|".repeat(cells.len())) } else { String::new() };
                self.inline.pieces.push(Piece::New(format!("{}| {} |{below}", setup.lead, cells.join(" | "))));
            }
            (None, None) => {
                self.inline.pieces.push(Piece::New(setup.lead.clone()));
                self.inline.write(&paragraph.parts, &Setting::of_prose(&new_line, setup.lead.contains('#')), None);
            }
        }
        self.above = Some((paragraph, setup));
        Some(())
    }

    fn write_own(&mut self, unit: &Unit, paragraph: &Paragraph<'_>, lead: &str, new_line: &str) -> Option<()> {
        let parts = &paragraph.parts;
        let own_lead = unit.lines.start..unit.lines.start + self.retyper.lead_of(unit).len();
        let is_renumbered = unit.is_prose() && lead != self.retyper.lead_of(unit);
        let start = if is_renumbered { own_lead.end } else { unit.lines.start };
        self.inline.pieces.extend(is_renumbered.then(|| Piece::New(lead.to_owned())));
        if *parts == [Part::Kept(unit.text.clone())] {
            self.inline.pieces.push(Piece::Kept(start..unit.lines.end));
            return Some(());
        } else if unit.is_row() {
            return self.write_row(unit, parts);
        }
        self.inline.pieces.push(Piece::Kept(start..unit.content.start));
        if unit.is_verbatim() {
            self.write_code(unit, parts, new_line)?;
        } else {
            let setting = Setting::of_prose(new_line, matches!(unit.kind, BlockKind::Heading(_)));
            self.inline.write(parts, &setting, Some(unit.content.clone()));
        }
        self.inline.pieces.push(Piece::Kept(unit.content.end..unit.lines.end));
        Some(())
    }

    fn write_code(&mut self, unit: &Unit, parts: &[Part<'_>], new_line: &str) -> Option<()> {
        let byte = |offset| {
            if offset < unit.text.end { self.retyper.source_of(offset..offset + 1).start } else { unit.content.end }
        };
        for part in parts {
            self.inline.pieces.push(match part {
                Part::Kept(range) => Piece::Kept(byte(range.start)..byte(range.end)),
                Part::Typed { text, .. } if text.contains("```") && unit.lines != unit.content => return None,
                Part::Typed { text, .. } => Piece::New(text.replace('\n', new_line)),
            });
        }
        Some(())
    }

    /// Cell by cell, so that its bars stay whatever is deleted.
    fn write_row(&mut self, unit: &Unit, parts: &[Part<'_>]) -> Option<()> {
        let document = self.retyper.document;
        let mut written = unit.lines.start;
        let mut unplaced = parts.iter().filter(|part| matches!(part, Part::Typed { .. })).count();
        for (column, cell) in document.cells(&document.blocks[unit.blocks.start]).enumerate() {
            let own: Vec<_> = parts.iter().filter_map(|part| within(part, &cell)).collect();
            unplaced -= own.iter().filter(|part| matches!(part, Part::Typed { .. })).count();
            if own == [Part::Kept(cell.clone())] || (own.is_empty() && cell.is_empty()) {
                continue;
            }
            let content = if cell.is_empty() { self.empty_cell(unit, column)? } else { self.retyper.content_of(cell) };
            self.inline.pieces.push(Piece::Kept(written..content.start));
            written = content.end;
            self.inline.write(&own, &Setting::of_cell(), Some(content));
        }
        self.inline.pieces.push(Piece::Kept(written..unit.lines.end));
        (unplaced == 0).then_some(())
    }

    fn empty_cell(&self, unit: &Unit, column: usize) -> Option<Range<usize>> {
        let line = self.retyper.document.source[unit.lines.clone()].lines().next()?;
        let starts_with_bar = line[self.retyper.lead_of(unit).len()..].starts_with('|');
        let mut bars = line.match_indices('|').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
        let bar = bars.nth(column.checked_sub(usize::from(!starts_with_bar))?)?;
        let place = unit.lines.start + bar + 1 + usize::from(line[bar + 1..].starts_with(' '));
        Some(place..place)
    }

    fn setup_of(&self, paragraph: &Paragraph<'_>) -> Option<Setup> {
        let above = self.above.as_ref().map(|(_, setup)| setup);
        if let Some((_, starts_table)) = paragraph.row {
            let row_above = || {
                above
                    .filter(|above| above.is_row)
                    .map(|above| Setup { lead: continuation(&above.lead), ..above.clone() })
            };
            return if starts_table { Some(Setup { is_row: true, ..Setup::default() }) } else { row_above() };
        }
        let Some(own) = paragraph.own else {
            return Some(self.setup_of_new(paragraph, paragraph.shape.unwrap_or_default()));
        };
        let mut setup = self.setup_of_unit(&self.plan.units[own]);
        // A list starts at the number of its first item, and that has gone.
        let first_gone = self.above.as_ref().and_then(|(above, _)| above.homes).map_or(0, |homes| homes[1] + 1);
        let numbered_alike = |lead: &str| without_digits(lead) == without_digits(&setup.lead);
        if let Some(gone) = self.plan.units[first_gone.min(own)..own].first().map(|gone| self.retyper.lead_of(gone))
            && numbered_alike(gone)
            && !above.is_some_and(|above| above.is_in_item && indentation(&above.lead) >= indentation(gone))
        {
            setup.lead = gone.to_owned();
        }
        Some(setup)
    }

    fn setup_of_unit(&self, unit: &Unit) -> Setup {
        Setup {
            lead: self.retyper.lead_of(unit).to_owned(),
            is_in_item: !self.retyper.items_around(unit).is_empty(),
            quote: self.retyper.quote_around(unit),
            is_row: unit.is_row(),
        }
    }

    /// A neighbour that is set alike lends its marker, since that is how this document writes one.
    fn setup_of_new(&self, paragraph: &Paragraph<'_>, shape: Shape) -> Setup {
        let (retyper, units) = (self.retyper, &self.plan.units);
        let is_plain = |unit: &&Unit| unit.kind == BlockKind::Paragraph;
        let above = self.above.as_ref().filter(|(above, setup)| {
            !setup.is_row && !setup.lead.contains('#') && above.own.is_none_or(|own| is_plain(&&units[own]))
        });
        let home = paragraph.homes.map_or(0, |homes| homes[0]);
        let is_past_home = self
            .plan
            .paragraphs
            .iter()
            .take_while(|other| !std::ptr::eq(*other, paragraph))
            .any(|other| other.own == Some(home));
        let below = units.get(home + usize::from(is_past_home)).filter(is_plain);
        let unit_above = units[..home + usize::from(is_past_home)].last();
        let items_above = unit_above.map(|unit| retyper.items_around(unit)).unwrap_or_default();
        let plain = |lead: &str| Setup { lead: lead.to_owned(), ..Setup::default() };
        match (shape.kind, above, below) {
            (ParagraphKind::Heading(level), ..) => plain(&format!("{} ", "#".repeat(level.clamp(1, 6).into()))),
            (_, Some((_, above)), _) if shape.is_like_above => {
                Setup { lead: next_lead(&above.lead, 1), ..above.clone() }
            }
            (_, _, Some(below)) if shape.is_like_below => {
                let below = self.setup_of_unit(below);
                Setup { lead: next_lead(&below.lead, 0), ..below }
            }
            (ParagraphKind::Item(depth), ..)
                if let Some(sibling) = items_above.get(depth).and_then(|&first| retyper.unit(first)) =>
            {
                let sibling = self.setup_of_unit(&sibling);
                Setup { lead: next_lead(&sibling.lead, 1), is_row: false, ..sibling }
            }
            (ParagraphKind::Item(1..), Some((_, above)), _) if above.is_in_item => {
                Setup { lead: continuation(&above.lead) + "- ", ..above.clone() }
            }
            (ParagraphKind::Item(_), ..) => Setup { is_in_item: true, ..plain("- ") },
            (ParagraphKind::Quote, ..) => Setup { quote: Some(usize::MAX), ..plain("> ") },
            (ParagraphKind::Body | ParagraphKind::Code, ..) => plain(""),
        }
    }

    /// What stood there is kept if it will do, and always if it has markup, such as a rule or a link's address.
    fn write_gap(&mut self, paragraph: &Paragraph<'_>, setup: &Setup) -> Option<()> {
        let home_above = self.above.as_ref().and_then(|(above, _)| above.homes).map_or(0, |homes| homes[1]);
        let gaps: Vec<_> = self.gaps(home_above..paragraph.homes?[0]).collect();
        let with_markup: Vec<_> = gaps.iter().filter(|gap| self.has_markup(gap)).cloned().map(Piece::Kept).collect();
        let Some((above, setup_above)) = self.above.as_ref().filter(|_| with_markup.is_empty()) else {
            self.inline.pieces.extend(with_markup);
            return Some(());
        };
        let starts_table = match paragraph.own {
            Some(own) => self.is_head(&self.plan.units[own]),
            None => paragraph.row.is_some_and(|(_, starts_table)| starts_table),
        };
        if starts_table && above.row.is_some() && paragraph.own.is_some() {
            return None;
        }
        let needed = if (setup.is_row && !starts_table)
            || (setup_above.is_in_item && has_marker(&setup.lead) && !self.is_loose())
        {
            self.line_end.to_owned()
        } else {
            let marks = [setup_above, setup].map(|setup| continuation(&setup.lead).trim_end().to_owned());
            let shared = marks.iter().min_by_key(|marks| marks.len()).filter(|_| setup.quote == setup_above.quote);
            format!("{0}{1}{0}", self.line_end, shared.map_or("", String::as_str))
        };
        let likeness = |gap: &str| (gap.lines().count().min(2), gap.matches('>').count());
        let are_as_before = gaps.len() == 1 && above.own.is_some() && paragraph.own.is_some();
        let will_do = |gap: &Range<usize>| {
            are_as_before || likeness(&self.retyper.document.source[gap.clone()]) == likeness(&needed)
        };
        let gap = gaps.into_iter().find(will_do);
        self.inline.pieces.push(gap.map_or(Piece::New(needed), Piece::Kept));
        Some(())
    }

    /// Of the source, after each of these units.
    fn gaps(&self, units: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let all = &self.plan.units;
        units.map(move |index| all[index].lines.end..all[index + 1].lines.start)
    }

    fn has_markup(&self, gap: &Range<usize>) -> bool {
        self.retyper.document.source[gap.clone()].contains(|letter: char| !letter.is_whitespace() && letter != '>')
    }

    /// Whether the list here has blank lines between its items.
    fn is_loose(&self) -> bool {
        let retyper = self.retyper;
        self.plan.units.array_windows().any(|[one, next]| {
            let is_next_item = !retyper.items_around(one).is_empty() && retyper.lead_of(next).contains(is_in_marker);
            let are_alike = without_digits(&next_lead(retyper.lead_of(one), 0))
                == without_digits(&next_lead(retyper.lead_of(next), 0));
            is_next_item && are_alike && retyper.document.source[one.lines.end..next.lines.start].lines().count() > 1
        })
    }

    fn is_head(&self, unit: &Unit) -> bool {
        matches!(unit.kind, BlockKind::Row(table) if self.retyper.document.table(table).blocks.start == unit.blocks.start)
    }

    fn beheads_a_table(&self) -> bool {
        let units = &self.plan.units;
        let is_left =
            |head: usize| (head..units.len()).any(|row| units[row].kind == units[head].kind && self.plan.has(row));
        (0..units.len()).any(|index| self.is_head(&units[index]) && !self.plan.has(index) && is_left(index))
    }
}

fn within<'a>(part: &Part<'a>, cell: &Range<usize>) -> Option<Part<'a>> {
    match part {
        Part::Kept(range) => {
            Some(range.start.max(cell.start)..range.end.min(cell.end)).filter(|own| !own.is_empty()).map(Part::Kept)
        }
        Part::Typed { replaced, .. } => (cell.start..=cell.end).contains(&replaced.start).then(|| part.clone()),
    }
}

fn is_in_marker(letter: char) -> bool {
    "-*+.)".contains(letter)
}

fn has_marker(lead: &str) -> bool {
    lead.contains(is_in_marker)
}

fn indentation(lead: &str) -> usize {
    lead.len() - lead.trim_start_matches([' ', '\t', '>']).len()
}

fn without_digits(lead: &str) -> String {
    lead.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// For another item like the one with this lead, `step` further on. A new task is not done.
fn next_lead(lead: &str, step: u64) -> String {
    let lead = lead.replace("[x]", "[ ]").replace("[X]", "[ ]");
    let (indent, marker) = lead.split_at(indentation(&lead));
    let rest = marker.trim_start_matches(|letter: char| letter.is_ascii_digit());
    match marker[..marker.len() - rest.len()].parse::<u64>() {
        Ok(number) => format!("{indent}{}{rest}", number + step),
        Err(_) if marker.starts_with("[^") => format!("{indent}    "),
        Err(_) => lead,
    }
}

/// For a further line of the paragraph that has this lead.
fn continuation(lead: &str) -> String {
    let lead = &lead[..lead.find('[').unwrap_or(lead.len())];
    lead.chars().map(|letter| if matches!(letter, '>' | '\t') { letter } else { ' ' }).collect()
}
