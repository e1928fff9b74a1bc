//! Notices a rule that is entered with the very arguments with which it is under way already.

use super::heap::Address;

#[derive(Default)]
pub struct Watch {
    entry: u32,
    arguments: Vec<Address>,
    /// One more than the number of rules that waited when it was entered; 0 if none is watched.
    depth: usize,
}

impl Watch {
    /// Whether this is the watched rule once more. With `anew`, it becomes the watched one.
    #[cold]
    pub fn repeats(&mut self, anew: bool, entry: u32, arguments: &[Address], waiting: usize) -> bool {
        if anew {
            *self = Watch { entry, arguments: arguments.to_vec(), depth: waiting + 1 };
        }
        !anew && self.depth > 0 && self.entry == entry && self.arguments == arguments
    }

    /// A rule has ended, and so many still wait.
    #[inline(always)]
    pub fn note_return(&mut self, waiting: usize) {
        if waiting + 1 < self.depth {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        self.depth = 0;
    }
}
