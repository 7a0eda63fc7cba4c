//! Finder, the dictionary, the spelling checker and the person's settings.
#![expect(unsafe_code, reason = "AppKit takes raw pointers and untyped dictionaries here")]

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use egui::{Color32, Pos2};
use mindle_connections::own_program;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSColor, NSColorSpace, NSSpellChecker, NSWorkspace};
use objc2_foundation::{
    NSArray, NSAttributedString, NSDictionary, NSPoint, NSRange, NSString, NSURL, NSUserDefaults, ns_string,
};

use crate::desktop::Preferences;

/// The paths are arguments, so that no character of theirs is read as script.
const INSTALL: &str = r#"on run programs
    set names to quoted form of item 1 of programs & " " & quoted form of item 2 of programs
    do shell script "mkdir -p /usr/local/bin && ln -sf " & names & " /usr/local/bin/" with administrator privileges
end run"#;

/// AppKit would open each path among the arguments a second time, offer accents that winit cannot put in place, and
/// look for something to fill in at each key, which slows typing over hours.
pub fn register_defaults() {
    let keys = [
        ns_string!("NSTreatUnknownArgumentsAsOpen"),
        ns_string!("ApplePressAndHoldEnabled"),
        ns_string!("NSAutoFillHeuristicControllerEnabled"),
    ];
    let no: &AnyObject = ns_string!("NO");
    let defaults = NSDictionary::from_slices(&keys, &[no; 3]);
    // SAFETY: its values are strings, which a property list may hold.
    unsafe { NSUserDefaults::standardUserDefaults().registerDefaults(&defaults) };
}

pub fn preferences() -> Preferences {
    // The key is absent for Multicolour, which leaves each app its own.
    let is_chosen = NSUserDefaults::standardUserDefaults().objectForKey(ns_string!("AppleAccentColor")).is_some();
    let color = NSColor::controlAccentColor().colorUsingColorSpace(&NSColorSpace::sRGBColorSpace());
    let accent = color.filter(|_| is_chosen).map(|color| {
        let channels = [color.redComponent(), color.greenComponent(), color.blueComponent()];
        let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
        Color32::from_rgb(red, green, blue)
    });
    Preferences { accent, reduces_motion: NSWorkspace::sharedWorkspace().accessibilityDisplayShouldReduceMotion() }
}

pub fn reveal(path: &Path) -> Result<(), String> {
    let url = NSURL::from_file_path(path).filter(|_| path.exists());
    let url = url.ok_or_else(|| format!("Finder cannot show {}. It may have been moved.", path.display()))?;
    NSWorkspace::sharedWorkspace().activateFileViewerSelectingURLs(&NSArray::from_retained_slice(&[url]));
    Ok(())
}

pub fn look_up(words: &str, baseline: Pos2) -> Result<(), String> {
    let view = super::application().and_then(|application| application.keyWindow()?.contentView());
    let view = view.ok_or("Click in the window first.")?;
    let words = NSAttributedString::from_nsstring(&NSString::from_str(words));
    // winit's view is flipped, so its points are egui's.
    view.showDefinitionForAttributedString_atPoint(Some(&words), NSPoint::new(baseline.x.into(), baseline.y.into()));
    Ok(())
}

pub fn install_commands() -> Result<String, String> {
    let mut script = Command::new("/usr/bin/osascript");
    script.args(["-e", INSTALL]);
    for name in ["mindle", "mindle-mcp"] {
        script.arg(own_program(name).map_err(|error| error.to_string())?);
    }
    let output = script.output().map_err(|error| format!("The commands were not installed: {error}."))?;
    if !output.status.success() {
        return Err(format!("The commands were not installed: {}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok("`mindle` and `mindle-mcp` are now in /usr/local/bin.".into())
}

pub fn misspellings(text: &str) -> Vec<Range<usize>> {
    let checker = NSSpellChecker::sharedSpellChecker();
    let string = NSString::from_str(text);
    // The byte at which each UTF-16 unit's character starts.
    let mut bytes: Vec<_> =
        text.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf16())).collect();
    bytes.push(text.len());
    let mut wrong = Vec::new();
    let mut from = 0;
    while from < string.length() {
        // SAFETY: the count of words may be null.
        let found = unsafe {
            checker.checkSpellingOfString_startingAt_language_wrap_inSpellDocumentWithTag_wordCount(
                &string,
                from as isize,
                None,
                false,
                0,
                std::ptr::null_mut(),
            )
        };
        if found.length == 0 || found.location < from || found.end() >= bytes.len() {
            break;
        }
        wrong.push(bytes[found.location]..bytes[found.end()]);
        from = found.end();
    }
    wrong
}

pub fn guesses(text: &str, word: Range<usize>) -> Vec<String> {
    let range = NSRange::new(text[..word.start].encode_utf16().count(), text[word].encode_utf16().count());
    let checker = NSSpellChecker::sharedSpellChecker();
    let string = NSString::from_str(text);
    let guesses = checker.guessesForWordRange_inString_language_inSpellDocumentWithTag(range, &string, None, 0);
    guesses.iter().flat_map(|guesses| guesses.iter()).map(|guess| guess.to_string()).collect()
}
