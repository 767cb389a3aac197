//! What every call shares: its status, its message, and the catching of panics.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cairnpack_scatter::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Ok = 0,
    BadInput = 1,
    BadCall = 2,
    NoMemory = 3,
    Panic = 4,
}

pub struct Failure(pub Status, pub Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Status::BadInput, error)
    }
}

pub type Outcome<T> = Result<T, Failure>;

/// The place for an answer, which the caller need not have set.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn cairnpack_last_error() -> *const c_char {
    // The destructors of a thread that is ending may still call.
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Does the work of a call. It may panic, as long as that leaves nothing half changed.
pub fn guarded(work: impl FnOnce() -> Outcome<()>) -> Status {
    let Failure(status, error) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Status::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let said = panic.downcast_ref::<String>().map(String::as_str);
            let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            let cause = format!("cairnpack has a bug ({said})");
            Failure(Status::Panic, Error::new(cause, "please report it, with the scene"))
        }
    };
    let message = CString::new(error.to_string().replace('\0', "\\u0000")).unwrap_or_default();
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    status
}

/// Does the work of a call that has an answer, which is null or zero if it fails.
pub fn answer<T: Default>(out: Out<T>, work: impl FnOnce() -> Outcome<T>) -> Status {
    guarded(|| {
        let out = given(out, "out")?.write(T::default());
        *out = work()?;
        Ok(())
    })
}

pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| {
        Failure(Status::BadCall, Error::new(format!("`{name}` is null"), "give a valid pointer"))
    })
}

pub fn nth<T>(mut items: impl ExactSizeIterator<Item = T>, index: usize, name: &str) -> Outcome<T> {
    let count = items.len();
    items.nth(index).ok_or_else(|| {
        let remedy = format!("give an index below their count, {count}");
        Failure(Status::BadCall, Error::new(format!("there is no {name} {index}"), remedy))
    })
}

/// A scene's text, for C, which would cut it short at a zero.
pub fn c_text(text: &str) -> Outcome<CString> {
    CString::new(text)
        .map_err(|_| Error::new(format!("`{text}` has a zero character"), "remove it").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A panic that left this function would abort the tests.
    extern "C" fn look_up(index: usize, out: Out<u32>) -> Status {
        answer(out, || match index {
            9 => panic!("a fixed text"),
            _ => Ok([7, 8][index]),
        })
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        for (index, said) in [(2, "index out of bounds"), (9, "a fixed text")] {
            let mut out = MaybeUninit::new(1);
            assert_eq!(look_up(index, Some(&mut out)), Status::Panic);
            // SAFETY: it was made with a value.
            let found = unsafe { out.assume_init() };
            assert_eq!(found, 0);
            let message = LAST_ERROR.with_borrow(|last| last.to_string_lossy().into_owned());
            assert!(message.contains(said), "{message}");
            assert_eq!(look_up(1, Some(&mut out)), Status::Ok);
        }
    }
}
