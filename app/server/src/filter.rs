//! Which annotations a tool call asks for.

use mindle_mcp_shim::Arguments;
use mindle_notes::{Query, Showing};

use crate::tools::Result;

pub fn query_of(arguments: &Arguments) -> Result<Query> {
    Ok(Query {
        showing: Showing::of_status(arguments.optional_text("status")?.as_deref().unwrap_or("open"))?,
        author: arguments.optional_text("author")?,
        assignee: arguments.optional_text("assignee")?,
        label: arguments.optional_text("label")?,
        words: arguments.optional_text("query")?.unwrap_or_default(),
    })
}
