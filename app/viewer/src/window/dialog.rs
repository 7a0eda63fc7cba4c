//! The one dialog that a window may have open.

use egui::Ui;

use super::address::AddressDialog;
use super::commit::CommitDialog;
use super::connect::ConnectDialog;
use super::file_dialog::PathDialog;
use super::palette::Palette;
use super::post::PostDialog;
use super::pull_request::PullRequestDialog;
use super::settings::SettingsSheet;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::worker::Found;

pub enum Dialog {
    Palette(Box<Palette>),
    Settings(SettingsSheet),
    Address(AddressDialog),
    Path(PathDialog),
    Connect(ConnectDialog),
    Import(Box<Found>),
    Commit(Box<CommitDialog>),
    PullRequest(PullRequestDialog),
    Post(Box<PostDialog>),
    Letters,
}

impl Dialog {
    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &mut Shared, intents: &mut Vec<Intent>) -> bool {
        match self {
            Self::Palette(palette) => palette.show(ui, shared, intents),
            Self::Letters => super::letters::show(ui, intents),
            Self::Settings(sheet) => sheet.show(ui, shared),
            Self::Connect(dialog) => dialog.show(ui, shared),
            Self::Import(found) => super::import::show(ui, found, shared, intents),
            Self::Commit(dialog) => dialog.show(ui, shared, intents),
            Self::Path(dialog) => dialog.show(ui, shared),
            Self::PullRequest(dialog) => dialog.show(ui, shared),
            Self::Post(dialog) => dialog.show(ui, shared, intents),
            Self::Address(dialog) => {
                let stays = dialog.show(ui, shared);
                if let Some(address) = dialog.take_pull_request() {
                    *self = Self::PullRequest(PullRequestDialog::opening(address, shared));
                }
                stays
            }
        }
    }
}
