//! What winit 0.30 leaves out. It panics if its delegate or view is replaced, so their classes are given methods.
#![expect(unsafe_code, reason = "the Objective-C runtime has no safe way to extend a class")]

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use objc2::runtime::{AnyClass, AnyObject, Bool, Imp, Sel};
use objc2::{ClassType, ffi, msg_send, sel};
use objc2_app_kit::{NSEvent, NSView};
use objc2_foundation::{NSArray, NSAttributedString, NSRange, NSString, NSURL, ns_string};

use super::post;
use crate::desktop::DesktopEvent;

type Object = *mut AnyObject;
type OpenUrls = extern "C-unwind" fn(Object, Sel, Object, *const NSArray<NSURL>);
type Reopen = extern "C-unwind" fn(Object, Sel, Object, Bool) -> Bool;
type KeyDown = extern "C-unwind" fn(Object, Sel, *const NSEvent);
type InsertText = extern "C-unwind" fn(Object, Sel, Object, NSRange);
type RemoveObserver = extern "C-unwind" fn(Object, Sel, Object, Object, *mut c_void);
type SelectedRange = extern "C-unwind" fn(Object, Sel) -> NSRange;

static WINITS_KEY_DOWN: OnceLock<KeyDown> = OnceLock::new();
static WINITS_INSERT_TEXT: OnceLock<InsertText> = OnceLock::new();

thread_local! {
    /// What the key that is being handled would type by itself.
    static KEY: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// To be called after the event loop is made, which registers the class, and before it runs.
pub fn extend_delegate() {
    let Some(class) = AnyClass::get(c"WinitApplicationDelegate") else { return };
    let reopen_types = if cfg!(target_arch = "aarch64") { c"B@:@B" } else { c"c@:@c" };
    // SAFETY: each function has the signature that AppKit calls its selector with, and the types describe it.
    unsafe {
        add(class, sel!(application:openURLs:), transmute::<OpenUrls, Imp>(open_urls), c"v@:@@");
        let selector = sel!(applicationShouldHandleReopen:hasVisibleWindows:);
        add(class, selector, transmute::<Reopen, Imp>(reopen), reopen_types);
    }
}

/// Dictation needs an insertion point, and winit drops text that was not first marked. The class exists once a window does.
pub fn mend_text_input() {
    let Some(class) = AnyClass::get(c"WinitView").filter(|_| WINITS_KEY_DOWN.get().is_none()) else { return };
    let selectors = [sel!(keyDown:), sel!(insertText:replacementRange:), sel!(selectedRange)];
    let [Some(on_key), Some(on_text), Some(on_range)] = selectors.map(|selector| class.instance_method(selector))
    else {
        tracing::warn!("text input was not mended");
        return;
    };
    // SAFETY: each function has the signature of the method that it replaces, and only this thread calls them.
    unsafe {
        let winits = on_key.set_implementation(transmute::<KeyDown, Imp>(key_down));
        WINITS_KEY_DOWN.get_or_init(|| transmute::<Imp, KeyDown>(winits));
        let winits = on_text.set_implementation(transmute::<InsertText, Imp>(insert_text));
        WINITS_INSERT_TEXT.get_or_init(|| transmute::<Imp, InsertText>(winits));
        on_range.set_implementation(transmute::<SelectedRange, Imp>(selected_range));
    }
}

/// As a window closes, AccessKit gives its view back its first class, and so ends all observing of it. The Touch Bar
/// then takes its own observer off, for which Foundation would end the app.
pub fn outlast_the_touch_bar() {
    let Some(class) = AnyClass::get(c"WinitView") else { return };
    // SAFETY: the function has the signature of that method, and the types describe it.
    unsafe {
        add(
            class,
            sel!(removeObserver:forKeyPath:context:),
            transmute::<RemoveObserver, Imp>(remove_observer),
            c"v@:@@^v",
        );
    }
}

extern "C-unwind" fn remove_observer(view: Object, _: Sel, observer: Object, key: Object, context: *mut c_void) {
    // SAFETY: AppKit keeps both alive for the call.
    let Some((own, other)) = (unsafe { view.as_ref().zip(observer.as_ref()) }) else { return };
    // A view that is being observed has a class of Foundation's making.
    let is_lost = own.class().name() == c"WinitView" && other.class().name() == c"_NSTouchBarFinderObservation";
    if !is_lost {
        // SAFETY: winit's view is an `NSView`, which inherits this method.
        unsafe { msg_send![super(own, NSView::class()), removeObserver: observer, forKeyPath: key, context: context] }
    }
}

/// # Safety
///
/// `types` must describe `method`.
unsafe fn add(class: &AnyClass, selector: Sel, method: Imp, types: &CStr) {
    // SAFETY: the class is registered, and the caller vouches for the rest.
    unsafe { ffi::class_addMethod(std::ptr::from_ref(class).cast_mut(), selector, method, types.as_ptr()) };
}

extern "C-unwind" fn open_urls(_: Object, _: Sel, _: Object, urls: *const NSArray<NSURL>) {
    // SAFETY: AppKit keeps the array alive for the call.
    let Some(urls) = (unsafe { urls.as_ref() }) else { return };
    for url in urls {
        if !url.isFileURL() {
            post(DesktopEvent::Link(url.absoluteString().unwrap_or_default().to_string()));
        } else if let Some(path) = url.to_file_path() {
            post(DesktopEvent::Open(path));
        }
    }
}

extern "C-unwind" fn reopen(_: Object, _: Sel, _: Object, _: Bool) -> Bool {
    post(DesktopEvent::Reopen);
    Bool::YES
}

extern "C-unwind" fn selected_range(_: Object, _: Sel) -> NSRange {
    NSRange::new(0, 0)
}

extern "C-unwind" fn key_down(view: Object, selector: Sel, event: *const NSEvent) {
    // SAFETY: AppKit keeps the event alive for the call.
    let characters = unsafe { event.as_ref() }.and_then(NSEvent::characters);
    KEY.set(Some(characters.unwrap_or_default().to_string()));
    if let Some(winits) = WINITS_KEY_DOWN.get() {
        winits(view, selector, event);
    }
    KEY.set(None);
}

/// Text that is not simply the key's own, such as an emoji or `，`, is marked first, and winit then commits it.
extern "C-unwind" fn insert_text(view: Object, selector: Sel, text: Object, range: NSRange) {
    // SAFETY: AppKit keeps the text alive for the call.
    let (Some(winits), Some(object)) = (WINITS_INSERT_TEXT.get(), unsafe { text.as_ref() }) else { return };
    let string = match object.downcast_ref::<NSAttributedString>() {
        Some(attributed) => attributed.string().to_string(),
        None => object.downcast_ref::<NSString>().map(NSString::to_string).unwrap_or_default(),
    };
    let mark = |text: &NSString| {
        let none = NSRange::new(0, 0);
        // SAFETY: the view is an `NSTextInputClient`, whose method this is.
        let () = unsafe { msg_send![view, setMarkedText: text, selectedRange: none, replacementRange: none] };
    };
    // SAFETY: the same.
    let is_marked: bool = unsafe { msg_send![view, hasMarkedText] };
    let key = KEY.with_borrow(Option::clone);
    if !is_marked && key.as_ref() != Some(&string) && !string.starts_with(char::is_control) {
        mark(&NSString::from_str(&string));
    }
    winits(view, selector, text, range);
    // winit ends a commit only in `keyDown:`, and would swallow the next key.
    if key.is_none() {
        mark(ns_string!(""));
    }
}
