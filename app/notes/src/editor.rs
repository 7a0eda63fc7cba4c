//! One change, made to the notes as they were just read from disk.

use mindle_sidecar::{
    Annotation, Assignment, Author, Collaborator, Extras, Id, LABELS, Message, Resolution, Sidecar, Status, Suggestion,
    Timestamp,
};

use crate::assignees::{Assignees, mentions};
use crate::colors::color_in;
use crate::error::Error;
use crate::revision::{note_revision, transcript};
use crate::{Change, MessageBody, Pins, Place, Target};

pub const MAX_NOTE_BYTES: usize = 256 << 10;

/// One for each digit.
pub const MAX_CHOICES: usize = 9;
pub const MAX_CHOICE_CHARS: usize = 120;

const REFUSAL: &str = "I declined this suggestion.";

pub struct Editor<'a> {
    pub sidecar: &'a mut Sidecar,
    pub pins: &'a mut Pins,
    pub author: Author,
    pub context: &'a EditContext,
}

/// What a change depends on that is in neither the request nor the sidecar.
#[derive(Default)]
pub struct EditContext {
    /// Agents that can be assigned to, besides those in the sidecar.
    pub agent_tags: Vec<String>,
    /// The colour that the author has chosen.
    pub color: Option<String>,
}

impl Editor<'_> {
    pub fn annotate(&mut self, id: Id, target: &Target, words: &MessageBody) -> Result<(), Error> {
        let text = within_limit(&words.text)?;
        if self.sidecar.annotation(id).is_none() {
            let mut note = Annotation::new(id, self.author.clone(), self.pins.attach(id, target, None)?, text);
            note.suggestion = self.suggestion(&note, Some(target), words)?;
            note.held = words.is_held && !words.is_for_people && !note.is_plain_highlight();
            note.unknown.set_choices(&choices(words)?);
            note.unknown.set_for_people(words.is_for_people);
            note.unknown.set_region(words.region.as_ref());
            self.assign_by_mention(&mut note, &words.text)?;
            self.sidecar.annotations.push(note);
        }
        self.introduce(&self.author.alias.clone());
        Ok(())
    }

    pub fn change(&mut self, id: Id, change: &Change, expected_revision: Option<&str>) -> Result<(), Error> {
        let is_hidden = |note: &Annotation| self.author.is_agent() && (note.held || note.unknown.is_for_people());
        let index = self.sidecar.annotations.iter().position(|note| note.id == id && !is_hidden(note));
        let index = index.ok_or_else(|| Error::UnknownNote(id.to_string()))?;
        let mut note = self.sidecar.annotations[index].clone();
        if expected_revision.is_some_and(|expected| expected != note_revision(&note)) {
            return Err(Error::Stale { id, revision: note_revision(&note), thread: transcript(&note) });
        }
        match change {
            Change::Reply { message, text } => self.reply(&mut note, *message, text)?,
            Change::Edit { message, text } => {
                // The first words on a highlight are a new note to agents.
                note.held |= text.is_held && note.is_plain_highlight();
                self.edit(&mut note, *message, text)?;
                self.assign_unless_held(&mut note, text)?;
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
            Change::Clear { message, summary, .. } => {
                self.reply(&mut note, *message, &non_empty(summary, "summary")?.into())?;
                self.close(&mut note, Status::Resolved, None);
            }
            Change::Resolve { on_behalf_of } => {
                let alias = on_behalf_of.as_deref().map(within_limit).transpose()?;
                self.close(&mut note, Status::Resolved, alias);
            }
            Change::AcceptAnswer => note.unknown.set_accepted(note.resolution.resolved_at),
            Change::Dismiss => self.close(&mut note, Status::Wontfix, None),
            Change::Decline { message, reply, is_held } => {
                note.suggestion_mut(*message).ok_or(Error::NothingTo("decline"))?.outcome =
                    Some(Suggestion::DECLINED.into());
                self.reply(&mut note, *reply, &MessageBody { is_held: *is_held, ..REFUSAL.into() })?;
            }
            Change::Reopen => reopen(&mut note, &self.author),
            Change::ShowToAgents { message: None } => note.unknown.set_for_people(false),
            Change::ShowToAgents { message: Some(id) } => message_in(&mut note, *id)?.unknown.set_for_people(false),
            Change::Assign(name) => self.assign(&mut note, name.as_deref())?,
            Change::Label { label, is_set } => set_label(&mut note, label, *is_set)?,
            Change::Reattach(target) => {
                note.anchor = self.pins.attach(id, target, Some(&note.anchor))?;
                note.unknown.set_region(None);
            }
        }
        if note != self.sidecar.annotations[index] {
            self.sidecar.annotations[index] = note;
            self.introduce(&self.author.alias.clone());
        }
        Ok(())
    }

    /// Marks a suggestion as accepted. `written` is where its text now is, unless it is empty.
    pub fn accept(&mut self, id: Id, message: Option<Id>, written: Option<&Target>) -> Result<(), Error> {
        if let Some(target) = written {
            self.change(id, &Change::Reattach(target.clone()), None)?;
        }
        self.change(id, &Change::Resolve { on_behalf_of: None }, None)?;
        let suggestion = self.sidecar.annotation_mut(id).and_then(|note| note.suggestion_mut(message));
        suggestion.ok_or(Error::NothingTo("accept"))?.outcome = Some(Suggestion::ACCEPTED.into());
        Ok(())
    }

    /// Held replies go to the end of their threads, after whatever was answered without them.
    pub fn send_held(&mut self, is_wanted: impl Fn(&Annotation) -> bool) -> Result<(), Error> {
        for index in 0..self.sidecar.annotations.len() {
            if self.sidecar.annotations[index].has_held() && is_wanted(&self.sidecar.annotations[index]) {
                let mut note = self.sidecar.annotations[index].clone();
                self.send(&mut note)?;
                self.sidecar.annotations[index] = note;
            }
        }
        Ok(())
    }

    fn send(&mut self, note: &mut Annotation) -> Result<(), Error> {
        if note.is_reopened_by_import() {
            note.resolution = Resolution::default();
        } else if note.thread.iter().any(|message| message.held) && note.resolution.resolved_by_tag.is_some() {
            reopen(note, &self.author);
        }
        let mut texts = Vec::new();
        if note.sent_text.take().is_some() {
            texts.push(note.note.clone());
        }
        note.thread.sort_by_key(|message| message.held);
        for message in note.thread.iter_mut().filter(|message| message.has_held()) {
            texts.push(message.text.clone());
            message.held = false;
            message.sent_text = None;
        }
        // A note that was held whole took its mentions as they were typed.
        if !note.held {
            for text in &texts {
                self.assign_by_mention(note, text)?;
            }
        }
        note.held = false;
        Ok(())
    }

    fn reply(&mut self, note: &mut Annotation, id: Id, words: &MessageBody) -> Result<(), Error> {
        let suggestion = self.suggestion(note, None, words)?;
        let text = if suggestion.is_some() { within_limit(&words.text) } else { non_empty(&words.text, "reply") }?;
        if note.message(id).is_none() {
            let held = words.is_held && !words.is_for_people;
            let mut message = Message { suggestion, held, ..Message::new(id, self.author.clone(), text) };
            message.unknown.set_choices(&choices(words)?);
            message.unknown.set_for_people(words.is_for_people);
            note.thread.push(message);
            self.assign_unless_held(note, words)?;
        }
        Ok(())
    }

    /// `target` is what a new note is being put on.
    fn suggestion(
        &self,
        note: &Annotation,
        target: Option<&Target>,
        words: &MessageBody,
    ) -> Result<Option<Suggestion>, Error> {
        let Some(text) = words.suggestion.clone() else { return Ok(None) };
        within_limit(&text)?;
        let replaces = match (target, self.pins.place_of(note)) {
            // The file may have changed while the person was typing.
            (Some(Target::Selection { document, range }), _) => document.source_behind(range.clone()),
            (_, Place::Passage { source, .. }) => self.pins.document().source_text(&source),
            _ if self.author.is_agent() => return Err(Error::NoPassage),
            _ => &note.anchor.text,
        };
        Ok(Some(Suggestion { text, replaces: replaces.to_owned(), ..Suggestion::default() }))
    }

    /// An assignment wakes an agent, so on a note that agents can see it waits for the words that make it.
    fn assign_unless_held(&mut self, note: &mut Annotation, words: &MessageBody) -> Result<(), Error> {
        if words.is_for_people || (words.is_held && !note.held) {
            return Ok(());
        }
        self.assign_by_mention(note, &words.text)
    }

    fn assign_by_mention(&mut self, note: &mut Annotation, text: &str) -> Result<(), Error> {
        if self.author.is_agent() || mentions(text).next().is_none() {
            return Ok(());
        }
        let assignees = self.assignees();
        match mentions(text).find_map(|name| assignees.find(name).ok()) {
            Some(name) => self.assign(note, Some(&name)),
            None => Ok(()),
        }
    }

    fn edit(&self, note: &mut Annotation, message: Option<Id>, words: &MessageBody) -> Result<(), Error> {
        let mut is_sent = !note.held;
        let (author, slot, sent_text, text) = match message {
            None => (note.written_by(), &mut note.note, &mut note.sent_text, within_limit(&words.text)?),
            Some(id) => {
                let message = message_in(note, id)?;
                is_sent &= !message.held;
                (message.author.clone(), &mut message.text, &mut message.sent_text, non_empty(&words.text, "reply")?)
            }
        };
        // A note with no author comes from before names were kept, and is any person's.
        if author != self.author && (author.alias != mindle_sidecar::USER || self.author.is_agent()) {
            return Err(Error::NotTheAuthor);
        }
        let as_sent = sent_text.take().unwrap_or_else(|| slot.clone());
        if words.is_held && is_sent && as_sent != text {
            *sent_text = Some(as_sent);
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
        let assignee = name.map(|name| self.assignees().find(name)).transpose()?;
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

    fn assignees(&self) -> Assignees<'_> {
        Assignees::new(self.sidecar, &self.author, &self.context.agent_tags)
    }

    fn introduce(&mut self, alias: &str) {
        let newcomer = Collaborator::new(alias, color_in(self.sidecar, alias).to_owned());
        let listed = self.sidecar.collaborators.get_or_insert_default().entry(alias.to_owned()).or_insert(newcomer);
        if let Some(color) = self.context.color.as_ref().filter(|_| alias == self.author.alias) {
            listed.color.clone_from(color);
        }
    }
}

fn choices(words: &MessageBody) -> Result<Vec<String>, Error> {
    let choices: Vec<_> =
        words.choices.iter().map(|choice| choice.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let is_short = |choice: &String| (1..=MAX_CHOICE_CHARS).contains(&choice.chars().count());
    let is_repeated = |(index, choice): (usize, &String)| choices[..index].contains(choice);
    if choices.len() == 1
        || choices.len() > MAX_CHOICES
        || !choices.iter().all(is_short)
        || choices.iter().enumerate().any(is_repeated)
    {
        return Err(Error::BadChoices);
    }
    Ok(choices)
}

fn reopen(note: &mut Annotation, author: &Author) {
    if !note.is_open() {
        let reopened = Some(note.stamp(author.clone()));
        note.resolution = Resolution { status: Some(Status::Open), reopened, ..Resolution::default() };
        note.unknown.set_accepted(None);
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
    if text.trim().is_empty() {
        return Err(Error::Empty(what));
    }
    within_limit(text)
}
