package org.loops.dsl.flow;

import java.util.List;
import org.loops.dsl.ir.Statement;

/** The paths through one statement, in a form that reads as well backwards as forwards. */
sealed interface ControlTree {
  /** Nested statements. Their trees are made as they are reached, and not kept. */
  record Statements(List<Statement> block) implements ControlTree {}

  /** The statement's own reads and writes, as one transfer. */
  record Effect(Statement statement) implements ControlTree {}

  record Event(FlowEvent event) implements ControlTree {}

  record Sequence(List<ControlTree> parts) implements ControlTree {}

  record Choice(Statement at, ControlTree first, ControlTree second) implements ControlTree {}

  /** The head, and then any number of times the body and the head again. */
  record Loop(Statement at, ControlTree head, ControlTree body) implements ControlTree {}

  /** A jump to the label goes on after the body. */
  record Scope(Statement at, Statement.Label label, ControlTree body) implements ControlTree {}

  record Jump(Statement.Label label) implements ControlTree {}

  /** No path goes through here. */
  record DeadEnd() implements ControlTree {}
}
