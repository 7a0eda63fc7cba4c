//! Each tool but the wait: its arguments as a session call, and the outcome as JSON.

use std::path::PathBuf;

use mindle_agents::Requester;
use mindle_exchange::{self as export, without_nulls};
use mindle_library::{Action, FileView};
use mindle_mcp_shim::tools::Tool;
use mindle_mcp_shim::{Arguments, Grant};
use mindle_notes::{Actor, Agent, Change, EditedLines, MessageBody, Target, color_in};
use mindle_review::Ends;
use mindle_session::{Access, Error, Outcome, Recipient, Request, Session};
use mindle_sidecar::{AGENT, Author, Id, ReactionKind};
use serde_json::{Value, json};

use crate::accounting::Account;
use crate::connection::Host;
use crate::filter::query_of;
use crate::paging::page;
use crate::report;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const BAD_CURSOR: &str = "That cursor did not come from this tool. Leave it out to start from the first page.";

struct Call<'a> {
    session: &'a Session,
    agent: Agent,
    arguments: &'a Arguments,
}

pub fn call(host: &Host, agent: Agent, grant: &Grant, tool: Tool, arguments: &Arguments) -> Result<Value> {
    let call = Call { session: &host.session, agent, arguments };
    match tool {
        Tool::ListOpenFiles => call.list_open_files(),
        Tool::GetAnnotations => call.with_person_edits(call.handing_over(call.get_annotations()?)),
        Tool::GetChanges => {
            call.with_person_edits(crate::changes::get_changes(call.session, call.access(), arguments)?)
        }
        Tool::GetCollaborators => call.get_collaborators(),
        Tool::SearchAnnotations => {
            Ok(call.handing_over(crate::search::search(call.session, &call.agent, grant, arguments)?))
        }
        Tool::OpenFile => call.open_file(),
        Tool::CreateAnnotation => call.create(),
        Tool::CommentOnAnnotation => call.add_message("text", |message, text| Change::Reply { message, text }),
        Tool::RequestReview if !host.has_window => Err(Error::NoWindow.into()),
        Tool::RequestReview => call.request_review(),
        Tool::ReactToAnnotation => call.react(),
        Tool::ClearAnnotation => call.clear(),
        Tool::ResolveAnnotation => call.resolve(),
        Tool::AssignAnnotation => call.assign(),
        Tool::ReattachAnnotation => call.reattach(),
        Tool::EditAnnotation => call.edit(),
        Tool::LabelAnnotation => call.label(),
        Tool::WaitForAnnotationEvent => unreachable!("a wait does not block a thread"),
    }
}

impl Call<'_> {
    fn with_person_edits(&self, result: Value) -> Result<Value> {
        let path = self.path()?;
        Ok(report::with_person_edits(result, self.session, &self.agent, Some(&path.canonicalize().unwrap_or(path))))
    }

    fn handing_over(&self, notes: Value) -> Value {
        crate::turns::deliver_read(self.session, &self.agent, &notes);
        notes
    }

    fn list_open_files(&self) -> Result<Value> {
        self.ask(Request::Refresh)?;
        let mut snapshot = self.session.snapshot();
        snapshot.tabs.retain(|view| self.access().admit(view).is_ok());
        let cursor = self.arguments.optional_text("cursor")?;
        let skipped = cursor.map_or(Ok(0), |cursor| cursor.parse()).map_err(|_| BAD_CURSOR)?;
        let files = snapshot.tabs.iter().skip(skipped).map(|view| {
            let active = snapshot.active == Some(view.id);
            let open = view.for_agents().open_count();
            without_nulls(json!({"path": report::path(view), "origin": report::origin(view), "active": active, "open_annotations": open}))
        });
        let files = page(files, &Value::Null);
        let next = Some(skipped + files.len()).filter(|&next| next < snapshot.tabs.len());
        Ok(without_nulls(json!({"files": files, "next_cursor": next.map(|next| next.to_string())})))
    }

    fn get_annotations(&self) -> Result<Value> {
        let filter = query_of(self.arguments)?;
        let view = self.session.read(&self.path()?, self.access())?;
        let first_rank = self.arguments.optional_text("cursor")?.map_or(Ok(0), |cursor| rank_at(&view, &cursor))?;
        let mut admitted: Vec<_> = view.notes().enumerate().collect();
        match self.arguments.optional_text("id")? {
            Some(id) => {
                let note = id.parse().ok().and_then(|id| view.note(id)).ok_or(mindle_notes::Error::UnknownNote(id))?;
                admitted = vec![(first_rank, note)];
            }
            None => admitted.retain(|(_, note)| filter.admits(&view.document, *note)),
        }
        let rest = &admitted[admitted.partition_point(|(rank, _)| *rank < first_rank)..];

        let mut result = report::with_notices(json!({"path": report::path(&view), "total": admitted.len()}), &view);
        let annotations = page(rest.iter().map(|(_, note)| export::annotation(&view, *note)), &result);
        if let Some((rank, note)) = rest.get(annotations.len()) {
            result["next_cursor"] = format!("{rank}:{}", note.annotation.id).into();
        }
        result["annotations"] = annotations.into();
        Ok(result)
    }

    fn get_collaborators(&self) -> Result<Value> {
        let view = self.session.read(&self.path()?, self.access())?;
        let mut aliases = view.sidecar.people();
        aliases.extend(view.sidecar.collaborators().map(|(alias, _)| alias.as_str()));
        let collaborators = aliases.into_iter().map(|alias| {
            let listed = view.sidecar.collaborator(alias);
            json!({
                "alias": alias,
                "display_name": listed.map_or(alias, |collaborator| &collaborator.display_name),
                "color": color_in(&view.sidecar, alias),
                "type": listed.and_then(|collaborator| collaborator.kind.as_deref()).unwrap_or(if alias == AGENT { "agent" } else { "human" }),
            })
        });
        Ok(json!({"collaborators": page(collaborators, &Value::Null)}))
    }

    fn open_file(&self) -> Result<Value> {
        let focus_app = self.arguments.flag("focus_app")?;
        let view = self.ask(Request::OpenFile(self.path()?))?.view.ok_or(Error::TabClosed)?;
        if focus_app {
            self.ask(Request::RaiseWindow)?;
        }
        let active = self.session.snapshot().active == Some(view.id);
        let result =
            json!({"path": report::path(&view), "active": active, "open_annotations": view.for_agents().open_count()});
        let mut result = report::with_notices(result, &view);
        if self.session.is_withheld_from(&self.agent, &view.path) {
            result["notices"] = json!([Error::Withheld { path: view.path.clone() }.to_string()]);
        }
        Ok(result)
    }

    fn create(&self) -> Result<Value> {
        let target = match (self.arguments.optional_text("side")?.as_deref(), self.quote()?) {
            (Some("before"), Target::Quote { text, prefix, suffix }) => Target::QuoteBefore { text, prefix, suffix },
            (None | Some("after"), target) => target,
            (Some(other), _) => return Err(format!("{other:?} is not a side. Choose before or after.").into()),
        };
        let action = Action::Annotate { id: Id::random(), target, note: self.words("note")? };
        Ok(summary(&self.run(action)?, &["location"]))
    }

    fn add_message(&self, argument: &str, change: impl FnOnce(Id, MessageBody) -> Change) -> Result<Value> {
        let message = Id::random();
        let mut result = summary(&self.change(change(message, self.words(argument)?))?, &["status"]);
        result["message_id"] = json!(message);
        Ok(result)
    }

    fn clear(&self) -> Result<Value> {
        let document = self.path()?;
        let mut edits = Vec::new();
        for text in self.arguments.list("edits")? {
            let mut place: EditedLines = text.parse()?;
            // The document is known by its real path.
            let beside = document.with_file_name(&place.path).canonicalize().ok();
            if let Some(real) = beside.filter(|real| document.canonicalize().is_ok_and(|own| own == *real)) {
                place.path = real;
            }
            edits.push(place);
        }
        let mut result =
            self.add_message("summary", |message, words| Change::Clear { message, summary: words.text, edits })?;
        let note = self.arguments.text("id")?.parse().ok();
        let account = Account::around(self.session, self.access(), &document);
        account.add_to(self.session, &mut result, note);
        account.take_notes_along(self.session);
        Ok(result)
    }

    fn react(&self) -> Result<Value> {
        let kind = self.arguments.text("kind")?;
        let kind = ReactionKind::parse(&kind)
            .ok_or_else(|| format!("{kind:?} is not a reaction. Choose +1, heart or laugh."))?;
        let message = self.message()?;
        let outcome = self.change(Change::React { message, kind })?;

        let note = outcome.view.as_ref().zip(outcome.note).and_then(|(view, id)| view.sidecar.annotation(id));
        let reactions =
            note.and_then(|note| message.map_or(Some(&note.reactions), |id| Some(&note.message(id)?.reactions)));
        let author = Author::agent(self.agent.tag.clone());
        Ok(json!({"active": reactions.is_some_and(|reactions| reactions.has(&author, kind))}))
    }

    fn edit(&self) -> Result<Value> {
        let change = Change::Edit { message: self.message()?, text: self.arguments.text("text")?.into() };
        Ok(summary(&self.change(change)?, &[]))
    }

    fn label(&self) -> Result<Value> {
        let label = self.arguments.text("label")?.trim().to_lowercase();
        Ok(summary(&self.change(Change::Label { label, is_set: !self.arguments.flag("remove")? })?, &["labels"]))
    }

    fn message(&self) -> Result<Option<Id>> {
        let Some(id) = self.arguments.optional_text("message_id")? else { return Ok(None) };
        Ok(Some(id.parse().map_err(|_| mindle_notes::Error::UnknownMessage(id))?))
    }

    fn resolve(&self) -> Result<Value> {
        let outcome = self.change(Change::Resolve { on_behalf_of: self.arguments.optional_text("author")? })?;
        Ok(summary(&outcome, &["status", "resolved_by", "resolved_by_tag", "resolved_at"]))
    }

    fn assign(&self) -> Result<Value> {
        let assignee = Some(self.arguments.text("assignee")?).filter(|name| !name.trim().is_empty());
        Ok(summary(&self.change(Change::Assign(assignee))?, &["assignee"]))
    }

    fn reattach(&self) -> Result<Value> {
        Ok(summary(&self.change(Change::Reattach(self.quote()?))?, &["location"]))
    }

    fn change(&self, change: Change) -> Result<Outcome> {
        let id = self.arguments.text("id")?;
        let id = id.parse().map_err(|_| mindle_notes::Error::UnknownNote(id))?;
        self.run(Action::Change { id, change, expected_revision: self.arguments.optional_text("expected_revision")? })
    }

    fn run(&self, action: Action) -> Result<Outcome> {
        self.ask(Request::Act(Recipient::Path(self.path()?), action))
    }

    fn ask(&self, request: Request) -> Result<Outcome> {
        Ok(self.session.handle(Actor::Agent(self.agent.clone()), request)?)
    }

    fn access(&self) -> Access<'_> {
        Access::Agent(&self.agent)
    }

    fn request_review(&self) -> Result<Value> {
        let id = Id::random();
        let message = self.arguments.optional_text("message")?.unwrap_or_default();
        let requester = Requester::Agent(self.agent.clone());
        let ends = Ends { base: self.arguments.optional_text("base")?, head: self.arguments.optional_text("head")? };
        self.ask(Request::AskForReview { id, path: self.path()?, ends: ends.clone(), requester, message })?;
        let needs_allowing =
            self.session.agents.reviews.pending().iter().any(|review| review.id == id && review.needs_allowing);
        let first = if needs_allowing {
            "This folder is not open in Mindle, so the person must first allow the request in its inbox. Tell them so. "
        } else {
            ""
        };
        let message = format!("{first}Call wait_for_annotation_event until review_submitted arrives.");
        let mut result = json!({"review_id": id, "message": message});
        Account::of_request(self.session, self.access(), &self.path()?, &ends).add_to(self.session, &mut result, None);
        Ok(result)
    }

    fn words(&self, name: &str) -> Result<MessageBody> {
        Ok(MessageBody {
            text: self.arguments.text(name)?,
            suggestion: self.arguments.optional_text("suggestion")?,
            choices: self.arguments.list("choices")?,
            ..MessageBody::default()
        })
    }

    fn path(&self) -> Result<PathBuf> {
        Ok(self.arguments.text("path")?.into())
    }

    fn quote(&self) -> Result<Target> {
        let context = |name| self.arguments.optional_text(name).map(Option::unwrap_or_default);
        Ok(Target::Quote { text: self.arguments.text("text")?, prefix: context("prefix")?, suffix: context("suffix")? })
    }
}

/// The id and new revision of the note that was acted on, and the given fields of it.
fn summary(outcome: &Outcome, fields: &[&str]) -> Value {
    let report = |view: &FileView| Some(export::annotation(view, view.note(outcome.note?)?));
    let mut annotation = outcome.view.as_deref().and_then(report).unwrap_or_default();
    let picked = ["id", "revision"].iter().chain(fields).map(|&name| (name, annotation[name].take()));
    page(std::iter::once(without_nulls(picked.collect())), &Value::Null).remove(0)
}

/// A cursor names the next note, so that resolving or deleting earlier ones skips nothing.
/// Its rank stands in if that note is gone too.
pub fn rank_at(view: &FileView, cursor: &str) -> Result<usize> {
    let parsed = cursor.split_once(':').and_then(|(rank, id)| Some((rank.parse().ok()?, id.parse().ok()?)));
    let (rank, id) = parsed.ok_or(BAD_CURSOR)?;
    Ok(view.rank(id).unwrap_or(rank))
}
