//! Stepping through a set in passes: what no note asked for, then what only the agent ties to a note, then the rest.

use mindle_review::Ends;
use mindle_survey::Standing;

use super::{Jump, Page};

const STANDINGS: [Standing; 3] = [Standing::Unasked, Standing::Claimed, Standing::Asked];

/// The pass that the person is in. Another scope or another round starts with the first again.
#[derive(Clone, PartialEq)]
pub struct Pass {
    standing: Standing,
    scope: (Ends, usize),
}

impl Page {
    /// Goes on from between two changes of a file, the later of which is `next`. Returns false if nothing is flagged.
    pub(super) fn step_in_passes(&mut self, own: usize, next: usize, is_forward: bool) -> bool {
        let files = &self.files;
        let Some(scope) = files.set.as_ref().map(|set| (set.listing.ends.clone(), set.rounds.len())) else {
            return false;
        };
        if !files.all.iter().any(|file| STANDINGS[..2].iter().any(|&standing| files.has_flagged(file, standing))) {
            self.cursor.pass = None;
            return false;
        }
        let pass = self.cursor.pass.as_ref().filter(|pass| pass.scope == scope).map(|pass| pass.standing);
        let found = pass
            .and_then(|standing| self.further_in_pass(standing, own, next, is_forward).map(|place| (standing, place)));
        let later_passes = (1..=STANDINGS.len()).map(|step| {
            let last = pass.map_or(if is_forward { 2 } else { 0 }, |standing| standing as usize);
            STANDINGS[if is_forward { last + step } else { last + 2 * step } % STANDINGS.len()]
        });
        let first_of = |standing| Some((standing, self.first_in_pass(standing, 0..files.all.len(), is_forward)?));
        let Some((standing, (index, jump))) = found.or_else(|| later_passes.into_iter().find_map(first_of)) else {
            return false;
        };
        self.cursor.pass = Some(Pass { standing, scope });
        self.go_to_stop(index, jump);
        true
    }

    pub(super) fn is_in_pass(&self) -> bool {
        self.cursor.pass.is_some()
    }

    /// The next step is to be among the changes of this standing.
    pub(super) fn enter_pass(&mut self, standing: Standing) {
        self.cursor.pass =
            self.files.set.as_ref().map(|set| Pass { standing, scope: (set.listing.ends.clone(), set.rounds.len()) });
    }

    fn further_in_pass(&self, standing: Standing, own: usize, next: usize, is_forward: bool) -> Option<(usize, Jump)> {
        let file = &self.files.all[own];
        let in_file = file.shown_text().and_then(|text| {
            let is_flagged = self.files.tells_unasked(file);
            let stands =
                |stop: &usize| standing == if is_flagged { text.stops.all[*stop].standing } else { Standing::Asked };
            let mut stops = text.stops.order(false).into_iter().filter(stands);
            if is_forward { stops.find(|&stop| stop >= next) } else { stops.rfind(|&stop| stop < next) }
        });
        let beyond = if is_forward { own + 1..self.files.all.len() } else { 0..own };
        in_file.map(|stop| (own, Jump::At(stop))).or_else(|| self.first_in_pass(standing, beyond, is_forward))
    }

    fn first_in_pass(
        &self,
        standing: Standing,
        among: std::ops::Range<usize>,
        is_forward: bool,
    ) -> Option<(usize, Jump)> {
        let mut places = among.filter_map(|index| {
            let file = &self.files.all[index];
            let jump = match (self.files.tells_unasked(file), is_forward) {
                (true, _) if !file.standings.contains(&standing) => return None,
                (true, true) => Jump::First(standing),
                (true, false) => Jump::Last(standing),
                (false, _) if standing != Standing::Asked || !file.is_due() => return None,
                (false, _) => Jump::At(if is_forward { 0 } else { usize::MAX }),
            };
            Some((index, jump))
        });
        if is_forward { places.next() } else { places.next_back() }
    }
}
