//! One change, made to the notes as they were just read from disk.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::Hasher;

use fnv::FnvHasher;
use mindle_sidecar::{
    AGENT, Annotation, Assignment, Author, Collaborator, Id, LABELS, Message, Resolution, Sidecar, Status, Suggestion,
    Timestamp, fingerprint,
};

use crate::error::Error;
use crate::{Change, Pins, Place, Target, Words};

pub const MAX_NOTE_BYTES: usize = 256 << 10;

pub const PEOPLE_COLORS: [&str; 7] = ["#D9962B", "#3E9B6E", "#C9527C", "#2E9AA6", "#3F7FBF", "#8A9A2A", "#C4573F"];
const AGENT_COLOR: &str = "#8A63C7";
const REFUSAL: &str = "I declined this suggestion.";
const MAX_MENTIONS: usize = 20;
/// How much of a thread an error quotes.
const MAX_QUOTED_BYTES: usize = 12_000;

/// An author's colour: the one that the sidecar gives, else the one that their first write will get.
pub fn color_in<'a>(sidecar: &'a Sidecar, alias: &str) -> &'a str {
    if let Some(listed) = sidecar.collaborator(alias) {
        return &listed.color;
    } else if alias == AGENT {
        return AGENT_COLOR;
    }
    let is_free = |color: &&str| sidecar.collaborators().all(|(_, other)| other.color != *color);
    let any = PEOPLE_COLORS[(fingerprint(alias.as_bytes()) % PEOPLE_COLORS.len() as u64) as usize];
    PEOPLE_COLORS.into_iter().find(is_free).unwrap_or(any)
}

/// Changes when the note, its thread, its status or its assignee does; never with its place or reactions.
pub fn revision(annotation: &Annotation) -> String {
    let mut hasher = FnvHasher::default();
    let own = [annotation.note.as_str(), annotation.status().as_str(), annotation.assignee().unwrap_or_default()];
    let thread = annotation
        .thread
        .iter()
        .filter(|message| !message.held)
        .flat_map(|message| [message.id.to_string(), message.text.clone()]);
    for part in own.map(str::to_owned).into_iter().chain(thread) {
        hasher.write(part.as_bytes());
        hasher.write_u8(0xFF);
    }
    format!("{:016x}", hasher.finish())
}

pub struct Editor<'a> {
    pub sidecar: &'a mut Sidecar,
    pub pins: &'a mut Pins,
    pub author: Author,
    pub circumstances: &'a Circumstances,
}

/// What a change depends on that is in neither the command nor the sidecar.
pub struct Circumstances {
    /// Agents that can be assigned to, besides those in the sidecar.
    pub agent_tags: Vec<String>,
    /// The colour that the author has chosen.
    pub color: Option<String>,
}

impl Editor<'_> {
    pub fn annotate(&mut self, id: Id, target: &Target, words: &Words) -> Result<(), Error> {
        let text = within_limit(&words.text)?;
        if self.sidecar.annotation(id).is_none() {
            let mut note = Annotation::new(id, self.author.clone(), self.pins.attach(id, target, None)?, text);
            note.suggestion = self.suggestion(&note, words)?;
            note.held = words.is_held && !note.is_plain_highlight();
            self.assign_by_mention(&mut note, &words.text)?;
            self.sidecar.annotations.push(note);
        }
        self.introduce(&self.author.alias.clone());
        Ok(())
    }

    pub fn change(&mut self, id: Id, change: &Change, expected_revision: Option<&str>) -> Result<(), Error> {
        let index =
            self.sidecar.annotations.iter().position(|note| note.id == id && !(note.held && self.author.is_agent()));
        let index = index.ok_or_else(|| Error::UnknownNote(id.to_string()))?;
        let mut note = self.sidecar.annotations[index].clone();
        if expected_revision.is_some_and(|expected| expected != revision(&note)) {
            return Err(Error::Stale { id, revision: revision(&note), thread: transcript(&note) });
        }
        match change {
            Change::Reply { message, text } => self.reply(&mut note, *message, text)?,
            Change::Edit { message, text } => {
                // The first words on a highlight are a new note to agents.
                note.held |= text.is_held && note.is_plain_highlight();
                self.edit(&mut note, *message, &text.text)?;
                self.assign_by_mention(&mut note, &text.text)?;
            }
            Change::Delete { message: None } => {
                self.sidecar.annotations.remove(index);
                return Ok(());
            }
            Change::Delete { message: Some(message) } => {
                message_in(&mut note, *message)?;
                note.thread.retain(|other| other.id != *message);
            }
            Change::React { message: None, kind } => note.reactions.toggle(&self.author, *kind),
            Change::React { message: Some(message), kind } => {
                message_in(&mut note, *message)?.reactions.toggle(&self.author, *kind);
            }
            Change::Clear { message, summary } => {
                self.reply(&mut note, *message, &non_empty(summary, "summary")?.into())?;
                self.close(&mut note, Status::Resolved, None);
            }
            Change::Resolve { on_behalf_of } => {
                let alias = on_behalf_of.as_deref().map(within_limit).transpose()?;
                self.close(&mut note, Status::Resolved, alias);
            }
            Change::Dismiss => self.close(&mut note, Status::Wontfix, None),
            Change::Decline { message, reply, is_held } => {
                note.suggestion_mut(*message).ok_or(Error::NothingTo("decline"))?.outcome =
                    Some(Suggestion::DECLINED.into());
                self.reply(&mut note, *reply, &Words { is_held: *is_held, ..REFUSAL.into() })?;
            }
            Change::Reopen => reopen(&mut note, &self.author),
            Change::Assign(name) => self.assign(&mut note, name.as_deref())?,
            Change::Label { label, is_set } => set_label(&mut note, label, *is_set)?,
            Change::Reattach(target) => note.anchor = self.pins.attach(id, target, Some(&note.anchor))?,
        }
        if note != self.sidecar.annotations[index] {
            self.sidecar.annotations[index] = note;
            self.introduce(&self.author.alias.clone());
        }
        Ok(())
    }

    /// Marks a suggestion as accepted. `written` is where its text now is, unless it is empty.
    pub fn accept(&mut self, id: Id, message: Option<Id>, written: Option<&Target>) -> Result<(), Error> {
        written.map(|target| self.change(id, &Change::Reattach(target.clone()), None)).transpose()?;
        self.change(id, &Change::Resolve { on_behalf_of: None }, None)?;
        let suggestion = self.sidecar.annotation_mut(id).and_then(|note| note.suggestion_mut(message));
        suggestion.ok_or(Error::NothingTo("accept"))?.outcome = Some(Suggestion::ACCEPTED.into());
        Ok(())
    }

    /// Held replies go to the end of their threads, after whatever was answered without them.
    pub fn release(&mut self) {
        for note in self.sidecar.annotations.iter_mut().filter(|note| note.has_held()) {
            if note.thread.iter().any(|message| message.held) && note.resolution.resolved_by_tag.is_some() {
                reopen(note, &self.author);
            }
            note.thread.sort_by_key(|message| message.held);
            note.thread.iter_mut().for_each(|message| message.held = false);
            note.held = false;
        }
    }

    fn reply(&mut self, note: &mut Annotation, id: Id, words: &Words) -> Result<(), Error> {
        let suggestion = self.suggestion(note, words)?;
        let text = if suggestion.is_some() { within_limit(&words.text) } else { non_empty(&words.text, "reply") }?;
        if note.message(id).is_none() {
            note.thread.push(Message {
                suggestion,
                held: words.is_held,
                ..Message::new(id, self.author.clone(), text)
            });
            self.assign_by_mention(note, &words.text)?;
        }
        Ok(())
    }

    fn suggestion(&self, note: &Annotation, words: &Words) -> Result<Option<Suggestion>, Error> {
        let Some(text) = words.suggestion.clone() else { return Ok(None) };
        within_limit(&text)?;
        let replaces = match self.pins.place_of(note) {
            Place::Passage { source, .. } => self.pins.document().source()[source].to_owned(),
            _ if self.author.is_agent() => return Err(Error::NoPassage),
            // The passage went while the person was typing.
            _ => note.anchor.text.clone(),
        };
        Ok(Some(Suggestion { text, replaces, ..Suggestion::default() }))
    }

    fn assign_by_mention(&mut self, note: &mut Annotation, text: &str) -> Result<(), Error> {
        let mentions = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        let mut names =
            mentions.map(|name| name.trim_end_matches(|last: char| !last.is_alphanumeric())).take(MAX_MENTIONS);
        match names.find(|name| !self.author.is_agent() && self.known_name(name).is_ok()) {
            Some(name) => self.assign(note, Some(name)),
            None => Ok(()),
        }
    }

    fn edit(&self, note: &mut Annotation, message: Option<Id>, text: &str) -> Result<(), Error> {
        let (author, slot, text) = match message {
            None => (note.written_by(), &mut note.note, within_limit(text)?),
            Some(id) => {
                let message = message_in(note, id)?;
                (message.author.clone(), &mut message.text, non_empty(text, "reply")?)
            }
        };
        // A note with no author comes from before names were kept, and is anyone's.
        if author != self.author && author.alias != mindle_sidecar::USER {
            return Err(Error::NotTheAuthor);
        }
        *slot = text;
        Ok(())
    }

    fn close(&self, note: &mut Annotation, status: Status, alias: Option<String>) {
        if *note.status() != status {
            note.resolution = Resolution {
                status: Some(status),
                resolved_by: alias.or_else(|| Some(self.author.alias.clone())),
                resolved_by_tag: self.author.tag.clone(),
                resolved_at: Some(Timestamp::now()),
                reopened: None,
            };
        }
    }

    fn assign(&mut self, note: &mut Annotation, name: Option<&str>) -> Result<(), Error> {
        let assignee = name.map(|name| self.known_name(name)).transpose()?;
        if assignee.as_deref() == note.assignee() {
            return Ok(());
        }
        let assigned = assignee.is_some().then(|| note.stamp(self.author.clone()));
        if let Some(person) = assignee.as_ref().filter(|name| self.sidecar.people().contains(name.as_str())) {
            self.introduce(person);
        }
        note.assignment = Assignment { assignee, assigned };
        Ok(())
    }

    fn known_name(&self, name: &str) -> Result<String, Error> {
        let mut known: BTreeSet<&str> = self.sidecar.people();
        known.extend(self.sidecar.collaborators().map(|(alias, _)| alias.as_str()));
        known.extend(self.sidecar.agent_tags());
        known.extend(self.circumstances.agent_tags.iter().chain(&self.author.tag).map(String::as_str));
        known.extend([AGENT, &self.author.alias]);

        let wanted = name.trim().trim_start_matches('@');
        let by_display_name = || self.sidecar.collaborators().find(|(_, person)| person.display_name == wanted);
        let found =
            (known.get(name).or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(wanted))).copied())
                .or_else(|| by_display_name().map(|(alias, _)| alias.as_str()));
        found.map(str::to_owned).ok_or_else(|| Error::UnknownAssignee {
            name: name.chars().take(80).collect(),
            known: known.iter().map(|&name| name.to_owned()).collect(),
        })
    }

    fn introduce(&mut self, alias: &str) {
        let newcomer = Collaborator::new(alias, color_in(self.sidecar, alias).to_owned());
        let listed = self.sidecar.collaborators.get_or_insert_default().entry(alias.to_owned()).or_insert(newcomer);
        if let Some(color) = self.circumstances.color.as_ref().filter(|_| alias == self.author.alias) {
            listed.color.clone_from(color);
        }
    }
}

fn reopen(note: &mut Annotation, author: &Author) {
    if !note.is_open() {
        let reopened = Some(note.stamp(author.clone()));
        note.resolution = Resolution { status: Some(Status::Open), reopened, ..Resolution::default() };
    }
}

fn set_label(note: &mut Annotation, label: &str, is_set: bool) -> Result<(), Error> {
    if !is_set {
        note.labels.retain(|other| other != label);
    } else if !LABELS.contains(&label) {
        return Err(Error::UnknownLabel(label.to_owned()));
    } else if !note.labels.iter().any(|other| other == label) {
        note.labels.push(label.to_owned());
    }
    Ok(())
}

fn message_in(note: &mut Annotation, id: Id) -> Result<&mut Message, Error> {
    note.thread.iter_mut().find(|message| message.id == id).ok_or_else(|| Error::UnknownMessage(id.to_string()))
}

fn within_limit(text: &str) -> Result<String, Error> {
    if text.len() > MAX_NOTE_BYTES {
        return Err(Error::NoteTooLarge);
    }
    Ok(if text.trim().is_empty() { String::new() } else { text.to_owned() })
}

fn non_empty(text: &str, what: &'static str) -> Result<String, Error> {
    Some(within_limit(text)?).filter(|text| !text.is_empty()).ok_or(Error::Empty(what))
}

/// A note and its thread as text. When that is too long, the newest messages are the ones kept.
fn transcript(note: &Annotation) -> String {
    let mut lines = String::new();
    let replies =
        note.thread.iter().filter(|message| !message.held).map(|message| (message.author.clone(), &message.text));
    for (author, text) in std::iter::once((note.written_by(), &note.note)).chain(replies) {
        let text = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES / 3)];
        let _ = writeln!(lines, "{}: {}", author.tag.unwrap_or(author.alias), serde_json::Value::from(text));
    }
    let newest = &lines[lines.ceil_char_boundary(lines.len().saturating_sub(MAX_QUOTED_BYTES))..];
    format!(
        "status: {}, assignee: {}\n{}",
        note.status().as_str(),
        note.assignee().unwrap_or("none"),
        newest.trim_end()
    )
}
