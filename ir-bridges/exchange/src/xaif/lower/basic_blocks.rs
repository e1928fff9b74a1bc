//! Groups simple statements into XAIF's basic blocks, and gives explicit jumps their `Goto` vertices.

use rwc_bridges::analysis::cfg::Jump;
use rwc_bridges::kinds::{BREAK, CONTINUE, GOTO, RETURN, SWITCH, TARGET};
use rwc_matcher::term::NodeId;

use super::vertices::FlowLowering;
use crate::xaif::program::{Action, Block, Content, Sort, Vertex};
use crate::xaif::vocabulary::Vocabulary;

impl<'a, L: Vocabulary> FlowLowering<'_, '_, 'a, L> {
    /// Appends the statement `node` to the current basic block, and ends the block if the statement may jump.
    pub fn append_statement(&mut self, node: NodeId) {
        let tree = self.lowering.tree;
        let has_directive = tree.trivia_in(tree.span(node)).iter().any(|trivia| trivia.kind.is_directive());
        let action = if has_directive { None } else { self.lowering.action(node) };
        if action.is_none() {
            self.flow.hidden.push(node);
        }
        let vertex = self.append_action(node, action.unwrap_or(Action::Marker));
        let mut jumps = Vec::new();
        if !self.collect_jumps(node, &mut jumps) {
            self.state.pending_edges.clear();
            if jumps.is_empty() {
                jumps.push(Jump::Return);
            }
        }
        if !jumps.is_empty() {
            self.close_block();
        }
        jumps.into_iter().for_each(|jump| self.add_jump(vertex, jump));
    }

    /// Appends the jumps anywhere in `statement` to `jumps`. Returns whether control can reach the next statement.
    fn collect_jumps(&self, statement: NodeId, jumps: &mut Vec<Jump>) -> bool {
        let tree = self.lowering.tree;
        let mut falls_through = tree.kind(statement) != RETURN;
        for part in tree.subtree(statement).filter(|&part| tree.size(part) > 1) {
            // An operand may not be evaluated, so only the statement and its last child can end the path.
            let is_operand = part.0 + 1 < statement.0;
            match tree.kind(part) {
                RETURN => jumps.push(Jump::Return),
                GOTO => jumps.push(Jump::To(tree.text(NodeId(part.0 - 1)).to_vec())),
                _ => falls_through &= L::jumps(self.lowering.document, part, jumps) || is_operand,
            }
        }
        falls_through
    }

    /// Adds a `goto`, a `break` or a `continue`. A `break` that ends a case is structured, and needs no vertex.
    pub fn add_goto(&mut self, node: NodeId) {
        let tree = self.lowering.tree;
        let is_in_switch_body = tree.ancestors(node).nth(1).is_some_and(|outer| tree.kind(outer) == SWITCH);
        let ends_case = L::BREAKS_SWITCH && tree.kind(node) == BREAK && is_in_switch_body;
        if ends_case && self.state.exit_innermost_scope() {
            self.is_block_open = false;
            return;
        }
        let target = NodeId(node.0 - 1);
        let name = (tree.kind(target) == TARGET).then(|| tree.text(target).to_vec());
        let jump = match tree.kind(node) {
            BREAK => Jump::Break(name),
            CONTINUE => Jump::Continue(name),
            _ => Jump::To(name.unwrap_or_default()),
        };
        let vertex = self.add_plain_vertex(Sort::Goto, tree.span(node));
        self.state.pending_edges.clear();
        self.add_jump(vertex, jump);
    }

    fn add_jump(&mut self, source: u32, jump: Jump) {
        self.flow.has_jumps |= jump != Jump::Return;
        self.state.add_jump::<L>(source, jump);
    }

    /// Appends `action` to the open basic block, or to a new one. Returns the vertex of the block.
    pub fn append_action(&mut self, node: NodeId, action: Action<'a>) -> u32 {
        if !self.is_block_open {
            let tree = self.lowering.tree;
            let scope = self.lowering.symbols.scope_at(tree, tree.parent(node).unwrap_or(node));
            let is_annotated = self.is_annotated(node);
            let block = Block { scope, nodes: Vec::new(), actions: Vec::new(), is_closed: false, is_annotated };
            self.add_vertex(Vertex {
                sort: Sort::BasicBlock,
                caption: tree.span(node),
                content: Content::Block(block),
            });
            self.is_block_open = true;
        }
        if let Some(block) = self.get_last_block() {
            block.nodes.push(node);
            block.actions.push(action);
        }
        self.flow.vertices.len() as u32 - 1
    }

    pub fn close_block(&mut self) {
        self.is_block_open = false;
        if let Some(block) = self.get_last_block() {
            block.is_closed = block.actions.last() == Some(&Action::Marker);
        }
    }

    /// Returns whether `node` is inside a statement with a pragma.
    pub fn is_annotated(&self, node: NodeId) -> bool {
        self.annotated_statement.is_some_and(|statement| self.lowering.tree.contains(statement, node))
    }

    fn get_last_block(&mut self) -> Option<&mut Block<'a>> {
        if let Content::Block(block) = &mut self.flow.vertices.last_mut()?.content { Some(block) } else { None }
    }
}
