//! Settings → Agents.

use mindle_connections::Registry;

use super::*;

#[test]
fn a_connection_is_made_shows_its_token_once_and_is_revoked() {
    let mut reader = Reader::open(PLAN);
    reader.harness.set_size([1100.0, 1300.0].into());
    let registry = Registry::in_folder(&reader.viewer().shared.home.data);
    reader.press(COMMAND, Key::Comma);
    for name in ["Agents", "New connection", "Such as reviewer"] {
        reader.choose(name);
    }
    reader.write("onlooker");

    for name in ["Read-only", "For HTTP", "Create"] {
        reader.choose(name);
    }

    let listed = registry.find("onlooker", None).unwrap();
    assert!(listed.connection.grant.read_only && listed.has_token && reader.shows("not shown again"));
    for name in ["General", "Agents"] {
        reader.choose(name);
    }
    assert!(reader.shows("onlooker") && !reader.shows("not shown again"));
    reader.choose("Revoke");
    assert!(registry.list(None).unwrap().is_empty());
}
