//! An agent's last reply in each project: kept by its hook, and opened by `mindle last`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mindle_sources::Speaker;
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::launch::App;

const FILE: &str = "last.json";

#[derive(Serialize, Deserialize)]
struct Reply {
    speaker: Speaker,
    text: String,
}

fn folder_of(data: &DataFolder, project: &Path) -> DataFolder {
    data.of_key("last", project.as_os_str().as_bytes())
}

/// It takes the place of the one before.
pub fn keep(data: &DataFolder, project: &Path, speaker: Speaker, text: &str) -> Result<()> {
    let project = project.canonicalize().with_context(|| format!("The hook names {project:?}, which is no folder"))?;
    Ok(folder_of(data, &project).write_json(FILE, &Reply { speaker, text: text.to_owned() }, Keep::AsCache)?)
}

/// A copy of the reply of the nearest project that holds this directory.
pub fn copy(app: &App) -> Result<PathBuf> {
    let data = &app.host.session.library.data;
    let here = std::env::current_dir()?.canonicalize()?;
    let reply_in = |project| Some((project, folder_of(data, project).read_cache::<Reply>(FILE)?));
    let (project, reply) = here.ancestors().find_map(reply_in).with_context(|| {
        format!(
            "No agent's reply is known in {here:?}. Run `mindle connect`, and this again after the agent's next reply."
        )
    })?;
    Ok(app.host.session.copies.of_reply(&reply.speaker, &reply.text, project)?)
}
