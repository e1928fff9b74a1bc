//! Tells from one token which options of a choice can succeed, so that most pragmas are read without backtracking.

use super::{Grammar, Step, StepId, Take, head_of};

/// A [head](head_of) in two machine words. It tells apart all that are shorter than 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glimpse(u64, u64);

impl Glimpse {
    /// What stands at the end of a pragma.
    pub const END: Glimpse = Glimpse(0, 0);
    const LONG: usize = 16;

    /// Reads from both ends, which needs no loop. The length takes the place of a byte that is read twice.
    #[inline(always)]
    pub fn of(head: &[u8]) -> Glimpse {
        if let [only] = *head {
            return Glimpse(only.into(), 1);
        }
        let length = head.len().min(Glimpse::LONG) as u64;
        if let (Some(&first), Some(&last)) = (head.first_chunk(), head.last_chunk()) {
            return Glimpse(u64::from_le_bytes(first), u64::from_le_bytes(last) & !0xff | length);
        }
        if let (Some(&first), Some(&last)) = (head.first_chunk(), head.last_chunk()) {
            return Glimpse(u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)), length);
        }
        match *head {
            [first, second, ..] => Glimpse(u32::from_le_bytes([first, second, head[head.len() - 1], 0]).into(), length),
            _ => Glimpse::END,
        }
    }

    #[inline(always)]
    fn hash(self) -> usize {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        ((self.0.wrapping_add(self.1.rotate_left(29))).wrapping_mul(SCATTER) >> 40) as usize
    }

    /// Whether `token` is one head, whose glimpse no other has.
    pub(super) fn is_all_of(token: &[u8]) -> bool {
        token.len() < Glimpse::LONG && head_of(token).len() == token.len()
    }
}

/// For each glimpse, the options that remain, in their order. It is a table of its own, since a `HashMap` takes three
/// times as long for each token of each directive.
#[derive(Debug)]
pub(super) struct Forecast {
    /// Open addressing; the length is a power of two. A free slot has no options, and ends a search.
    slots: Box<[Slot]>,
    /// What remains before any other glimpse.
    otherwise: Vec<StepId>,
}

#[derive(Clone, Debug)]
struct Slot {
    glimpse: Glimpse,
    options: Vec<StepId>,
}

impl Forecast {
    pub fn new(grammar: &Grammar, options: &[StepId]) -> Forecast {
        let mut starts = Vec::new();
        for &option in options {
            let known = starts.len();
            if gather(grammar, option, &mut |glimpse| starts.push((option, Some(glimpse)))).is_none() {
                starts.truncate(known);
                starts.push((option, None));
            }
        }
        let slots = vec![Slot { glimpse: Glimpse::END, options: Vec::new() }; (2 * starts.len()).next_power_of_two()];
        let mut forecast = Forecast { slots: slots.into(), otherwise: Vec::new() };
        for (option, glimpse) in starts {
            let Some(glimpse) = glimpse else {
                let taken = forecast.slots.iter_mut().map(|slot| &mut slot.options).filter(|known| !known.is_empty());
                taken.chain([&mut forecast.otherwise]).for_each(|known| known.push(option));
                continue;
            };
            let slot = &mut forecast.slots[forecast.place_of(glimpse)];
            if slot.options.is_empty() {
                *slot = Slot { glimpse, options: forecast.otherwise.clone() };
            }
            if slot.options.last() != Some(&option) {
                slot.options.push(option);
            }
        }
        forecast
    }

    #[inline(always)]
    pub fn before(&self, glimpse: Glimpse) -> &[StepId] {
        let options = &self.slots[self.place_of(glimpse)].options;
        if options.is_empty() { &self.otherwise } else { options }
    }

    #[inline(always)]
    fn place_of(&self, glimpse: Glimpse) -> usize {
        let mut place = glimpse.hash();
        loop {
            place &= self.slots.len() - 1;
            if self.slots[place].glimpse == glimpse || self.slots[place].options.is_empty() {
                return place;
            }
            place += 1;
        }
    }
}

/// Passes on what can stand where `step` succeeds. `None` if that may be anything. It ends, since nothing starts with itself.
fn gather(grammar: &Grammar, step: StepId, add: &mut impl FnMut(Glimpse)) -> Option<()> {
    match *grammar.step(step) {
        Step::Take { what: Take::Token(ref token), .. } => add(token.glimpse),
        Step::Take { what: Take::Clause(index), .. } => {
            crate::ensure_sufficient_stack(|| gather(grammar, grammar.definitions[index].start, add))?
        }
        Step::Choice(ref choice) => choice.options.iter().try_for_each(|&option| gather(grammar, option, add))?,
        Step::Begin { next, .. } => gather(grammar, next, add)?,
        Step::End => add(Glimpse::END),
        Step::Take { what: Take::Value(_), .. } | Step::Call { .. } | Step::Return => return None,
    }
    Some(())
}
