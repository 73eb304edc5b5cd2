package org.loops.dsl.flow;

import java.util.Optional;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;

/** What a statement that branches, loops or exits does itself, between the statements inside it. */
public sealed interface FlowEvent {
  /** The point just before the statement. */
  record Before(Statement statement) implements FlowEvent {}

  /** The point just after the statement. */
  record After(Statement statement) implements FlowEvent {}

  /** The statement reads a value, in which there is no quantified loop. */
  record Read(Statement statement, Expr value) implements FlowEvent {}

  /** The statement has branched on a condition, or on a part of one, which it has read before. */
  record Branch(Statement statement, Expr condition, boolean holds) implements FlowEvent {}

  /** A {@code for} of any kind has read its head, and has yet to run its body. */
  record LoopStart(ForLoop loop, Optional<Quantified> quantified) implements FlowEvent {}

  /** A {@code for} sets its targets for one more run of its body. */
  record Iteration(ForLoop loop) implements FlowEvent {}

  /** A {@code for} has no value left for its counter or element. */
  record LoopEnd(ForLoop loop) implements FlowEvent {}

  /** A quantified loop has its answer, and has left its element with a value or without. */
  record Answer(Quantified loop, boolean holds, Decision decision) implements FlowEvent {}

  /** A pattern has matched and has set its items, or has failed and has set none. */
  record Match(BitMatch match, boolean succeeds) implements FlowEvent {}

  /** How a quantified loop comes by its answer. */
  enum Decision {
    /** It stops early, and its element keeps the deciding value. */
    BY_ELEMENT,
    /** It runs out of elements, or is asked for none. */
    WITHOUT_ELEMENT,
    /** It visits every element under {@code #[constant_time]}, and does not branch. */
    IN_CONSTANT_TIME
  }
}
