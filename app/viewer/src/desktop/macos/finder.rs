//! winit has no event for opened files, and panics if its delegate is replaced, so that delegate is given one more method.
#![expect(unsafe_code, reason = "the Objective-C runtime has no safe way to extend a class")]

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{ffi, sel};
use objc2_foundation::{NSArray, NSURL};

use super::{Request, request};

type OpenUrls = extern "C-unwind" fn(*mut AnyObject, Sel, *mut AnyObject, *const NSArray<NSURL>);

/// To be called after the event loop is made, which registers the class, and before it runs.
pub fn listen() {
    let Some(class) = AnyClass::get(c"WinitApplicationDelegate") else { return };
    // SAFETY: `v@:@@` describes `OpenUrls`, which is the signature that AppKit calls this selector with.
    unsafe {
        let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
        ffi::class_addMethod(
            std::ptr::from_ref(class).cast_mut(),
            sel!(application:openURLs:),
            method,
            c"v@:@@".as_ptr(),
        );
    }
}

extern "C-unwind" fn open_urls(_: *mut AnyObject, _: Sel, _: *mut AnyObject, urls: *const NSArray<NSURL>) {
    // SAFETY: AppKit keeps the array alive for the call.
    let Some(urls) = (unsafe { urls.as_ref() }) else { return };
    for path in urls.iter().filter_map(|url| url.to_file_path()) {
        request(Request::Open(path));
    }
}
