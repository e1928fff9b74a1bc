//! Collects tests, shares the equal ones, and lays them out as an [`Automaton`].

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::heads::Heads;
use super::{Automaton, END, HeadTest, Item, Nfa, Point, Test, TestId};
use crate::syntax::term::Signature;

pub struct AutomatonBuilder {
    ids: FxHashMap<Test, TestId>,
    /// Tests that refer to themselves, and so have a number before they have a definition.
    recursive: Vec<(TestId, TestId)>,
    anywhere: FxHashMap<TestId, TestId>,
    automaton: u32,
    count: u32,
}

impl AutomatonBuilder {
    /// For the automaton with this number.
    pub fn new(automaton: u32) -> AutomatonBuilder {
        let constants = [(Test::Or(Vec::new()), TestId::NEVER), (Test::And(Vec::new()), TestId::ALWAYS)];
        let ids = constants.into_iter().collect();
        AutomatonBuilder { ids, recursive: Vec::new(), anywhere: FxHashMap::default(), automaton, count: 2 }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 2
    }

    pub fn node(&mut self, head: HeadTest, children: Nfa) -> TestId {
        self.intern(Test::Node(head, children))
    }

    pub fn not(&mut self, test: TestId) -> TestId {
        match test {
            TestId::NEVER => TestId::ALWAYS,
            TestId::ALWAYS => TestId::NEVER,
            _ => self.intern(Test::Not(test)),
        }
    }

    pub fn and(&mut self, tests: impl IntoIterator<Item = TestId>) -> TestId {
        self.combine(tests, TestId::ALWAYS, TestId::NEVER, Test::And)
    }

    pub fn or(&mut self, tests: impl IntoIterator<Item = TestId>) -> TestId {
        self.combine(tests, TestId::NEVER, TestId::ALWAYS, Test::Or)
    }

    /// `any(p)` is `rec r(p | _(..., @r, ...))`.
    pub fn anywhere(&mut self, test: TestId) -> TestId {
        if matches!(test, TestId::NEVER | TestId::ALWAYS) {
            return test;
        }
        if let Some(&known) = self.anywhere.get(&test) {
            return known;
        }
        let anywhere = self.declare();
        let child = Nfa { start: smallvec![1], items: vec![(TestId::NEVER, Point::new()), (anywhere, smallvec![END])] };
        let below = self.node(HeadTest::Any, child.among_others());
        let definition = self.or([test, below]);
        self.define(anywhere, definition);
        self.anywhere.insert(test, anywhere);
        anywhere
    }

    /// A test that can be used below a child of its own definition.
    pub fn declare(&mut self) -> TestId {
        self.count += 1;
        TestId { automaton: self.automaton, number: self.count - 1 }
    }

    pub fn define(&mut self, declared: TestId, definition: TestId) {
        self.recursive.push((declared, definition));
    }

    pub fn finish(self, signature: &Signature, roots: Vec<TestId>) -> Automaton {
        let test_count = self.count as usize;
        let mut tests = vec![None; test_count];
        let aliases = self.recursive.into_iter().map(|(id, definition)| (Test::Or(vec![definition]), id));
        for (test, id) in self.ids.into_iter().chain(aliases) {
            tests[id.index()] = Some(test);
        }
        let (mut heads, mut items, mut combinations) = (Heads::new(signature), Vec::new(), Vec::new());
        for (index, test) in tests.iter_mut().enumerate() {
            let Some(Test::Node(head, children)) = test.take_if(|test| matches!(test, Test::Node(..))) else {
                continue;
            };
            let first = items.len() as u32;
            let renumbered = |point: &Point| point.iter().map(|item| item + first).collect::<Point>();
            heads.add(head, &renumbered(&children.start));
            items.extend(children.items.iter().map(|(test, follow)| Item {
                test: *test,
                follow: renumbered(follow),
                accepts: None,
            }));
            items[(first + END) as usize].accepts = Some(TestId { automaton: self.automaton, number: index as u32 });
        }
        for number in 0..self.count {
            put_in_order(TestId { automaton: self.automaton, number }, &mut tests, &mut combinations);
        }
        let mut arms_by_test = vec![SmallVec::new(); test_count];
        (0..).zip(roots).for_each(|(arm, test)| arms_by_test[test.index()].push(arm));
        Automaton { test_count, combinations, items, heads, roots: arms_by_test, idle_caches: Default::default() }
    }

    fn combine(
        &mut self,
        tests: impl IntoIterator<Item = TestId>,
        neutral: TestId,
        decisive: TestId,
        combination: fn(Vec<TestId>) -> Test,
    ) -> TestId {
        let mut tests: Vec<_> = tests.into_iter().filter(|&test| test != neutral).collect();
        tests.sort_unstable();
        tests.dedup();
        match tests[..] {
            [test] => test,
            _ if tests.contains(&decisive) => decisive,
            _ => self.intern(combination(tests)),
        }
    }

    fn intern(&mut self, test: Test) -> TestId {
        *self.ids.entry(test).or_insert_with(|| {
            self.count += 1;
            TestId { automaton: self.automaton, number: self.count - 1 }
        })
    }
}

/// Recursion descends, so the tests at one node depend on each other without a cycle.
fn put_in_order(id: TestId, waiting: &mut [Option<Test>], ordered: &mut Vec<(TestId, Test)>) {
    let Some(test) = waiting[id.index()].take() else { return };
    match &test {
        Test::Not(operand) => put_in_order(*operand, waiting, ordered),
        Test::And(operands) | Test::Or(operands) => {
            operands.iter().for_each(|&operand| put_in_order(operand, waiting, ordered));
        }
        Test::Node(..) => {}
    }
    ordered.push((id, test));
}

impl Nfa {
    /// The list with `...` before it and after it.
    pub fn among_others(mut self) -> Nfa {
        let (before, after) = (self.items.len() as u32, self.items.len() as u32 + 1);
        for point in self.items.iter_mut().map(|(_, follow)| follow).chain([&mut self.start]) {
            if point.contains(&END) {
                point.push(after);
            }
        }
        self.start.push(before);
        self.items.extend([(TestId::ALWAYS, self.start.clone()), (TestId::ALWAYS, smallvec![END, after])]);
        self
    }
}
