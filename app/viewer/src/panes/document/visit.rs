//! What is remembered of a tab when it is not open.

use mindle_session::{Bookmark, Visit};
use mindle_sidecar::Author;

use super::Tab;

const BOOKMARK_BYTES: usize = 48;

impl Tab {
    pub fn bookmark(&self) -> Option<Bookmark> {
        let (offset, y) = self.page.place()?;
        let rest = self.view.document.reading().get(offset..)?;
        Some(Bookmark { offset, y, words: rest[..rest.floor_char_boundary(BOOKMARK_BYTES)].to_owned() })
    }

    pub fn return_to(&mut self, bookmark: Option<&Bookmark>) {
        let document = &self.view.document;
        let offset = |it: &Bookmark| {
            document.nearest(&it.words, it.offset).unwrap_or(document.reading().floor_char_boundary(it.offset))
        };
        self.page.return_to(bookmark.map(|bookmark| (offset(bookmark), bookmark.y)));
    }

    pub fn visit(&self) -> Visit {
        let unread = self.board.unread.iter().copied().collect();
        Visit { path: self.view.path.clone(), bookmark: self.bookmark(), unread, seen_until: self.board.seen_until }
    }

    pub fn resume(&mut self, visit: &Visit, me: &Author) {
        self.return_to(visit.bookmark.as_ref());
        for note in self.view.sidecar.annotations.iter().filter(|note| !note.is_plain_highlight()) {
            let (by, at) = note
                .thread
                .last()
                .map_or((note.written_by(), note.created_at), |it| (it.author.clone(), it.created_at));
            if visit.unread.contains(&note.id) || (by != *me && Some(at) > visit.seen_until) {
                self.board.unread.insert(note.id);
            }
        }
    }
}
