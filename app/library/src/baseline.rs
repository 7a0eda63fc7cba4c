//! The texts that changes are marked against. Each takes in what the person keeps and what they write themselves.

use std::sync::Arc;

use mindle_document::{Changes, Document, VersionId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// The text that the person last accepted.
    Accepted,
    /// The one that they last gave a verdict on.
    Verdict,
    /// A version that they have chosen from the history.
    Chosen,
}

#[derive(Clone)]
pub struct Baseline {
    pub document: Arc<Document>,
    /// From it to the current text, unless they are the same.
    pub changes: Option<Arc<Changes>>,
}

#[derive(Clone)]
pub struct Baselines {
    /// By [`Basis`]. The accepted text is always there.
    texts: [Option<Baseline>; 3],
    /// The one that the page is marked against.
    basis: Basis,
    chosen: Option<VersionId>,
}

impl Baselines {
    /// With no changes.
    pub fn at(current: &Arc<Document>) -> Self {
        let accepted = Baseline { document: current.clone(), changes: None };
        Self { texts: [Some(accepted), None, None], basis: Basis::Accepted, chosen: None }
    }

    pub fn get(&self, basis: Basis) -> Option<&Baseline> {
        self.texts[basis as usize].as_ref()
    }

    pub fn accepted(&self) -> &Baseline {
        self.get(Basis::Accepted).expect("there is always an accepted text")
    }

    pub fn shown(&self) -> &Baseline {
        self.get(self.basis).unwrap_or(self.accepted())
    }

    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The version that [`Basis::Chosen`] was made from.
    pub fn chosen(&self) -> Option<VersionId> {
        self.chosen
    }

    pub fn iter(&self) -> impl Iterator<Item = (Basis, &Baseline)> {
        let all = [Basis::Accepted, Basis::Verdict, Basis::Chosen];
        all.into_iter().filter_map(|basis| Some((basis, self.get(basis)?)))
    }

    pub(crate) fn set(&mut self, basis: Basis, document: Arc<Document>, current: &Arc<Document>) {
        let baseline = if document.source() == current.source() {
            Baseline { document: current.clone(), changes: None }
        } else {
            let is_twin = |other: &Baseline| {
                let is_current = other.changes.as_ref().is_some_and(|changes| Arc::ptr_eq(&changes.after, current));
                is_current && other.document.source() == document.source()
            };
            let twin = self.iter().map(|(_, other)| other).find(|other| is_twin(other)).cloned();
            twin.unwrap_or_else(|| Baseline {
                changes: Some(Arc::new(Changes::new(document.clone(), current.clone()))),
                document,
            })
        };
        self.texts[basis as usize] = Some(baseline);
    }

    /// Marks the page against that text, if there is one.
    pub(crate) fn show(&mut self, basis: Basis) {
        if self.get(basis).is_some() {
            self.basis = basis;
        }
        if self.basis != Basis::Chosen {
            self.texts[Basis::Chosen as usize] = None;
            self.chosen = None;
        }
    }

    pub(crate) fn choose(&mut self, version: VersionId, document: Arc<Document>, current: &Arc<Document>) {
        self.set(Basis::Chosen, document, current);
        self.basis = Basis::Chosen;
        self.chosen = Some(version);
    }

    /// The file has a new text.
    pub(crate) fn follow(&mut self, current: &Arc<Document>) {
        for (basis, baseline) in self.clone().iter() {
            self.set(basis, baseline.document.clone(), current);
        }
    }
}

/// Another version of `current`. Its own text is not parsed again.
pub fn version_with(current: &Arc<Document>, source: String) -> Arc<Document> {
    if source == current.source() { current.clone() } else { Arc::new(current.with_source(source)) }
}
