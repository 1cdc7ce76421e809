//! A library that the loader puts before the C library in each process of a test.
//!
//! It appends a line to the file `SBST_INPUTS` for what the process looks at, and passes the call
//! on. A line ends with a zero byte. It is `V` and a variable; or `O` (opened) or `S` (asked about),
//! the working folder, a line break and a path; `D` for a path that is not known; or `B` for a
//! child that cannot be watched.
//! The user's own compiler builds it, and it may run between `fork` and `exec`, so it never allocates.

#![no_std]

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Text = *const c_char;
type Any = *mut c_void;

const AT_FDCWD: c_int = -100;
const O_WRONLY: c_int = 0o1;
const APPEND_OR_CREATE: c_int = O_WRONLY | 0o100 | 0o2000 | 0o2000000;
const PATH_BYTES: usize = 4096;

#[link(name = "c")]
#[link(name = "dl")]
extern "C" {
    static environ: *const Text;
    fn __errno_location() -> *mut c_int;
    fn abort() -> !;
    fn close(file: c_int) -> c_int;
    fn dlsym(library: Any, name: Text) -> Any;
    fn getcwd(buffer: *mut u8, size: usize) -> Text;
    fn readlink(link: *const u8, buffer: *mut u8, size: usize) -> isize;
    fn snprintf(buffer: *mut u8, size: usize, format: *const u8, ...) -> c_int;
    fn writev(file: c_int, parts: *const Part, count: c_int) -> isize;
}

#[repr(C)]
struct Part(*const u8, usize);

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

/// The function of this name that we stand before.
macro_rules! next {
    ($name:ident: $kind:ty) => {{
        static FOUND: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
        if FOUND.load(Relaxed).is_null() {
            let name = concat!(stringify!($name), "\0");
            FOUND.store(dlsym(-1_isize as Any, name.as_ptr().cast()), Relaxed);
        }
        core::mem::transmute::<Any, $kind>(FOUND.load(Relaxed))
    }};
}

macro_rules! watch {
    ($([$($name:ident)+] $arguments:tt -> $result:ty = $note:expr;)*) => {
        $($(watch!(@one $name $arguments $result, $note);)+)*
    };
    (@one $name:ident ($($argument:ident: $kind:ty),*) $result:ty, $note:expr) => {
        #[no_mangle]
        pub unsafe extern "C" fn $name($($argument: $kind),*) -> $result {
            $note;
            next!($name: unsafe extern "C" fn($($kind),*) -> $result)($($argument),*)
        }
    };
}

watch! {
    [open open64] (path: Text, flags: c_int, mode: c_int) -> c_int = opened(AT_FDCWD, path, flags);
    [openat openat64] (at: c_int, path: Text, flags: c_int, mode: c_int) -> c_int = opened(at, path, flags);
    [__open_2 __open64_2] (path: Text, flags: c_int) -> c_int = opened(AT_FDCWD, path, flags);
    [fopen fopen64] (path: Text, mode: Text) -> Any = looked(b"O", AT_FDCWD, path);
    [opendir] (path: Text) -> Any = looked(b"O", AT_FDCWD, path);
    [access] (path: Text, mode: c_int) -> c_int = looked(b"S", AT_FDCWD, path);
    [realpath] (path: Text, result: Any) -> Any = looked(b"S", AT_FDCWD, path);
    [stat stat64 lstat lstat64] (path: Text, result: Any) -> c_int = looked(b"S", AT_FDCWD, path);
    [statx] (at: c_int, path: Text, flags: c_int, mask: c_int, result: Any) -> c_int = looked(b"S", at, path);
    [execvp] (path: Text, words: Any) -> c_int = started(path, environ);
    [execve] (path: Text, words: Any, variables: *const Text) -> c_int = started(path, variables);
    [posix_spawn posix_spawnp] (id: Any, path: Text, actions: Any, settings: Any, words: Any, variables: *const Text)
        -> c_int = started(path, variables);
}

#[no_mangle]
pub unsafe extern "C" fn getenv(name: Text) -> Text {
    // While LLVM finds this unset, each process makes its profile's file as it starts. An empty
    // file then tells of a child that was killed.
    if bytes(name) == b"__LLVM_PROFILE_RT_INIT_ONCE" {
        return null_mut();
    }
    note(&[b"V", bytes(name)]);
    variable(environ, bytes(name))
}

/// Where the lines go. It is looked up on loading, as the process may clear its variables.
static LOG: AtomicPtr<c_char> = AtomicPtr::new(null_mut());

#[used]
#[link_section = ".init_array"]
static ON_LOADING: unsafe extern "C" fn() = {
    unsafe extern "C" fn start() {
        LOG.store(variable(environ, b"SBST_INPUTS").cast_mut(), Relaxed);
        note(&[b"V"]);
    }
    start
};

unsafe fn bytes<'a>(text: Text) -> &'a [u8] {
    if text.is_null() { &[] } else { CStr::from_ptr(text).to_bytes() }
}

unsafe fn variable(mut all: *const Text, name: &[u8]) -> Text {
    while !all.is_null() && !(*all).is_null() {
        if let Some([b'=', ..]) = bytes(*all).strip_prefix(name) {
            return (*all).add(name.len() + 1);
        }
        all = all.add(1);
    }
    null_mut()
}

unsafe fn opened(at: c_int, path: Text, flags: c_int) {
    if flags & O_WRONLY == 0 {
        looked(b"O", at, path);
    }
}

unsafe fn looked(kind: &[u8], at: c_int, path: Text) {
    let mut folder = [0; PATH_BYTES];
    match bytes(path) {
        [] => {}
        path @ [b'/', ..] => note(&[kind, b"\n", path]),
        path if at == AT_FDCWD => {
            note(&[kind, bytes(getcwd(folder.as_mut_ptr(), PATH_BYTES)), b"\n", path]);
        }
        // The path starts at a folder that the process holds open.
        path => {
            let mut link = [0; 32];
            snprintf(link.as_mut_ptr(), link.len(), b"/proc/self/fd/%d\0".as_ptr(), at);
            match usize::try_from(readlink(link.as_ptr(), folder.as_mut_ptr(), PATH_BYTES)) {
                Ok(length) => note(&[kind, folder.get(..length).unwrap_or_default(), b"\n", path]),
                Err(_) => note(&[b"D"]),
            }
        }
    }
}

unsafe fn started(path: Text, variables: *const Text) {
    looked(b"S", AT_FDCWD, path);
    let names: [&[u8]; 3] = [b"LD_PRELOAD", b"LLVM_PROFILE_FILE", b"SBST_INPUTS"];
    if names.iter().any(|name| variable(variables, name).is_null()) {
        note(&[b"B"]);
    }
}

unsafe fn note(texts: &[&[u8]]) {
    let (log, error) = (LOG.load(Relaxed), *__errno_location());
    if log.is_null() {
        return;
    }
    let mut parts = [&b"\0"[..]; 5].map(|end| Part(end.as_ptr(), 1));
    for (part, text) in parts.iter_mut().zip(texts) {
        *part = Part(text.as_ptr(), text.len());
    }
    let file = next!(open: unsafe extern "C" fn(Text, c_int, ...) -> c_int)(log, APPEND_OR_CREATE, 0o600);
    writev(file, parts.as_ptr(), texts.len() as c_int + 1);
    close(file);
    *__errno_location() = error;
}
