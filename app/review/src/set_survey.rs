//! Surveying the files of an open set together, while the set's lock is free.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_survey::{ChangedText, Claims, Told};

use crate::detail::Detail;
use crate::entry::Status;
use crate::files::Files;
use crate::listing::Listing;
use crate::overview::{MAX_COMMITS, Overview, add_flagged, facts_of};
use crate::surveying::{self, MAX_TOTAL_BYTES, Member, are_noted_on_base, survey_all};

#[derive(Default)]
pub struct SurveyState {
    /// Something has changed that the files' own texts do not tell of: a note, or which files there are.
    pub is_outdated: bool,
    pub is_running: bool,
    pub is_noted_on_base: bool,
    pub overview: Arc<Overview>,
}

/// All the files that differ, each with its whole texts and whether it is generated, as they were when a survey began.
pub struct WholeFiles {
    folder: PathBuf,
    pub listing: Arc<Listing>,
    files: Vec<(PathBuf, Option<Arc<ChangedText>>, bool)>,
}

/// The files as they were when a survey began.
pub struct SetSurvey {
    library: Arc<mindle_library::Library>,
    listing: Arc<Listing>,
    files: Vec<(Member, Option<Arc<Detail>>)>,
}

pub struct Findings {
    files: Vec<(Member, Arc<Told>)>,
    pub is_noted_on_base: bool,
}

impl Files {
    /// Lets go of the texts that are past the limit, each of which is then told by itself.
    pub fn limit_texts(&mut self) {
        let mut total = 0;
        for summary in self.by_path.values_mut().filter_map(|file| file.summary.as_mut()) {
            total += summary.text.as_deref().map_or(0, surveying::size_of);
            if total > MAX_TOTAL_BYTES {
                (summary.text, summary.whole_text, summary.told) = (None, None, None);
            }
        }
    }

    pub fn begin_survey(&self) -> SetSurvey {
        let mut files = Vec::new();
        for (path, file) in &self.by_path {
            let Some((summary, text)) = file.summary.as_ref().and_then(|own| Some((own, own.text.clone()?))) else {
                continue;
            };
            let claims = Claims { since: summary.viewed_at.or(self.listing.base_time), ..Claims::default() };
            files.push((Member::new(path, text, claims, file.is_generated()), file.detail.clone()));
        }
        SetSurvey { library: self.library.clone(), listing: self.listing.clone(), files }
    }

    pub fn whole_files(&self) -> WholeFiles {
        let differing =
            self.by_path.iter().filter(|(_, file)| ![Status::Unchanged, Status::Unknown].contains(&file.entry.status));
        let files = differing.map(|(path, file)| {
            let text = file.summary.as_ref().and_then(|own| own.whole_text.clone().or_else(|| own.text.clone()));
            (path.clone(), text, file.is_generated())
        });
        WholeFiles { folder: self.folder.clone(), listing: self.listing.clone(), files: files.collect() }
    }

    /// A file that has changed meanwhile waits for the next.
    pub fn take_in(&mut self, findings: &Findings) {
        for (member, told) in &findings.files {
            let Some(file) = self.by_path.get_mut(&member.path) else { continue };
            let is_same = |text: &Arc<_>| Arc::ptr_eq(text, &member.text);
            if let Some(summary) = file.summary.as_mut().filter(|own| own.text.as_ref().is_some_and(is_same)) {
                summary.told = Some(told.clone());
                file.take_in_notes(self.whole.id());
            }
        }
    }
}

impl WholeFiles {
    pub fn overview(&self, findings: &Findings) -> Overview {
        let files = self.files.iter().map(|(path, text, is_generated)| (&**path, text.as_deref(), *is_generated));
        let mut flagged = Vec::new();
        // A later round's only note may be on the whole set.
        let is_later_round = self.listing.ends == crate::Ends::since_verdict();
        if is_later_round || findings.files.iter().any(|(member, _)| !member.claims.notes.is_empty()) {
            for (member, told) in &findings.files {
                add_flagged(&mut flagged, &member.path, &member.text, told);
            }
        }
        // The listing tells of whatever is wrong with the repository.
        let commits = self.listing.commits(MAX_COMMITS).unwrap_or_default().unwrap_or_default();
        let order = mindle_survey::reading_order(&files.clone().collect::<Vec<_>>());
        let order = Some(order.into_iter().map(|index| self.files[index].0.clone()).collect());
        Overview { facts: facts_of(&self.folder, files), flagged, order, commits }
    }
}

impl SetSurvey {
    pub fn run(mut self) -> Findings {
        let mut authors = self.listing.authors();
        for (member, detail) in &mut self.files {
            member.find_authors(&mut authors);
            if let Some(comparison) =
                detail.as_ref().filter(|own| own.view.is_some()).and_then(|own| own.comparison.as_ref())
            {
                member.claims = comparison.claims().clone();
            }
        }
        let details = self.files.iter().filter_map(|(_, detail)| detail.as_deref());
        let noted = details.filter_map(|detail| detail.view.as_deref().zip(detail.comparison.as_deref()));
        let is_noted_on_base = !self.listing.is_preview() && are_noted_on_base(&self.library, noted);
        let told: Vec<_> = survey_all(self.files.iter().map(|(member, _)| member)).collect();
        Findings { files: self.files.into_iter().map(|(member, _)| member).zip(told).collect(), is_noted_on_base }
    }
}
